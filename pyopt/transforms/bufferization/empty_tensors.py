"""Empty tensor elimination: replaces a `tensor.empty` by the destination it is inserted into.

%e = tensor.empty()                                %e = tensor.extract_slice %t[%i] [4] [1]
%f = linalg.fill ins(%x) outs(%e)            ->    %f = linalg.fill ins(%x) outs(%e)
%r = tensor.insert_slice %f into %t[%i] [4] [1]    %r = tensor.insert_slice %f into %t[%i] [4] [1]

The three then bufferize in place, without an allocation.
"""

from __future__ import annotations

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.uses import ancestor_in
from pyopt.dialects import bufferization, tensor
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import shaped_type, tensor_type
from pyopt.dialects.tensor.shaping import can_cast
from pyopt.ir.core import Operation, Value
from pyopt.ir.dominance import Dominance
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.interface import Use, is_tensor
from pyopt.transforms.bufferization.options import Options
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State
from pyopt.transforms.bufferization.use_def import UseDefChains

Insertion = tensor.SliceInsertion | bufferization.MaterializeInDestinationOp


def to_alloc_tensor(op: tensor.EmptyOp, rewriter: Rewriter) -> Operation:
    """tensor.empty(%n) -> bufferization.alloc_tensor(%n)"""
    return rewriter.create(bufferization.ALLOC_TENSOR, op.dynamic_sizes, result=op.result.type)


def eliminate_empty_tensors(root: Operation, context: Context) -> None:
    scope = Scope(root)
    chains = UseDefChains(scope, State(Options()))
    rewriter, dominance = Rewriter(context), Dominance()
    for op in scope.post_order:
        if not isinstance(op, Insertion):
            continue
        for use in _uses_of_empty(Use(op, 0), chains):
            empty = use.value
            place = _insertion_point(op, use, dominance)
            if place is None:
                reason = "the destination is not available where the tensor is first used"
                context.remark(empty.loc, f"tensor.empty not eliminated: {reason}")
                continue
            destination = _destination(op, rewriter.before(place))
            use.op.set_operand(use.position, cast_to(rewriter, destination, empty.type))
            rewriter.notify_modified(use.op)
            context.remark(empty.loc, "tensor.empty eliminated")


def _uses_of_empty(start: Use, chains: UseDefChains) -> list[Use]:
    """The uses of empty tensors that have the shape of `start`, and whose buffer it would get."""
    found: list[Use] = []
    seen, pending = {start}, [start]
    while pending:
        use = pending.pop()
        value = use.value
        if value.defined_by(tensor.EMPTY):
            found.append(use)
        # Without one root, the sizes at run time may depend on control flow.
        elif value.op and (chains.root(value) is not value or tensor_type(value).is_static):
            for source, is_equivalent in chains.sources(value):
                has_same_shape = source.value.type is value.type or value.defined_by(tensor.CAST)
                if is_equivalent and has_same_shape and source not in seen:
                    seen.add(source)
                    pending.append(source)
    return found


def _insertion_point(op: Insertion, use: Use, dominance: Dominance) -> Operation | None:
    """The first place before `use` where the destination is available and safe to use."""
    if use.value is op.dest or not _fits(use.value, op.source):
        return None
    needed = op.operands[1:]
    after_needed = [value.op.next if value.op else value.block.first for value in needed]
    user = use.op.parent_op if isinstance(use.op, tensor.ParallelInsertSliceOp) else use.op
    for place in [use.value.op, *after_needed, user]:
        if place is None or not _comes_first(place, use.op, dominance):
            continue
        if all(dominance.reaches(value, place) for value in needed) and _is_safe_at(op, place):
            return place
    return None


def _fits(empty: Value, source: Value) -> bool:
    """Casts may hide that the two differ."""
    return can_cast(tensor_type(empty), tensor_type(source))


def _comes_first(place: Operation, op: Operation, dominance: Dominance) -> bool:
    """Whether what is inserted before `place` dominates `op`."""
    if peer := ancestor_in(place.block, op):
        return not peer.is_before(place)
    region = place.block.region
    peer = next((o for o in [op, *op.ancestors()] if o.parent and o.parent.parent is region), None)
    return peer is not None and dominance.tree(region).dominates(place.block, peer.block)


def _is_safe_at(op: Insertion, place: Operation) -> bool:
    """Whether the destination has the source's shape at `place` too, and may be written there."""
    anchor = op.parent_op if isinstance(op, tensor.ParallelInsertSliceOp) else op
    runs_with_it = anchor is not None and anchor.parent is place.parent
    if isinstance(op, tensor.SliceInsertion):
        return runs_with_it or op.slice.is_inside(op.whole_type.shape)
    if is_tensor(op.dest):
        return runs_with_it or shaped_type(op.dest).is_static
    if not (op.restrict and runs_with_it):
        return False
    aliasing = Aliasing()
    between = [peer for peer in op.block.ops if peer.is_before(op) and not peer.is_before(place)]
    others = [peer for peer in between if not _is_restricted(peer, op.dest)]
    return not any(aliasing.may_access(peer, op.dest) for peer in others)


def _is_restricted(op: Operation, dest: Value) -> bool:
    """Whether `op` promises that its memref is not `dest`."""
    is_conversion = isinstance(
        op, (bufferization.ToTensorOp, bufferization.MaterializeInDestinationOp)
    )
    return is_conversion and "restrict" in op.attrs and dest not in op.operands


def _destination(op: Insertion, rewriter: Rewriter) -> Value:
    if isinstance(op, tensor.SliceInsertion):
        fields = op.slice.fields()
        return rewriter.value(tensor.EXTRACT_SLICE, op.dest, result=op.source.type, **fields)
    if is_tensor(op.dest):
        return op.dest
    # The promise that no other tensor is made of the memref passes to the new op.
    rewriter.update(op, restrict=False)
    type = tensor_type(op.source).with_shape(shaped_type(op.dest).shape)
    return rewriter.value(
        bufferization.TO_TENSOR, op.dest, restrict=True, writable=True, result=type
    )
