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

TypeWithAttrs = tuple[Type, dict[str, Attribute]]


def parse_function(p: Parser, state: OpState) -> None:
    if p.peek() in ("public", "private", "nested"):
        state.attrs["sym_visibility"] = StringAttr.get(p.take())
    parse_function_body(p, state, parse_signature(p, state))


def parse_signature(p: Parser, state: OpState) -> list[Argument]:
    """Up to the result types. Returns the arguments, if they are named."""
    return parse_variadic_signature(p, state, may_be_variadic=False)[0]


def parse_variadic_signature(
    p: Parser, state: OpState, may_be_variadic: bool = True
) -> tuple[list[Argument], bool]:
    """Also returns whether the arguments end in `...`."""
    state.attrs["sym_name"] = StringAttr.get(p.symbol_name())
    arguments: list[Argument] = []
    is_variadic = False

    def argument() -> None:
        nonlocal is_variadic
        if is_variadic:
            raise p.error("variadic arguments must be in the end of the argument list")
        is_variadic = may_be_variadic and p.accept("...")
        if not is_variadic:
            arguments.append(_parse_argument(p, arguments))

    p.delimited("()", argument)
    results = parse_results(p) if p.accept("->") else []
    inputs = [(argument.type, argument.attrs) for argument in arguments]
    state.attrs["function_type"] = split_signature(state, inputs, results)
    return [argument for argument in arguments if argument.ref != _NO_NAME], is_variadic


def parse_results(p: Parser) -> list[TypeWithAttrs]:
    """One type, or `(f32 {attrs}, ...)`, which also serves for the arguments of a call."""
    if p.peek() != "(":
        return [(p.type(), {})]
    return p.delimited("()", lambda: (p.type(), p.attr_dict()))


def split_signature(
    state: OpState, inputs: Sequence[TypeWithAttrs], results: Sequence[TypeWithAttrs]
) -> FunctionType:
    """Give the op the attributes, and return the types."""
    for key, typed in [("arg_attrs", inputs), ("res_attrs", results)]:
        if any(attrs for _, attrs in typed):
            state.attrs[key] = ArrayAttr.get([DictionaryAttr.get(attrs) for _, attrs in typed])
    return FunctionType.get([type for type, _ in inputs], [type for type, _ in results])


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


def print_signature(op: FunctionLike, p: Printer, is_variadic: bool = False) -> str:
    inputs, results = op.function_type.inputs, op.function_type.results
    if op.is_external:
        arguments = print_types(inputs, op.arg_attrs, p)
    else:
        named = zip(op.body.entry.args, entries_of(op.arg_attrs, len(inputs)))
        arguments = ", ".join([p.argument(*pair) for pair in named])
    if is_variadic:
        arguments += ", ..." if inputs else "..."
    text = f"{format_symbol(op.sym_name.value)}({arguments})"
    return f"{text} -> {print_results(results, op.res_attrs, p)}" if results else text


def print_results(types: Sequence[Type], dictionaries: ArrayAttr | None, p: Printer) -> str:
    has_attrs = any(entries_of(dictionaries, len(types)))
    return f"({print_types(types, dictionaries, p)})" if has_attrs else p.result_types(types)


def print_function_body(
    op: FunctionLike, p: Printer, elided_attrs: Sequence[str] = _ELIDED_ATTRS
) -> str:
    text = p.keyword_attr_dict(op.attrs, (*elided_attrs, "arg_attrs", "res_attrs"))
    return text if op.is_external else f"{text} {p.region(op.body, args=False)}"


def entries_of(dictionaries: ArrayAttr | None, count: int) -> list[dict[str, Attribute]]:
    if dictionaries is None:
        return [{}] * count
    return [item.entries for item in dictionaries.items if isinstance(item, DictionaryAttr)]


def print_types(types: Sequence[Type], dictionaries: ArrayAttr | None, p: Printer) -> str:
    typed = zip(types, entries_of(dictionaries, len(types)))
    return ", ".join([p.show(type) + p.attr_dict(entries) for type, entries in typed])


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
    entries = entries_of(dictionaries, count)
    if len(entries) != count:
        raise op.error(
            f"expects {noun} attribute array to have the same number of elements as the number "
            f"of function {noun}s, got {len(entries)}, but expected {count}"
        )
    if any("." not in name for attrs in entries for name in attrs):
        raise op.error(f"{noun}s may only have dialect attributes")
