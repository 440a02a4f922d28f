"""Loop hints: attributes such as `llvm.loop_annotation`, which a loop passes on to LLVM."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation


def hints_of(loop: Operation) -> dict[str, Attribute]:
    return {
        name: attr
        for name, attr in loop.discardable_attrs().items()
        if name.startswith(("llvm.", "pyopt.")) or str(attr).startswith("#llvm")
    }


def copy_hints(loop: Operation, target: Operation) -> None:
    """Give a loop's hints to the loop or the branch that takes its place."""
    for name, attr in hints_of(loop).items():
        target.set_attr(name, attr)
