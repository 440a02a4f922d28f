"""Makes instructions, working out the result types that follow from the operands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.locations import Location
from pyopt.ir.types import I1, Type, VectorType
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import (
    OPCODES,
    Function,
    Instruction,
    Scalar,
    Undefined,
    i32,
    number,
)
from pyopt.translate.llvm.types import VOID, PointerType, StructType, format_type


class Builder:
    """Inserts before `before`, or at the end of `block`. With no block, it makes constants."""

    def __init__(
        self, loc: Location, block: Block | None = None, before: Operation | None = None
    ) -> None:
        self.loc = loc
        self.block = block
        self.before = before

    @staticmethod
    def at(op: Operation) -> Builder:
        return Builder(op.loc, op.parent, op)

    def add(
        self,
        name: str,
        operands: Iterable[Value] = (),
        type: Type = VOID,
        successors: tuple[Block, ...] = (),
    ) -> Instruction:
        results = () if type is VOID else (type,)
        op = Instruction(OPCODES[name], self.loc, list(operands), results, {}, (), successors)
        if self.block is not None:
            self.block.insert(op, self.before)
        return op

    def value(self, name: str, type: Type, *operands: Value) -> Value:
        return self.add(name, operands, self.sized(type)).result

    def copy(self, op: Instruction, operands: Iterable[Value], type: Type) -> Instruction:
        twin = self.add(op.name, operands, type)
        vars(twin).update(vars(op))
        return twin

    def sized(self, type: Type) -> Type:
        if not types.is_sized(type):
            raise error(self.loc, f"a value cannot have the type '{format_type(type)}'")
        return type

    def pointer_type(self, pointer: Value) -> PointerType:
        if not isinstance(pointer.type, PointerType):
            raise error(self.loc, f"expected a pointer, found '{format_type(pointer.type)}'")
        return pointer.type

    def vector_type(self, vector: Value) -> VectorType:
        if not isinstance(vector.type, VectorType):
            raise error(self.loc, f"expected a vector, found '{format_type(vector.type)}'")
        return vector.type

    # Arithmetic

    def binary(self, name: str, left: Value, right: Value | int) -> Value:
        return self.value(name, left.type, left, _like(left, right))

    def compare(self, name: str, predicate: str, left: Value, right: Value | int) -> Value:
        op = self.add(name, (left, _like(left, right)), types.shaped_like(left.type, I1))
        op.predicate = predicate
        return op.result

    def icmp(self, predicate: str, left: Value, right: Value | int) -> Value:
        return self.compare("icmp", predicate, left, right)

    def select(self, condition: Value, chosen: Value, otherwise: Value | int) -> Value:
        return self.value("select", chosen.type, condition, chosen, _like(chosen, otherwise))

    def bitcast(self, value: Value, type: Type) -> Value:
        return value if value.type is type else self.value("bitcast", type, value)

    def resize(self, value: Value, type: Type, extension: str = "zext") -> Value:
        """Truncate or extend an integer."""
        if value.type is type:
            return value
        is_narrower = types.width(type) < types.width(value.type)
        return self.value("trunc" if is_narrower else extension, type, value)

    # Memory

    def alloca(self, type: Type, align: int = 0) -> Value:
        op = self.add("alloca", (), PointerType.get(self.sized(type)))
        op.align = align
        return op.result

    def element_pointer(self, element: Type, base: Value, indices: Sequence[Value]) -> Instruction:
        pointee = self.sized(element)
        for index in indices[1:]:
            pointee = self.member(pointee, index.bits if isinstance(index, Scalar) else -1)
        type = PointerType.get(pointee, self.pointer_type(base).space)
        op = self.add("getelementptr", (base, *(indices or [i32(0)])), type)
        op.element = element
        return op

    def places(self, pointer: Value, element: Type, count: int) -> list[Value]:
        """The addresses of `count` elements in a row, from where `pointer` points."""
        first = self.bitcast(pointer, PointerType.get(element, self.pointer_type(pointer).space))
        return [self.element_pointer(element, first, [i32(n)]).result for n in range(count)]

    # Vectors and aggregates

    def member(self, aggregate: Type, index: int) -> Type:
        found = types.member(aggregate, index)
        if found is None:
            raise error(self.loc, f"invalid index into '{format_type(aggregate)}'")
        return found

    def member_at(self, aggregate: Type, path: Sequence[int]) -> Type:
        for index in path:
            is_inside = index < types.member_count(aggregate) and not types.lanes(aggregate)
            if not is_inside:
                raise error(self.loc, f"invalid index into '{format_type(aggregate)}'")
            aggregate = self.member(aggregate, index)
        return aggregate

    def extract_element(self, vector: Value, index: Value) -> Value:
        return self.value("extractelement", self.vector_type(vector).element, vector, index)

    def insert_element(self, vector: Value, element: Value, index: Value) -> Value:
        return self.value("insertelement", self.vector_type(vector), vector, element, index)

    def elements(self, vector: Value) -> list[Value]:
        return [self.extract_element(vector, i32(n)) for n in range(self.vector_type(vector).size)]

    def vector(self, elements: Sequence[Value]) -> Value:
        vector: Value = Undefined(VectorType.get([len(elements)], elements[0].type))
        for index, element in enumerate(elements):
            vector = self.insert_element(vector, element, i32(index))
        return vector

    def shuffle(self, first: Value, second: Value, mask: Sequence[int]) -> Value:
        """-1 in the mask leaves a lane undefined."""
        type = VectorType.get([len(mask)], self.vector_type(first).element)
        op = self.add("shufflevector", (first, second), type)
        op.literals = mask
        return op.result

    def extract_value(self, aggregate: Value, path: Sequence[int]) -> Value:
        type = self.sized(self.member_at(aggregate.type, path))
        op = self.add("extractvalue", (aggregate,), type)
        op.literals = path
        return op.result

    def insert_value(self, aggregate: Value, member: Value, path: Sequence[int]) -> Value:
        op = self.add("insertvalue", (aggregate, member), aggregate.type)
        op.literals = path
        return op.result

    def pair(self, first: Value, second: Value) -> Value:
        empty = Undefined(StructType.literal([first.type, second.type]))
        return self.insert_value(self.insert_value(empty, first, [0]), second, [1])

    # Control flow

    def call(self, callee: Function, arguments: Iterable[Value], type: Type) -> Instruction:
        op = self.add("call", arguments, type)
        op.callee, callee.is_called = callee, True
        return op

    def phi(self, type: Type, incoming: dict[Block, Value]) -> Instruction:
        op = self.add("phi", incoming.values(), self.sized(type))
        op.incoming = list(incoming)
        return op

    def jump(self, target: Block) -> Instruction:
        return self.add("br", successors=(target,))


def _like(model: Value, value: Value | int) -> Value:
    return number(model.type, value) if isinstance(value, int) else value
