"""Replaces the scalar ops of a loop by vector ops, as `Lanes` has planned."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import product

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.bounds import Linear
from pyopt.dialects import arith, ub, vector
from pyopt.dialects.affine.compose import emit, joined, sole_operand
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_of, uniform
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_dead
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import I1, FloatType, Type, VectorType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.vector.reductions import neutral_element
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.reordering.lanes import Access, Lanes
from pyopt.transforms.reordering.reductions import admit_any_float
from pyopt.transforms.reordering.spare_reads import may_race
from pyopt.transforms.structured.order import Reduction


class Widener:
    """The last vector of the `partial` loops may have spare lanes."""

    def __init__(
        self,
        lanes: Lanes,
        shape: Sequence[int],
        partial: Collection[SequentialLoop],
        marks_in_bounds: bool,
        rewriter: Rewriter,
    ) -> None:
        self.lanes = lanes
        self.shape = shape
        self.partial = partial
        self.marks_in_bounds = marks_in_bounds
        self.rewriter = rewriter
        self.vectors: dict[Value, Value] = {}
        self.made_in_loop: dict[object, Value] = {}  # constants and masks
        self.aliasing = Aliasing(rewriter.context)

    def widen(self, reductions: Sequence[Reduction]) -> None:
        lanes, root, b = self.lanes, self.lanes.root, self.rewriter
        masked = {access.op for access in lanes.accesses.values() if self._needs_mask(access)}
        for reduction in reductions:
            admit_any_float(reduction.combiner)
        self._reduce_afterwards(reductions)
        terms = {reduction.combiner: reduction for reduction in reductions}
        replaced = []
        for op in lanes.ops:
            if op in lanes.accesses:
                self._transfer(lanes.accesses[op], op in masked)
            elif op in lanes.elementwise and op.results[0] in lanes.data:
                self._elementwise(op, terms.get(op) if root in self.partial else None)
            else:
                self._carry(op)
                continue
            replaced.append(op)
        for op in reversed(replaced):
            b.erase(op)
        for op in reversed(lanes.ops):
            is_index = op.parent is not None and not lanes.varying.isdisjoint(op.results)
            if is_index and not op.regions and is_dead(op):
                b.erase(op)

    def _type(self, element: Type) -> VectorType:
        return VectorType.get(self.shape, element)

    def _loops_around(self, op: Operation) -> list[SequentialLoop]:
        """One for each dimension of the vector that has a loop here."""
        return [loop for loop in self.lanes.axes if loop is not op and loop.contains(op)]

    # Values

    def _vector(self, value: Value, user: Operation) -> Value:
        """Moves the insertion point."""
        b, number = self.rewriter, constant_of(value)
        if isinstance(number, (IntegerAttr, FloatAttr)):
            loop = self._loops_around(user)[-1]
            if (value, loop) not in self.made_in_loop:
                splat = uniform(self._type(value.type), number)
                assert splat is not None
                self.made_in_loop[value, loop] = b.at_start(loop.body).constant(splat)
            return self.made_in_loop[value, loop]
        if value in self.vectors:
            return self.vectors[value]
        if value.op in self.lanes.elementwise and value not in self.lanes.strides:
            assert value.op is not None
            self._elementwise(value.op, None)
            return self.vectors[value]
        type = self._type(value.type)
        (b.after(value.op) if value.op else b.at_start(value.block)).loc = user.loc
        lanes = b.value(vector.BROADCAST, value, vector=type)
        if strides := self.lanes.strides.get(value):
            points = product(*map(range, self.shape))
            offsets = [sum(n * stride for n, stride in zip(at, strides)) for at in points]
            lanes = b.value(
                arith.ADDI, lanes, b.constant(DenseElementsAttr.of_scalars(type, offsets))
            )
        self.vectors[value] = lanes
        return lanes

    def _elementwise(self, op: Operation, masked: Reduction | None) -> None:
        b, operands = self.rewriter, [self._vector(value, op) for value in op.operands]
        if masked:
            root, position = self.lanes.root, op.operands.index(masked.contribution)
            neutral = root.inits[root.iter_args.index(op.operands[1 - position])]
            mask = self._mask([root])
            operands[position] = b.before(op).value(arith.SELECT, mask, operands[position], neutral)
        types = [self._type(type) for type in op.result_types]
        new = b.before(op).insert(op.definition.create(op.loc, operands, types, dict(op.attrs)))
        self.vectors.update(zip(op.results, new.results))

    # Carried values

    def _carry(self, op: Operation) -> None:
        """Widen what a loop starts with, or what its body yields."""
        loop = op.parent_op if op.definition.is_terminator else op
        if not isinstance(loop, SequentialLoop):
            return
        values = [
            self._vector(value, op) if argument in self.lanes.data else value
            for argument, value in zip(loop.iter_args, loop.inits if op is loop else op.operands)
        ]
        if values and op is loop:
            self._set_inits(loop, values)
        elif values:
            self.rewriter.set_operands(op, values)

    def _set_inits(self, loop: SequentialLoop, inits: Sequence[Value]) -> None:
        loop.set_inits(inits)
        for init, argument, result in zip(inits, loop.iter_args, loop.results):
            if argument in self.lanes.data:
                argument.type = result.type = init.type
                self.vectors.update({argument: argument, result: result})
        self.rewriter.notify_modified(loop)

    def _reduce_afterwards(self, reductions: Sequence[Reduction]) -> None:
        """Each lane starts from the neutral element. The initial value comes in at the end."""
        root, b = self.lanes.root, self.rewriter
        inits, users = root.inits, [set(result.users) for result in root.results]
        b.before(root)
        starts = [
            b.constant(neutral_element(reduction.kind, init.type), self._type(init.type))
            for reduction, init in zip(reductions, inits)
        ]
        self._set_inits(root, starts)
        b.after(root)
        for reduction, init, start, result, old in zip(
            reductions, inits, starts, root.results, users
        ):
            combiner, kind = reduction.combiner, reduction.kind
            number = constant_of(init)
            is_neutral = number is not None and uniform(start.type, number) is constant_of(start)
            # Without an accumulator, a sum of floats would start at 0.0 and lose a -0.0.
            acc = init if isinstance(init.type, FloatType) and kind == "add" else None
            flags = (
                {"fastmath": combiner.attrs["fastmath"]}
                if kind in ("add", "mul") and "fastmath" in combiner.attrs
                else {}
            )
            total = b.value(vector.REDUCTION, result, acc, kind=kind, dest=init.type, **flags)
            if acc is None and not is_neutral:
                total = b.clone(combiner, dict(zip(combiner.operands, (total, init)))).result
            b.replace_uses(result, total, old.__contains__)

    # Memory

    def _needs_mask(self, access: Access) -> bool:
        """A transfer leaves out the lanes beyond the end of the memref by itself."""
        if not (access.is_store or may_race(self.lanes.root, access.memref, self.aliasing)):
            return False
        forms = self.lanes.forms
        for loop, dimension in zip(self._loops_around(access.op), access.along):
            if dimension is not None and loop in self.partial:
                offset = access.forms(forms)[dimension] - Linear.of(loop.induction_var)
                size, ends = forms.bounds.dim(access.memref, dimension), loop.loop_range.upper
                if not all(forms.bounds.proves(end + offset >= size) for end in forms.of_map(ends)):
                    return True
        return False

    def _mask(self, loops: Sequence[SequentialLoop]) -> Value:
        """For the dimensions of these loops, in this order."""
        if tuple(loops) not in self.made_in_loop:
            b = self.rewriter.at_start(max(loops, key=self.lanes.axes.__getitem__).body)
            shape = [self.shape[self.lanes.axes[loop]] for loop in loops]
            sizes = [
                self._iterations_left(loop) if loop in self.partial else b.constant(size)
                for loop, size in zip(loops, shape)
            ]
            mask = b.value(vector.CREATE_MASK, sizes, result=VectorType.get(shape, I1))
            self.made_in_loop[tuple(loops)] = mask
        return self.made_in_loop[tuple(loops)]

    def _iterations_left(self, loop: SequentialLoop) -> Value:
        both = joined(ValueMap.of_dim(loop.induction_var), loop.loop_range.upper)
        (now, *ends), step = both.map.results, loop.loop_range.constant_step or 1
        left = both.with_results([(end - now).ceildiv(step) for end in ends])
        return range_builder(loop, self.rewriter).evaluate(left)

    def _transfer(self, access: Access, is_masked: bool) -> None:
        op, b, along = access.op, self.rewriter, access.along
        loops = {d: loop for loop, d in zip(self._loops_around(op), along) if d is not None}
        mask = self._mask([loops[d] for d in sorted(loops)]) if is_masked else None
        stored = self._vector(access.value, op) if access.is_store else None
        subscripts, indices = access.subscripts, []
        b.before(op)
        for expr in subscripts.map.results:
            one = subscripts.with_results([expr])
            is_plain = subscripts.map.is_identity or self.marks_in_bounds
            indices.append((is_plain and sole_operand(one)) or emit(b, one))
        fields = {
            "permutation_map": AffineMap.get(
                len(indices), 0, [0 if d is None else dim(d) for d in along]
            ),
            "in_bounds": [
                d is None or (self.marks_in_bounds and loops[d] not in self.partial) for d in along
            ],
        }
        if stored is not None:
            b.create(vector.TRANSFER_WRITE, stored, access.memref, indices, mask, **fields)
            return
        type = access.value.type
        padding = b.value(ub.POISON, result=type)
        self.vectors[access.value] = b.value(
            vector.TRANSFER_READ,
            access.memref,
            indices,
            padding,
            mask,
            vector=self._type(type),
            **fields,
        )
