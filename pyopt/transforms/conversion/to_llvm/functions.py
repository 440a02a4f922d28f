"""Lowers the func dialect. A memref argument becomes the scalars of its descriptor.

func.func @f(%m: memref<?xf32>) -> (i32, f32)
->  llvm.func @f(%allocated: ptr, %aligned: ptr, %offset: i64, %size: i64, %stride: i64)
        -> !llvm.struct<(i32, f32)>
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import func, llvm
from pyopt.dialects.llvm.attributes import MEMORY_EFFECTS, MOD_REF
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, SymbolRefAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.enums import EnumAttr
from pyopt.ir.interfaces import CallLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.symbols import find_symbol
from pyopt.ir.types import MemRefType, Type
from pyopt.transforms.conversion.to_llvm import build, descriptors
from pyopt.transforms.conversion.to_llvm.build import Builder
from pyopt.transforms.conversion.to_llvm.c_interface import EMIT_C_INTERFACE, add_c_interface
from pyopt.transforms.conversion.to_llvm.types import llvm_types

FUNC: Final = PatternSet()

_BARE: Final = "llvm.bareptr"
_LINKAGE: Final = "llvm.linkage"
_READNONE: Final = "llvm.readnone"
_VARARGS: Final = "func.varargs"


def _is_bare(function: Operation | None, b: Builder) -> bool:
    return llvm_types(b).options.bare_pointers or (function is not None and _BARE in function.attrs)


@FUNC.add(func.FUNC)
def lower_function(op: func.FuncOp, b: Builder) -> bool:
    types, is_bare, old = llvm_types(b), _is_bare(op, b), op.function_type
    parts = [types.passed_as(type, is_bare) for type in old.inputs]
    varargs = op.attrs.get(_VARARGS)
    is_variadic = isinstance(varargs, IntegerAttr) and varargs.value != 0
    inputs = [type for group in parts for type in group]
    signature = llvm.LLVMFunctionType.get(
        types.returned_as(old.results, is_bare), inputs, is_variadic
    )
    wants_wrapper = EMIT_C_INTERFACE in op.attrs and not is_bare
    if wants_wrapper and is_variadic:
        raise op.error("C interface for variadic functions is not supported yet.")
    linkage = op.attrs.get(_LINKAGE)
    if linkage is not None and not (isinstance(linkage, EnumAttr) and linkage.enum is llvm.LINKAGE):
        raise op.error(f"has an attribute '{_LINKAGE}' that is not a linkage")
    new = b.create(
        llvm.FUNC,
        sym_name=op.sym_name,
        function_type=signature,
        sym_visibility=op.sym_visibility,
        linkage=linkage,
        arg_attrs=_argument_attrs(op, parts, b),
        res_attrs=op.res_attrs if len(old.results) == 1 else None,
        body=op.body.take(),
    )
    for name, attr in op.discardable_attrs().items():
        if name not in (_LINKAGE, _READNONE, _VARARGS):
            new.set_attr(name, attr)
    if _READNONE in op.attrs:
        new.set_attr("memory_effects", _no_memory_effects())
    if not new.is_external:
        b.convert_signature(new.body.entry, parts, lambda v, new: _rebuild(b, v.type, new, is_bare))
        for block in new.body.blocks[1:]:
            if not block.users:  # no branch will ever convert it
                b.convert_block(block)
    if wants_wrapper:
        add_c_interface(op, new, b)
    b.erase(op)
    return True


def _no_memory_effects() -> Attribute:
    return MEMORY_EFFECTS.get(**dict.fromkeys(MEMORY_EFFECTS.parameters, MOD_REF.numbers["none"]))


def _argument_attrs(op: func.FuncOp, parts: list[list[Type]], b: Builder) -> ArrayAttr | None:
    """An argument that becomes several loses its attributes, as in MLIR."""
    entries: list[dict[str, Attribute]] = []
    for position, types in enumerate(parts):
        attrs = op.attrs_of_argument(position) if len(types) == 1 else {}
        converted = {
            name: b.types.convert(a) if isinstance(a, Type) and name.startswith("llvm.") else a
            for name, a in attrs.items()
        }
        entries += [converted] * len(types)
    return ArrayAttr.get(map(DictionaryAttr.get, entries)) if any(entries) else None


def _rebuild(b: Builder, type: Type, parts: Sequence[Value], is_bare: bool) -> Value:
    if not isinstance(type, MemRefType):
        return parts[0]
    return (
        descriptors.of_bare_pointer(b, type, *parts)
        if is_bare
        else descriptors.pack(b, type, parts)
    )


def _is_unranked(value: Value) -> bool:
    return isinstance(value.type, MemRefType) and not value.type.has_rank


@FUNC.add(func.RETURN)
def lower_return(op: func.ReturnOp, b: Builder) -> Operation:
    is_bare = _is_bare(op.parent_op, b)
    type = llvm_types(b).returned_as(op.operand_types, is_bare)
    values = b.operands(op)
    for position, old in enumerate(op.operands):
        if is_bare and isinstance(old.type, MemRefType):
            values[position] = build.extract(b, values[position], descriptors.ALLOCATED)
        elif _is_unranked(old):
            values[position] = descriptors.move_unranked(b, values[position], to_heap=True)
    if len(values) > 1:
        values = [build.aggregate(b, type, values)]
    new = b.create(llvm.RETURN, *values)
    build.keep_attrs(op, new)
    return new


@FUNC.add(func.CALL, func.CALL_INDIRECT)
def lower_call(op: CallLike, b: Builder) -> list[Value]:
    target, types = op.target, llvm_types(b)
    callee = target if isinstance(target, SymbolRefAttr) else None
    is_bare = False
    if any(isinstance(type, MemRefType) for type in [*op.operand_types, *op.result_types]):
        is_bare = _is_bare(find_symbol(op, callee.value) if callee else None, b)
    for argument in op.arguments:
        types.passed_as(argument.type, is_bare)
    result = types.returned_as(op.result_types, is_bare)
    arguments = [] if isinstance(target, SymbolRefAttr) else [b.converted(target)]
    for old, new in zip(op.arguments, b.all_converted(op.arguments)):
        if not isinstance(old.type, MemRefType):
            arguments.append(new)
        elif is_bare:
            arguments.append(build.extract(b, new, descriptors.ALIGNED))
        else:
            arguments += descriptors.unpack(b, old.type, new)
    type = None if result is llvm.VOID else result
    call = b.create(llvm.CALL, arguments, callee=callee, result=type)
    build.keep_attrs(op, call)
    values = build.members(b, call.results[0]) if len(op.results) > 1 else list(call.results)
    for position, old in enumerate(op.results):
        if is_bare:
            values[position] = _rebuild(b, old.type, [values[position]], is_bare)
        elif _is_unranked(old):
            values[position] = descriptors.move_unranked(b, values[position], to_heap=False)
    return values


@FUNC.add(func.CONSTANT)
def lower_function_value(op: func.ConstantOp, b: Builder) -> Value:
    return build.address_of(b, op.value.value)
