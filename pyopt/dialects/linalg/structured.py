"""What all structured ops share: a nest of loops, a map from them to each operand, and a body.

Also `linalg.yield` and `linalg.index`, which live in that body.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_expr import ADD, MUL, AffineBinary, AffineConstant, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.definition import OpDef, define
from pyopt.ir.effects import Effect
from pyopt.ir.fields import READ, WRITE, Attr, Body, Operands, Result, Results
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import DYNAMIC, I64, MemRefType, TensorType, Type

N = TypeVar("N")
S = TypeVar("S", bound="StructuredOp")


class DestinationOp(DestinationStyle):
    """Its last operands are where it writes: a memref, or a tensor that a result updates."""

    @property
    def num_inits(self) -> int:
        return 1

    @property
    def ins(self) -> list[Value]:
        return self.operands[: len(self.operands) - self.num_inits]

    @property
    def destinations(self) -> list[Value]:
        return self.operands[len(self.operands) - self.num_inits :]

    def can_take(self, shapes: Sequence[Sequence[int]]) -> bool:
        """Whether operands of these shapes could agree. A cast may hide that they do not."""
        raise NotImplementedError


class StructuredOp(DestinationOp):
    region = Body()

    def maps(self) -> list[AffineMap]:
        """For each operand, its subscripts in terms of the loops."""
        raise NotImplementedError

    def num_loops(self) -> int:
        maps = self.maps()
        return maps[-1].num_dims if maps else 0

    def iterators(self) -> list[str]:
        """For each loop, "parallel" or "reduction". It is a label: the maps say what is safe."""
        written = {loop for map in self.maps()[len(self.ins) :] for loop in map.dim_positions()}
        return ["parallel" if loop in written else "reduction" for loop in range(self.num_loops())]

    def sizes_by_loop(self, shapes: Sequence[Sequence[N]]) -> list[list[N]]:
        """For each loop, the sizes in the operands' `shapes` whose subscript is just that loop."""
        sizes: list[list[N]] = [[] for _ in range(self.num_loops())]
        for map, shape in zip(self.maps(), shapes):
            for loop, size in zip(map.dim_positions(), shape):
                if loop is not None:
                    sizes[loop].append(size)
        return sizes

    def can_take(self, shapes: Sequence[Sequence[int]]) -> bool:
        agree = all(len({*sizes} - {DYNAMIC}) < 2 for sizes in self.sizes_by_loop(shapes))
        return agree and not _fault_of_extents(self, shapes)

    def loop_sizes(self) -> list[int]:
        """Each loop's extent, as the first operand that it runs over states it."""
        return [sizes[0] for sizes in self.sizes_by_loop(shapes_of(self.operands))]


class VariadicOp(StructuredOp):
    inputs = Operands()
    outputs = Operands(c.SHAPED)
    result_tensors = Results(c.RANKED_TENSOR)

    @property
    def num_inits(self) -> int:
        return len(self.outputs)


def shape_of(value: Value) -> tuple[int, ...]:
    """A vector counts as one element."""
    return value.type.shape if isinstance(value.type, (TensorType, MemRefType)) else ()


def shapes_of(values: Sequence[Value]) -> list[tuple[int, ...]]:
    return [shape_of(value) for value in values]


def scalar_type(value: Value) -> Type:
    """The type under which the body sees an operand."""
    type = value.type
    return type.element if isinstance(type, (TensorType, MemRefType)) and type.has_rank else type


def maps_in(array: ArrayAttr) -> list[AffineMap]:
    return [map for map in array.items if isinstance(map, AffineMap)]


