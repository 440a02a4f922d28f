"""Writes each LLVM instruction, calls aside, as SPIR-V."""

from collections.abc import Callable

from pyopt.ir.types import I1, VectorType
from pyopt.translate import correspondence as names
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import Instruction, Scalar, Undefined
from pyopt.translate.llvm.types import PointerType, scalar, width
from pyopt.translate.spirv.grammar import FAST_MATH, MEMORY_ACCESS, SCOPE, STORAGE_CLASS
from pyopt.translate.spirv.stream import WORD_MASK, number_words
from pyopt.translate.target import INTEGER_WIDTHS, container
from pyopt.translate.to_spirv.writer import Writer

Emit = Callable[[Writer, Instruction], object]

_WRAP_EXTENSION = "SPV_KHR_no_integer_wrap_decoration"
_ORDERINGS = {
    "unordered": names.RELAXED,
    "monotonic": names.RELAXED,
    "acquire": names.ACQUIRE,
    "release": names.RELEASE,
    "acq_rel": names.ACQUIRE_RELEASE,
    "seq_cst": names.SEQUENTIAL,
}

# Arithmetic


def _integer_arithmetic(w: Writer, op: Instruction) -> None:
    name, (left, right), bits = op.name, op.operands, width(op.results[0].type)
    if bits in INTEGER_WIDTHS:
        result = w.define(op, names.INTEGER_OPS[name], w.id(left), w.id(right))
        if op.flags:
            _decorate_wrapping(w, result, op.flags)
    elif bits == 1 and name in names.LOGICAL_OPS:
        w.define(op, names.LOGICAL_OPS[name], w.id(left), w.id(right))
    else:
        divides = name in ("sdiv", "srem")
        operands = w.integer(left, divides or name == "ashr"), w.integer(right, divides)
        w.define_integer(op, names.INTEGER_OPS[name], *operands)


def _decorate_wrapping(w: Writer, result: int, flags: frozenset[str]) -> None:
    for flag, decoration in names.WRAP_FLAGS.items():
        if flag not in flags:
            continue
        if w.target.version >= (1, 4):
            w.require_version((1, 4), decoration)
        elif _WRAP_EXTENSION in w.target.extensions:
            w.extensions.add(_WRAP_EXTENSION)
        else:
            return
        w.decorate(result, decoration)


def _float_arithmetic(w: Writer, op: Instruction) -> None:
    result = w.define(op, names.FLOAT_OPS[op.name], *w.ids(op.operands))
    mode = sum(FAST_MATH[names.FAST_MATH_FLAGS.get(flag, "None")] for flag in op.flags)
    if mode and op.name != "fneg":
        w.decorate(result, "FPFastMathMode", mode)


def _integer_comparison(w: Writer, op: Instruction) -> None:
    if isinstance(op.operands[0].type, PointerType):
        operands = [w.compute("ConvertPtrToU", w.module.size_type, w.id(p)) for p in op.operands]
    else:
        operands = [w.integer(value, op.predicate[0] == "s") for value in op.operands]
    w.define(op, names.INTEGER_COMPARISONS[op.predicate], *operands)


def _float_comparison(w: Writer, op: Instruction) -> None:
    if op.predicate in names.FLOAT_COMPARISONS:
        w.define(op, names.FLOAT_COMPARISONS[op.predicate], *w.ids(op.operands))
    else:
        answer = w.number(op.result.type, op.predicate == "true")
        w.define(op, "LogicalOr", answer, answer)


def _select(w: Writer, op: Instruction) -> None:
    type, (condition, *choices) = op.result.type, w.ids(op.operands)
    if isinstance(type, VectorType) and op.operands[0].type is I1:
        condition = w.splat(condition, type.with_element(I1))
    elif not width(type) and not isinstance(type, PointerType):
        w.require_version((1, 4), "a select of aggregates")
    w.define(op, "Select", condition, *choices)


# Casts


