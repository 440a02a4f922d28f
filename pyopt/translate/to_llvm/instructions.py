"""Reads the SPIR-V instructions that are instructions or intrinsics in LLVM."""

from functools import partial, reduce

from pyopt.ir.core import Value
from pyopt.ir.types import I1, I64, VectorType
from pyopt.translate import correspondence as names
from pyopt.translate.correspondence import inverse
from pyopt.translate.llvm import types
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Scalar, Undefined, i32, number
from pyopt.translate.llvm.types import VOID, PointerType, lanes, width
from pyopt.translate.spirv.grammar import FAST_MATH
from pyopt.translate.spirv.stream import WORD_MASK, words_number
from pyopt.translate.to_llvm import arithmetic, builtins, memory, synchronization
from pyopt.translate.to_llvm.reader import Read, Reader

# Arithmetic


def _integer_arithmetic(name: str, r: Reader) -> Value:
    left, right = r.exactly(2)
    if name in ("shl", "lshr", "ashr"):
        right = r.builder.resize(right, left.type)
    op = r.builder.add(name, (left, right), left.type)
    decorations = r.decorations.get(r.current.result)
    if decorations and name in ("add", "sub", "mul", "shl"):
        op.flags = frozenset(f for f, wrap in names.WRAP_FLAGS.items() if wrap in decorations)
    return op.result


def _float_arithmetic(name: str, r: Reader) -> Value:
    operands = r.exactly(1 if name == "fneg" else 2)
    op = r.builder.add(name, operands, operands[0].type)
    if mode := r.decoration(r.current.result, "FPFastMathMode"):
        flags = names.FAST_MATH_FLAGS.items()
        op.flags = frozenset(flag for flag, bit in flags if mode.word(2) & FAST_MATH[bit])
    return op.result


def _compare(name: str, predicate: str, r: Reader) -> Value:
    return r.builder.compare(name, predicate, *r.exactly(2))


def _negate(r: Reader) -> Value:
    (value,) = r.exactly(1)
    return r.builder.binary("sub", number(value.type, 0), value)


def _across_lanes(name: str, r: Reader) -> Value:
    return reduce(partial(r.builder.binary, name), r.builder.elements(*r.exactly(1)))


def _times_scalar(r: Reader) -> Value:
    vector, factor = r.exactly(2)
    factors = r.builder.vector([factor] * r.builder.vector_type(vector).size)
    return r.builder.binary("fmul", vector, factors)


# Casts


def _cast(name: str, r: Reader) -> Value:
    (source,), type = r.exactly(1), r.builder.sized(r.result_type())
    if name == "bitcast" and isinstance(source.type, PointerType) != isinstance(type, PointerType):
        name = "inttoptr" if isinstance(type, PointerType) else "ptrtoint"
    elif name == "fpext" and width(type) < width(source.type):
        name = "fptrunc"
    elif name in ("zext", "sext"):
        return r.builder.resize(source, type, name)
    return source if source.type is type else r.builder.value(name, type, source)


def _conversion(name: str, r: Reader) -> Value | None:
    """One that rounds or saturates in its own way is a builtin."""
    decorations = r.decorations.get(r.current.result, {})
    if "FPRoundingMode" in decorations or "SaturatedConversion" in decorations:
        return builtins.convert(r)
    return _cast(name, r)


# Vectors and aggregates


def _extract_lane(r: Reader, vector: Value, lane: Value) -> Value:
    return builtins.work_item_lane(r, lane) or r.builder.extract_element(vector, lane)


def _extract(r: Reader) -> Value:
    composite, path = r.operand(0), [r.current.word(1), *r.current.operands[2:]]
    for index in path:
        if lanes(composite.type):
            composite = _extract_lane(r, composite, i32(index))
        else:
            composite = r.builder.extract_value(composite, [index])
    return composite


def _insert(r: Reader) -> Value:
    b, path = r.builder, [r.current.word(2), *r.current.operands[3:]]
    enclosing = [r.operand(1)]
    for index in path[:-1]:
        enclosing.append(b.extract_value(enclosing[-1], [index]))
    value = r.operand(0)
    for composite, index in zip(reversed(enclosing), reversed(path)):
        value = _with_member(b, composite, index, value)
    return value


def _with_member(b: Builder, composite: Value, index: int, member: Value) -> Value:
    if lanes(composite.type):
        return b.insert_element(composite, member, i32(index))
    return b.insert_value(composite, member, [index])


def _construct(r: Reader) -> Value:
    b, type, members = r.builder, r.builder.sized(r.result_type()), r.operands()
    if isinstance(type, VectorType):
        members = [e for m in members for e in (b.elements(m) if lanes(m.type) else [m])]
    if len(members) != types.member_count(type):
        raise r.error("has the wrong number of constituents")
    composite: Value = Undefined(type)
    for index, member in enumerate(members):
        composite = _with_member(b, composite, index, member)
    return composite


