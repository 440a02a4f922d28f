"""Reads the SPIR-V instructions that are calls of OpenCL C's builtin functions in LLVM."""

from collections.abc import Callable
from functools import partial

from pyopt.ir.core import Value
from pyopt.ir.types import I1, I8, I32, IntegerType, Type
from pyopt.translate import correspondence as names
from pyopt.translate.correspondence import inverse
from pyopt.translate.legalize import bit_fields
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import Function, Scalar, defined_by, i32
from pyopt.translate.llvm.types import PointerType, format_type, lanes, scalar, shaped_like, width
from pyopt.translate.mangling import mangle
from pyopt.translate.spirv.grammar import OPENCL_STD, ROUNDING_MODE
from pyopt.translate.to_llvm.call import argument, builtin_value, call_builtin, type_name
from pyopt.translate.to_llvm.reader import Read, Reader

# Work items

_VECTOR_FUNCTIONS = {variable: name for name, (variable, _) in names.WORK_ITEM_VECTORS.items()}
_SCALAR_FUNCTIONS = inverse(names.WORK_ITEM_SCALARS | names.SUBGROUP_MASKS)
_WORK_ITEM_SYMBOLS = {mangle(name, [("j",)]) for name in names.WORK_ITEM_VECTORS}


def load_variable(r: Reader) -> Value:
    variable, type = r.builtin_variables[r.current.operands[0]], r.result_type()
    if variable in _SCALAR_FUNCTIONS:
        return builtin_value(r, _SCALAR_FUNCTIONS[variable], type)
    if variable not in _VECTOR_FUNCTIONS or not lanes(type):
        raise r.error(f"of the builtin variable {variable} is unsupported")
    ask = partial(builtin_value, r, _VECTOR_FUNCTIONS[variable], scalar(type))
    return r.builder.vector([ask((i32(lane), ("j",))) for lane in range(lanes(type))])


def work_item_lane(r: Reader, lane: Value) -> Value | None:
    """A call for one dimension, if the instruction extracts it from a loaded builtin variable."""
    source = r.definitions.get(r.current.operands[0])
    if source is None or source.name != "Load":
        return None
    name = _VECTOR_FUNCTIONS.get(r.builtin_variables.get(source.operands[0], ""))
    if name is None:
        return None
    return builtin_value(r, name, r.result_type(), (r.builder.resize(lane, I32), ("j",)))


def remove_unused_work_items(function: Function) -> None:
    """Erase the whole vectors that `load_variable` made, where `work_item_lane` did their job."""
    for op in reversed(function.instructions()):
        call = defined_by(op.operands[1], "call") if op.name == "insertelement" else op
        is_query = call and call.name == "call" and call.callee.name in _WORK_ITEM_SYMBOLS
        if is_query and not op.is_used():
            op.erase()


# Math


def _float_test(name: str, r: Reader) -> Value:
    """The builtin answers with an int, or a vector of integers as wide as its argument's."""
    (value,) = r.exactly(1)
    type = shaped_like(value.type, IntegerType.get(width(value.type))) if lanes(value.type) else I32
    return r.builder.icmp("ne", builtin_value(r, name, type, argument(r, value)), 0)


def _dot(r: Reader) -> Value:
    return builtin_value(r, "dot", r.result_type(), *[argument(r, value) for value in r.operands()])


def convert(r: Reader) -> Value:
    name, id, type, (source,) = r.current.name, r.current.result, r.result_type(), r.exactly(1)
    is_source_signed = "UTo" not in name and name != "UConvert"
    target = "u" * (name.endswith("ToU") or name == "UConvert") + type_name(type)
    if name.startswith("Sat") or r.decoration(id, "SaturatedConversion"):
        target += "_sat"
    if rounding := r.decoration(id, "FPRoundingMode"):
        target += "_" + rounding.enumerant(2, ROUNDING_MODE).lower()
    return builtin_value(r, f"convert_{target}", type, argument(r, source, is_source_signed))


_BIT_COUNTS = inverse(names.BIT_COUNTS)
_COMMON_FUNCTIONS = inverse(names.COMMON_FUNCTIONS)
# The arguments that are unsigned whatever the others are.
_UNSIGNED_ARGUMENT = {"upsample": 1, "shuffle": 1, "shuffle2": 2, "nan": 0, "prefetch": 1}


