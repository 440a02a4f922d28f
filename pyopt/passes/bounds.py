"""The pass that puts a test's questions to the value bounds analysis."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.analysis.bounds import Bounds, Dim, Linear, Quantity
from pyopt.analysis.bounds.linear import value_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, ShapedType
from pyopt.rewrite.context import NO_OVERFLOW, Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.reify_bounds import reify

_UNDETERMINED = "could not determine equality"


def answer_queries(
    op: Operation,
    context: Context,
    *,
    use_arith_ops: bool = False,
    reify_to_func_args: bool = False,
) -> None:
    """Answer the ops test.reify_bound and test.compare, assuming no-overflow.

    use-arith-ops: build bounds from arith ops instead of affine.apply
    reify-to-func-args: state bounds in the function's arguments, not in the nearest values
    """
    assumptions = context.assumptions | {NO_OVERFLOW}
    for query in op.walk():
        if query.name == "test.compare":
            answer = _compare(query, Bounds(assumptions))
            severity = "error" if answer in ("unknown", _UNDETERMINED) else "remark"
            context.emit(Diagnostic(severity, query.loc, answer))
        elif query.name == "test.reify_bound":
            subject = _subject(query)
            bounds = Bounds(assumptions, _leaves(query, subject, reify_to_func_args))
            bound = _bound(_word(query, "type"), bounds.of(subject), bounds)
            if bound is None:
                context.emit(query.error("could not reify bound").diagnostics[0])
            else:
                rewriter = Rewriter(context).after(query)
                rewriter.replace(query, reify(bound, bounds, rewriter, use_arith_ops))


def _word(query: Operation, name: str) -> str:
    attr = query.attrs.get(name)
    return attr.value if isinstance(attr, StringAttr) else "EQ"


def _subject(query: Operation) -> Quantity:
    if len(query.operands) != 1 or query.result_types != [INDEX]:
        raise query.error("expects one operand and one index result")
    value, dim = query.operands[0], query.attrs.get("dim")
    if value.type is INDEX and dim is None:
        return value
    rank = value.type.rank if isinstance(value.type, ShapedType) else 0
    if not isinstance(dim, IntegerAttr) or not 0 <= dim.value < rank:
        raise query.error("expects an index, or a shaped value and a 'dim' within its rank")
    return Dim(value, dim.value)


def _leaves(query: Operation, subject: Quantity, are_arguments: bool) -> Callable[[Quantity], bool]:
    """Picks what the bound may be stated in."""

    def is_argument(quantity: Quantity) -> bool:
        value = value_of(quantity)
        return value.op is None and isinstance(value.block.parent_op, FunctionLike)

    def is_other_value(quantity: Quantity) -> bool:
        value, owner = value_of(quantity), value_of(subject).op
        return value is not value_of(subject) and not (owner and owner.defines(value))

    if "constant" in query.attrs:
        return lambda _: False
    return is_argument if are_arguments else is_other_value


def _bound(kind: str, form: Linear, bounds: Bounds) -> Linear | None:
    if kind == "EQ":
        return bounds.exact_form(form)
    found = bounds.lower_bounds(form) if kind == "LB" else bounds.upper_bounds(form + 1)
    return found[0] if found else None


def _compare(query: Operation, bounds: Bounds) -> str:
    difference, operands = Linear.of(0), query.operands
    for name, sign in (("lhs_map", 1), ("rhs_map", -1)):
        map = query.attrs.get(name, AffineMap.identity(1))
        if (
            not isinstance(map, AffineMap)
            or len(map.results) != 1
            or map.num_inputs > len(operands)
        ):
            raise query.error(f"expects '{name}' to have one result, and operands for its inputs")
        difference += bounds.of_map(map, operands)[0] * sign
        operands = operands[map.num_inputs :]
    if "compose" in query.attrs:
        if difference.value is None:
            return _UNDETERMINED
        return "equal" if difference.value == 0 else "different"

    claims = {
        "EQ": difference.equals(0),
        "LT": [difference < 0],
        "LE": [difference <= 0],
        "GT": [difference > 0],
        "GE": [difference >= 0],
    }.get(_word(query, "cmp"))
    if claims is None:
        raise query.error("invalid comparison operator")
    if all(bounds.proves(claim) for claim in claims):
        return "true"
    return "false" if any(bounds.proves(claim < 0) for claim in claims) else "unknown"
