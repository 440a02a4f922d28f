"""Matchers: sequences that fail silenceably on the ops that they do not accept."""

from __future__ import annotations

from pyopt.dialects.transform.control import NamedSequenceOp
from pyopt.dialects.transform.handles import (
    ANY_HANDLE_OR_PARAM,
    CONSUMES,
    HANDLE,
    PARAM,
    WITH_TYPE,
    TargetOp,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import ArrayAttr, Attribute, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.enums import IntegerEnum
from pyopt.ir.fields import Attr, Flag, Operand, Operands, Result, Results
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import I32, Type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

PREDICATE = IntegerEnum(
    "allowed 32-bit signless integer cases: 0, 1, 2, 3, 4, 5", "eq ne lt le gt ge", I32
)
_SYMBOLS = c.array_of(c.SYMBOL_REF, "symbol ref array attribute")


class MatchNameOp(TargetOp):
    op_names = Attr(c.array_of(c.STRING_ATTR, "string array attribute"))


class CompareParamsOp(Operation):
    param = Operand(PARAM)
    reference = Operand(PARAM)
    predicate = Attr(PREDICATE)


class CollectMatchingOp(TargetOp):
    matcher = Attr(c.SYMBOL_REF)
    handles = Results(ANY_HANDLE_OR_PARAM)


class ForeachMatchOp(TargetOp):
    forwarded_inputs = Operands(ANY_HANDLE_OR_PARAM)
    restrict_root = Flag()
    flatten_results = Flag()
    matchers = Attr(_SYMBOLS)
    actions = Attr(_SYMBOLS)
    updated = Result(HANDLE)
    forwarded_outputs = Results(ANY_HANDLE_OR_PARAM)


def _parse_rules(p: Parser) -> tuple[ArrayAttr, ArrayAttr]:
    def rule() -> tuple[Attribute, Attribute]:
        matcher = SymbolRefAttr.get(p.symbol_name())
        p.expect("->")
        return matcher, SymbolRefAttr.get(p.symbol_name())

    matchers, actions = zip(*p.comma_separated(rule))
    return ArrayAttr.get(matchers), ArrayAttr.get(actions)


def _print_rules(op: Operation, p: Printer, matchers: ArrayAttr, actions: ArrayAttr) -> str:
    start = f"{p.newline}    "
    return ", ".join(
        [f"{start}{one} -> {then}" for one, then in zip(matchers.items, actions.items)]
    )


DIRECTIVES["MatchRules"] = Directive(_parse_rules, _print_rules)

OPERATION_NAME = define(
    "transform.match.operation_name", MatchNameOp, "$target $op_names attr-dict `:` type($target)"
)
OPERATION_EMPTY = define("transform.match.operation_empty", TargetOp, WITH_TYPE)
COMPARE_PARAMS = define(
    "transform.match.param.cmpi",
    CompareParamsOp,
    "$predicate $param `,` $reference attr-dict `:` type($param)",
    t.SAME_OPERAND_TYPES,
)
COLLECT_MATCHING = define(
    "transform.collect_matching",
    CollectMatchingOp,
    "$matcher `in` $target attr-dict `:` functional-type(operands, results)",
)
FOREACH_MATCH = define(
    "transform.foreach_match",
    ForeachMatchOp,
    "oilist(`restrict_root` $restrict_root | `flatten_results` $flatten_results) "
    "`in` $target (`,` $forwarded_inputs^)? custom<MatchRules>($matchers, $actions) "
    "attr-dict `:` functional-type(operands, results)",
    CONSUMES,
    t.Named("updated_root"),
)


def _results_of(
    op: Operation, symbols: SymbolTables, name: Attribute, inputs: list[Type]
) -> list[Type]:
    """The result types of a sequence, which must take the kinds of handle in `inputs`."""
    callee = symbols.lookup(op, name) if isinstance(name, SymbolRefAttr) else None
    if not isinstance(callee, NamedSequenceOp):
        raise op.error(f"has the unresolved symbol {name}")
    _require_same_kinds(op, list(callee.function_type.inputs), inputs, f"arguments of {name}")
    return list(callee.function_type.results)


def _require_same_kinds(op: Operation, types: list[Type], others: list[Type], what: str) -> None:
    if list(map(type, types)) != list(map(type, others)):
        raise op.error(f"does not match the number and kinds of the {what}")


@COLLECT_MATCHING.symbol_verifier
def verify_collect_matching(op: CollectMatchingOp, symbols: SymbolTables) -> None:
    yielded = _results_of(op, symbols, op.matcher, op.operand_types)
    _require_same_kinds(op, yielded, op.result_types, f"results of {op.matcher}")


@FOREACH_MATCH.symbol_verifier
def verify_foreach_match(op: ForeachMatchOp, symbols: SymbolTables) -> None:
    if len(op.matchers.items) != len(op.actions.items):
        raise op.error("expected the same number of matchers and actions")
    for matcher, action in zip(op.matchers.items, op.actions.items):
        matched = _results_of(op, symbols, matcher, op.operand_types)
        yielded = _results_of(op, symbols, action, matched)
        _require_same_kinds(op, yielded, op.result_types[1:], f"results of {action}")