def _extended(r: Reader) -> Value | None:
    instruction = r.current
    library = r.definitions.get(instruction.operands[0])
    if library is None or library.name != "ExtInstImport":
        raise r.error("does not name an instruction set")
    if library.string(0)[0] != "OpenCL.std":
        raise r.error(f"is from the unsupported set '{library.string(0)[0]}'")
    name = instruction.enumerant(1, OPENCL_STD)
    if name == "printf":
        return _printf(r)
    if len(instruction.operands) != 2 + OPENCL_STD.fewest_operands(name):
        raise r.error(f"has the wrong number of operands for {name}")
    if name.startswith(("vload", "vstore")):
        return _transfer(r, name)
    if name == "mad":
        return _intrinsic(r, "fmuladd", types.is_float, *r.operands(2))
    if name in _BIT_COUNTS:
        return _count_bits(r, _BIT_COUNTS[name], r.operand(2))
    is_signed = not name.startswith("u_")
    name = _COMMON_FUNCTIONS.get(name) or name.removeprefix("s_").removeprefix("u_")
    qualifiers = "K" if name == "prefetch" else ""
    arguments = [
        argument(r, value, is_signed and index != _UNSIGNED_ARGUMENT.get(name), qualifiers)
        for index, value in enumerate(r.operands(2))
    ]
    return call_builtin(r, name, r.result_type(), *arguments)


def _intrinsic(r: Reader, name: str, accepts: Callable[[Type], bool], *operands: Value) -> Value:
    """One that is overloaded on the type of its first operand, which it also returns."""
    type = operands[0].type
    if not accepts(type):
        raise r.error(f"cannot work on '{format_type(type)}'")
    suffix = f"v{lanes(type)}" * bool(lanes(type)) + str(scalar(type))
    parameters = [I1 if value.type is I1 else type for value in operands]
    callee = r.declare(f"llvm.{name}.{suffix}", type, parameters)
    return r.builder.call(callee, operands, type).result


def _count_bits(r: Reader, name: str, value: Value) -> Value:
    is_zero_poison = [] if name == "ctpop" else [Scalar(I1, False)]
    return _intrinsic(r, name, types.is_integer, value, *is_zero_poison)


def _bit_count(r: Reader) -> Value:
    return r.builder.resize(_count_bits(r, "ctpop", r.operand(0)), r.builder.sized(r.result_type()))


def _bit_field(name: str, r: Reader) -> Value:
    result = bit_fields.expand(name, r.builder, r.operands())
    if result is None:
        raise r.error("has operands of the wrong types")
    return result


def _printf(r: Reader) -> Value:
    callee = r.declare("printf", I32, [PointerType.get(I8, types.CONSTANT)])
    callee.is_variadic = True
    return r.builder.call(callee, r.operands(2), I32).result


def _transfer(r: Reader, name: str) -> Value | None:
    """vloadn, vstore_halfn_r and their kin."""
    is_load = name.startswith("vload")
    *stored, offset, pointer = map(r.operand, range(2, 4 if is_load else 5))
    rounding = "_" + r.current.enumerant(5, ROUNDING_MODE).lower() if name.endswith("_r") else ""
    count = lanes(r.result_type() if is_load else stored[0].type)
    name = name.removesuffix("_r").removesuffix("n") + str(count or "") + rounding
    arguments = [
        *[argument(r, value) for value in stored],
        argument(r, offset, is_signed=False),
        argument(r, pointer, qualifiers="K" * is_load),
    ]
    return call_builtin(r, name, r.result_type(), *arguments)


READERS: dict[str, Read] = {
    **{op: partial(_float_test, name) for name, op in names.FLOAT_TESTS.items()},
    **dict.fromkeys(["SatConvertSToU", "SatConvertUToS"], convert),
    "Dot": _dot,
    "BitCount": _bit_count,
    "BitReverse": lambda r: _intrinsic(r, "bitreverse", types.is_integer, *r.exactly(1)),
    "BitFieldSExtract": partial(_bit_field, "bitfield_extract_signed"),
    "BitFieldUExtract": partial(_bit_field, "bitfield_extract_unsigned"),
    "BitFieldInsert": partial(_bit_field, "bitfield_insert"),
    "ExtInst": _extended,
}
