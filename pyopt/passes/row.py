"""A row of the pass table. Each family of passes lists its rows in its `__init__.py`."""

from __future__ import annotations


class Row:
    """The pass `function` of the family's `module`, and the names that select it.

    The module is imported only when one of its passes is named. A pass that `reports_changes`
    tells its context's listeners of every change, so that the rest of the IR need not be verified.
    """

    __slots__ = ("module", "function", "names", "reports_changes")

    def __init__(
        self, module: str, function: str, *names: str, reports_changes: bool = False
    ) -> None:
        self.module = module
        self.function = function
        self.names = names
        self.reports_changes = reports_changes