def verify_destinations(op: DestinationOp) -> None:
    tensors: list[tuple[int, Type]] = []
    for index, init in enumerate(op.destinations, len(op.ins)):
        if isinstance(init.type, TensorType):
            tensors.append((index, init.type))
        elif not isinstance(init.type, MemRefType):
            raise op.error(f"expected that operand #{index} is a tensor or a memref")
    results = [type for type in op.result_types if isinstance(type, TensorType)]
    if len(results) != len(tensors):
        raise op.error(
            f"expected the number of tensor results ({len(results)}) to be equal to "
            f"the number of output tensors ({len(tensors)})"
        )
    for (index, type), result in zip(tensors, results):
        if type is not result:
            raise op.error(
                f"expected type of operand #{index} ('{type}') to match "
                f"type of corresponding result ('{result}')"
            )


def _verify_structure(op: StructuredOp) -> None:
    for block in op.region.blocks:
        if block.terminator.definition is not YIELD:
            found = block.terminator.name
            raise op.error(f"expects regions to end with '{YIELD.name}', found '{found}'")
    verify_destinations(op)
    if {TensorType, MemRefType} <= {type(operand.type) for operand in op.operands}:
        raise op.error("expected to have pure tensor or buffer semantics")
    maps = op.maps()
    _verify_maps(op, maps)
    for index, map in enumerate(maps):
        if map.num_dims != op.num_loops():
            raise op.error(
                f"expected indexing_map #{index} to have {op.num_loops()} dim(s) "
                "to match the number of loops"
            )
    if fault := _fault_of_extents(op, shapes_of(op.operands)):
        raise op.error(fault)
    _verify_body(op)


def _verify_maps(op: StructuredOp, maps: list[AffineMap]) -> None:
    if len(maps) != len(op.operands):
        raise op.error(
            f"expected the number of indexing_map ({len(maps)}) to be equal to "
            f"the number of input/output operands ({len(op.operands)})"
        )
    for index, (map, operand) in enumerate(zip(maps, op.operands)):
        if map.num_symbols:
            raise op.error(f"unexpected symbols in indexing_map #{index}")
        if len(map.results) != len(shape_of(operand)):
            raise op.error(
                f"expected operand #{index} rank ({len(shape_of(operand))}) to match "
                f"the result rank of indexing_map ({len(map.results)})"
            )
    loops = max([map.num_dims for map in maps], default=op.num_loops())
    joined = AffineMap.get(loops, 0, [result for map in maps for result in map.results])
    if not set(joined.dim_positions()) >= set(range(loops)):
        raise op.error(f"invalid indexing maps are non-invertible: ({joined.format_body()})")


def _fault_of_extents(op: StructuredOp, shapes: Sequence[Sequence[int]]) -> str:
    """Where all loops are static, the first and the last iteration must stay within `shapes`."""
    extents = [sizes[0] for sizes in op.sizes_by_loop(shapes)]
    if DYNAMIC in extents:
        return ""
    for index, (map, shape) in enumerate(zip(op.maps(), shapes)):
        corners = zip(map.evaluate([0] * len(extents)), map.evaluate([n - 1 for n in extents]))
        for axis, (size, (first, last)) in enumerate(zip(shape, corners)):
            if size in (DYNAMIC, 0) or first is None or last is None:
                continue
            if min(first, last) < 0:
                return f"unexpected result less than 0 at expression #{axis} in {map.format_body()}"
            needed, is_exact = max(first, last) + 1, map.dim_positions()[axis] is not None
            if needed > size or (is_exact and needed != size):
                return (
                    f"inferred input/output operand #{index} has shape's dimension #{axis} to be "
                    f"{'' if is_exact else 'greater than or equal to '}{needed}, but found {size}"
                )
    return ""


def _verify_body(op: StructuredOp) -> None:
    if not op.region.blocks:
        raise op.error("expects to have 1 region with 1 block")
    arguments = op.region.entry.args
    if len(arguments) != len(op.operands):
        raise op.error(
            "expected as many non-induction variable region arguments "
            "as the number of input/output operands"
        )
    for argument, operand in zip(arguments, op.operands):
        if argument.type is not scalar_type(operand):
            raise op.error(
                f"expected type of bb argument #{argument.index} ('{argument.type}') to match "
                f"element or self type of the corresponding operand ('{scalar_type(operand)}')"
            )


