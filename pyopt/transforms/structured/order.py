"""Whether the iterations of a structured op may run in another order.

An op's loops run sequentially, whatever their iterator types. Two iterations may be swapped unless
their updates of one element do not commute, or one accesses memory that the other writes.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Final, NamedTuple

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, linalg
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import effects_of
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import READ
from pyopt.ir.types import FloatType, MemRefType
from pyopt.rewrite.context import NO_ALIAS, Context, NotApplicable, allowed_by

# The ops that can combine a reduction, each with its keyword in `#vector.kind`.
COMBINERS: Final = {
    arith.ADDI: "add",
    arith.ADDF: "add",
    arith.MULI: "mul",
    arith.MULF: "mul",
    arith.ANDI: "and",
    arith.ORI: "or",
    arith.XORI: "xor",
    arith.MINSI: "minsi",
    arith.MAXSI: "maxsi",
    arith.MINUI: "minui",
    arith.MAXUI: "maxui",
    arith.MINIMUMF: "minimumf",
    arith.MAXIMUMF: "maximumf",
    arith.MINNUMF: "minnumf",
    arith.MAXNUMF: "maxnumf",
}


class Reduction(NamedTuple):
    """`out = combiner(out, contribution)`, where `out` has no other use."""

    combiner: Operation
    contribution: Value

    @property
    def kind(self) -> str:
        return COMBINERS[self.combiner.definition]

    @property
    def may_reassociate(self) -> bool:
        flags = self.combiner.attrs.get("fastmath") or self.combiner.attrs.get("overflowFlags")
        if self.kind not in ("add", "mul") or not isinstance(flags, EnumAttr):
            return True
        if isinstance(self.contribution.type, FloatType):
            return flags.has("reassoc")
        return not flags.value  # another partial result might overflow


def init_argument(op: linalg.StructuredOp, output: int) -> Value:
    return op.region.entry.args[len(op.ins) + output]


def reduction_into(op: linalg.StructuredOp, output: int) -> Reduction | None:
    running, result = init_argument(op, output), op.region.entry.terminator.operands[output]
    combiner = result.op
    if combiner is None or combiner.definition not in COMBINERS:
        return None
    if running not in combiner.operands or not (running.has_one_use() and result.has_one_use()):
        return None
    return Reduction(combiner, next(value for value in combiner.operands if value is not running))


def loops_onto_one_element(op: linalg.StructuredOp, output: int) -> list[int]:
    """The loops along which iterations may write the same element of an output."""
    own = op.maps()[len(op.ins) + output].dim_positions()
    return [loop for loop, size in enumerate(op.loop_sizes()) if loop not in own and size != 1]


def overwrites(op: linalg.StructuredOp, output: int, context: Context) -> bool:
    """Whether every element of an output gets a value that does not depend on its old one."""
    if (
        init_argument(op, output).users
        or not op.maps()[len(op.ins) + output].is_projected_permutation
    ):
        return False
    bounds = Bounds(context.assumptions)
    shapes = [[bounds.dim(v, axis) for axis in range(len(shape_of(v)))] for v in op.operands]
    extents = op.sizes_by_loop(shapes)
    return all(
        any(bounds.proves(size > 0) for size in extents[loop])
        for loop in loops_onto_one_element(op, output)
    )


def require_order(op: linalg.StructuredOp, order: Sequence[int], context: Context) -> None:
    """`order` lists the loops of the new nest, outermost first. A tiled loop appears twice."""

    def keeps_order_of(loops: Collection[int]) -> bool:
        listed = [loop for loop in order if loop in loops]
        return listed == sorted(listed)

    if keeps_order_of([loop for loop, size in enumerate(op.loop_sizes()) if size != 1]):
        return
    require_private_outputs(op, context)
    for output, init in enumerate(op.destinations):
        if keeps_order_of(loops_onto_one_element(op, output)):
            continue
        reduction = reduction_into(op, output)
        if reduction is not None and reduction.may_reassociate:
            continue
        if (
            not init_argument(op, output).users
            and op.maps()[len(op.ins) + output].is_projected_permutation
        ):
            continue  # the last iteration stays the last
        if reduction is not None and isinstance(scalar_type(init), FloatType):
            raise NotApplicable(
                "it would reorder a float reduction; "
                f"fastmath<reassoc> on its '{reduction.combiner.name}' would allow it"
            )
        raise NotApplicable(f"it would reorder the updates of an element of output #{output}")


def require_private_outputs(op: linalg.StructuredOp, context: Context) -> None:
    """Refuses if iterations can affect each other, except through their output elements."""
    for inner in op.region.entry.ops:
        effects = effects_of(inner)
        if effects is None or any(effect.kind != READ for effect in effects):
            raise NotApplicable(f"the order of the effects of '{inner.name}' would change")
    _refuse_overlap(lambda aliasing: _overlap(op, aliasing), context)


def require_no_alias(a: Value, b: Value, context: Context) -> None:
    reason = "its input and output may overlap"
    _refuse_overlap(lambda aliasing: reason if aliasing.may_alias(a, b) else "", context)


def _refuse_overlap(find: Callable[[Aliasing], str], context: Context) -> None:
    if overlap := find(Aliasing(context)):
        no_alias_helps = not find(Aliasing(context.assuming(NO_ALIAS)))
        raise NotApplicable(overlap + (allowed_by(NO_ALIAS) if no_alias_helps else ""))


def _overlap(op: linalg.StructuredOp, aliasing: Aliasing) -> str:
    maps = op.maps()
    for position, output in enumerate(op.destinations, len(op.ins)):
        if not isinstance(output.type, MemRefType):
            continue
        if any(aliasing.may_read(inner, output) for inner in op.region.entry.ops):
            return f"the body may read operand #{position}, which it writes"
        for other, operand in enumerate(op.operands[:position]):
            is_in_place = (
                operand is output and maps[other] is maps[position] and other < len(op.ins)
            )
            if is_in_place and not loops_onto_one_element(op, position - len(op.ins)):
                continue
            if isinstance(operand.type, MemRefType) and aliasing.may_alias(operand, output):
                return f"operands #{other} and #{position} may overlap"
    return ""
