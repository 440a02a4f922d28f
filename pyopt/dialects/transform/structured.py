"""Ops that permute, pad and vectorize structured ops, and the patterns that clean up after."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    CONSUMES,
    FUNCTION_TYPE,
    HANDLE,
    PARAM_OR_HANDLE,
    WITH_FUNCTION_TYPE,
    WITH_TYPE,
    MappingOp,
    TargetOp,
)
from pyopt.dialects.transform.pattern_sets import define_pattern_set
from pyopt.dialects.transform.sizes import (
    FLAGS,
    NO_FLAGS,
    NO_NUMBERS,
    require_permutation,
    verify_sizes,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import ArrayAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import (
    Attr,
    Flag,
    Operands,
    Result,
)
from pyopt.ir.numbers import FALSE

_NOTHING = ArrayAttr.get([])


# Other forms of one op


class InterchangeOp(MappingOp):
    iterator_interchange = Attr(c.DENSE_I64_ARRAY, fallback=NO_NUMBERS)


GENERALIZE = define("transform.structured.generalize", MappingOp, WITH_FUNCTION_TYPE, CONSUMES)
INTERCHANGE = define(
    "transform.structured.interchange",
    InterchangeOp,
    f"$target (`iterator_interchange` `=` $iterator_interchange^)? {FUNCTION_TYPE}",
    CONSUMES,
)


@INTERCHANGE.type_verifier
def verify_interchange(op: InterchangeOp) -> None:
    require_permutation(op, op.iterator_interchange.values, "iterator_interchange")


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
    f"(`use_prescribed_tensor_shapes` $use_prescribed_tensor_shapes^)? {FUNCTION_TYPE}",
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
        require_permutation(op, tuple(c.integers_in(order)), "transpose_paddings")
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
