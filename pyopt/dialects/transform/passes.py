"""`transform.apply_registered_pass "canonicalize" with options = {"top-down" = false} to %f`"""

from __future__ import annotations

from pyopt.dialects.transform.handles import CONSUMES, PARAM, WITH_FUNCTION_TYPE, MappingOp
from pyopt.ir import constraints as c
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, Show, intern, quote
from pyopt.ir.core import Value
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operands
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.type_parser import DIALECT_PARSERS
from pyopt.syntax.value_parser import Ref


class ParamOperandAttr(Attribute):
    """Among the options, stands for one of the op's parameters."""

    def __init__(self, index: int) -> None:
        self.index = index

    def to_text(self, show: Show) -> str:
        return f"#transform.param_operand<index = {self.index} : i64>"


def _parse_param_operand(p: Parser) -> ParamOperandAttr:
    for token in ("<", "index", "="):
        p.expect(token)
    index = p.natural()
    if p.accept(":"):
        p.type()
    p.expect(">")
    return intern(ParamOperandAttr, index)


class ApplyRegisteredPassOp(MappingOp):
    pass_name = Attr(c.STRING_ATTR)
    options = Attr(c.DICTIONARY_ATTR, default=DictionaryAttr.get({}))
    dynamic_options = Operands(PARAM)


def _parse_options(p: Parser) -> tuple[DictionaryAttr, list[Ref]]:
    params: list[Ref] = []

    def value() -> Attribute:
        if p.peek() == "[":
            return ArrayAttr.get(p.delimited("[]", value))
        if not p.at_operand():
            return p.attribute()
        params.append(p.operand())
        return intern(ParamOperandAttr, len(params) - 1)

    def option() -> tuple[str, Attribute]:
        name = p.word_or_string()
        p.expect("=", " in key-value pair")
        return name, value()

    return DictionaryAttr.get(dict(p.delimited("{}", option, " in options dictionary"))), params


def _print_options(
    op: ApplyRegisteredPassOp, p: Printer, options: DictionaryAttr, params: list[Value]
) -> str:
    def show(attr: Attribute) -> str:
        if isinstance(attr, ArrayAttr):
            return f"[{', '.join(map(show, attr.items))}]"
        return p.name(params[attr.index]) if isinstance(attr, ParamOperandAttr) else p.show(attr)

    listed = [f"{quote(name)} = {show(attr)}" for name, attr in sorted(options.entries.items())]
    return "{" + ", ".join(listed) + "}"


DIALECT_PARSERS["#transform.param_operand"] = _parse_param_operand
DIRECTIVES["PassOptions"] = Directive(_parse_options, _print_options)

APPLY_REGISTERED_PASS = define(
    "transform.apply_registered_pass",
    ApplyRegisteredPassOp,
    "$pass_name (`with` `options` `=` custom<PassOptions>($options, $dynamic_options)^)? `to` "
    + WITH_FUNCTION_TYPE,
    CONSUMES,
)


@APPLY_REGISTERED_PASS.type_verifier
def verify_apply_registered_pass(op: ApplyRegisteredPassOp) -> None:
    def mentioned(attr: Attribute) -> list[int]:
        if isinstance(attr, ArrayAttr):
            return [index for item in attr.items for index in mentioned(item)]
        return [attr.index] if isinstance(attr, ParamOperandAttr) else []

    indices = [index for attr in op.options.entries.values() for index in mentioned(attr)]
    if sorted(indices) != list(range(len(op.dynamic_options))):
        raise op.error("expects the options to mention each param operand once")
