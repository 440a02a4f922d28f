"""Rewrites what SPIR-V lacks into plain LLVM instructions.

%m = call i32 @llvm.smax.i32(i32 %a, i32 %b)   ->   %c = icmp sgt i32 %a, %b
                                                    %m = select i1 %c, i32 %a, i32 %b
"""

from collections.abc import Callable
from functools import partial, reduce

from pyopt.ir.core import Value
from pyopt.ir.types import I1, I8, I32, I64, IntegerType, Type
from pyopt.translate.correspondence import MEMSET_PREFIX
from pyopt.translate.llvm import types
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import (
    Function,
    Global,
    Instruction,
    Module,
    Scalar,
    Zero,
    i32,
    number,
)
from pyopt.translate.llvm.parser import parse_module
from pyopt.translate.llvm.types import VOID, ArrayType, PointerType, lanes, spell, width
from pyopt.translate.to_spirv.writer import INTEGER_WIDTHS

Expand = Callable[..., Value]


def intrinsic_name(function: Function) -> str:
    """`umul.with.overflow` for `llvm.umul.with.overflow.i32`; empty for other functions."""
    first, *parts = function.name.split(".")
    is_type = [part[:1] in "ifpv" and part[1:2].isdigit() for part in parts]
    return ".".join(parts[: [*is_type, True].index(True)]) if first == "llvm" else ""


# Intrinsics on integers. Each takes the builder and the call's operands.


def _extreme(predicate: str) -> Expand:
    return lambda b, x, y: b.select(b.icmp(predicate, x, y), x, y)


def _absolute(b: Builder, x: Value, _poison: Value) -> Value:
    return b.select(b.icmp("slt", x, 0), b.binary("sub", number(x.type, 0), x), x)


def _funnel_shift(is_left: bool) -> Expand:
    def expand(b: Builder, high: Value, low: Value, amount: Value) -> Value:
        """The part that moves by `width - n` takes two steps, since n may be 0."""
        bits = width(high.type)
        near = b.binary("urem", amount, bits)
        far = b.binary("sub", number(high.type, bits - 1), near)
        if is_left:
            low, amounts = b.binary("lshr", low, 1), (near, far)
        else:
            high, amounts = b.binary("shl", high, 1), (far, near)
        return b.binary("or", b.binary("shl", high, amounts[0]), b.binary("lshr", low, amounts[1]))

    return expand


def _reverse(unit: int) -> Expand:
    def expand(b: Builder, x: Value) -> Value:
        result: Value = number(x.type, 0)
        for shift in range(0, width(x.type), unit):
            piece = b.binary("and", b.binary("lshr", x, shift), (1 << unit) - 1)
            result = b.binary("or", result, b.binary("shl", piece, width(x.type) - unit - shift))
        return result

    return expand


def _overflowing(b: Builder, kind: str, x: Value, y: Value) -> tuple[Value, Value]:
    """The wrapped result of `uadd`, `ssub` and so on, and whether it wrapped."""
    result = b.binary(kind[1:], x, y)
    if kind == "uadd":
        return result, b.icmp("ult", result, x)
    if kind == "usub":
        return result, b.icmp("ult", x, y)
    if kind == "umul":
        divisor = b.select(b.icmp("ne", x, 0), x, 1)
        return result, b.icmp("ugt", y, b.binary("udiv", number(x.type, -1), divisor))
    moved_down = b.icmp("slt", result, x)
    return result, b.binary("xor", moved_down, b.icmp("slt" if kind == "sadd" else "sgt", y, 0))


def _with_overflow(kind: str) -> Expand:
    return lambda b, x, y: b.pair(*_overflowing(b, kind, x, y))


def _saturating(kind: str) -> Expand:
    def expand(b: Builder, x: Value, y: Value) -> Value:
        result, wrapped = _overflowing(b, kind, x, y)
        limit: Value = number(x.type, -(kind == "uadd"))
        if kind[0] == "s":  # a wrapped result has the wrong sign
            sign = width(x.type) - 1
            limit = b.binary("xor", b.binary("ashr", result, sign), 1 << sign)
        return b.select(wrapped, limit, result)

    return expand


def _reduction(combine: Expand) -> Expand:
    return lambda b, vector: reduce(lambda x, y: combine(b, x, y), b.elements(vector))


def _operation(name: str) -> Expand:
    return lambda b, x, y: b.binary(name, x, y)


_EXTREMES = {"smax": "sgt", "smin": "slt", "umax": "ugt", "umin": "ult"}
_SUMS = ["uadd", "usub", "sadd", "ssub"]

