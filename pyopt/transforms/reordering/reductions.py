"""The values that a loop carries, as reductions whose terms may be combined in any order."""

from __future__ import annotations

from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation, Value
from pyopt.ir.enums import EnumAttr
from pyopt.ir.types import FloatType, element_type
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.structured.order import COMBINERS, Reduction


def require_reductions(loop: SequentialLoop) -> list[Reduction]:
    """One for each of its `iter_args`."""
    return [_reduction(loop, *pair) for pair in zip(loop.iter_args, loop.yielded)]


def admit_any_float(op: Operation) -> None:
    """Drop `nnan` and `ninf` from a combiner that meets values which the original did not.

    The neutral element of a maximum is not finite, and an empty loop returns any initial value.
    """
    flags = op.attrs.get("fastmath")
    if isinstance(flags, EnumAttr):
        bits = flags.enum.keywords.numbers
        op.set_attr("fastmath", flags.enum.get(flags.value & ~(bits["nnan"] | bits["ninf"])))


def _reduction(loop: SequentialLoop, running: Value, result: Value) -> Reduction:
    combiner = result.op
    if (
        combiner is None
        or combiner.definition not in COMBINERS
        or combiner.block is not loop.body
        or running not in combiner.operands
        or not (running.has_one_use() and result.has_one_use())
    ):
        raise NotApplicable("it carries a value that is not a reduction")
    reduction = Reduction(combiner, next(v for v in combiner.operands if v is not running))
    if not reduction.may_reassociate:
        if isinstance(element_type(result.type), FloatType):
            raise NotApplicable(
                f"its '{combiner.name}' would round differently in another order; "
                "fastmath<reassoc> would allow it"
            )
        raise NotApplicable(f"its '{combiner.name}' promises not to overflow only in this order")
    return reduction
