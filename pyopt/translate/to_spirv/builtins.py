"""Writes calls of OpenCL C's builtin functions and of the intrinsics that SPIR-V has."""

import re
from functools import partial

from pyopt.ir.types import F16, I1, I8, I32, VectorType
from pyopt.translate import correspondence as names
from pyopt.translate.legalize.bit_fields import BUILTIN_EXPANSIONS
from pyopt.translate.legalize.memory import check_memory_intrinsic
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import Function, Scalar, is_true
from pyopt.translate.llvm.types import (
    VOID,
    PointerType,
    is_float,
    lanes,
    scalar,
    shaped_like,
    width,
)
from pyopt.translate.mangling import demangle
from pyopt.translate.spirv.grammar import OPENCL_STD, ROUNDING_MODE
from pyopt.translate.to_spirv.call import Call, Emit
from pyopt.translate.to_spirv.instructions import memory_access
from pyopt.translate.to_spirv.synchronization import SYNCHRONIZATION

# Work items


def _work_item_scalar(call: Call) -> None:
    call.arguments(0)
    call.require(call.type is (call.w.module.size_type if "linear" in call.name else I32))
    variable = call.variables.get(names.WORK_ITEM_SCALARS[call.name], call.type)
    call.w.define(call.op, "Load", variable)


def _subgroup_mask(call: Call) -> None:
    call.arguments(0)
    call.require(call.type is VectorType.get([4], I32))
    call.w.require_version((1, 3), f"'{call.name}'")
    call.w.capabilities.add("GroupNonUniformBallot")
    call.w.define(call.op, "Load", call.variables.get(names.SUBGROUP_MASKS[call.name], call.type))


def _work_item_vector(call: Call) -> None:
    w, op, (dimension,) = call.w, call.op, call.arguments(1)
    call.require(call.type is w.module.size_type and dimension.type is I32)
    name, beyond = names.WORK_ITEM_VECTORS[call.name]
    type = VectorType.get([3], call.type)
    vector = w.compute("Load", type, call.variables.get(name, type))
    if isinstance(dimension, Scalar) and dimension.bits < type.size:
        w.define(op, "CompositeExtract", vector, dimension.bits)
        return
    exists = w.compute("ULessThan", I1, w.id(dimension), w.i32(type.size))
    lane = w.compute("Select", I32, exists, w.id(dimension), w.i32(0))
    element = w.compute("VectorExtractDynamic", call.type, vector, lane)
    w.define(op, "Select", exists, element, w.number(call.type, beyond))


# Math

_FLOAT_RELATIONS = {
    "isequal": "oeq",
    "isnotequal": "une",
    "isgreater": "ogt",
    "isgreaterequal": "oge",
    "isless": "olt",
    "islessequal": "ole",
    "islessgreater": "one",
    "isordered": "ord",
    "isunordered": "uno",
}
_WRITES_INTEGER = ("frexp", "lgamma_r", "remquo")  # through its pointer


def _math(call: Call) -> None:
    """An extended instruction, named after the function and the kind of its first operand."""
    first, name = call.arguments(1, 3)[0], call.name
    if is_float(first.type):
        name = names.COMMON_FUNCTIONS.get(name, name)
    elif name not in OPENCL_STD:
        name = ("s_" if call.is_signed else "u_") + name
    call.require(name in OPENCL_STD and width(call.type))
    operands = []
    for value in call.arguments(OPENCL_STD.fewest_operands(name)):
        if isinstance(value.type, PointerType):
            pointee = shaped_like(call.type, I32) if name in _WRITES_INTEGER else call.type
            operands.append(call.pointer(value, pointee))
        elif isinstance(call.type, VectorType) and not lanes(value.type):
            operands.append(call.w.splat(call.w.id(value), call.type.with_element(value.type)))
        else:
            operands.append(call.w.id(value))
    call.extended(name, *operands)


def _dot(call: Call) -> None:
    left, right = call.arguments(2)
    if not is_float(call.type):
        _reject(call)
    call.require(left.type is right.type)
    call.w.define(call.op, "Dot" if lanes(left.type) else "FMul", *call.w.ids([left, right]))


