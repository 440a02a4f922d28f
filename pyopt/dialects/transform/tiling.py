"""Ops that tile structured ops, and fuse producers into the tiles."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    CONSUMES,
    CONSUMES_REPEATS,
    FUNCTION_TYPE,
    HANDLE,
    PARAM_OR_HANDLE,
    WITH_FUNCTION_TYPE,
    MappingOp,
    TargetOp,
)
from pyopt.dialects.transform.sizes import (
    FLAGS,
    NO_FLAGS,
    NO_NUMBERS,
    require_permutation,
    verify_sizes,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import (
    Attr,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
    Results,
)

# Tiling


class TileUsingForOp(TargetOp):
    dynamic_sizes = Operands(PARAM_OR_HANDLE)
    static_sizes = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    interchange = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    scalable_sizes = Attr(FLAGS, fallback=NO_FLAGS)
    tiled_linalg_op = Result(HANDLE)
    loops = Results(HANDLE)


TILE_USING_FOR = define(
    "transform.structured.tile_using_for",
    TileUsingForOp,
    "$target `tile_sizes` "
    "custom<ScalableIndexList>($dynamic_sizes, $static_sizes, $scalable_sizes) "
    f"(`interchange` `=` $interchange^)? {FUNCTION_TYPE}",
    CONSUMES,
    t.Named("tiled_linalg_op", "loops"),
)


@TILE_USING_FOR.type_verifier
def verify_tile_using_for(op: TileUsingForOp) -> None:
    verify_sizes(op, op.dynamic_sizes, op.static_sizes, op.scalable_sizes)
    count = sum(size != 0 for size in op.static_sizes.values)
    if count != len(op.loops):
        raise op.error(
            f"expected number of loops to tile ({count}) "
            f"to match number of `loops` results ({len(op.loops)})"
        )


class TileUsingForallOp(TargetOp):
    num_threads = Operands(PARAM_OR_HANDLE)
    tile_sizes = Operands(PARAM_OR_HANDLE)
    packed_num_threads = OptionalOperand(PARAM_OR_HANDLE)
    packed_tile_sizes = OptionalOperand(PARAM_OR_HANDLE)
    static_num_threads = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    static_tile_sizes = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    mapping = OptionalAttr(c.ARRAY_ATTR)
    tiled_op = Result(HANDLE)
    forall_op = Result(HANDLE)

    @property
    def counts_threads(self) -> bool:
        return bool(self.packed_num_threads or self.static_num_threads.values)


TILE_USING_FORALL = define(
    "transform.structured.tile_using_forall",
    TileUsingForallOp,
    "$target oilist("
    "`num_threads` "
    "custom<PackedIndexList>($packed_num_threads, $num_threads, $static_num_threads) | "
    "`tile_sizes` custom<PackedIndexList>($packed_tile_sizes, $tile_sizes, $static_tile_sizes)) "
    f"(`(` `mapping` `=` $mapping^ `)`)? {FUNCTION_TYPE}",
    CONSUMES,
    t.Named("tiled_op", "forall_op"),
)


@TILE_USING_FORALL.type_verifier
def verify_tile_using_forall(op: TileUsingForallOp) -> None:
    verify_sizes(op, op.num_threads, op.static_num_threads)
    verify_sizes(op, op.tile_sizes, op.static_tile_sizes)
    lists = [
        op.packed_num_threads,
        op.packed_tile_sizes,
        op.static_num_threads.values,
        op.static_tile_sizes.values,
    ]
    if not any(lists):
        raise op.error("either (packed_)num_threads or (packed_)tile_sizes must be specified")
    if sum(map(bool, lists)) > 1:
        raise op.error("num_threads, tile_sizes and their packed forms are mutually exclusive")


SCALARIZE = define("transform.structured.scalarize", MappingOp, WITH_FUNCTION_TYPE, CONSUMES)


# Fusion


class FuseOp(TargetOp):
    tile_sizes = Operands(PARAM_OR_HANDLE)
    tile_interchange = Operands(PARAM_OR_HANDLE)
    static_tile_sizes = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    static_tile_interchange = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    apply_cleanup = Flag()
    use_forall = Flag()
    transformed = Result(HANDLE)
    loops = Results(HANDLE)


FUSE = define(
    "transform.structured.fuse",
    FuseOp,
    "$target oilist(`tile_sizes` custom<DynamicIndexList>($tile_sizes, $static_tile_sizes) | "
    "`interchange` custom<DynamicIndexList>($tile_interchange, $static_tile_interchange)) "
    + FUNCTION_TYPE,
    CONSUMES,
    t.Named("transformed", "loops"),
)


@FUSE.type_verifier
def verify_fuse(op: FuseOp) -> None:
    verify_sizes(op, op.tile_sizes, op.static_tile_sizes)
    verify_sizes(op, op.tile_interchange, op.static_tile_interchange)
    require_permutation(op, op.static_tile_interchange.values, "interchange")
    count = 1 if op.use_forall else sum(size != 0 for size in op.static_tile_sizes.values)
    if count != len(op.loops):
        raise op.error(f"expects {count} loop results")


class FuseIntoContainingOp(Operation):
    producer_op = Operand(HANDLE)
    containing_op = Operand(HANDLE)
    fused_op = Result(HANDLE)
    new_containing_op = Result(HANDLE)


FUSE_INTO_CONTAINING_OP = define(
    "transform.structured.fuse_into_containing_op",
    FuseIntoContainingOp,
    f"$producer_op `into` $containing_op {FUNCTION_TYPE}",
    CONSUMES_REPEATS,
    t.Named("fused_op", "new_containing_op"),
)
