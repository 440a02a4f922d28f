"""Whoever must follow changes to the IR listens to the builders and rewriters that make them."""

from __future__ import annotations

from collections.abc import Sequence

from mypy_extensions import mypyc_attr

from pyopt.ir.core import Operation, Value


@mypyc_attr(allow_interpreted_subclasses=True)
class Listener:
    """Override what matters. One in `Context.listeners` hears every rewriter of that context."""

    def notify_inserted(self, op: Operation) -> None:
        """`op`, with all in it, is new."""

    def notify_modified(self, op: Operation) -> None:
        """`op` has other operands or attributes."""

    def notify_moved(self, op: Operation) -> None:
        """`op` is in another place."""

    def notify_replaced(self, op: Operation, replacement: Operation | Sequence[Value]) -> None:
        """`op`'s users are about to get these values, or the results of this op."""

    def notify_uses_replaced(self, old: Value, new: Value) -> None:
        """All users of `old` are about to get `new`."""

    def notify_erased(self, op: Operation) -> None:
        """`op` is about to go. The ops in it have gone already."""