def _define_truth(call: Call, condition: int) -> None:
    """True is 1 in a scalar and all ones in a vector."""
    w, type = call.w, call.type
    call.require(types.is_integer(type))
    w.define(
        call.op, "Select", condition, w.number(type, -1 if lanes(type) else 1), w.number(type, 0)
    )


def _relation(name: str, count: int, call: Call) -> None:
    arguments = call.arguments(count)
    type = shaped_like(arguments[0].type, I1)
    _define_truth(call, call.w.compute(name, type, *call.w.ids(arguments)))


def _any_or_all(call: Call) -> None:
    w, (value,) = call.w, call.arguments(1)
    zero = w.number(value.type, 0)
    signs = w.compute("SLessThan", shaped_like(value.type, I1), w.id(value), zero)
    _define_truth(call, w.compute(call.name.title(), I1, signs) if lanes(value.type) else signs)


_CONVERT = re.compile(
    r"convert_(u?)(?:char|short|int|long|half|float|double)[0-9]*(_sat)?(?:_(rt[ezpn]))?"
)


def _convert(match: re.Match[str], call: Call) -> None:
    w, op, (source,) = call.w, call.op, call.arguments(1)
    call.require(width(source.type) and width(call.type))
    to_unsigned, saturates, rounding = match.groups()
    from_sign, to_sign = "S" if call.is_signed else "U", "U" if to_unsigned else "S"
    if is_float(source.type):
        name = "FConvert" if is_float(call.type) else f"ConvertFTo{to_sign}"
    elif is_float(call.type):
        name = f"Convert{from_sign}ToF"
    elif saturates and from_sign != to_sign:
        name, saturates, rounding = f"SatConvert{from_sign}To{to_sign}", None, None
    else:
        name, rounding = f"{from_sign}Convert", None
    if source.type is call.type and name.endswith("Convert"):
        w.define(op, "Bitcast", w.id(source))
        return
    result = w.define(op, name, w.id(source))
    if saturates:
        w.decorate(result, "SaturatedConversion")
    if rounding:
        w.decorate(result, "FPRoundingMode", ROUNDING_MODE[rounding.upper()])


_TRANSFER = re.compile(r"v(load|store)(a?_half)?([0-9]*)(?:_(rt[ezpn]))?")


def _transfer(match: re.Match[str], call: Call) -> None:
    """vload4, vstore_half_rte and their kin."""
    direction, half, count, rounding = match.groups("")
    *values, pointer = call.arguments(2 if direction == "load" else 3)
    type = call.type if direction == "load" else values[0].type
    name = f"v{direction}{half if count else half.removeprefix('a')}{'n' * bool(count)}"
    name += "_r" * bool(rounding)
    call.require(name in OPENCL_STD and str(lanes(type) or "") == count)
    operands = [*call.w.ids(values), call.pointer(pointer, F16 if half else scalar(type))]
    if direction == "load" and count:
        operands.append(lanes(type))
    if rounding:
        operands.append(ROUNDING_MODE[rounding.upper()])
    call.extended(name, *operands)


def _printf(call: Call) -> None:
    call.require(call.op.operands)
    format, *values = call.op.operands
    call.extended("printf", call.pointer(format, I8), *call.w.ids(values))


def _prefetch(call: Call) -> None:
    call.extended("prefetch", *call.w.ids(call.arguments(2)))


# Intrinsics

_FLOAT_INTRINSICS = {
    **{name: name for name in "fabs sqrt floor ceil trunc rint round copysign fma pow".split()},
    **{name: name for name in "sin cos tan exp exp2 exp10 log log2 log10".split()},
    **{name: name for name in "asin acos atan atan2 sinh cosh tanh frexp modf sincos".split()},
    "fmuladd": "mad",
    "nearbyint": "rint",
    "roundeven": "rint",
    "minnum": "fmin",
    "maxnum": "fmax",
    "powi": "pown",
    "ldexp": "ldexp",
}


def _float_intrinsic(name: str, call: Call) -> None:
    call.name = name
    call.require(is_float(call.type))
    _math(call)


def _count_bits(name: str, call: Call) -> None:
    call.extended(name, *call.w.ids(call.arguments(1)))


