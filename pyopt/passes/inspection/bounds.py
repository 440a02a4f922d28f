"""The pass that puts a test's questions to the value bounds analysis."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.analysis.bounds import Bounds, Dim, Linear, Quantity
from pyopt.analysis.bounds.linear import value_of
from pyopt.dialects.test import CompareOp, ReifyBoundOp
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import ShapedType
from pyopt.rewrite.context import NO_OVERFLOW, Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.reify_bounds import reify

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
        if isinstance(query, CompareOp):
            answer = _compare(query, Bounds(assumptions))
            severity = "error" if answer in ("unknown", _UNDETERMINED) else "remark"
            context.emit(Diagnostic(severity, query.loc, answer))
        elif isinstance(query, ReifyBoundOp):
            subject = _subject(query)
            bounds = Bounds(assumptions, _leaves(query, subject, reify_to_func_args))
            bound = _bound(query.kind.value, bounds.of(subject), bounds)
            if bound is None:
                context.emit(query.error("could not reify bound").diagnostics[0])
            else:
                rewriter = Rewriter(context).after(query)
                rewriter.replace(query, reify(bound, bounds, rewriter, use_arith_ops))


def _subject(query: ReifyBoundOp) -> Quantity:
    value, type = query.var, query.var.type
    if query.scalable:
        raise query.error("asks for a bound in terms of vscale, which is not supported")
    if query.dim is None:
        return value
    if not isinstance(type, ShapedType) or not 0 <= query.dim.value < len(type.shape):
        raise query.error("expects a 'dim' within the rank of its operand")
    return Dim(value, query.dim.value)


def _leaves(
    query: ReifyBoundOp, subject: Quantity, are_arguments: bool
) -> Callable[[Quantity], bool]:
    """Picks what the bound may be stated in."""

    def is_argument(quantity: Quantity) -> bool:
        value = value_of(quantity)
        return value.op is None and isinstance(value.block.parent_op, FunctionLike)

    def is_other_value(quantity: Quantity) -> bool:
        value, owner = value_of(quantity), value_of(subject).op
        return value is not value_of(subject) and not (owner and owner.defines(value))

    if query.constant:
        return lambda _: False
    return is_argument if are_arguments else is_other_value


def _bound(kind: str, form: Linear, bounds: Bounds) -> Linear | None:
    if kind == "EQ":
        return bounds.exact_form(form)
    found = bounds.lower_bounds(form) if kind == "LB" else bounds.upper_bounds(form + 1)
    return found[0] if found else None


def _compare(query: CompareOp, bounds: Bounds) -> str:
    if len(query.lhs_map.results) != 1 or len(query.rhs_map.results) != 1:
        raise query.error("expects each map to have one result")
    (lhs,) = bounds.of_map(query.lhs_map, query.operands)
    (rhs,) = bounds.of_map(query.rhs_map, query.operands[query.lhs_map.num_inputs :])
    difference = lhs - rhs
    if query.compose:
        if difference.value is None:
            return _UNDETERMINED
        return "equal" if difference.value == 0 else "different"

    claims = {
        "EQ": difference.equals(0),
        "LT": [difference < 0],
        "LE": [difference <= 0],
        "GT": [difference > 0],
        "GE": [difference >= 0],
    }.get(query.cmp.value)
    if claims is None:
        raise query.error("invalid comparison operator")
    if all(bounds.proves(claim) for claim in claims):
        return "true"
    return "false" if any(bounds.proves(claim < 0) for claim in claims) else "unknown"
