"""Loop-invariant subset hoisting: moves matching extractions and insertions out of a loop.

    scf.for ... iter_args(%t = %init) {
      scf.yield (vector.transfer_write f(vector.transfer_read %t[%i]), %t[%i])
    }
->
    %v = vector.transfer_read %init[%i]
    %r:2 = scf.for ... iter_args(%t = %init, %x = %v) { scf.yield %t, f(%x) }
    vector.transfer_write %r#1, %r#0[%i]

The same goes for `tensor.extract_slice` and `tensor.insert_slice`.
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.analysis.iterations import surely_runs
from pyopt.dialects import tensor, ub, vector
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.slices import same_index
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType
from pyopt.rewrite.context import IN_BOUNDS, Context, NotApplicable, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.structured.slices import are_equal

_Access = tensor.ExtractSliceOp | tensor.InsertSliceOp | vector.TransferOp


class _Subset(NamedTuple):
    """An extraction or an insertion. `op` is `access`, or the `vector.mask` around it."""

    op: Operation
    access: _Access

    @staticmethod
    def of(user: Operation) -> _Subset | None:
        if isinstance(user, vector.TransferOp):
            return _Subset(user.masking_op or user, user)
        if isinstance(user, (tensor.ExtractSliceOp, tensor.InsertSliceOp)):
            return _Subset(user, user)
        return None

    @property
    def inserted(self) -> Value | None:
        if isinstance(self.access, vector.TransferWriteOp):
            return self.access.vector
        return self.access.source if isinstance(self.access, tensor.InsertSliceOp) else None

    @property
    def whole_position(self) -> int:
        return 0 if self.inserted is None else 1

    @property
    def masks(self) -> list[Value]:
        own = self.access.mask if isinstance(self.access, vector.TransferOp) else None
        return [own] if own else self.op.operands if self.op is not self.access else []

    @property
    def parameters(self) -> list[Value]:
        """The operands that select the elements: indices, offsets, sizes, strides and masks."""
        return self.access.operands[self.whole_position + 1 :] + self.masks

    def spans(self, bounds: Bounds) -> list[tuple[Linear, Linear] | None]:
        """For each dimension its first index and the one past its last, where they are known."""
        access = self.access
        if isinstance(access, vector.TransferOp):
            return [
                None if is_scalable else (bounds.of(index), bounds.of(index) + size)
                for index, (size, is_scalable) in zip(access.indices, access.extents())
            ]
        return [
            (bounds.of(offset), bounds.of(offset) + bounds.of(size))
            if same_index(stride, 1)
            else None
            for offset, size, stride in zip(*access.slice)
        ]


def hoist_subsets(loop: SequentialLoop, rewriter: Rewriter) -> int:
    """Returns how many pairs of an extraction and an insertion were hoisted."""
    context, hoisted = rewriter.context, 0
    is_guarded = False
    position = 0
    while position < len(loop.iter_args):  # what is hoisted may have subsets of its own
        subsets = _subsets_of(loop, position) or []
        for read, write in _pairs(subsets, loop):
            try:
                _require_exclusive(read, write, subsets, loop, context)
            except NotApplicable as reason:
                context.remark(read.op.loc, f"'{read.access.name}' not hoisted: {reason}")
                continue
            if not is_guarded and not _is_safe_when_empty(loop, position, [read, write], context):
                range_builder(loop, rewriter).guard()
                is_guarded = True
            _hoist(loop, position, read, write, rewriter)
            context.remark(
                read.op.loc, f"'{read.access.name}' hoisted with its '{write.access.name}'"
            )
            subsets = [subset for subset in subsets if subset not in (read, write)]
            hoisted += 1
        position += 1
    return hoisted


def _subsets_of(loop: SequentialLoop, position: int) -> list[_Subset] | None:
    """The subset ops on the use-def chain from an iter_arg to its yield, in that order.

    None if the tensor has any other use.
    """
    value: Value | None = loop.iter_args[position]
    subsets: list[_Subset] = []
    while value is not None and isinstance(value.type, TensorType):
        updates: list[tuple[Value | None, list[_Subset]]] = []
        for user, operand in value.uses():
            subset = _Subset.of(user)
            if subset is not None and operand == subset.whole_position:
                if subset.inserted is None:
                    subsets.append(subset)
                else:
                    updates.append((subset.op.result, [subset]))
            elif user is loop.body.terminator and operand == position:
                updates.append((None, []))
            elif isinstance(user, SequentialLoop) and user.inits.count(value) == 1:
                inner = _subsets_of(user, user.inits.index(value))
                if inner is None:
                    return None
                updates.append((user.results[user.inits.index(value)], inner))
            elif not isinstance(user, tensor.DimOp):
                return None
        if len(updates) != 1:
            return None
        value, found = updates[0]
        subsets += found
    return subsets if value is None else None


def _pairs(subsets: list[_Subset], loop: SequentialLoop) -> list[tuple[_Subset, _Subset]]:
    """The loop-invariant extractions, each with a later insertion of the same elements."""
    fixed = [
        s for s in subsets if s.op.parent is loop.body and not any(map(loop.defines, s.parameters))
    ]
    return [
        (read, write)
        for number, read in enumerate(fixed)
        for write in fixed[number + 1 :]
        if read.inserted is None and write.inserted is not None
        if write.inserted.type is read.op.result.type
        and _are_same_subset(read.access, write.access)
    ]


def _are_same_subset(read: _Access, write: _Access) -> bool:
    if isinstance(read, vector.TransferOp) and isinstance(write, vector.TransferOp):
        is_alike = read.permutation_map is write.permutation_map
        return is_alike and are_equal([read.indices], [write.indices])
    if isinstance(read, vector.TransferOp) or isinstance(write, vector.TransferOp):
        return False
    return are_equal(read.slice, write.slice) and not read.slice.may_repeat_an_element()


def _require_exclusive(
    read: _Subset, write: _Subset, subsets: list[_Subset], loop: SequentialLoop, context: Context
) -> None:
    bounds = Bounds(context.assumptions)
    spans = read.spans(bounds)
    for other in subsets:
        if other in (read, write):
            continue
        if not any(
            a and b and (bounds.proves(a[1] <= b[0]) or bounds.proves(b[1] <= a[0]))
            for a, b in zip(spans, other.spans(bounds))
        ):
            raise NotApplicable(f"a '{other.access.name}' may touch the same elements")
    if not isinstance(read.access, vector.TransferReadOp):
        return
    if read.masks != write.masks:
        raise NotApplicable("the write has a different mask")
    # Unread lanes are padding in each iteration. Only poison may be refined to a carried value.
    if read.access.padding.defined_by(ub.POISON):
        return
    if read.masks:
        raise NotApplicable("each iteration reads padding in the lanes that are masked off")
    may_be_out_of_bounds = read.access.may_be_out_of_bounds and not context.assumes(IN_BOUNDS)
    if may_be_out_of_bounds and not _is_inside(read, read.access.base, bounds):
        raise NotApplicable("it may be out of bounds, and read padding" + allowed_by(IN_BOUNDS))


def _is_inside(subset: _Subset, whole: Value, bounds: Bounds) -> bool:
    return all(
        span
        and bounds.proves(span[0] >= 0)
        and bounds.proves(span[0] <= span[1])
        and bounds.proves(span[1] <= bounds.dim(whole, axis))
        for axis, span in enumerate(subset.spans(bounds))
    )


def _is_safe_when_empty(
    loop: SequentialLoop, position: int, pair: list[_Subset], context: Context
) -> bool:
    bounds = Bounds(context.assumptions)
    if surely_runs(loop, bounds):
        return True
    indices = [
        value
        for value in pair[0].parameters
        if value is not getattr(pair[0].access, "padding", None)
    ]
    return not may_be_poison(*indices) and _is_inside(pair[0], loop.inits[position], bounds)


def _hoist(loop: SequentialLoop, position: int, read: _Subset, write: _Subset, b: Rewriter) -> None:
    end, part = loop.body.terminator, read.op.result
    carried = loop.body.add_argument(part.type, part.loc)
    b.replace_uses(part, carried, lambda user: True)
    b.before(loop).move(read.op)
    read.access.set_operand(0, loop.inits[position])
    loop.set_inits([*loop.inits, part])
    final, inserted = loop.add_result(part.type), write.inserted
    assert inserted is not None
    b.set_operands(end, [*end.operands, inserted])

    b.replace_uses(write.op.result, write.access.operands[1], lambda user: True)
    b.replace_uses(loop.results[position], write.op.result)
    b.after(loop).move(write.op)
    b.set_operands(write.access, [final, loop.results[position], *write.access.operands[2:]])
    b.notify_modified(loop)
