"""What an LLVM module holds: functions, globals, constants, instructions and metadata."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import cast

from pyopt.ir.core import Block, Operation, Region, Value, remap
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import Location
from pyopt.ir.traits import TERMINATOR
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import I32, IntegerType, Type, VectorType
from pyopt.translate.llvm.types import VOID, PointerType, StructType, width

INTEGER_ARITHMETIC = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor".split()
FLOAT_ARITHMETIC = ["fadd", "fsub", "fmul", "fdiv", "frem"]
CASTS = """trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast
    addrspacecast""".split()
TERMINATORS = ["ret", "br", "switch", "unreachable"]
_OTHERS = """fneg freeze icmp fcmp select phi call alloca load store getelementptr atomicrmw cmpxchg
    fence extractelement insertelement shufflevector extractvalue insertvalue""".split()

_INTRINSIC = re.compile(r"llvm\.(.+?)(\.[ifpv][0-9].*)?")


class Constant(Value):
    """A constant expression is not one of these, but the result of a detached instruction."""

    __slots__ = ()

    def __init__(self, type: Type) -> None:
        super().__init__(type, None, 0)


class Undefined(Constant):
    """`undef` or `poison`"""

    __slots__ = ()


class Zero(Constant):
    """`null` or `zeroinitializer`"""

    __slots__ = ()


class Scalar(Constant):
    """An integer or a float, as its unsigned bits."""

    __slots__ = ("bits",)

    def __init__(self, type: Type, bits: int) -> None:
        super().__init__(type)
        self.bits = to_unsigned(bits, width(type))


class Aggregate(Constant):
    __slots__ = ("elements",)

    def __init__(self, type: Type, elements: list[Value]) -> None:
        super().__init__(type)
        self.elements = elements


def number(type: Type, bits: int) -> Constant:
    """A scalar, or a vector with it in every lane."""
    if isinstance(type, VectorType):
        return Aggregate(type, [Scalar(type.element, bits)] * type.size)
    return Scalar(type, bits)


def i32(bits: int) -> Scalar:
    return Scalar(I32, bits)


def zero(type: Type) -> Constant:
    return Scalar(type, 0) if width(type) and not isinstance(type, VectorType) else Zero(type)


class Node:
    """A metadata node. It may hold itself."""

    def __init__(self, *operands: Node | str | Value | None, is_distinct: bool = False) -> None:
        self.operands = list(operands)
        self.is_distinct = is_distinct

    def integers(self) -> list[int]:
        return [operand.bits for operand in self.operands if isinstance(operand, Scalar)]


class SymbolName(Constant):
    """`@name` in metadata, where it may stand for a function as well as for data."""

    __slots__ = ()

    def __init__(self, name: str) -> None:
        super().__init__(VOID)
        self.name = name


class Symbol(Constant):
    """A global or a function. `attributes` holds its keywords, linkage among them."""

    def __init__(self, type: Type, name: str, location: Location) -> None:
        super().__init__(type)
        self.name = name
        self.location = location
        self.attributes: set[str] = set()
        self.metadata: dict[str, Node] = {}

    @property
    def loc(self) -> Location:
        return self.location

    @property
    def is_internal(self) -> bool:
        """A definition that is available elsewhere too counts as a private copy."""
        return not self.attributes.isdisjoint(("internal", "private", "available_externally"))


class Global(Symbol):
    def __init__(self, type: Type, name: str, location: Location) -> None:
        super().__init__(type, name, location)
        self.initializer: Value | None = None
        self.align = 0

    @property
    def pointer(self) -> PointerType:
        return cast(PointerType, self.type)


class Attributes:
    """The keywords on a parameter, a result or a function, and what some of them carry."""

    def __init__(self) -> None:
        self.words: set[str] = set()
        self.align = 0
        self.pointee: Type | None = None  # of `byval` and `sret`


class Function(Symbol):
    """The parameters are the arguments of the entry block, which a declaration leaves empty."""

    def __init__(self, name: str, location: Location, result: Type = VOID) -> None:
        super().__init__(VOID, name, location)
        self.result = result
        self.result_attributes = Attributes()
        self.body = Region(Block())
        self.parameter_attributes: list[Attributes] = []
        self.is_variadic = False
        self.is_called = False

    @property
    def parameters(self) -> list[Value]:
        return self.body.entry.args

    @property
    def is_declaration(self) -> bool:
        return self.body.entry.first is None

    @property
    def is_kernel(self) -> bool:
        return "spir_kernel" in self.attributes

    @property
    def intrinsic(self) -> str:
        """`umul.with.overflow` for `llvm.umul.with.overflow.i32`; empty for other functions."""
        match = _INTRINSIC.fullmatch(self.name)
        return match[1] if match else ""

    def add_parameter(self, type: Type, attributes: Attributes | None = None) -> Value:
        self.parameter_attributes.append(attributes or Attributes())
        return self.body.entry.add_argument(type, self.location)

    def instructions(self) -> list[Instruction]:
        """A snapshot, so the function may change while it is iterated."""
        return cast("list[Instruction]", [op for block in self.body.blocks for op in block.ops])

    def value_types(self) -> set[Type]:
        return {value.type for op in self.instructions() for value in op.operands + op.results}


class Instruction(Operation):
    """An op of LLVM. It has the fields of all kinds, and sets those of its own."""

    flags: frozenset[str] = frozenset()  # nsw, inbounds, volatile, fast ...
    predicate = ""  # of a comparison; the operation of atomicrmw
    orderings: Sequence[str] = ()  # of an atomic access; cmpxchg has two
    align = 0  # of a call: what all its pointer arguments have
    element: Type = VOID  # what getelementptr steps over
    literals: Sequence[int] = ()  # switch cases, a shuffle's mask, a path into an aggregate
    incoming: Sequence[Block] = ()  # of a phi: each predecessor once, however many its edges
    callee: Function
    metadata: Mapping[str, Node] = {}

    @property
    def accessed_type(self) -> Type:
        """Of a load or a store."""
        return (self.results or self.operands)[0].type

    def set_incoming(self, values: Mapping[Block, Value]) -> None:
        self.incoming = list(values)
        self.set_operands(values.values())


OPCODES = {
    name: OpDef(name, Instruction, given_traits=[TERMINATOR] * (name in TERMINATORS))
    for name in (*INTEGER_ARITHMETIC, *FLOAT_ARITHMETIC, *CASTS, *TERMINATORS, *_OTHERS)
}


def instructions(block: Block) -> list[Instruction]:
    return cast("list[Instruction]", block.ops)  # quoted, or each call would build the alias


def terminator(block: Block) -> Instruction:
    return cast(Instruction, block.terminator)


def phis(block: Block) -> list[Instruction]:
    found = []
    op = block.first
    while isinstance(op, Instruction) and op.name == "phi":
        found.append(op)
        op = op.next
    return found


def predecessors(block: Block) -> list[Block]:
    return [branch.block for branch in block.users]


def defined_by(value: Value, name: str) -> Instruction | None:
    return value.defined_by(OPCODES[name])


def constant_expression(value: Value) -> Instruction | None:
    op = value.op
    return op if isinstance(op, Instruction) and op.parent is None else None


def without_casts(pointer: Value) -> Value:
    seen = set()  # in unreachable code, a cast may be its own operand
    while (cast := defined_by(pointer, "bitcast")) is not None and cast not in seen:
        seen.add(cast)
        pointer = cast.operands[0]
    return pointer


def is_true(flag: Value) -> bool:
    return isinstance(flag, Scalar) and flag.bits != 0


def replace(op: Instruction, value: Value) -> None:
    """Erase `op`, leaving its uses and its name to `value`."""
    op.result.replace_uses(value)
    if value.op is not None:
        value.name = value.name or op.result.name
    op.erase()


def replace_stand_ins(definitions: dict[Value, Value]) -> None:
    """Resolve the uses that came before their definitions, visiting each user once."""
    for user in dict.fromkeys(user for stand_in in definitions for user in stand_in.users):
        user.set_operands(remap(user.operands, definitions))


class Module:
    def __init__(self, loc: Location) -> None:
        self.loc = loc
        self.size_type = IntegerType.get(64)  # as wide as a pointer
        self.structs: list[StructType] = []  # the named ones
        self.globals: list[Global] = []
        self.functions: list[Function] = []
        self.block_names: dict[Block, str] = {}
        self.metadata: dict[str, Node] = {}  # the named nodes
