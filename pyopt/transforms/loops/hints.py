"""Loop hints: attributes such as `llvm.loop_annotation`, which a loop passes on to LLVM."""

from __future__ import annotations

from pyopt.ir.core import Operation


def copy_hints(loop: Operation, target: Operation) -> None:
    """Copy a loop's hints to the loop or branch that replaces it."""
    for name, attr in loop.discardable_attrs().items():
        if name.startswith(("llvm.", "pyopt.")) or str(attr).startswith("#llvm"):
            target.set_attr(name, attr)
