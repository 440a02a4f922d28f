"""The syntax and checks that all `FunctionLike` ops share.

@name(%arg0: i32 {attrs}, ...) -> (f32 {attrs}) attributes {...} { body }
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr, format_symbol
from pyopt.ir.core import Region
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import visibility
from pyopt.ir.types import FunctionType, Type
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Argument

_ELIDED_ATTRS = ("sym_name", "sym_visibility", "function_type")
_NO_NAME = -1


def parse_function(p: Parser, state: OpState) -> None:
    if p.peek() in ("public", "private", "nested"):
        state.attrs["sym_visibility"] = StringAttr.get(p.take())
    parse_function_body(p, state, parse_signature(p, state))


def parse_signature(p: Parser, state: OpState) -> list[Argument]:
    """Up to the result types. Returns the arguments, if they are named."""
    state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    arguments: list[Argument] = []
    p.delimited("()", lambda: arguments.append(_parse_argument(p, arguments)))
    results: list[tuple[Type, dict[str, Attribute]]] = []
    if p.accept("->"):
        if p.peek() == "(":
            results = p.delimited("()", lambda: (p.type(), p.attr_dict()))
        else:
            results = [(p.type(), {})]

    state.attrs["function_type"] = FunctionType.get(
        [argument.type for argument in arguments], [type for type, _ in results]
    )
    attrs = {"arg_attrs": [a.attrs for a in arguments], "res_attrs": [a for _, a in results]}
    for key, dictionaries in attrs.items():
        if any(dictionaries):
            state.attrs[key] = ArrayAttr.get([DictionaryAttr.get(d) for d in dictionaries])
    return [argument for argument in arguments if argument.ref != _NO_NAME]


def parse_function_body(
    p: Parser,
    state: OpState,
    arguments: list[Argument],
    elided_attrs: Sequence[str] = _ELIDED_ATTRS,
) -> None:
    """The attributes and the body, which are both optional."""
    at, attrs = p.pos, p.keyword_attr_dict()
    for name in elided_attrs:
        if name in attrs:
            raise p.error(
                f"'{name}' is an inferred attribute and should not be specified "
                "in the explicit attribute dictionary",
                at,
            )
    state.attrs.update(attrs)
    at, has_body = p.pos, p.peek() == "{"
    state.regions = (p.region(arguments) if has_body else Region(),)
    if has_body and not state.regions[0].blocks:
        raise p.error("expected non-empty function body", at)


def _parse_argument(p: Parser, earlier: list[Argument]) -> Argument:
    if earlier and p.at_operand() != (earlier[0].ref != _NO_NAME):
        wanted = "type instead of SSA identifier" if p.at_operand() else "SSA identifier"
        raise p.error(f"expected {wanted}")
    if p.at_operand():
        return p.argument(allow_attrs=True)
    argument = Argument(_NO_NAME, p.type())
    argument.attrs = p.attr_dict()
    p.trailing_location()
    return argument


def print_function(op: FunctionLike, p: Printer) -> str:
    prefix = f" {visibility(op)}" if "sym_visibility" in op.attrs else ""
    return f"{prefix} {print_signature(op, p)}{print_function_body(op, p)}"


def print_signature(op: FunctionLike, p: Printer) -> str:
    inputs, results = op.function_type.inputs, op.function_type.results
    input_attrs = _entries(op.arg_attrs, len(inputs))
    if op.is_external:
        arguments = _with_attrs(inputs, input_attrs, p)
    else:
        arguments = ", ".join([p.argument(*pair) for pair in zip(op.body.entry.args, input_attrs)])
    text = f"{format_symbol(op.sym_name.value)}({arguments})"
    result_attrs = _entries(op.res_attrs, len(results))
    if any(result_attrs):
        return f"{text} -> ({_with_attrs(results, result_attrs, p)})"
    return text + p.optional_arrow_types(results)


def print_function_body(
    op: FunctionLike, p: Printer, elided_attrs: Sequence[str] = _ELIDED_ATTRS
) -> str:
    text = p.keyword_attr_dict(op.attrs, (*elided_attrs, "arg_attrs", "res_attrs"))
    return text if op.is_external else f"{text} {p.region(op.body, args=False)}"


def _entries(dictionaries: ArrayAttr | None, count: int) -> list[dict[str, Attribute]]:
    if dictionaries is None:
        return [{}] * count
    return [item.entries for item in dictionaries.items if isinstance(item, DictionaryAttr)]


def _with_attrs(types: Sequence[Type], attrs: list[dict[str, Attribute]], p: Printer) -> str:
    return ", ".join([p.show(type) + p.attr_dict(entries) for type, entries in zip(types, attrs)])


def verify_signature_attrs(op: FunctionLike) -> None:
    _verify_attrs(op, "argument", op.arg_attrs, len(op.function_type.inputs))
    _verify_attrs(op, "result", op.res_attrs, len(op.function_type.results))


def verify_function(op: FunctionLike) -> None:
    inputs = op.function_type.inputs
    verify_signature_attrs(op)
    if op.is_external:
        return
    arguments = op.body.entry.args
    if len(arguments) != len(inputs):
        raise op.error(f"entry block must have {len(inputs)} arguments to match function signature")
    for index, (argument, type) in enumerate(zip(arguments, inputs)):
        if argument.type is not type:
            raise op.error(
                f"type of entry block argument #{index}('{argument.type}') must match the type "
                f"of the corresponding argument in function signature('{type}')"
            )


def _verify_attrs(op: FunctionLike, noun: str, dictionaries: ArrayAttr | None, count: int) -> None:
    entries = _entries(dictionaries, count)
    if len(entries) != count:
        raise op.error(
            f"expects {noun} attribute array to have the same number of elements as the number "
            f"of function {noun}s, got {len(entries)}, but expected {count}"
        )
    if any("." not in name for attrs in entries for name in attrs):
        raise op.error(f"{noun}s may only have dialect attributes")
