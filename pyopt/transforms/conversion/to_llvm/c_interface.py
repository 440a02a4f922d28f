"""The `_mlir_ciface_` wrappers, through which C passes each memref as a pointer to its descriptor.

func.func @f(%m: memref<?xf32>) -> memref<f32> attributes {llvm.emit_c_interface}
->  void _mlir_ciface_f(Descriptor0 *result, Descriptor1 *m)

For a function with a body, the wrapper calls it. For one without, C defines the wrapper, and the
function gets a body that calls that.
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import func, llvm
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr
from pyopt.ir.core import Block, Value
from pyopt.ir.types import MemRefType, Type
from pyopt.transforms.conversion.to_llvm import build, descriptors
from pyopt.transforms.conversion.to_llvm.build import Builder

EMIT_C_INTERFACE: Final = "llvm.emit_c_interface"
PREFIX: Final = "_mlir_ciface_"


def add_c_interface(old: func.FuncOp, new: llvm.FuncOp, b: Builder) -> None:
    """`new` is the lowered form of `old`."""
    types, result = old.function_type.inputs, new.signature.result
    returns_struct = isinstance(result, llvm.StructType)
    inputs = [llvm.PTR if isinstance(t, MemRefType) else b.types.convert(t) for t in types]
    inputs = [llvm.PTR, *inputs] if returns_struct else inputs
    attrs = old.arg_attrs
    if attrs is not None and returns_struct:
        attrs = ArrayAttr.get([DictionaryAttr.get({}), *attrs.items])
    wrapper = b.create(
        llvm.FUNC,
        sym_name=PREFIX + old.sym_name.value,
        function_type=llvm.LLVMFunctionType.get(llvm.VOID if returns_struct else result, inputs),
        sym_visibility=old.sym_visibility,
        arg_attrs=attrs,
        res_attrs=None if returns_struct else new.res_attrs,
    )
    build.keep_attrs(new, wrapper)
    with b.insertion_guard():
        if new.is_external:
            b.update(new, linkage="private")
            _call_wrapper(new, wrapper, types, b)
        else:
            _call_function(wrapper, new, types, b)


def _start_body(function: llvm.FuncOp, b: Builder) -> list[Value]:
    block = function.body.insert(Block(function.signature.inputs, b.loc))
    b.at_end(block)
    return list(block.args)


def _call_function(
    wrapper: llvm.FuncOp, function: llvm.FuncOp, types: tuple[Type, ...], b: Builder
) -> None:
    given, arguments = _start_body(wrapper, b), []
    result_address = given.pop(0) if len(given) > len(types) else None
    for value, type in zip(given, types):
        if isinstance(type, MemRefType):
            descriptor = b.value(llvm.LOAD, value, result=b.types.convert(type))
            arguments += descriptors.unpack(b, type, descriptor)
        else:
            arguments.append(value)
    results = build.call(b, function.sym_name.value, arguments, function.signature.result).results
    if result_address is not None:
        b.create(llvm.STORE, results[0], result_address)
    b.create(llvm.RETURN, *([] if result_address else results))


def _call_wrapper(
    function: llvm.FuncOp, wrapper: llvm.FuncOp, types: tuple[Type, ...], b: Builder
) -> None:
    given, result = iter(_start_body(function, b)), function.signature.result
    result_address = build.alloca(b, result) if isinstance(result, llvm.StructType) else None
    arguments = [result_address] if result_address else []
    for type in types:
        if isinstance(type, MemRefType):
            fields = [next(given) for _ in descriptors.field_positions(type)]
            arguments.append(build.spill(b, descriptors.pack(b, type, fields)))
        else:
            arguments.append(next(given))
    results = build.call(b, wrapper.sym_name.value, arguments, wrapper.signature.result).results
    b.create(
        llvm.RETURN,
        *([b.value(llvm.LOAD, result_address, result=result)] if result_address else results),
    )