def _shuffle(r: Reader) -> Value:
    """LLVM shuffles only vectors of one size, so both are widened to the larger."""
    b, vectors = r.builder, [r.operand(0), r.operand(1)]
    sizes = [b.vector_type(vector).size for vector in vectors]
    first, second = (
        vector if size == max(sizes) else b.shuffle(vector, vector, [*range(size), *[-1] * gap])
        for vector, size, gap in zip(vectors, sizes, [max(sizes) - size for size in sizes])
    )
    mask = [
        -1 if lane == WORD_MASK else lane + (max(sizes) - sizes[0]) * (lane >= sizes[0])
        for lane in r.current.operands[2:]
    ]
    return b.shuffle(first, second, mask)


# Control flow


def _phi(r: Reader) -> Value:
    words = r.current.operands
    if not words or len(words) % 2:
        raise r.error("needs pairs of a value and a label")
    incoming = dict(zip(map(r.block, words[1::2]), map(r.value, words[::2])))
    return r.builder.phi(r.result_type(), incoming).result


def _call(r: Reader) -> Value | None:
    callee, arguments = r.functions.get(r.current.operands[0]), r.operands(1)
    if callee is None:
        raise r.error("does not name a function that can be called")
    if callee.name.startswith(names.MEMSET_PREFIXES) and len(arguments) == 4:
        target, byte, size, volatile = arguments
        name = f"llvm.memset.{memory.suffix(r, target)}.i64"
        flag = volatile if isinstance(volatile, Scalar) else Scalar(I1, True)
        memory.call_intrinsic(r, name, target, byte, r.builder.resize(size, I64), flag)
        return None
    op = r.builder.call(callee, arguments, callee.result)
    return op.result if op.results else None


def _jump(r: Reader) -> None:
    r.builder.jump(r.block(r.current.operands[0]))


def _branch(r: Reader) -> None:
    r.builder.add("br", [r.operand(0)], VOID, tuple(map(r.block, r.current.operands[1:3])))


def _switch(r: Reader) -> None:
    selector, (default, *words) = r.operand(0), r.current.operands[1:]
    step = 3 if width(selector.type) > 32 else 2
    if len(words) % step:
        raise r.error("needs pairs of a literal and a label")
    targets = tuple(map(r.block, [default, *words[step - 1 :: step]]))
    r.builder.add("switch", [selector], VOID, targets).literals = [
        Scalar(selector.type, words_number(words[start : start + step - 1])).bits
        for start in range(0, len(words), step)
    ]


def _leave(name: str, count: int, r: Reader) -> None:
    r.builder.add(name, r.exactly(count))


_CASTS = inverse(names.CONVERSIONS) | {
    "UConvert": "zext",
    "SConvert": "sext",
    "FConvert": "fpext",
    "PtrCastToGeneric": "addrspacecast",
    "GenericCastToPtr": "addrspacecast",
}
_INTEGER_OPS = inverse(names.INTEGER_OPS)

CONSTANT_OPERATIONS = frozenset([*_CASTS, *_INTEGER_OPS, *memory.CHAINS])

READERS: dict[str, Read] = {
    **{op: partial(_integer_arithmetic, name) for op, name in _INTEGER_OPS.items()},
    **{op: partial(_integer_arithmetic, name) for name, op in names.LOGICAL_OPS.items()},
    **{op: partial(_float_arithmetic, name) for name, op in names.FLOAT_OPS.items()},
    **{op: partial(_compare, "icmp", name) for name, op in names.INTEGER_COMPARISONS.items()},
    **{op: partial(_compare, "fcmp", name) for name, op in names.FLOAT_COMPARISONS.items()},
    **{op: partial(_conversion, name) for op, name in _CASTS.items()},
    **dict.fromkeys(["LogicalEqual", "PtrEqual"], partial(_compare, "icmp", "eq")),
    **dict.fromkeys(["Not", "LogicalNot"], lambda r: r.builder.binary("xor", r.operand(0), -1)),
    **memory.READERS,
    **arithmetic.READERS,
    **builtins.READERS,
    **synchronization.READERS,
    "PtrNotEqual": partial(_compare, "icmp", "ne"),
    "LessOrGreater": partial(_compare, "fcmp", "one"),
    "SNegate": _negate,
    "Any": partial(_across_lanes, "or"),
    "All": partial(_across_lanes, "and"),
    "VectorTimesScalar": _times_scalar,
    "Select": lambda r: r.builder.select(*r.exactly(3)),
    "CopyObject": lambda r: r.operand(0),
    "Undef": lambda r: Undefined(r.builder.sized(r.result_type())),
    "CompositeExtract": _extract,
    "CompositeInsert": _insert,
    "CompositeConstruct": _construct,
    "VectorExtractDynamic": lambda r: _extract_lane(r, *r.exactly(2)),
    "VectorInsertDynamic": lambda r: r.builder.insert_element(*r.exactly(3)),
    "VectorShuffle": _shuffle,
    "Phi": _phi,
    "FunctionCall": _call,
    "Branch": _jump,
    "BranchConditional": _branch,
    "Switch": _switch,
    "Return": partial(_leave, "ret", 0),
    "ReturnValue": partial(_leave, "ret", 1),
    "Unreachable": partial(_leave, "unreachable", 0),
}
