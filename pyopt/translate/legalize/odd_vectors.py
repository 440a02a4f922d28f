"""Takes apart the vectors that SPIR-V has no type for, such as the vectoriser's `<32 x i32>`.

%c = add <5 x i32> %a, %b    ->    %c0 = add i32 %a0, %b0
                                   ...
                                   %c4 = add i32 %a4, %b4
"""

from collections.abc import Sequence

from pyopt.ir.core import Value
from pyopt.ir.dominance import reverse_post_order
from pyopt.ir.types import Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import (
    Aggregate,
    Function,
    Instruction,
    Scalar,
    Undefined,
    Zero,
    instructions,
    zero,
)
from pyopt.translate.llvm.types import VOID, format_type, lanes, scalar, width
from pyopt.translate.target import VECTOR_SIZES


def is_odd_vector(type: Type) -> bool:
    return bool(lanes(type)) and (lanes(type) not in VECTOR_SIZES or width(type) > 64)


def split_odd_vectors(function: Function) -> None:
    ops = [
        op
        for block in reverse_post_order(function.body)
        for op in instructions(block)
        if any(is_odd_vector(value.type) for value in op.operands + op.results)
    ]
    splitter = _Splitter()
    for op in ops:
        splitter.split(op)
    for op in ops:
        if op.name == "phi":
            splitter.complete_phis(op)
    for op in ops:
        op.erase()


def _unsupported(op: Instruction) -> Exception:
    type = next(value.type for value in op.operands + op.results if is_odd_vector(value.type))
    return op.error(f"on '{format_type(type)}' is unsupported")


def _places(b: Builder, access: Instruction) -> list[Value]:
    """The address of each lane of a load or a store."""
    if access.orderings:
        raise _unsupported(access)
    return b.places(access.operands[-1], scalar(access.accessed_type), lanes(access.accessed_type))


def _access_lane(
    b: Builder, access: Instruction, operands: Sequence[Value], result: Type
) -> Instruction:
    lane = b.copy(access, operands, result)
    lane.align = min(access.align, width(access.accessed_type) // 8)
    return lane


class _Splitter:
    def __init__(self) -> None:
        self.split_values: dict[Value, list[Value]] = {}

    def lanes_of(self, b: Builder, vector: Value) -> list[Value]:
        if isinstance(vector, Aggregate):
            return vector.elements
        if isinstance(vector, (Zero, Undefined)):
            blank = zero if isinstance(vector, Zero) else Undefined
            return [blank(scalar(vector.type))] * lanes(vector.type)
        return self.split_values.get(vector) or b.elements(vector)

    def split(self, op: Instruction) -> None:
        b = Builder.at(op)
        if op.name == "store":
            for lane, place in zip(self.lanes_of(b, op.operands[0]), _places(b, op)):
                _access_lane(b, op, (lane, place), VOID)
            return
        if not op.results or not width(op.result.type):
            raise _unsupported(op)
        results = self.results(b, op)
        if is_odd_vector(op.result.type):
            self.split_values[op.result] = results
        else:
            op.result.replace_uses(b.vector(results) if lanes(op.result.type) else results[0])

    def results(self, b: Builder, op: Instruction) -> list[Value]:
        name, element, count = op.name, scalar(op.result.type), lanes(op.result.type)
        if name == "phi":
            return [b.phi(element, {}).result for _ in range(count)]
        if name == "load":
            return [_access_lane(b, op, [place], element).result for place in _places(b, op)]
        operands = [self.lanes_of(b, v) if lanes(v.type) else [v] * count for v in op.operands]
        if name == "shufflevector":
            choices = [*operands[0], *operands[1], Undefined(element)]
            return [choices[index] for index in op.literals]
        if name in ("extractelement", "insertelement"):
            index = op.operands[-1]
            if not isinstance(index, Scalar) or index.bits >= len(operands[0]):
                raise _unsupported(op)
            if name == "extractelement":
                return [operands[0][index.bits]]
            return [op.operands[1] if n == index.bits else v for n, v in enumerate(operands[0])]
        is_opaque = name == "extractvalue" or (name == "call" and not op.callee.intrinsic)
        if is_opaque or any(len(values) != count for values in operands):
            raise _unsupported(op)
        return [b.copy(op, [v[n] for v in operands], element).result for n in range(count)]

    def complete_phis(self, op: Instruction) -> None:
        """Last, since a phi may use what is defined after it."""
        incoming = [
            self.lanes_of(Builder.at(block.terminator), value)
            for block, value in zip(op.incoming, op.operands)
        ]
        for lane, values in zip(self.split_values[op.result], zip(*incoming)):
            assert isinstance(lane.op, Instruction)
            lane.op.set_incoming(dict(zip(op.incoming, values)))
