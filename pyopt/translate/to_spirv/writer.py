"""Builds the words of a module section by section, giving ids to types, constants and values."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from pyopt.ir.core import Block, Value
from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import Location
from pyopt.ir.types import I1, FloatType, FunctionType, IntegerType, Type, VectorType
from pyopt.translate.correspondence import PARAMETER_ATTRIBUTES, STORAGE_CLASSES
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import (
    Aggregate,
    Attributes,
    Constant,
    Function,
    Instruction,
    Module,
    Scalar,
    Symbol,
    Undefined,
    i32,
    number,
)
from pyopt.translate.llvm.types import VOID, ArrayType, PointerType, StructType, format_type
from pyopt.translate.spirv import grammar
from pyopt.translate.spirv.grammar import OPCODE, STORAGE_CLASS
from pyopt.translate.spirv.stream import (
    MAGIC,
    MOST_WORDS,
    Stream,
    Version,
    number_words,
    string_words,
)
from pyopt.translate.target import INTEGER_WIDTHS, VECTOR_SIZES, Target, container

_TYPE_CAPABILITIES = {
    "i8": "Int8",
    "i16": "Int16",
    "i64": "Int64",
    "half": "Float16Buffer",
    "double": "Float64",
}
_REPEATABLE = ("FuncParamAttr", "UserSemantic")
_GENERATOR = 0  # a tool with no registered number


class Writer:
    """A value of an odd width, such as i3, lives in its container with the upper bits clear."""

    def __init__(self, module: Module, target: Target) -> None:
        self.module = module
        self.target = target
        self.loc: Location = module.loc  # of what is being translated

        self.version: Version = (1, 0)
        self.capabilities = {"Addresses", "Linkage", "Kernel"}
        self.extensions: set[str] = set()

        self.entry_points: list[int] = []
        self.modes: list[int] = []
        self.sources: list[int] = []
        self.names: list[int] = []
        self.decorations: list[int] = []
        self.scalar_types: list[int] = []
        self.scalars: list[int] = []
        self.declarations: list[int] = []
        self.code: list[int] = []

        self.bound = 1
        self.opencl_set = self.new_id()
        self._ids: dict[Value | Block, int] = {}
        self._types: dict[Type, int] = {}
        self._declared: dict[Hashable, int] = {}
        self._decorated: set[Hashable] = set()
        self._computed: set[int] = set()  # the constants that SPIR-V counts as specialised
        self._open_structs: set[StructType] = set()
        self._forward_pointers: list[PointerType] = []

    def error(self, message: str) -> DiagnosticError:
        return error(self.loc, message)

    def require_version(self, version: Version, what: str) -> None:
        if version > self.target.version:
            raise self.error("{} needs SPIR-V {}.{}".format(what, *version))
        self.version = max(self.version, version)

    def finish(self) -> Stream:
        major, minor = self.version
        words = [MAGIC, major << 16 | minor << 8, _GENERATOR, self.bound, 0]
        for capability in sorted(grammar.CAPABILITY[name] for name in self.capabilities):
            self.write(words, "Capability", capability)
        for extension in sorted(self.extensions):
            self.write(words, "Extension", *string_words(extension))
        self.write(words, "ExtInstImport", self.opencl_set, *string_words("OpenCL.std"))
        addressing = grammar.ADDRESSING_MODEL[f"Physical{self.module.size_type.width}"]
        self.write(words, "MemoryModel", addressing, grammar.MEMORY_MODEL["OpenCL"])
        words += self.entry_points + self.modes + self.sources + self.names + self.decorations
        return Stream(words + self.scalar_types + self.scalars + self.declarations + self.code)

    # Instructions

    def new_id(self) -> int:
        self.bound += 1
        return self.bound - 1

    def write(self, section: list[int], name: str, *operands: int) -> None:
        if len(operands) >= MOST_WORDS:
            raise self.error(f"this needs an Op{name} of more than {MOST_WORDS} words")
        section.append((len(operands) + 1) << 16 | OPCODE[name])
        section += operands

    def statement(self, name: str, *operands: int) -> None:
        self.write(self.code, name, *operands)

    def compute(self, name: str, type: Type, *operands: int, result: int = 0) -> int:
        """Outside a function, the result is a constant."""
        result = result or self.new_id()
        type_id = self._types.get(type) or self.type(type)
        if self.code is self.declarations:
            self.write(self.code, "SpecConstantOp", type_id, result, OPCODE[name], *operands)
            self._computed.add(result)
        else:
            self.write(self.code, name, type_id, result, *operands)
        return result

    def define(self, op: Instruction, name: str, *operands: int) -> int:
        """Compute the result of `op`."""
        if not op.results:
            return self.compute(name, VOID, *operands)
        value = op.results[0]
        return self.compute(name, value.type, *operands, result=self.local(value))

    def name(self, target: int, name: str) -> None:
        if name:
            self.write(self.names, "Name", target, *string_words(name))

    def decorate(self, target: int, decoration: str, *operands: int) -> None:
        """Of two decorations of one kind, the first counts, unless a target may have several."""
        key = (target, decoration, *(operands if decoration in _REPEATABLE else ()))
        if key not in self._decorated:
            self._decorated.add(key)
            number = grammar.DECORATION[decoration]
            self.write(self.decorations, "Decorate", target, number, *operands)

    def link(self, target: int, name: str, linkage: str) -> None:
        self.decorate(
            target, "LinkageAttributes", *string_words(name), grammar.LINKAGE_TYPE[linkage]
        )

    def begin_function(self, result: int, signature: Function, control: int) -> None:
        inputs = [self.type(parameter.type) for parameter in signature.parameters]
        operands = [self.type(signature.result), *inputs]
        type = self._declare(self.declarations, "TypeFunction", [], operands)
        self.compute("Function", signature.result, control, type, result=result)

    def decorate_parameter(self, target: int, attributes: Attributes) -> None:
        for word, name in PARAMETER_ATTRIBUTES.items():
            if word in attributes.words:
                self.decorate(target, "FuncParamAttr", grammar.PARAMETER_ATTRIBUTE[name])
        if attributes.align:
            self.decorate(target, "Alignment", attributes.align)

    # Values

    def local(self, value: Value | Block) -> int:
        """The id of what an instruction defines, perhaps later."""
        found = self._ids.get(value)
        if found is None:
            found = self._ids[value] = self.new_id()
        return found

    def id(self, value: Value) -> int:
        found = self._ids.get(value)
        if found is not None:
            return found
        if isinstance(value, Constant) and not isinstance(value, Symbol):
            found = self._ids[value] = self._constant(value)
            return found
        return self.local(value)

    def ids(self, values: Sequence[Value]) -> list[int]:
        return list(map(self.id, values))

    def number(self, type: Type, bits: int) -> int:
        return self._constant(number(type, bits))

    def i32(self, bits: int) -> int:
        return self._constant(i32(bits))

    def _constant(self, constant: Constant) -> int:
        type = self.type(constant.type)
        if isinstance(constant, Scalar):
            if constant.type is I1:
                name = "ConstantTrue" if constant.bits else "ConstantFalse"
                return self._declare(self.scalars, name, [type], [])
            words = number_words(constant.bits, types.width(constant.type))
            return self._declare(self.scalars, "Constant", [type], words)
        if isinstance(constant, Aggregate) and constant.elements:
            return self._composite(type, constant.elements)
        name = "Undef" if isinstance(constant, Undefined) else "ConstantNull"
        return self._declare(self.declarations, name, [type], [])

    def _composite(self, type: int, elements: list[Value]) -> int:
        ids = list(map(self._constituent, elements))
        if self._computed.isdisjoint(ids):
            return self._declare(self.declarations, "ConstantComposite", [type], ids)
        composite = self._declare(self.declarations, "SpecConstantComposite", [type], ids)
        self._computed.add(composite)
        return composite

    def _constituent(self, element: Value) -> int:
        """A variable is not a constant, but a cast of it is."""
        if not isinstance(element, Symbol):
            return self.id(element)
        type, operands = self.type(element.type), [OPCODE["Bitcast"], self.id(element)]
        address = self._declare(self.declarations, "SpecConstantOp", [type], operands)
        self._computed.add(address)
        return address

    def _declare(
        self, section: list[int], name: str, type: Sequence[int], operands: Sequence[int]
    ) -> int:
        """The id of the one instruction with these words."""
        key = (name, *type, *operands)
        if key not in self._declared:
            self._declared[key] = self.new_id()
            self.write(section, name, *type, self._declared[key], *operands)
        return self._declared[key]

    def splat(self, scalar: int, type: VectorType) -> int:
        empty = self.id(Undefined(type))
        first = self.compute("CompositeInsert", type, scalar, empty, 0)
        return self.compute("VectorShuffle", type, first, empty, *[0] * type.size)

    # Integers of any width

    def integer(self, value: Value, is_signed: bool = False) -> int:
        """`value` extended to its container."""
        width, found = types.width(value.type), self.id(value)
        if width in INTEGER_WIDTHS or (width > 1 and not is_signed):
            return found
        type = container(value.type)
        if width == 1:
            one = self.number(type, -1 if is_signed else 1)
            return self.compute("Select", type, found, one, self.number(type, 0))
        spare = self.number(type, types.width(type) - width)
        shifted = self.compute("ShiftLeftLogical", type, found, spare)
        return self.compute("ShiftRightArithmetic", type, shifted, spare)

    def define_integer(self, op: Instruction, name: str, *operands: int) -> None:
        """Compute the result of `op` in its container, and wrap it to its own width."""
        if types.width(op.result.type) in INTEGER_WIDTHS:
            self.define(op, name, *operands)
        else:
            self.wrap(op, self.compute(name, container(op.result.type), *operands))

    def wrap(self, op: Instruction, contained: int) -> None:
        width, type = types.width(op.result.type), container(op.result.type)
        mask = self.number(type, (1 << width) - 1)
        if width == 1:
            self.define(op, "IEqual", self.compute("BitwiseAnd", type, contained, mask), mask)
        else:
            self.define(op, "BitwiseAnd", contained, mask)

    # Types

    def type(self, type: Type) -> int:
        if type not in self._types:
            self._types[type] = self._new_type(type)
        return self._types[type]

    def pointer_type(self, storage_class: str, pointee: Type) -> int:
        operands = [STORAGE_CLASS[storage_class], self.type(pointee)]
        return self._declare(self.declarations, "TypePointer", [], operands)

    def _new_type(self, type: Type) -> int:
        if format_type(type) in _TYPE_CAPABILITIES:
            self.capabilities.add(_TYPE_CAPABILITIES[format_type(type)])
        if type is VOID or type is I1:
            return self._declare(
                self.scalar_types, "TypeBool" if type is I1 else "TypeVoid", [], []
            )
        if isinstance(type, IntegerType) and container(type) is not type:
            return self.type(container(type))
        if isinstance(type, IntegerType) and type.width in INTEGER_WIDTHS:
            return self._declare(self.scalar_types, "TypeInt", [], [type.width, 0])
        if isinstance(type, FloatType):
            return self._declare(self.scalar_types, "TypeFloat", [], [type.width])
        if isinstance(type, VectorType) and type.size in VECTOR_SIZES:
            if type.size > 4:
                self.capabilities.add("Vector16")
            operands = [self.type(type.element), type.size]
            return self._declare(self.declarations, "TypeVector", [], operands)
        if isinstance(type, ArrayType) and type.count:
            operands = [self.type(type.element), self.number(self.module.size_type, type.count)]
            return self._declare(self.declarations, "TypeArray", [], operands)
        if isinstance(type, PointerType) and type.space in STORAGE_CLASSES:
            return self._pointer(type)
        if isinstance(type, StructType) and not type.name.startswith(("opencl.", "spirv.")):
            return self._struct(type)
        if isinstance(type, FunctionType):
            raise self.error("function pointers are unsupported")
        raise self.error(f"unsupported type '{format_type(type)}'")

    def _pointer(self, type: PointerType) -> int:
        storage_class, count = STORAGE_CLASSES[type.space], types.lanes(type.pointee)
        if count and count not in VECTOR_SIZES:  # accessed by lanes, so only its size matters
            array = ArrayType.get(1 << (count - 1).bit_length(), types.scalar(type.pointee))
            return self.type(PointerType.get(array, type.space))
        if type.space == types.GENERIC:
            self.capabilities.add("GenericPointer")
        if isinstance(type.pointee, StructType) and self._holds_open_struct(type.pointee):
            pointer = self.new_id()
            self.write(
                self.declarations, "TypeForwardPointer", pointer, STORAGE_CLASS[storage_class]
            )
            self._forward_pointers.append(type)
            return pointer
        self.type(type.pointee)  # may come back to this pointer, and declare it ahead
        return self._types.get(type) or self.pointer_type(storage_class, type.pointee)

    def _holds_open_struct(self, type: Type) -> bool:
        if isinstance(type, ArrayType):
            return self._holds_open_struct(type.element)
        if not isinstance(type, StructType) or type in self._types or not self._open_structs:
            return False
        members = set(type.members or ())
        return type in self._open_structs or any(map(self._holds_open_struct, members))

    def _struct(self, type: StructType) -> int:
        if type in self._open_structs:
            raise self.error(
                f"'{format_type(type)}' holds itself other than through a direct pointer"
            )
        result = self.new_id()
        self.name(result, type.name)
        if type.members is None:
            self.write(self.declarations, "TypeOpaque", result, *string_words(type.name))
            return result
        self._open_structs.add(type)
        self.write(self.declarations, "TypeStruct", result, *map(self.type, type.members))
        self._open_structs.remove(type)
        self._types[type] = result
        if type.is_packed:
            self.decorate(result, "CPacked")
        while self._forward_pointers and not self._open_structs:
            pointer = self._forward_pointers.pop()
            operands = STORAGE_CLASS[STORAGE_CLASSES[pointer.space]], self.type(pointer.pointee)
            self.write(self.declarations, "TypePointer", self._types[pointer], *operands)
        return result