def _resize(w: Writer, op: Instruction) -> None:
    source, type, is_signed = op.operands[0], container(op.result.type), op.name == "sext"
    if scalar(source.type) is I1:
        one = w.number(op.result.type, -1 if is_signed else 1)
        w.define(op, "Select", w.id(source), one, w.number(type, 0))
    elif container(source.type) is type:
        w.wrap(op, w.integer(source, is_signed))
    else:
        w.define_integer(op, "SConvert" if is_signed else "UConvert", w.integer(source, is_signed))


def _to_integer(w: Writer, op: Instruction) -> None:
    w.define_integer(op, names.CONVERSIONS[op.name], w.id(op.operands[0]))


def _from_integer(w: Writer, op: Instruction) -> None:
    w.define(op, names.CONVERSIONS[op.name], w.integer(op.operands[0], op.name == "sitofp"))


def _address_space_cast(w: Writer, op: Instruction) -> None:
    source, result = op.operands[0].type, op.result.type
    assert isinstance(source, PointerType) and isinstance(result, PointerType)
    spaces = {source.space, result.space}
    if types.GENERIC not in spaces or types.CONSTANT in spaces:
        raise op.error(f"from address space {source.space} to {result.space} is not in SPIR-V")
    name = "PtrCastToGeneric" if result.space == types.GENERIC else "GenericCastToPtr"
    w.define(op, name, w.id(op.operands[0]))


def _same_operands(name: str) -> Emit:
    return lambda w, op: w.define(op, name, *w.ids(op.operands), *op.literals)


# Memory


def memory_access(is_volatile: bool, align: int, is_nontemporal: bool = False) -> list[int]:
    mask = MEMORY_ACCESS["Volatile"] * is_volatile | MEMORY_ACCESS["Nontemporal"] * is_nontemporal
    if align:
        return [mask | MEMORY_ACCESS["Aligned"], align]
    return [mask] if mask else []


def _access_of(op: Instruction) -> list[int]:
    return memory_access("volatile" in op.flags, op.align, "nontemporal" in op.metadata)


def _alloca(w: Writer, op: Instruction) -> None:
    variable = w.define(op, "Variable", STORAGE_CLASS["Function"])
    if op.align:
        w.decorate(variable, "Alignment", op.align)


def _load(w: Writer, op: Instruction) -> None:
    if op.orderings:
        w.define(op, "AtomicLoad", *_atomic_operands(w, op, 0))
    else:
        w.define(op, "Load", w.id(op.operands[0]), *_access_of(op))


def _store(w: Writer, op: Instruction) -> None:
    value, pointer = op.operands
    if op.orderings:
        w.statement("AtomicStore", *_atomic_operands(w, op, 1), w.id(value))
    else:
        w.statement("Store", w.id(pointer), w.id(value), *_access_of(op))


def _element_pointer(w: Writer, op: Instruction) -> None:
    base, *indices = op.operands
    name = "InBoundsPtrAccessChain" if "inbounds" in op.flags else "PtrAccessChain"
    w.define(op, name, w.id(base), *[w.integer(index, is_signed=True) for index in indices])


def require_atomics(w: Writer, pointer: PointerType) -> None:
    if types.lanes(pointer.pointee) or width(pointer.pointee) not in (32, 64):
        raise w.error(f"unsupported atomic access to '{types.format_type(pointer.pointee)}'")
    if width(pointer.pointee) == 64:
        w.capabilities.add("Int64Atomics")


def _atomic_operands(w: Writer, op: Instruction, position: int) -> list[int]:
    """The pointer, the scope and the memory semantics."""
    pointer = op.operands[position]
    assert isinstance(pointer.type, PointerType)
    require_atomics(w, pointer.type)
    semantics = [w.i32(names.MEMORY_ORDERS[_ORDERINGS[name]]) for name in op.orderings]
    return [w.id(pointer), w.i32(SCOPE["Device"]), *semantics]


def _read_modify_write(w: Writer, op: Instruction) -> None:
    if op.predicate not in names.ATOMIC_UPDATES:
        raise op.error(f"has the unsupported operation '{op.predicate}'")
    name = names.ATOMIC_UPDATES[op.predicate]
    w.define(op, name, *_atomic_operands(w, op, 0), w.id(op.operands[1]))


