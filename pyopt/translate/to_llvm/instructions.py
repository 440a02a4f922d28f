"""Reads the SPIR-V instructions that are instructions or intrinsics in LLVM."""

from collections.abc import Sequence
from functools import partial, reduce

from pyopt.ir.core import Value
from pyopt.ir.types import I1, I8, I64, VectorType
from pyopt.translate import correspondence as names
from pyopt.translate.correspondence import inverse
from pyopt.translate.llvm import types
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Instruction, Scalar, Undefined, i32, number
from pyopt.translate.llvm.types import VOID, PointerType, lanes, width
from pyopt.translate.spirv.grammar import FAST_MATH, MEMORY_ACCESS, STORAGE_CLASS
from pyopt.translate.spirv.stream import WORD_MASK, words_number
from pyopt.translate.to_llvm import arithmetic, builtins, synchronization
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


# Memory


def alignment(r: Reader, id: int) -> int:
    decoration = r.decoration(id, "Alignment")
    return _checked_alignment(r, decoration.word(2)) if decoration else 0


def _checked_alignment(r: Reader, align: int) -> int:
    if align.bit_count() > 1:
        raise r.error("has an alignment that is not a power of two")
    return align


def _memory_access(r: Reader, start: int) -> tuple[bool, int]:
    """Whether the access is volatile, and its alignment. A copy may describe each side."""
    is_volatile, alignments = False, []
    while start < len(r.current.operands):
        mask = r.current.operands[start]
        if mask >= 2 * MEMORY_ACCESS["Nontemporal"]:
            raise r.error(f"has the unsupported memory access {mask:#x}")
        is_aligned = bool(mask & MEMORY_ACCESS["Aligned"])
        is_volatile |= bool(mask & MEMORY_ACCESS["Volatile"])
        alignments.append(_checked_alignment(r, r.current.word(start + 1)) if is_aligned else 0)
        start += 1 + is_aligned
    return is_volatile, min(alignments, default=0)


def _is_volatile(r: Reader, pointers: Sequence[int]) -> bool:
    """Whether one of them points into an object that is decorated as volatile."""
    pending, seen = list(pointers), set(pointers)
    while pending:
        id = pending.pop()
        if r.decoration(id, "Volatile"):
            return True
        source = r.definitions.get(id)
        if source and source.name != "Load" and isinstance(r.types.get(source.type), PointerType):
            is_derived = source.name not in ("Variable", "FunctionParameter")
            fresh = set(source.operands if is_derived else ()) - seen
            seen |= fresh
            pending += fresh
    return False


def _describe_access(r: Reader, op: Instruction, start: int) -> None:
    is_volatile, op.align = _memory_access(r, start)
    if is_volatile or (r.has_volatile_objects and _is_volatile(r, r.current.operands[:start])):
        op.flags = frozenset(["volatile"])


def _variable(r: Reader) -> Value:
    type = r.result_type()
    if r.current.enumerant(0, STORAGE_CLASS) != "Function" or not isinstance(type, PointerType):
        raise r.error("in a function must be a pointer of the storage class Function")
    variable = r.builder.alloca(type.pointee, alignment(r, r.current.result))
    for initializer in r.operands(1):
        r.builder.add("store", (initializer, variable))
    return variable


def _load(r: Reader) -> Value:
    if r.current.operands[0] in r.builtin_variables:
        return builtins.load_variable(r)
    op = r.builder.add("load", [r.operand(0)], r.builder.sized(r.result_type()))
    _describe_access(r, op, 1)
    return op.result


def _store(r: Reader) -> None:
    _describe_access(r, r.builder.add("store", (r.operand(1), r.operand(0))), 2)


def _copy_object_in_memory(r: Reader) -> None:
    source = r.operand(1)
    load = r.builder.add("load", [source], r.builder.sized(r.builder.pointer_type(source).pointee))
    for op in (load, r.builder.add("store", (load.result, r.operand(0)))):
        _describe_access(r, op, 2)


def _call_intrinsic(r: Reader, name: str, *arguments: Value) -> Instruction:
    """Its pointers are to bytes; the verifier casts the arguments to fit."""
    parameters = [
        PointerType.get(I8, value.type.space) if isinstance(value.type, PointerType) else value.type
        for value in arguments
    ]
    return r.builder.call(r.declare(name, VOID, parameters), arguments, VOID)


def _suffix(r: Reader, pointer: Value) -> str:
    return f"p{r.builder.pointer_type(pointer).space}i8"


def _copy_memory(r: Reader) -> None:
    target, source, size = map(r.operand, range(3))
    is_volatile, align = _memory_access(r, 3)
    name = f"llvm.memcpy.{_suffix(r, target)}.{_suffix(r, source)}.i64"
    arguments = target, source, r.builder.resize(size, I64), Scalar(I1, is_volatile)
    _call_intrinsic(r, name, *arguments).align = align


def _lifetime(name: str, r: Reader) -> None:
    pointer, size = r.operand(0), Scalar(I64, r.current.operands[1] or -1)
    _call_intrinsic(r, f"llvm.lifetime.{name}.{_suffix(r, pointer)}", size, pointer)


def _access_chain(r: Reader) -> Value:
    name, base = r.current.name, r.operand(0)
    indices = r.operands(1) if "Ptr" in name else [i32(0), *r.operands(1)]
    pointee = inner = r.builder.pointer_type(base).pointee
    for position, index in enumerate(indices[1:], 1):
        field = index.bits if isinstance(index, Scalar) else -1
        if isinstance(inner, types.StructType):
            indices[position] = i32(field)  # LLVM takes no other width here
        inner = r.builder.member(inner, field)
    op = r.builder.element_pointer(pointee, base, indices)
    if name.startswith("InBounds"):
        op.flags = frozenset(["inbounds"])
    return op.result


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
        name = f"llvm.memset.{_suffix(r, target)}.i64"
        flag = volatile if isinstance(volatile, Scalar) else Scalar(I1, True)
        _call_intrinsic(r, name, target, byte, r.builder.resize(size, I64), flag)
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
_CHAINS = [f"{a}{b}AccessChain" for a in ("", "InBounds") for b in ("", "Ptr")]

CONSTANT_OPERATIONS = frozenset([*_CASTS, *_INTEGER_OPS, *_CHAINS])

READERS: dict[str, Read] = {
    **{op: partial(_integer_arithmetic, name) for op, name in _INTEGER_OPS.items()},
    **{op: partial(_integer_arithmetic, name) for name, op in names.LOGICAL_OPS.items()},
    **{op: partial(_float_arithmetic, name) for name, op in names.FLOAT_OPS.items()},
    **{op: partial(_compare, "icmp", name) for name, op in names.INTEGER_COMPARISONS.items()},
    **{op: partial(_compare, "fcmp", name) for name, op in names.FLOAT_COMPARISONS.items()},
    **{op: partial(_conversion, name) for op, name in _CASTS.items()},
    **dict.fromkeys(["LogicalEqual", "PtrEqual"], partial(_compare, "icmp", "eq")),
    **dict.fromkeys(["Not", "LogicalNot"], lambda r: r.builder.binary("xor", r.operand(0), -1)),
    **dict.fromkeys(_CHAINS, _access_chain),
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
    "Variable": _variable,
    "Load": _load,
    "Store": _store,
    "CopyMemory": _copy_object_in_memory,
    "CopyMemorySized": _copy_memory,
    "LifetimeStart": partial(_lifetime, "start"),
    "LifetimeStop": partial(_lifetime, "end"),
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
