"""An iteration space as one vector, with masks for the lanes that lie past its end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, vector
from pyopt.dialects.common.shapes import shaped_type
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.dialects.vector.common import Dim, vector_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import DYNAMIC, I1, FloatType, IntegralType, ShapedType, TensorType, Type
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expansion.vector.build import insert_masked, length


class Options(NamedTuple):
    sizes: Sequence[Dim] = ()  # of the vector; by default those of a static op
    gathers: bool = False  # whether a `tensor.extract` may have several indices
    sizes_match: bool = False  # the user's promise that no dynamic size needs a mask
    contracts: bool = False  # whether a contraction becomes a `vector.contract` at once


def vector_dims(static: Sequence[int], options: Options) -> list[Dim]:
    """The dimensions of the vector for a space of these extents, some of which may be `DYNAMIC`."""
    if not options.sizes and DYNAMIC in static:
        raise NotApplicable("it has a dynamic size, so it needs vector_sizes")
    dims = list(options.sizes) or [(extent, False) for extent in static]
    if len(dims) != len(static):
        raise NotApplicable(f"it has {len(static)} dimensions, but {len(dims)} vector sizes")
    for axis, (extent, (size, _)) in enumerate(zip(static, dims)):
        if size < max(extent, 1):
            raise NotApplicable(f"dimension {axis} is empty, or longer than its vector size {size}")
    return dims


def require_vector_elements(types: Sequence[Type]) -> None:
    for type in types:
        if not isinstance(type, (IntegralType, FloatType)):
            raise NotApplicable(f"a vector cannot hold '{type}'")


class Space:
    """An iteration space of size `extents`, held in a vector of shape `dims`.

    Without `marks_in_bounds`, an unmasked transfer gets its `in_bounds` from folding, as in MLIR.
    """

    def __init__(
        self,
        b: Rewriter,
        dims: list[Dim],
        extents: Sequence[Index],
        options: Options,
        marks_in_bounds: bool = True,
    ) -> None:
        self.b = b
        self.dims = dims
        self.extents = extents
        self.is_full = [
            options.sizes_match if (size := constant_int(extent)) is None else (size, False) == dim
            for extent, dim in zip(extents, dims)
        ]
        self.marks_in_bounds = marks_in_bounds or options.sizes_match
        self._masks: dict[tuple[int, ...], Value] = {}

    def type(self, element: Type, axes: Sequence[int] | None = None) -> Type:
        return vector_of(self.dims if axes is None else [self.dims[axis] for axis in axes], element)

    def mask(self, axes: Sequence[int] | None = None) -> Value | None:
        """For these dimensions in this order, by default all. None if it would be all true."""
        key = tuple(range(len(self.dims)) if axes is None else axes)
        if all(self.is_full[axis] for axis in key):
            return None
        if key not in self._masks:
            sizes = [self.b.index(self.extents[axis]) for axis in key]
            self._masks[key] = self.b.value(vector.CREATE_MASK, sizes, result=self.type(I1, key))
        return self._masks[key]

    def read(
        self,
        source: Value,
        indices: Sequence[Value],
        padding: Value,
        map: AffineMap,
        axes: Sequence[int],
        along: Sequence[int] | None = None,
        in_bounds: bool = False,
    ) -> Value:
        """A vector with the dimensions `along`. `source` runs along `axes`, in that order."""
        mask = self.mask(axes)
        read = vector.TRANSFER_READ.build(
            self.b.loc,
            source,
            indices,
            padding,
            permutation_map=map,
            in_bounds=[in_bounds or self.marks_in_bounds or mask is not None] * len(map.results),
            vector=self.type(shaped_type(source).element, along),
        )
        return insert_masked(self.b, read, mask).result

    def write(
        self,
        value: Value,
        dest: Value,
        indices: Sequence[Value],
        map: AffineMap,
        axes: Sequence[int],
    ) -> list[Value]:
        mask = self.mask(axes)
        write = vector.TRANSFER_WRITE.build(
            self.b.loc,
            value,
            dest,
            indices,
            permutation_map=map,
            in_bounds=[self.marks_in_bounds or mask is not None] * len(map.results),
            updated=dest.type if isinstance(dest.type, TensorType) else None,
        )
        return insert_masked(self.b, write, mask).results

    def replace(
        self, op: Operation, build: Callable[[], list[Value]], must_run: bool = False
    ) -> None:
        """Replace `op` by what `build` makes. If the space may not fit the vector, a run-time test
        falls back to `op`. With `must_run`, an empty space falls back too."""
        b, bounds = self.b, Bounds(self.b.context.assumptions)
        tests: list[Value] = []
        for extent, dim, is_full in zip(self.extents, self.dims, self.is_full):
            if is_full:
                continue
            if not bounds.proves(bounds.of(extent) <= dim[0]):
                tests.append(b.value(arith.CMPI, b.index(extent), length(b, dim), predicate="sle"))
            if must_run and not bounds.proves(bounds.of(extent) > 0):
                tests.append(b.value(arith.CMPI, b.index(extent), b.constant(0), predicate="sgt"))
        if not tests:
            b.replace(op, build())
            return
        b.context.remark(op.loc, f"'{op.name}' stays for sizes that do not fit the vector")
        fits = reduce(lambda x, y: b.value(arith.ANDI, x, y), tests)
        branch = make_if(b, fits, op.result_types, with_else=True)
        b.at_end(branch.then_block)
        end_with(b, branch.then_block, build())
        for old, new in zip(op.results, branch.results):
            b.replace_uses(old, new)
        b.at_end(branch.else_region.entry).move(op)
        end_with(b, branch.else_region.entry, op.results)


def origin(b: Rewriter, value: Value) -> list[Value]:
    rank = value.type.rank if isinstance(value.type, ShapedType) else 0
    return [b.constant(0)] * rank if rank else []