# For each intrinsic: how many operands it takes, and its expansion.
_EXPANSIONS: dict[str, tuple[int, Expand]] = {
    **{name: (2, _extreme(predicate)) for name, predicate in _EXTREMES.items()},
    **{f"{kind}.sat": (2, _saturating(kind)) for kind in _SUMS},
    **{f"{kind}.with.overflow": (2, _with_overflow(kind)) for kind in [*_SUMS, "umul"]},
    **{f"vector.reduce.{n}": (1, _reduction(_extreme(p))) for n, p in _EXTREMES.items()},
    **{f"vector.reduce.{n}": (1, _reduction(_operation(n))) for n in "add mul and or xor".split()},
    "abs": (2, _absolute),
    "fshl": (3, _funnel_shift(is_left=True)),
    "fshr": (3, _funnel_shift(is_left=False)),
    "bswap": (1, _reverse(8)),
    "bitreverse": (1, _reverse(1)),
    "expect": (2, lambda b, value, _likely: value),
}


def _expand_intrinsic(op: Instruction, name: str) -> Value:
    count, expand = _EXPANSIONS[name]
    operands = op.operand_types[:1] if name == "abs" else op.operand_types
    if len(op.operands) == count and len(set(operands)) == 1 and types.is_integer(operands[0]):
        result = expand(Builder.at(op), *op.operands)
        if [result.type] == op.result_types:
            return result
    raise op.error(f"has the wrong signature for '{op.callee.name}'")


def _reduce_floats(op: Instruction, name: str) -> Value:
    """In order, from the start value."""
    elements = {types.scalar(type) for type in op.operand_types + op.result_types}
    shapes = [bool(lanes(type)) for type in op.operand_types + op.result_types]
    if shapes != [False, True, False] or len(elements) > 1 or not types.is_float(elements.pop()):
        raise op.error(f"has the wrong signature for '{op.callee.name}'")
    b, (start, vector) = Builder.at(op), op.operands
    return reduce(partial(b.binary, name), b.elements(vector), start)


# Integers of odd widths, where their size shows


def _has_odd_width(type: Type) -> bool:
    return types.is_integer(type) and width(type) not in INTEGER_WIDTHS


def _pack(b: Builder, pieces: list[Value], type: Type) -> Value:
    """Little-endian, as SPIR is."""
    result: Value = number(type, 0)
    for index, piece in enumerate(pieces):
        shifted = b.binary("shl", b.resize(piece, type), index * width(piece.type))
        result = b.binary("or", result, shifted)
    return result


def _unpack(b: Builder, value: Value, piece: Type) -> list[Value]:
    shifts = range(0, width(value.type), width(piece))
    return [b.resize(b.binary("lshr", value, shift), piece) for shift in shifts]


def _bitcast_by_lanes(op: Instruction) -> Value:
    b, (source,), type = Builder.at(op), op.operands, op.result.type
    if not types.is_integer(source.type) or not types.is_integer(type):
        raise op.error(f"from '{spell(source.type)}' to '{spell(type)}' is unsupported")
    if lanes(source.type):
        whole = IntegerType.get(lanes(source.type) * width(source.type))
        source = _pack(b, b.elements(source), whole)
    return b.vector(_unpack(b, source, types.scalar(type))) if lanes(type) else source


