"""The passes that run and remove a transform script."""

from __future__ import annotations

from pyopt.dialects.transform.control import NamedSequenceOp
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.passes.transform.interpreter import Interpreter
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter


def run_script(
    op: Operation,
    context: Context,
    *,
    entry_point: str = "__transform_main",
    debug_payload_root_tag: str = "",
) -> None:
    """Run the transform.named_sequence that the file holds.

    entry-point: the name of the sequence
    debug-payload-root-tag: run it on the op with this transform.target_tag, not on the whole file
    """
    entries = [s for s in op.find(NamedSequenceOp) if s.sym_name.value == entry_point]
    if not entries:
        raise error(op.loc, f"could not find a nested named sequence with name: {entry_point}")
    if len(entries[0].function_type.inputs) != 1:
        raise entries[0].error("must take one handle to be the entry point")
    tag = StringAttr.get(debug_payload_root_tag)
    roots = [op]
    if tag.value:
        roots = [inner for inner in op.walk() if inner.attrs.get("transform.target_tag") is tag]
    if len(roots) != 1:
        raise error(op.loc, f"expected one operation with transform.target_tag={tag}")
    Interpreter(roots[0], context).call(entries[0], [roots])


def erase_script(op: Operation, context: Context) -> None:
    """Remove the transform ops, and leave the payload."""
    rewriter = Rewriter(context)
    for inner in op.walk()[1:]:
        if inner.definition.dialect == "transform" and inner.parent is not None:
            rewriter.erase(inner)
