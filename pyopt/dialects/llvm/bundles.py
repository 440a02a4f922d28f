"""Operand bundles: tagged lists of values beside a call's arguments."""

from __future__ import annotations

from pyopt.dialects.llvm.branches import split, verify_segments
from pyopt.ir import constraints as c
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import segment_sizes
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, OptionalAttr
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class Bundled(Operation):
    """An op with operand bundles, whose operands are in its field `bundle_operands`."""

    op_bundle_sizes = Attr(c.DENSE_I32_ARRAY, default=segment_sizes([]))
    op_bundle_tags = OptionalAttr(c.ARRAY_ATTR)

    @property
    def bundles(self) -> list[tuple[Attribute, list[Value]]]:
        values = self.definition.schema.value_group("bundle_operands").values(self)
        tags = self.op_bundle_tags.items if self.op_bundle_tags else ()
        return list(zip(tags, split(values, self.op_bundle_sizes.values)))


def parse_bundles(p: Parser, state: OpState) -> list[Value]:
    """`["tag"(%a : i32), "other"()]`, or nothing."""

    def bundle() -> tuple[StringAttr, list[Value]]:
        if not p.at_string():
            raise p.error("expect operand bundle tag")
        tag = StringAttr.get(p.string())
        p.expect("(")
        values = p.typed_operands()
        p.expect(")")
        return tag, values

    bundles = p.delimited("[]", bundle) if p.peek() == "[" else []
    state.attrs["op_bundle_sizes"] = segment_sizes([values for _, values in bundles])
    if bundles:
        state.attrs["op_bundle_tags"] = ArrayAttr.get([tag for tag, _ in bundles])
    return [value for _, values in bundles for value in values]


def print_bundles(op: Bundled, p: Printer) -> str:
    texts = [f"{tag}({p.typed_names(values) if values else ''})" for tag, values in op.bundles]
    return f" [{', '.join(texts)}]" if texts else ""


def verify_bundles(op: Bundled) -> None:
    count = len(op.definition.schema.value_group("bundle_operands").values(op))
    verify_segments(op, "op_bundle_operands", "op_bundle_sizes", count)
    tags = op.op_bundle_tags.items if op.op_bundle_tags else ()
    if not all(isinstance(tag, StringAttr) for tag in tags):
        raise error(op.loc, "operand bundle tag must be a StringAttr")
    if len(tags) != (expected := len(op.op_bundle_sizes.values)):
        raise error(
            op.loc, f"expected {expected} operand bundle tags, but actually got {len(tags)}"
        )