def _effects(op: StructuredOp) -> Iterator[Effect]:
    first_init = len(op.ins)
    for argument, operand in zip(op.region.entry.args, op.operands):
        if isinstance(operand.type, MemRefType):
            if argument.index < first_init or argument.users:
                yield Effect(READ, operand)
            if argument.index >= first_init:
                yield Effect(WRITE, operand)


def _stays_in_bounds(op: StructuredOp) -> bool:
    """Whether the verifier, which looks only at two corners of a static nest, has seen enough."""
    if any(isinstance(type, MemRefType) for type in op.operand_types):
        return False
    if any(size in (DYNAMIC, 0) for shape in shapes_of(op.operands) for size in shape):
        return False
    return all(_never_falls(result) for map in op.maps() for result in map.results)


def _never_falls(subscript: AffineExpr) -> bool:
    if isinstance(subscript, AffineBinary):
        return subscript.kind in (ADD, MUL) and all(
            map(_never_falls, (subscript.lhs, subscript.rhs))
        )
    return not isinstance(subscript, AffineConstant) or subscript.value >= 0


STRUCTURED_OPS: list[OpDef[Any]] = []

_STRUCTURED = traits.Trait(
    traits.SINGLE_BLOCK,
    traits.RECURSIVE_EFFECTS,
    traits.RECURSIVELY_SPECULATABLE,
    check_regions=_verify_structure,
)


def define_structured(
    name: str, kind: type[S], *extra: traits.Trait, **refined: Constraint[Any]
) -> OpDef[S]:
    definition = define(f"linalg.{name}", kind, "", _STRUCTURED, *extra, **refined)
    definition.effects(_effects)
    definition.speculatable(_stays_in_bounds)
    STRUCTURED_OPS.append(definition)
    return definition


def argument_namer(init: str) -> Callable[[StructuredOp, Region], Sequence[str]]:
    """Names the body's arguments `%in` and `%<init>`."""

    def name_arguments(op: StructuredOp, region: Region) -> Sequence[str]:
        return ["in"] * len(op.ins) + [init] * op.num_inits

    return name_arguments


class YieldOp(Operation):
    values = Operands()


YIELD = define(
    "linalg.yield",
    YieldOp,
    "($values^)? attr-dict (`:` type($values)^)?",
    traits.PURE,
    traits.RETURN_LIKE,
)


@YIELD.verifier
def verify_yield(op: YieldOp) -> None:
    parent = op.block.region.op
    if len(parent.regions) != 1:
        raise op.error("expected single non-empty parent region")
    if not isinstance(parent, StructuredOp):
        raise op.error("expected parent op with LinalgOp interface")
    if len(op.values) != parent.num_inits:
        raise op.error(
            f"expected number of yield values ({len(op.values)}) to match the number of "
            f"inits / outs operands of the enclosing LinalgOp ({parent.num_inits})"
        )
    for number, (value, init) in enumerate(zip(op.values, parent.destinations), 1):
        if value.type is not scalar_type(init):
            raise op.error(
                f"type of yield operand {number} ('{value.type}') doesn't match the element type "
                f"of the enclosing linalg.generic op ('{scalar_type(init)}')"
            )


class IndexOp(Operation):
    dim = Attr(
        c.IntegerOf(
            I64, "64-bit signless integer attribute whose minimum value is 0", lambda n: n >= 0
        )
    )
    result = Result(c.INDEX)


INDEX = define("linalg.index", IndexOp, "$dim attr-dict `:` type($result)", traits.TOTAL)


@INDEX.verifier
def verify_index(op: IndexOp) -> None:
    parent = op.parent_op
    if not isinstance(parent, StructuredOp):
        raise op.error("expected parent op with LinalgOp interface")
    if op.dim.value >= parent.num_loops():
        raise op.error(
            f"expected dim ({op.dim.value}) to be lower than the number of loops "
            f"({parent.num_loops()}) of the enclosing LinalgOp"
        )
