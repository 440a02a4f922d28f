"""A row of the pass table. Each family of passes lists its rows in its `__init__.py`."""

from __future__ import annotations


class Row:
    """The pass `function` of the family's `module`, and the names that select it.

    The module is imported only when one of its passes is named.
    """

    __slots__ = ("module", "function", "names")

    def __init__(self, module: str, function: str, *names: str) -> None:
        self.module = module
        self.function = function
        self.names = names