def _access_by_bytes(op: Instruction, type: Type) -> Value | None:
    """A load or store, which must not touch the rest of the container."""
    if lanes(type) or op.orderings:
        raise op.error(f"of '{spell(type)}' is unsupported")
    b, pointer = Builder.at(op), op.operands[-1]
    first = b.value("bitcast", PointerType.get(I8, b.pointer_type(pointer).space), pointer)
    places = [b.element_pointer(I8, first, [i32(n)]).result for n in range(-(-width(type) // 8))]
    if op.name == "load":
        accesses = [b.add("load", [place], I8) for place in places]
    else:
        accesses = [b.add("store", pair) for pair in zip(_unpack(b, op.operands[0], I8), places)]
    for access in accesses:
        access.flags, access.align = op.flags, 1
    return _pack(b, [load.result for load in accesses], type) if op.results else None


# Filling and moving memory

_MEMSET = """
define internal spir_func void @f({target} %target, i8 %byte, {size} %size, i1 %volatile) {{
entry:
  br label %test
test:
  %i = phi {size} [ 0, %entry ], [ %next, %body ]
  %more = icmp ult {size} %i, %size
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i8, {target} %target, {size} %i
  store {volatile} i8 %byte, {target} %to, align 1
  %next = add {size} %i, 1
  br label %test
done:
  ret void
}}"""

_MEMMOVE = """
define internal spir_func void @f({target} %target, {source} %source, {size} %size, i1 %volatile) {{
entry:
  %high = ptrtoint {target} %target to {address}
  %low = ptrtoint {source} %source to {address}
  %backwards = icmp ugt {address} %high, %low
  br label %test
test:
  %n = phi {size} [ 0, %entry ], [ %next, %body ]
  %more = icmp ult {size} %n, %size
  br i1 %more, label %body, label %done
body:
  %next = add {size} %n, 1
  %mirrored = sub {size} %size, %next
  %i = select i1 %backwards, {size} %mirrored, {size} %n
  %from = getelementptr inbounds i8, {source} %source, {size} %i
  %to = getelementptr inbounds i8, {target} %target, {size} %i
  %byte = load {volatile} i8, {source} %from, align 1
  store {volatile} i8 %byte, {target} %to, align 1
  br label %test
done:
  ret void
}}"""


def check_memory_intrinsic(op: Instruction, name: str) -> None:
    """That the operands are a target, a byte or a source, a size and a volatile flag."""
    kinds = [
        PointerType.get(type.pointee) if isinstance(type, PointerType) else type
        for type in op.operand_types
    ]
    second = I8 if name == "memset" else PointerType.get()
    fitting = [[PointerType.get(), second, size, I1] for size in (I32, I64)]
    if kinds not in fitting or op.results:
        raise op.error(f"has the wrong signature for '{op.callee.name}'")


def is_set(flag: Value) -> bool:
    return isinstance(flag, Scalar) and flag.bits != 0


class Lowering:
    """Adds the functions and constants that it needs to the module."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.routines: dict[str, Function] = {}
        self.zeros: dict[int, Global] = {}

    def run(self, function: Function) -> None:
        for op in function.instructions():
            name = op.name
            if name == "call":
                self.lower_call(op, intrinsic_name(op.callee))
            elif name == "freeze":
                _replace(op, op.operands[0])
            elif name == "bitcast":
                if _has_odd_width(op.result.type) or _has_odd_width(op.operands[0].type):
                    _replace(op, _bitcast_by_lanes(op))
            elif name in ("load", "store"):
                type = (op.results or op.operands)[0].type
                if _has_odd_width(type) and type is not I1:
                    _replace(op, _access_by_bytes(op, type))

    def lower_call(self, op: Instruction, name: str) -> None:
        if name in _EXPANSIONS:
            _replace(op, _expand_intrinsic(op, name))
        elif name in ("vector.reduce.fadd", "vector.reduce.fmul"):
            _replace(op, _reduce_floats(op, name.removeprefix("vector.reduce.")))
        elif name == "assume" and not op.results:
            op.erase()
        elif name in ("memset", "memmove"):
            check_memory_intrinsic(op, name)
            byte, size = op.operands[1:3]
            is_zero = isinstance(byte, Scalar) and not byte.bits
            if is_zero and isinstance(size, Scalar) and size.bits:
                self.copy_zeros(op, size.bits)
            else:
                op.callee = self.routine(op, name)

    def copy_zeros(self, op: Instruction, size: int) -> None:
        """memset(p, 0, n) -> memcpy(p, zeros, n)"""
        if size not in self.zeros:
            type = ArrayType.get(size, I8)
            zeros = self.zeros[size] = Global(PointerType.get(type, types.CONSTANT), "", op.loc)
            zeros.attributes, zeros.initializer = {"internal", "constant"}, Zero(type)
            self.module.globals.append(zeros)
        self.zeros[size].align = max(self.zeros[size].align, op.align)
        source = PointerType.get(I8, types.CONSTANT)
        op.set_operand(1, Builder.at(op).value("bitcast", source, self.zeros[size]))
        op.callee = Function("llvm.memcpy", op.loc, VOID)

    def routine(self, op: Instruction, name: str) -> Function:
        target, source, size, _ = map(spell, op.operand_types)
        volatile = "volatile" * is_set(op.operands[3])
        text = (_MEMSET if name == "memset" else _MEMMOVE).format(
            target=target,
            source=source,
            size=size,
            address=self.module.size_type,
            volatile=volatile,
        )
        if text not in self.routines:
            parsed = parse_module(f'target triple = "spir"{text}', f"<{name}>")
            function = self.routines[text] = parsed.functions[0]
            space = Builder.at(op).pointer_type(op.operands[0]).space
            is_known = name == "memset" and not volatile
            function.name = f"{MEMSET_PREFIX}p{space}i8_{size}" if is_known else name
            self.module.functions.append(function)
        return self.routines[text]


def _replace(op: Instruction, value: Value | None) -> None:
    if value is not None:
        op.result.replace_uses(value)
        if value.op is not None:
            value.name = value.name or op.result.name
    op.erase()
