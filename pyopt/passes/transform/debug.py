"""Runs the ops that show or check what a script has done."""

from __future__ import annotations

from pyopt.dialects.transform import debug as ops
from pyopt.dialects.transform import selection
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.ir.verifier import verify
from pyopt.passes.transform.interpreter import Entities, Interpreter, Payload, action
from pyopt.syntax.aliases import Formatter
from pyopt.syntax.names import Names
from pyopt.syntax.printer import Printer


@action(selection.EMIT_REMARK_AT)
def emit_remark_at(op: selection.EmitRemarkOp, interpreter: Interpreter, targets: Entities) -> None:
    for target in targets:
        remark = Diagnostic("remark", target.loc, op.message.value)
        if isinstance(target, Value):
            note = f"value handle points to {_describe(target)}"
            remark.notes.append(Diagnostic("note", target.loc, note))
        interpreter.context.emit(remark)


def _describe(value: Value) -> str:
    if value.op is not None:
        return f"an op result #{value.index}"
    region = value.block.region
    return (
        f"a block argument #{value.index} in block #{region.position(value.block)} "
        f"in region #{region.op.regions.index(region)}"
    )


@action(ops.EMIT_PARAM)
def emit_param(
    op: ops.EmitParamOp,
    interpreter: Interpreter,
    attrs: list[Attribute],
    anchors: Payload | None = None,
) -> None:
    text = (f"{op.message.value} " if op.message else "") + ", ".join(map(str, attrs))
    for anchor in [op] if anchors is None else anchors:
        interpreter.context.emit(Diagnostic("remark", anchor.loc, text))


@action(ops.PRINT)
def print_payload(
    op: ops.PrintOp, interpreter: Interpreter, targets: Payload | None = None
) -> None:
    title = f"{op.title.value} " if op.title else ""
    print(f"[[[ IR printer: {title}{'top-level ' if targets is None else ''}]]]")
    for target in [interpreter.root] if targets is None else targets:
        around = [target, *target.ancestors()]
        scope = next((outer for outer in around if outer.definition.is_isolated), around[-1])
        text = Printer(Names(scope, False, False), Formatter({}), False).operation(target)
        lines = text.splitlines()
        print(f"{lines[0]}...{lines[-1]}" if op.skip_regions and lines[1:] else text)


@action(ops.VERIFY)
def verify_payload(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for target in targets:
        try:
            verify(target)
        except DiagnosticError as cause:
            failure = error(op.loc, "failed to verify payload op").note(target.loc, "payload op")
            raise cause.then(failure) from None


@action(ops.CONSUME)
def consume(op: Operation, interpreter: Interpreter, targets: Entities) -> None:
    """The interpreter has invalidated the handle already."""
