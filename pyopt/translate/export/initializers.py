"""The region that gives a global its value, as one constant.

%0 = llvm.mlir.undef : !llvm.struct<(ptr, i32)>
%1 = llvm.mlir.addressof @f : !llvm.ptr               ->   { ptr @f, i32 undef }
%2 = llvm.insertvalue %1, %0[0] : !llvm.struct<(ptr, i32)>
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, Final, TypeAlias

from pyopt.dialects import llvm
from pyopt.dialects.common.semantics import NoValue, integers
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import IntegerType, Type
from pyopt.translate.export import constants, instructions
from pyopt.translate.export.types import Untranslatable
from pyopt.translate.export.writer import Writer, cannot_translate, is_constant

# A constant's text, or its parts.
_Tree: TypeAlias = "str | list[_Tree]"

_CASTS: Final = (llvm.TRUNC, llvm.PTRTOINT, llvm.INTTOPTR, llvm.BITCAST, llvm.ADDRSPACECAST)
_INTEGER: Final = re.compile("-?[0-9]+|true|false")
_BOOLS: Final = {"true": "-1", "false": "0"}
# A cast takes the widths of its operand and its result, and any other its one width.
_ARITHMETIC: Final[dict[OpDef[Any], Callable[..., int]]] = {
    llvm.ADD: integers.add,
    llvm.SUB: integers.sub,
    llvm.MUL: integers.mul,
    llvm.UDIV: integers.div_unsigned,
    llvm.SDIV: integers.div_signed,
    llvm.UREM: integers.rem_unsigned,
    llvm.SREM: integers.rem_signed,
    llvm.SHL: integers.shift_left,
    llvm.LSHR: integers.shift_right_unsigned,
    llvm.ASHR: integers.shift_right_signed,
    llvm.AND: integers.bit_and,
    llvm.OR: integers.bit_or,
    llvm.XOR: integers.bit_xor,
    llvm.SEXT: integers.cast_signed,
    llvm.ZEXT: integers.cast_unsigned,
    llvm.TRUNC: integers.truncate,
}


def initial_value(region: Region, w: Writer) -> str:
    return _Initializer(w).run(region)


def _split(text: str) -> list[str]:
    """The typed parts of an aggregate's text, which holds no string but in quotes."""
    parts, depth, start, is_quoted = [], 0, 0, False
    for position, character in enumerate(text):
        is_quoted ^= character == '"'
        depth += 0 if is_quoted else (character in "([{<") - (character in ")]}>")
        if character == "," and not depth and not is_quoted:
            parts.append(text[start:position].strip())
            start = position + 1
    return [*parts, text[start:].strip()]


class _Initializer:
    def __init__(self, writer: Writer) -> None:
        self.w = writer
        self.trees: dict[Value, _Tree] = {}

    def run(self, region: Region) -> str:
        *ops, terminator = region.entry.ops
        for op in ops:
            try:
                if op.results:
                    self.trees[op.result] = self._evaluate(op)
            except Untranslatable as reason:
                raise cannot_translate(op, reason) from None
        return self._named(terminator.operands[0])

    def _named(self, value: Value) -> str:
        self.w.names[value] = self._text(self.trees[value], value.type)
        return self.w.names[value]

    def _text(self, tree: _Tree, type: Type) -> str:
        if isinstance(tree, str):
            return tree
        parts = [self._text(*pair) for pair in zip(tree, constants.member_types(type))]
        return constants.aggregate(type, parts, self.w.type)

    def _parts(self, tree: _Tree, type: Type) -> list[_Tree]:
        if isinstance(tree, list):
            return list(tree)
        types = constants.member_types(type)
        if tree in ("undef", "poison"):
            return [tree] * len(types)
        if tree == "zeroinitializer":
            return [constants.zero(member) for member in types]
        if tree[0] not in "[{<":
            raise Untranslatable("the parts of this constant are not known")
        typed = _split(tree[2:-2] if getattr(type, "is_packed", False) else tree[1:-1])
        return [part[len(self.w.type(member)) + 1 :] for part, member in zip(typed, types)]

    def _replace(self, tree: _Tree, type: Type, position: Sequence[int], new: _Tree) -> _Tree:
        if not position:
            return new
        parts, index = self._parts(tree, type), position[0]
        member = type.members[index] if isinstance(type, llvm.StructType) else type.element  # type: ignore[attr-defined]
        parts[index] = self._replace(parts[index], member, position[1:], new)
        return parts

    def _position(self, op: Operation) -> Sequence[int]:
        if isinstance(op, (llvm.InsertValueOp, llvm.ExtractValueOp)):
            return op.position.values
        lane, count = self._named(op.operands[-1]), len(constants.member_types(op.operands[0].type))
        if not lane.isdigit() or int(lane) >= count:
            raise Untranslatable("its position is not that of a lane")
        return [int(lane)]

    def _evaluate(self, op: Operation) -> _Tree:
        if is_constant(op):
            return self.w.value(op.result)
        if not op.operands or op.definition.dialect != "llvm":
            raise Untranslatable("it is no constant expression")
        tree, type = self.trees[op.operands[0]], op.operands[0].type
        if isinstance(op, (llvm.InsertValueOp, llvm.InsertElementOp)):
            return self._replace(tree, type, self._position(op), self.trees[op.value])
        if isinstance(op, (llvm.ExtractValueOp, llvm.ExtractElementOp)):
            for index in self._position(op):
                tree, type = self._parts(tree, type)[index], constants.member_types(type)[index]
            return tree
        for operand in op.operands:
            self._named(operand)
        return self._number(op) or self._expression(op)

    def _number(self, op: Operation) -> str | None:
        """LLVM has few constant expressions, so arithmetic on integers is done here."""
        texts, types = [self.w.value(v) for v in op.operands], op.operand_types + op.result_types
        numbers = [int(_BOOLS.get(text, text)) for text in texts if _INTEGER.fullmatch(text)]
        widths = [type.width for type in types if isinstance(type, IntegerType)]
        compute = _ARITHMETIC.get(op.definition)
        if compute is None or len(numbers) < len(texts) or len(widths) < len(types):
            return None
        try:
            return constants.scalar(
                compute(*numbers, *widths[len(texts) * 2 - 2 :]), op.result.type
            )
        except NoValue:
            return "poison"

    def _expression(self, op: Operation) -> str:
        if isinstance(op, llvm.GEPOp):
            return f"{instructions.opcode(op)} ({instructions.address(op, self.w)})"
        if isinstance(op, llvm.CastOp) and op.definition in _CASTS:
            return f"{op.name.removeprefix('llvm.')} ({instructions.cast(op, self.w)})"
        if op.definition in (llvm.ADD, llvm.SUB, llvm.XOR):
            return f"{instructions.opcode(op)} ({self.w.listed(op.operands)})"
        raise Untranslatable("it is no constant expression")
