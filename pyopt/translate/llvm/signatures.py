"""The operand types that each instruction requires.

A rule checks what it can of one instruction, and returns the types that its operands must have.
"""

from collections.abc import Callable, Sequence

from pyopt.ir.types import I1, I8, IntegerType, Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import CASTS, FLOAT_ARITHMETIC, INTEGER_ARITHMETIC, Instruction
from pyopt.translate.llvm.types import (
    VOID,
    PointerType,
    bit_size,
    format_type,
    is_float,
    is_integer,
    lanes,
    scalar,
    shaped_like,
    width,
)

Rule = Callable[[Instruction], Sequence[Type]]
Predicate = Callable[[Type], bool]

INTEGER_PREDICATES = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()


def _is_pointer(type: Type) -> bool:
    return isinstance(type, PointerType)


def _is_scalar_integer(type: Type) -> bool:
    return isinstance(type, IntegerType)


def _require(op: Instruction, type: Type, accepts: Predicate) -> Type:
    if not accepts(type):
        raise op.error(f"cannot work on '{format_type(type)}'")
    return type


def _uniform(accepts: Predicate) -> Rule:
    """All operands have the type of the first."""
    return lambda op: [_require(op, op.operands[0].type, accepts)] * len(op.operands)


def _pointer_to(op: Instruction, position: int, pointee: Type) -> Type:
    type = op.operands[position].type
    if not isinstance(type, PointerType):
        raise op.error(f"needs a pointer, not '{format_type(type)}'")
    return type if type.pointee is pointee else PointerType.get(pointee, type.space)


def _index(op: Instruction, position: int) -> Type:
    return _require(op, op.operands[position].type, _is_scalar_integer)


# For each cast: its source, its result, and the sign of the change in width where that is fixed.
_CONVERSIONS: dict[str, tuple[Predicate, Predicate, int]] = {
    "trunc": (is_integer, is_integer, -1),
    "zext": (is_integer, is_integer, 1),
    "sext": (is_integer, is_integer, 1),
    "fptrunc": (is_float, is_float, -1),
    "fpext": (is_float, is_float, 1),
    "fptoui": (is_float, is_integer, 0),
    "fptosi": (is_float, is_integer, 0),
    "uitofp": (is_integer, is_float, 0),
    "sitofp": (is_integer, is_float, 0),
    "ptrtoint": (_is_pointer, is_integer, 0),
    "inttoptr": (is_integer, _is_pointer, 0),
}


def _cast(op: Instruction) -> Sequence[Type]:
    source, result = op.operands[0].type, op.result.type
    if op.name in _CONVERSIONS:
        is_source, is_result, sign = _CONVERSIONS[op.name]
        has_direction = not sign or sign * (width(result) - width(source)) > 0
        keeps_shape = lanes(source) == lanes(result)
        if is_source(source) and is_result(result) and has_direction and keeps_shape:
            return [source]
    elif isinstance(source, PointerType) and isinstance(result, PointerType):
        if op.name == "bitcast" and source.space == result.space:
            return [source]
        if op.name == "addrspacecast" and source.space != result.space:
            return [PointerType.get(result.pointee, source.space)]
    elif op.name == "bitcast" and bit_size(source) == bit_size(result) > 0:
        return [source]
    raise op.error(f"cannot cast '{format_type(source)}' to '{format_type(result)}'")


def _select(op: Instruction) -> Sequence[Type]:
    type = op.result.type
    return [shaped_like(type, I1) if lanes(op.operands[0].type) else I1, type, type]


def _call(op: Instruction) -> Sequence[Type]:
    callee = op.callee
    fixed = [parameter.type for parameter in callee.parameters]
    rest = op.operand_types[len(fixed) :]
    if len(op.operands) < len(fixed) or (rest and not callee.is_variadic):
        raise op.error(f"passes {len(op.operands)} arguments to a function of {len(fixed)}")
    if (op.result.type if op.results else VOID) is not callee.result:
        raise op.error(f"calls a function that returns '{format_type(callee.result)}'")
    return fixed + rest


def _atomic(op: Instruction) -> Sequence[Type]:
    type = op.operands[1].type
    _require(op, type, lambda type: not lanes(type) and width(type) >= width(I8))
    return [_pointer_to(op, 0, type), *[type] * (len(op.operands) - 1)]


def _element_pointer(op: Instruction) -> Sequence[Type]:
    return [_pointer_to(op, 0, op.element), *[_index(op, n) for n in range(1, len(op.operands))]]


def _shuffle(op: Instruction) -> Sequence[Type]:
    type = op.operands[0].type
    if not op.literals or max(op.literals) >= 2 * lanes(type):
        raise op.error("has a mask that is out of range")
    return [type, type]


def _switch(op: Instruction) -> Sequence[Type]:
    if len(set(op.literals)) < len(op.literals):
        raise op.error("has the same case twice")
    return [_index(op, 0)]


# `ret` has no rule, since its type is the function's.
RULES: dict[str, Rule] = {
    **dict.fromkeys(INTEGER_ARITHMETIC, _uniform(is_integer)),
    **dict.fromkeys([*FLOAT_ARITHMETIC, "fneg", "fcmp"], _uniform(is_float)),
    **dict.fromkeys(CASTS, _cast),
    "icmp": _uniform(lambda type: is_integer(type) or _is_pointer(type)),
    "freeze": lambda op: op.result_types,
    "select": _select,
    "phi": lambda op: op.result_types * len(op.operands),
    "call": _call,
    "alloca": lambda op: [],
    "load": lambda op: [_pointer_to(op, 0, op.result.type)],
    "store": lambda op: [op.operands[0].type, _pointer_to(op, 1, op.operands[0].type)],
    "getelementptr": _element_pointer,
    "atomicrmw": _atomic,
    "cmpxchg": _atomic,
    "fence": lambda op: [],
    "extractelement": lambda op: [op.operands[0].type, _index(op, 1)],
    "insertelement": lambda op: [op.result.type, scalar(op.result.type), _index(op, 2)],
    "shufflevector": _shuffle,
    "extractvalue": lambda op: op.operand_types,
    "insertvalue": lambda op: [
        op.result.type,
        Builder.at(op).member_at(op.result.type, op.literals),
    ],
    "br": lambda op: [I1] * len(op.operands),
    "switch": _switch,
    "unreachable": lambda op: [],
}
