"""Makes a copy of a program that finds its own undefined behaviour, to be run natively.

    %x = memref.load %m[%i]     ->     %n = memref.dim %m, %c0
                                       %ok = arith.cmpi ult, %i, %n
                                       cf.assert %ok, "an access is out of bounds"
                                       %x = memref.load %m[%i]

A guard may also fail on an input that is defined but unusual. Such an input merely does not count.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyopt.analysis.uses import ancestor_in
from pyopt.dialects import (
    affine,
    arith,
    builtin,
    cf,
    func,
    linalg,
    llvm,
    memref,
    scf,
    tensor,
    vector,
)
from pyopt.dialects.linalg import bodies
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.cases import all_cases
from pyopt.execute.interpreter.program import Program, lane_rules
from pyopt.execute.interpreter.ranges import ARGUMENTS, RANGE_ATTRIBUTE, RESULTS, attributes_of
from pyopt.execute.interpreter.rules import Rule, overflow_test
from pyopt.execute.interpreter.terms import Int, Table, Term
from pyopt.execute.interpreter.values import scalar_range, shape_of
from pyopt.ir.affine_expr import ADD, MUL, AffineBinary, AffineConstant
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import UNIT, StringAttr
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.interfaces import FunctionLike, LoopLike
from pyopt.ir.types import (
    INDEX,
    FloatType,
    IntegerType,
    IntegralType,
    MemRefType,
    ShapedType,
    VectorType,
)
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import NO_OVERFLOW

OUT_OF_BOUNDS: Final = "an access is out of bounds"
UNUSUAL: Final = "a number is outside the range that is checked natively"

_MODEST: Final = 1 << 30  # sums and products of a few such numbers do not overflow
_EXACT: Final = IntegerType.get(256)
_NEEDS_NO_GUARD: Final = (
    arith.CONSTANT,
    arith.SELECT,
    scf.IF,
    scf.EXECUTE_REGION,
    cf.ASSERT,
    func.FUNC,
    func.CALL,
    memref.GET_GLOBAL,
    linalg.INDEX,
    vector.BROADCAST,
    vector.FROM_ELEMENTS,
    vector.REDUCTION,
    vector.SHAPE_CAST,
    vector.TRANSPOSE,
)
_TERMINATORS: Final = (
    func.RETURN,
    scf.YIELD,
    scf.CONDITION,
    affine.YIELD,
    linalg.YIELD,
    cf.BR,
    cf.COND_BR,
)
_ARITHMETIC: Final[dict[str, OpDef[Any]]] = {
    t.ADD: arith.ADDI,
    t.MUL: arith.MULI,
    t.AND: arith.ANDI,
    t.OR: arith.ORI,
    t.XOR: arith.XORI,
}


class Guarded:
    """Uninitialized memory holds the number `filling`. `unguarded` is the first op that may still
    be undefined, or make poison, without a guard failing.
    """

    def __init__(self, program: Program, filling: int) -> None:
        self.filling = filling
        self.original = program
        self.unguarded: Operation | None = None
        self.has_uninitialized = False
        self.b = Builder()
        body = Block()
        for symbol in program.reached:
            body.insert(symbol.clone())
        self.module = builtin.MODULE.create(program.function.loc, regions=[Region(body)])
        for op in list(body.region.walk()):
            self.b.before(op)
            if not self._guard(op):
                self.unguarded = self.unguarded or op
        function = body.first
        assert isinstance(function, FunctionLike)
        self.program = Program(
            function, program.assumptions, program.is_rewritten, None, program.signature
        )

    def _guard(self, op: Operation) -> bool:
        if op.definition in _NEEDS_NO_GUARD or op.definition in _TERMINATORS:
            return not _makes_promises(op)
        if rules := lane_rules(op):
            return all(self._guard_lanes(op, rule) for rule in rules)
        if op.definition.dialect == "affine" and not self._guard_maps(op):
            return False
        return self._guard_memory(op) or self._guard_control(op)

    def _assert(self, condition: Value, message: str) -> None:
        self.b.create(cf.ASSERT, condition, msg=StringAttr.get(message))

    def _compare(self, predicate: str, a: Value, b: Value) -> Value:
        return self.b.value(arith.CMPI, a, b, predicate=arith.INT_PREDICATE.get(predicate))

    def _require_between(self, value: Value, low: int, high: int) -> None:
        number = constant_int(value)
        for predicate, bound in (
            [("sge", low), ("sle", high)] if number is None or not low <= number <= high else ()
        ):
            self._assert(
                self._compare(predicate, value, self.b.constant(bound, value.type)), UNUSUAL
            )

    # Numbers

    def _guard_lanes(self, op: Operation, rule: Rule) -> bool:
        if rule.is_opaque:
            return not (rule.is_partial or rule.breaks_promise)
        table = Table(bool)
        unknowns = [
            table.variable(str(k), *scalar_range(type)) for k, type in enumerate(rule.sources)
        ]
        try:
            cases = all_cases(table, lambda: rule.function(*unknowns), {})
        except (TypeError, AttributeError):
            return False
        fails = (
            cases.is_undefined
            if self.original.is_rewritten
            else cases.is_undefined | cases.is_poison
        )
        if NO_OVERFLOW in self.original.assumptions and (overflow := overflow_test(rule)):
            wraps = all_cases(table, lambda: overflow.function(*unknowns) == 0, {}).value
            fails |= True if wraps is None else wraps
        if not isinstance(fails, Term):
            return not fails
        if not all(
            isinstance(type, IntegralType) and type.width <= 64 for type in op.operand_types
        ):
            return False
        values = {x: self._widened(operand) for x, operand in zip(unknowns, op.operands)}
        self._assert(
            self._compare("eq", self._emit(fails, values), self.b.constant(0, _EXACT)), UNUSUAL
        )
        return True

    def _widened(self, value: Value) -> Value:
        return self.b.value(
            arith.INDEX_CAST if value.type is INDEX else arith.EXTSI, value, result=_EXACT
        )

    def _emit(self, x: Int, values: dict[Term, Value]) -> Value:
        """A term, in integers so wide that nothing wraps."""
        if not isinstance(x, Term):
            return self.b.constant(int(x), _EXACT)
        if x not in values:
            first, *others = operands = [self._emit(operand, values) for operand in x.operands]
            if x.kind == t.CHOICE:
                values[x] = self.b.value(
                    arith.SELECT, self._compare("ne", first, self._emit(0, values)), *others
                )
            elif x.kind in (t.LESS, t.EQUAL):
                truth = self._compare("slt" if x.kind == t.LESS else "eq", first, others[0])
                values[x] = self.b.value(arith.EXTUI, truth, result=_EXACT)
            elif x.kind in _ARITHMETIC:
                values[x] = self.b.value(_ARITHMETIC[x.kind], *operands)
            else:
                values[x] = self._divided(x, first, others[0])
        return values[x]

    def _divided(self, x: Term, a: Value, b: Value) -> Value:
        is_zero = self._compare("eq", b, self.b.constant(0, _EXACT))
        divisor = self.b.value(arith.SELECT, is_zero, self.b.constant(1, _EXACT), b)
        quotient = self.b.value(arith.FLOORDIVSI, a, divisor)
        return (
            quotient
            if x.kind == t.DIV
            else self.b.value(arith.SUBI, a, self.b.value(arith.MULI, quotient, b))
        )

    def _guard_maps(self, op: Operation) -> bool:
        maps = [
            a.map if isinstance(a, IntegerSet) else a
            for a in op.attrs.values()
            if isinstance(a, (AffineMap, IntegerSet))
        ]
        for operand in op.operands if maps else ():
            is_induction_var = (
                isinstance(loop := operand.block.parent_op, LoopLike)
                and operand in loop.induction_vars
            )
            if operand.type is INDEX and not is_induction_var:
                self._require_between(operand, -_MODEST, _MODEST)
        return all(map(_is_tame, maps))

    # Control

    def _guard_control(self, op: Operation) -> bool:
        if isinstance(op, scf.ForOp):
            most = min(_MODEST, scalar_range(op.step.type)[1] // 2)
            for bound in (op.range.lower, op.range.upper):
                self._require_between(self.b.index(bound), 0 if op.unsigned_cmp else -most, most)
            self._require_between(op.step, 1, most)
            return True
        if isinstance(op, linalg.StructuredOp):
            return self._guard_structured(op)
        if isinstance(op, (vector.ExtractOp, vector.InsertOp)):
            return all(isinstance(index, int) and index >= 0 for index in op.position)
        return op.definition in (
            affine.FOR,
            affine.IF,
            affine.APPLY,
            affine.MIN,
            affine.MAX,
            scf.WHILE,
        )

    def _guard_structured(self, op: linalg.StructuredOp) -> bool:
        shaped = [value for value in op.operands if isinstance(value.type, ShapedType)]
        if all(isinstance(value.type, ShapedType) and value.type.is_static for value in shaped):
            return True  # the verifier has checked it
        sizes: dict[int, Value] = {}
        for value, map in zip(op.operands, op.maps()):
            for dimension, loop in enumerate(map.dim_positions()):
                if loop is None:
                    return False
                size = self._size(value, dimension)
                self._assert(self._compare("eq", sizes.setdefault(loop, size), size), OUT_OF_BOUNDS)
        return True

    # Memory

    def _size(self, shaped: Value, dimension: int) -> Value:
        definition = memref.DIM if isinstance(shaped.type, MemRefType) else tensor.DIM
        return self.b.value(definition, shaped, self.b.constant(dimension))

    def _guard_access(
        self, op: Operation, shaped: Value, indices: Sequence[Value], lanes: Sequence[int] = ()
    ) -> bool:
        extents = [1] * (len(indices) - len(lanes)) + list(lanes)
        for dimension, (index, extent) in enumerate(zip(indices, extents)):
            last = (
                [self.b.value(arith.ADDI, index, self.b.constant(extent - 1))] if extent > 1 else []
            )
            for each in [index, *last]:
                self._assert(
                    self._compare("ult", each, self._size(shaped, dimension)), OUT_OF_BOUNDS
                )
        return len(lanes) <= len(indices) and "alignment" not in op.attrs

    def _guard_memory(self, op: Operation) -> bool:
        if op.definition in (affine.LOAD, affine.STORE) and isinstance(
            op, (affine.LoadOp, affine.StoreOp)
        ):
            map, operands = op.subscripts.map, op.subscripts.operands
            parts = [
                AffineMap.get(map.num_dims, map.num_symbols, [result]) for result in map.results
            ]
            return self._guard_access(
                op, op.memref, [self.b.value(affine.APPLY, operands, map=part) for part in parts]
            )
        if isinstance(op, (memref.LoadOp, memref.StoreOp)):
            return self._guard_access(op, op.memref, op.indices)
        if isinstance(op, (vector.LoadOp, vector.StoreOp)):
            lanes = op.result if isinstance(op, vector.LoadOp) else op.value_to_store
            holds_vectors = isinstance(op.base.type, MemRefType) and isinstance(
                op.base.type.element, VectorType
            )
            return self._guard_access(
                op, op.base, op.indices, () if holds_vectors else shape_of(lanes.type)
            )
        if isinstance(op, (tensor.ExtractOp, tensor.InsertOp)):
            return self._guard_access(
                op, op.tensor if isinstance(op, tensor.ExtractOp) else op.dest, op.indices
            )
        if op.definition in (memref.DIM, tensor.DIM):
            type, position = op.operands[0].type, constant_int(op.operands[1])
            return isinstance(type, ShapedType) and type.has_rank and position in range(type.rank)
        if op.definition in (memref.ALLOC, memref.ALLOCA, tensor.EMPTY, llvm.UNDEF):
            return self._fill(op)
        if isinstance(op, memref.GlobalOp):
            return not op.constant and op.initial_value is not UNIT
        return op.definition is memref.DEALLOC and _is_last_use_of_own_buffer(op)

    def _fill(self, op: Operation) -> bool:
        made, self.has_uninitialized = op.result, True
        element = made.type.element if isinstance(made.type, ShapedType) else made.type
        if not isinstance(element, (IntegralType, FloatType)) or isinstance(made.type, VectorType):
            return False
        for size in op.operands:
            self._require_between(size, 0, _MODEST)
        users, number = (
            list(made.users),
            self.b.constant(self.filling, element),
        )
        if isinstance(made.type, ShapedType):
            number = _filled(self.b.after(op), number, made)
        for user in users if number is not made else ():
            user.set_operands([number if operand is made else operand for operand in user.operands])
        returns = any(user.definition.is_terminator for user in users)
        return not (op.definition is memref.ALLOCA and returns)


def _filled(b: Builder, number: Value, shaped: Value) -> Value:
    body = bodies.build_body(bodies.FORWARD, [number, shaped], {}, b.loc)
    tensors = [] if isinstance(shaped.type, MemRefType) else [shaped.type]
    fill = b.create(linalg.FILL, [number], [shaped], result_tensors=tensors, region=body)
    return fill.results[0] if fill.results else shaped


def _makes_promises(op: Operation) -> bool:
    """Those about the entry's memref arguments are the sampler's to keep."""
    names = [
        name for side in (ARGUMENTS, RESULTS) for attrs in attributes_of(op, side) for name in attrs
    ]
    if isinstance(op, FunctionLike) and op.prev is None:
        return RANGE_ATTRIBUTE in names
    return any(name.startswith("llvm.") for name in names)


def _is_tame(map: AffineMap) -> bool:
    """Whether it is linear with small factors, and its divisors are positive constants."""
    for expr in [inner for result in map.results for inner in result.walk()]:
        if isinstance(expr, AffineConstant) and abs(expr.value) > 1 << 24:
            return False
        if isinstance(expr, AffineBinary) and expr.kind != ADD:
            factor = expr.rhs.value if isinstance(expr.rhs, AffineConstant) else None
            if factor is None or (expr.kind != MUL and factor < 1):
                return False
    return True


def _is_last_use_of_own_buffer(op: Operation) -> bool:
    (buffer,) = op.operands
    if (
        buffer.op is None
        or buffer.op.definition is not memref.ALLOC
        or buffer.block is not op.block
    ):
        return False
    for user in buffer.users:
        outer = ancestor_in(op.block, user)
        passes_it_on = user.definition.is_terminator or any(
            isinstance(t, MemRefType) for t in user.result_types
        )
        if user is not op and (
            outer is None
            or not outer.is_before(op)
            or passes_it_on
            or user.definition is memref.DEALLOC
        ):
            return False
    return True