def _compare_exchange(w: Writer, op: Instruction) -> None:
    _, expected, desired = w.ids(op.operands)
    type, pair = op.operands[1].type, op.result.type
    old = w.compute("AtomicCompareExchange", type, *_atomic_operands(w, op, 0), desired, expected)
    half = w.compute("CompositeInsert", pair, old, w.id(Undefined(pair)), 0)
    w.define(op, "CompositeInsert", w.compute("IEqual", I1, old, expected), half, 1)


def _fence(w: Writer, op: Instruction) -> None:
    semantics = names.MEMORY_ORDERS[_ORDERINGS[op.orderings[0]]] | max(names.FENCE_FLAGS.values())
    w.statement("MemoryBarrier", w.i32(SCOPE["Device"]), w.i32(semantics))


# Vectors and aggregates


def _constant_lane(op: Instruction) -> int | None:
    vector, index = op.operands[0], op.operands[-1]
    if isinstance(index, Scalar) and index.bits < types.lanes(vector.type):
        return index.bits
    return None


def _extract_element(w: Writer, op: Instruction) -> None:
    vector, index = op.operands
    if (lane := _constant_lane(op)) is None:
        w.define(op, "VectorExtractDynamic", w.id(vector), w.integer(index))
    else:
        w.define(op, "CompositeExtract", w.id(vector), lane)


def _insert_element(w: Writer, op: Instruction) -> None:
    vector, element, index = op.operands
    if (lane := _constant_lane(op)) is None:
        w.define(op, "VectorInsertDynamic", w.id(vector), w.id(element), w.integer(index))
    else:
        w.define(op, "CompositeInsert", w.id(element), w.id(vector), lane)


def _shuffle(w: Writer, op: Instruction) -> None:
    w.define(op, "VectorShuffle", *w.ids(op.operands), *[n & WORD_MASK for n in op.literals])


def _insert_value(w: Writer, op: Instruction) -> None:
    w.define(op, "CompositeInsert", *w.ids(op.operands[::-1]), *op.literals)


# Control flow


def _phi(w: Writer, op: Instruction) -> None:
    pairs = zip(w.ids(op.operands), map(w.local, op.incoming))
    w.define(op, "Phi", *[word for pair in pairs for word in pair])


def _branch(w: Writer, op: Instruction) -> None:
    name = "BranchConditional" if op.operands else "Branch"
    w.statement(name, *w.ids(op.operands), *map(w.local, op.successors))


def _switch(w: Writer, op: Instruction) -> None:
    (selector,), (default, *targets) = op.operands, map(w.local, op.successors)
    cases = []
    for case, target in zip(op.literals, targets):
        cases += [*number_words(case, width(selector.type)), target]
    w.statement("Switch", w.integer(selector), default, *cases)


def _return(w: Writer, op: Instruction) -> None:
    w.statement("ReturnValue" if op.operands else "Return", *w.ids(op.operands))


EMITTERS: dict[str, Emit] = {
    **dict.fromkeys(names.INTEGER_OPS, _integer_arithmetic),
    **dict.fromkeys(names.FLOAT_OPS, _float_arithmetic),
    "icmp": _integer_comparison,
    "fcmp": _float_comparison,
    "select": _select,
    **dict.fromkeys(["trunc", "zext", "sext"], _resize),
    **dict.fromkeys(["fptrunc", "fpext"], _same_operands("FConvert")),
    **dict.fromkeys(["fptoui", "fptosi", "ptrtoint"], _to_integer),
    **dict.fromkeys(["uitofp", "sitofp", "inttoptr"], _from_integer),
    "bitcast": _same_operands("Bitcast"),
    "addrspacecast": _address_space_cast,
    "alloca": _alloca,
    "load": _load,
    "store": _store,
    "getelementptr": _element_pointer,
    "atomicrmw": _read_modify_write,
    "cmpxchg": _compare_exchange,
    "fence": _fence,
    "extractelement": _extract_element,
    "insertelement": _insert_element,
    "shufflevector": _shuffle,
    "extractvalue": _same_operands("CompositeExtract"),
    "insertvalue": _insert_value,
    "phi": _phi,
    "br": _branch,
    "switch": _switch,
    "ret": _return,
    "unreachable": lambda w, op: w.statement("Unreachable"),
}
