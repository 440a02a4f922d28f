"""Ops that tile, fuse, pad and vectorize structured ops, and the patterns that tidy up after."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    CONSUMES,
    CONSUMES_REPEATS,
    HANDLE,
    PARAM_OR_HANDLE,
    WITH_FUNCTION_TYPE,
    WITH_TYPE,
    MappingOp,
    TargetOp,
)
from pyopt.dialects.transform.pattern_sets import define_pattern_set
from pyopt.dialects.transform.sizes import FLAGS, NO_FLAGS, NO_NUMBERS, verify_sizes
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import ArrayAttr, StringAttr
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
from pyopt.ir.numbers import FALSE
from pyopt.ir.types import DYNAMIC

_TYPES = "attr-dict `:` functional-type(operands, results)"
_NOTHING = ArrayAttr.get([])


def _require_permutation(op: Operation, order: tuple[int, ...], what: str) -> None:
    if DYNAMIC not in order and sorted(order) != list(range(len(order))):
        raise op.error(f"expects {what} to be a permutation, found {', '.join(map(str, order))}")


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
    f"(`interchange` `=` $interchange^)? {_TYPES}",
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
    f"(`(` `mapping` `=` $mapping^ `)`)? {_TYPES}",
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
    + _TYPES,
    CONSUMES,
    t.Named("transformed", "loops"),
)


@FUSE.type_verifier
def verify_fuse(op: FuseOp) -> None:
    verify_sizes(op, op.tile_sizes, op.static_tile_sizes)
    verify_sizes(op, op.tile_interchange, op.static_tile_interchange)
    _require_permutation(op, op.static_tile_interchange.values, "interchange")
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
    f"$producer_op `into` $containing_op {_TYPES}",
    CONSUMES_REPEATS,
    t.Named("fused_op", "new_containing_op"),
)


# Other forms of one op


class InterchangeOp(MappingOp):
    iterator_interchange = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)


GENERALIZE = define("transform.structured.generalize", MappingOp, WITH_FUNCTION_TYPE, CONSUMES)
INTERCHANGE = define(
    "transform.structured.interchange",
    InterchangeOp,
    f"$target (`iterator_interchange` `=` $iterator_interchange^)? {_TYPES}",
    CONSUMES,
)


@INTERCHANGE.type_verifier
def verify_interchange(op: InterchangeOp) -> None:
    _require_permutation(op, op.iterator_interchange.values, "iterator_interchange")


class PadOp(TargetOp):
    pad_to_multiple_of = Operands(PARAM_OR_HANDLE)
    padding_values = Attr(c.ARRAY_ATTR, default=_NOTHING)
    padding_dimensions = Attr(c.I64_ARRAY, default=_NOTHING)
    static_pad_to_multiple_of = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    nofold_flags = Attr(c.I64_ARRAY, default=_NOTHING)
    transpose_paddings = Attr(c.array_of(c.I64_ARRAY, "array of arrays of i64"), default=_NOTHING)
    copy_back_op = Attr(
        c.STRING_ATTR, default=StringAttr.get("bufferization.materialize_in_destination")
    )
    use_prescribed_tensor_shapes = Flag()
    padded = Result(HANDLE)
    pad = Result(HANDLE)
    copy = Result(HANDLE)


PAD = define(
    "transform.structured.pad",
    PadOp,
    "$target (`pad_to_multiple_of` "
    "custom<DynamicIndexList>($pad_to_multiple_of, $static_pad_to_multiple_of)^)? "
    f"(`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)? {_TYPES}",
    CONSUMES,
    t.Named("padded", "pad", "copy"),
)


@PAD.type_verifier
def verify_pad(op: PadOp) -> None:
    verify_sizes(op, op.pad_to_multiple_of, op.static_pad_to_multiple_of)
    if not {*c.integers_in(op.nofold_flags)} <= {0, 1}:
        raise op.error(f"expects nofold_flags to contain booleans (0/1), found {op.nofold_flags}")
    dimensions = c.integers_in(op.padding_dimensions)
    if min(dimensions, default=0) < 0:
        raise op.error(
            f"expects padding_dimensions to contain positive integers, "
            f"found {op.padding_dimensions}"
        )
    if len(op.static_pad_to_multiple_of.values) not in (0, len(dimensions)):
        raise op.error("expects as many multiples as padding_dimensions")
    for order in op.transpose_paddings.items:
        assert isinstance(order, ArrayAttr)
        _require_permutation(op, tuple(c.integers_in(order)), "transpose_paddings")
    if op.copy_back_op.value not in (
        "bufferization.materialize_in_destination",
        "linalg.copy",
        "none",
    ):
        raise op.error("invalid copy_back_op")


# Vectorization


class VectorizeOp(TargetOp):
    vector_sizes = Operands(PARAM_OR_HANDLE)
    static_vector_sizes = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)
    scalable_sizes = Attr(FLAGS, fallback=NO_FLAGS)
    vectorize_nd_extract = Flag()
    assume_dynamic_dims_match_vec_sizes = Flag()
    create_named_contraction = Flag()


VECTORIZE = define(
    "transform.structured.vectorize",
    VectorizeOp,
    "$target oilist(`vector_sizes` "
    "custom<ScalableIndexList>($vector_sizes, $static_vector_sizes, $scalable_sizes)) "
    "attr-dict `:` type($target) (`,` type($vector_sizes)^)?",
    CONSUMES,
)


@VECTORIZE.type_verifier
def verify_vectorize(op: VectorizeOp) -> None:
    verify_sizes(op, op.vector_sizes, op.static_vector_sizes, op.scalable_sizes)


class VectorizeChildrenOp(MappingOp):
    fold_type_extensions_into_contract = Flag()
    vectorize_padding = Flag()
    vectorize_nd_extract = Flag()
    flatten_1d_depthwise_conv = Flag()
    disable_multi_reduction_to_contract_patterns = Flag()
    disable_transfer_permutation_map_lowering_patterns = Flag()


VECTORIZE_CHILDREN = define(
    "transform.structured.vectorize_children_and_apply_patterns",
    VectorizeChildrenOp,
    WITH_FUNCTION_TYPE,
    CONSUMES,
)

HOIST_SUBSETS = define("transform.loop.hoist_loop_invariant_subsets", TargetOp, WITH_TYPE)


class FoldEmptyOp(Operation):
    fold_single_use_only = Attr(c.BOOL_ATTR, default=FALSE)


TILING_CANONICALIZATION = define_pattern_set("linalg.tiling_canonicalization")
ERASE_UNNECESSARY_INPUTS = define_pattern_set("linalg.erase_unnecessary_inputs")
PAD_VECTORIZATION = define_pattern_set("linalg.pad_vectorization")
DECOMPOSE_PAD = define_pattern_set("linalg.decompose_pad")
FOLD_TENSOR_EMPTY = define_pattern_set("tensor.fold_tensor_empty", FoldEmptyOp)
MERGE_SLICES = define_pattern_set("tensor.merge_consecutive_insert_extract_slice")
BUBBLE_UP_SLICES = define_pattern_set("tensor.bubble_up_extract_slice")
FOLD_SUBSETS = define_pattern_set("tensor.fold_tensor_subset_ops")
FOLD_SUBSETS_INTO_TRANSFERS = define_pattern_set(
    "tensor.fold_tensor_subset_ops_into_vector_transfers"
)
REDUCTION_TO_CONTRACT = define_pattern_set("vector.reduction_to_contract")
SINK_OPS = define_pattern_set("vector.sink_ops")
