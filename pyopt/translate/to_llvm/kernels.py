"""Turns entry points, execution modes and the source language into LLVM's kernels and metadata."""

from pyopt.ir.types import IntegerType, VectorType
from pyopt.translate import correspondence as names
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import Function, Module, Node, Undefined, i32
from pyopt.translate.llvm.types import PointerType
from pyopt.translate.spirv.grammar import EXECUTION_MODE, SOURCE_LANGUAGE
from pyopt.translate.spirv.stream import Instruction
from pyopt.translate.to_llvm.call import type_name
from pyopt.translate.to_llvm.metadata import entry_of

_SIZE_KINDS = names.inverse(names.SIZE_MODES)


def make_kernel(function: Function, name: str, strings: dict[str, str]) -> None:
    """`strings` holds what follows each `kind.kernel.` among the module's OpStrings."""
    function.name = name
    function.attributes -= {"internal", "spir_func"}
    function.attributes.add("spir_kernel")
    parameters = [
        attributes.pointee if "byval" in attributes.words and attributes.pointee else value.type
        for value, attributes in zip(function.parameters, function.parameter_attributes)
    ]
    parts = {
        "kernel_arg_access_qual": ["none"] * len(parameters),
        "kernel_arg_type": list(map(type_name, parameters)),
        "kernel_arg_type_qual": [""] * len(parameters),
    }
    for kind in names.ARGUMENT_STRINGS:
        *texts, _ = strings.get(f"{kind}.{name}", "").split(",")
        if len(texts) == len(parameters):
            parts[kind] = texts
    spaces = [i32(type.space if isinstance(type, PointerType) else 0) for type in parameters]
    function.metadata["kernel_arg_addr_space"] = Node(*spaces)
    function.metadata |= {kind: Node(*texts) for kind, texts in parts.items()}
    function.metadata["kernel_arg_base_type"] = function.metadata["kernel_arg_type"]


def read_mode(module: Module, kernel: Function, instruction: Instruction) -> None:
    mode = instruction.enumerant(1, EXECUTION_MODE)
    if mode in _SIZE_KINDS:
        kernel.metadata[_SIZE_KINDS[mode]] = Node(*map(i32, instruction.operands[2:]))
    elif mode == "VecTypeHint":
        count, code = divmod(instruction.word(2), 1 << 16)
        if code >= len(names.HINTED_TYPES):
            raise instruction.error(f"hints at the unknown type {code}")
        name = names.HINTED_TYPES[code]
        element = types.FLOAT_TYPES.get(name) or IntegerType.get(int(name[1:]))
        type = VectorType.get([count], element) if count > 1 else element
        kernel.metadata["vec_type_hint"] = Node(Undefined(type), i32(types.is_integer(type)))
    elif mode != "ContractionOff":  # LLVM contracts nothing unless it is asked to
        modes = module.metadata.setdefault(names.EXECUTION_MODES, Node())
        modes.operands.append(Node(kernel, *entry_of(instruction, EXECUTION_MODE).operands))


def source_metadata(source: Instruction) -> dict[str, Node]:
    language, version = source.operands[:2]
    metadata = {"spirv.Source": Node(Node(i32(language), i32(version)))}
    if language == SOURCE_LANGUAGE["OpenCL_C"]:
        major, minor = divmod(version // 1000, 100)
        metadata["opencl.ocl.version"] = Node(Node(i32(major), i32(minor)))
    return metadata