def _lifetime(name: str, call: Call) -> None:
    *size, pointer = call.arguments(1, 2)
    call.require(isinstance(pointer.type, PointerType) and call.type is VOID)
    assert isinstance(pointer.type, PointerType)
    if pointer.type.space == types.PRIVATE:  # as in LLVM, it means something only on the stack
        known = size[0].bits if size and isinstance(size[0], Scalar) else 0
        call.w.statement(name, call.w.id(pointer), known if known < 1 << 32 else 0)


def _copy_memory(call: Call) -> None:
    check_memory_intrinsic(call.op)
    *operands, volatile = call.op.operands
    if not isinstance(operands[2], Scalar) or operands[2].bits:  # SPIR-V forbids a size of 0
        access = memory_access(is_true(volatile), call.op.align)
        call.w.statement("CopyMemorySized", *call.w.ids(operands), *access)


_INTRINSICS: dict[str, Emit] = {
    **{name: partial(_float_intrinsic, opencl) for name, opencl in _FLOAT_INTRINSICS.items()},
    **{name: partial(_count_bits, opencl) for name, opencl in names.BIT_COUNTS.items()},
    "lifetime.start": partial(_lifetime, "LifetimeStart"),
    "lifetime.end": partial(_lifetime, "LifetimeStop"),
    "memcpy": _copy_memory,
    "memcpy.inline": _copy_memory,
}

_BUILTINS: dict[str, Emit] = {
    **{re.sub("^[su]_", "", name): _math for name in OPENCL_STD if name[0] != "v"},
    **dict.fromkeys(names.COMMON_FUNCTIONS, _math),
    **dict.fromkeys(names.WORK_ITEM_SCALARS, _work_item_scalar),
    **dict.fromkeys(names.WORK_ITEM_VECTORS, _work_item_vector),
    **dict.fromkeys(names.SUBGROUP_MASKS, _subgroup_mask),
    **SYNCHRONIZATION,
    **{name: partial(_relation, test, 1) for name, test in names.FLOAT_TESTS.items()},
    **{
        name: partial(_relation, names.FLOAT_COMPARISONS[predicate], 2)
        for name, predicate in _FLOAT_RELATIONS.items()
    },
    "any": _any_or_all,
    "all": _any_or_all,
    "dot": _dot,
    "printf": _printf,
    "prefetch": _prefetch,
}

# The other families of OpenCL C. Written as plain calls, they would fail only in the driver.
_UNSUPPORTED = re.compile(
    r"(read|write|get)_image|(work|sub)_group_|async_work_group_|wait_group_events$|intel_sub_group"
    r"|atom(ic)?_fetch_|get_fence$|ndrange_[123]D$|__spirv_|__to_(global|local|private)$"
    r"|__(enqueue_kernel|get_kernel_|(reserve_|commit_)?(read|write)_pipe|translate_sampler)"
)
# Names that a program's own function could have too, unless it is overloaded as a builtin is.
_UNSUPPORTED_OVERLOADS = re.compile(
    r"(amd|arm|intel|atom|atomic|clock_read|get_pipe|get_kernel|dot)_|to_(global|local|private)$"
    r"|(retain|release|create_user|is_valid)_event$|set_user_event_status$|is_valid_reserve_id$"
    r"|capture_event_profiling_info$|enqueue_(marker|kernel)$|get_default_queue$|convert_"
)


def _reject(call: Call) -> None:
    raise call.op.error(f"calls the unsupported builtin '{call.name}'")


def find_builtin(function: Function, imported: tuple[str, ...] = ()) -> Emit | None:
    """What writes a call of `function`, unless that is an ordinary call. An unknown intrinsic is
    one if its name starts with one of `imported`."""
    if not function.is_declaration:
        return None
    if function.name.startswith("llvm."):
        if function.intrinsic in _INTRINSICS:
            return _INTRINSICS[function.intrinsic]
        return None if function.name.startswith(imported) else _reject
    name, _ = demangle(function.name) or (function.name, None)
    if name != function.name or name == "printf":
        if name in _BUILTINS:
            return _BUILTINS[name]
        for pattern, emit in ((_CONVERT, _convert), (_TRANSFER, _transfer)):
            if match := pattern.fullmatch(name):
                return partial(emit, match)
        if _UNSUPPORTED_OVERLOADS.match(name) or name in BUILTIN_EXPANSIONS:
            return _reject
    return _reject if _UNSUPPORTED.match(name) else None
