"""Runs the ops of a script that vectorize, and names the patterns that clean up after them."""

from __future__ import annotations

from pyopt.dialects import vector
from pyopt.dialects.transform import structured as ops
from pyopt.ir.core import Operation
from pyopt.passes.transform.interpreter import (
    Entities,
    Interpreter,
    Payload,
    action,
    pattern_set,
    silenceable,
)
from pyopt.passes.transform.sizes import numbers_for
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion.canonical import canonical_patterns
from pyopt.transforms.conversion.expansion.vector.contractions import FOLD_EXTENSIONS
from pyopt.transforms.conversion.expansion.vector.permutations import LOWER_PERMUTATIONS
from pyopt.transforms.conversion.expansion.vector.rows import LOWER_STEPS
from pyopt.transforms.structured.pad import DECOMPOSE_PAD
from pyopt.transforms.structured.slice_patterns import MERGE_SLICES
from pyopt.transforms.structured.vectorization.contractions import (
    REDUCTION_TO_CONTRACT,
)
from pyopt.transforms.structured.vectorization.sinking import sink_patterns
from pyopt.transforms.structured.vectorization.space import Options
from pyopt.transforms.structured.vectorization.transfers import (
    FOLD_PADS_INTO_TRANSFERS,
    FOLD_SLICES_INTO_TRANSFERS,
)
from pyopt.transforms.structured.vectorization.vectorize import (
    can_vectorize,
    vectorization_patterns,
    vectorize,
)


@action(ops.VECTORIZE)
def vectorize_each(
    op: ops.VectorizeOp, interpreter: Interpreter, targets: Payload, *dynamic: Entities
) -> None:
    sizes = numbers_for(op, op.static_vector_sizes, dynamic) if targets else []
    options = Options(
        list(zip(sizes, map(bool, op.scalable_sizes.values or [0] * len(sizes)))),
        op.vectorize_nd_extract,
        op.assume_dynamic_dims_match_vec_sizes,
        op.create_named_contraction,
    )
    for target in targets:
        if not can_vectorize(target):
            raise silenceable(target, "Unsupported Op, cannot vectorize")
        try:
            vectorize(target, interpreter.rewriter, options)
        except NotApplicable as reason:
            raise silenceable(target, f"Attempted to vectorize, but failed: {reason}") from None


@action(ops.VECTORIZE_CHILDREN)
def vectorize_children(
    op: ops.VectorizeChildrenOp, interpreter: Interpreter, targets: Payload
) -> list[Payload]:
    refusals: dict[Operation, str] = {}
    patterns = FOLD_SLICES_INTO_TRANSFERS + vectorization_patterns(
        Options(gathers=op.vectorize_nd_extract), refusals
    )
    if not op.disable_transfer_permutation_map_lowering_patterns:
        patterns += LOWER_PERMUTATIONS
    if not op.disable_multi_reduction_to_contract_patterns:
        patterns += REDUCTION_TO_CONTRACT
    patterns += sink_patterns() + canonical_patterns(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
    patterns += LOWER_STEPS
    if op.fold_type_extensions_into_contract:
        patterns += FOLD_EXTENSIONS
    if op.vectorize_padding:
        patterns += FOLD_PADS_INTO_TRANSFERS + DECOMPOSE_PAD
    for target in targets:
        if not target.definition.is_isolated:
            failure = op.error("requires isolated-from-above targets")
            raise failure.note(target.loc, "non-isolated target")
        rewrite_greedily(target, interpreter.context, patterns)
    for left, reason in refusals.items():
        if left.parent is not None:
            interpreter.context.remark(left.loc, f"'{left.name}' not vectorized: {reason}")
    return [targets]


pattern_set(ops.REDUCTION_TO_CONTRACT)(lambda op: REDUCTION_TO_CONTRACT + sink_patterns())
pattern_set(ops.SINK_OPS)(lambda op: sink_patterns())
pattern_set(ops.PAD_VECTORIZATION)(lambda op: FOLD_PADS_INTO_TRANSFERS)
pattern_set(ops.FOLD_SUBSETS_INTO_TRANSFERS)(lambda op: FOLD_SLICES_INTO_TRANSFERS)
pattern_set(ops.FOLD_SUBSETS)(lambda op: FOLD_SLICES_INTO_TRANSFERS + MERGE_SLICES)
