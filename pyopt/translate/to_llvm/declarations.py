"""Reads the types, constants and global variables of a module."""

from pyopt.ir.core import Value
from pyopt.ir.types import F16, F32, F64, I1, FunctionType, IntegerType, Type, VectorType
from pyopt.translate import correspondence as names
from pyopt.translate.llvm import types
from pyopt.translate.llvm.module import Aggregate, Global, Scalar, Symbol, Undefined, zero
from pyopt.translate.llvm.printer import Names
from pyopt.translate.llvm.types import VOID, ArrayType, PointerType, StructType
from pyopt.translate.spirv import grammar
from pyopt.translate.spirv.grammar import OPCODE, STORAGE_CLASS
from pyopt.translate.spirv.stream import Instruction, words_number
from pyopt.translate.to_llvm.instructions import CONSTANT_OPERATIONS, READERS
from pyopt.translate.to_llvm.memory import alignment
from pyopt.translate.to_llvm.metadata import attachment
from pyopt.translate.to_llvm.reader import Reader

# A builtin variable is an Input. Nothing else may be, so its address space does not matter.
_SPACES = names.inverse(names.STORAGE_CLASSES) | {"Input": types.GLOBAL}
_FLOATS = {type.width: type for type in (F16, F32, F64)}
_WIDEST_INTEGER = 64
_MOST_LANES = 16


def read_linkage(r: Reader, id: int, symbol: Symbol) -> str:
    """Name a symbol and set its linkage. Returns SPIR-V's word for that, if it has any."""
    decoration = r.decoration(id, "LinkageAttributes")
    if decoration is None:
        symbol.name = r.names.get(id, "")
        symbol.attributes.add("internal")
        return ""
    symbol.name, end = decoration.string(2)
    linkage = decoration.enumerant(end, grammar.LINKAGE_TYPE)
    if linkage == "LinkOnceODR":
        symbol.attributes.add("linkonce_odr")
    return linkage


class Declarations:
    def __init__(self, r: Reader) -> None:
        self.r = r
        self.structs: dict[int, StructType] = {}
        self.struct_names = Names()

    def read(self, instruction: Instruction) -> None:
        r, name = self.r, instruction.name
        if name == "TypeForwardPointer":
            self.read_forward_pointer(instruction)
        elif name.startswith("Type"):
            r.types[instruction.result] = self.read_type(instruction)
        elif name == "Variable":
            self.read_variable(instruction)
        else:
            r.constants[instruction.result] = self.read_constant(instruction)

    # Types

    def read_type(self, instruction: Instruction) -> Type:
        r, name, words = self.r, instruction.name, instruction.operands
        if name in ("TypeVoid", "TypeBool"):
            return VOID if name == "TypeVoid" else I1
        if name == "TypeInt" and 1 < words[0] <= _WIDEST_INTEGER:
            return IntegerType.get(words[0])
        if name == "TypeFloat" and words[0] in _FLOATS:
            return _FLOATS[words[0]]
        if name == "TypeVector" and 1 < words[1] <= _MOST_LANES:
            element = r.type(words[0])
            if types.width(element) and not types.lanes(element):
                return VectorType.get([words[1]], element)
        if name == "TypeArray" and isinstance(count := r.operand(1), Scalar):
            return ArrayType.get(count.bits, self.member(words[0]))
        if name == "TypePointer":
            pointee = r.type(words[1])
            if pointee is VOID:
                return PointerType.get(space=self.space(instruction))
            if not isinstance(pointee, FunctionType):
                return PointerType.get(pointee, self.space(instruction))
        if name == "TypeFunction":
            return FunctionType.get(map(self.member, words[1:]), [r.type(words[0])])
        if name == "TypeOpaque":
            return self.struct(instruction.result, instruction.string(0)[0])
        if name == "TypeStruct":
            struct = self.struct(instruction.result)
            struct.members = tuple(map(self.member, words))
            struct.is_packed = r.decoration(instruction.result, "CPacked") is not None
            return struct
        raise r.error("is an unsupported type")

    def member(self, id: int) -> Type:
        return self.r.builder.sized(self.r.type(id))

    def space(self, instruction: Instruction) -> int:
        storage_class = instruction.enumerant(0, STORAGE_CLASS)
        if storage_class not in _SPACES:
            raise instruction.error(f"has the unsupported storage class {storage_class}")
        return _SPACES[storage_class]

    def struct(self, id: int, name: str = "") -> StructType:
        if id not in self.structs:
            name = name or self.r.names.get(id) or "structtype"
            self.structs[id] = StructType(self.struct_names.unique(name))
        return self.structs[id]

    def read_forward_pointer(self, instruction: Instruction) -> None:
        r = self.r
        pointer = r.definitions.get(instruction.operands[0])
        if pointer is None or pointer.name != "TypePointer":
            raise r.error("does not name a pointer type")
        pointee = r.definitions.get(pointer.operands[1])
        if pointee is None or pointee.name != "TypeStruct":
            raise r.error("does not name a pointer to a struct")
        r.types[pointer.result] = PointerType.get(self.struct(pointee.result), self.space(pointer))

    # Constants

    def read_constant(self, instruction: Instruction) -> Value:
        """A specialisation constant takes its default value."""
        r, name = self.r, instruction.name.removeprefix("Spec")
        if name != "Undef" and not name.startswith("Constant"):
            raise r.error("is unsupported, or out of place")
        type = self.member(instruction.type)
        is_number = types.width(type) > 1 and not types.lanes(type)
        if name == "Constant" and is_number:
            if len(instruction.operands) != (types.width(type) + 31) // 32:
                raise r.error("has the wrong number of words for its type")
            return Scalar(type, words_number(instruction.operands))
        if name in ("ConstantTrue", "ConstantFalse") and type is I1:
            return Scalar(I1, name == "ConstantTrue")
        if name == "ConstantComposite" and isinstance(type, (ArrayType, StructType, VectorType)):
            return Aggregate(type, r.operands())
        if name in ("ConstantNull", "Undef"):
            return Undefined(type) if name == "Undef" else zero(type)
        if name == "ConstantOp":
            return self.read_expression(instruction)
        raise r.error(f"of the type '{types.format_type(type)}' is unsupported")

    def read_expression(self, instruction: Instruction) -> Value:
        r, name = self.r, instruction.enumerant(0, OPCODE)
        if name not in CONSTANT_OPERATIONS or instruction.result in r.decorations:
            raise r.error(f"with Op{name} is unsupported")
        operands = instruction.operands[1:]
        r.start(Instruction(name, instruction.type, instruction.result, operands, instruction.loc))
        value = READERS[name](r)
        assert value is not None
        return value

    def read_variable(self, instruction: Instruction) -> None:
        r, id = self.r, instruction.result
        if builtin := r.decoration(id, "BuiltIn"):
            r.builtin_variables[id] = builtin.enumerant(2, grammar.BUILT_IN)
            return
        variable = Global(r.result_type(), "", instruction.loc)
        pointer = r.builder.pointer_type(variable)
        if instruction.enumerant(0, STORAGE_CLASS) == "Input":
            raise r.error("is an input that is not a builtin")
        if read_linkage(r, id, variable) != "Import":
            blank = Undefined if pointer.space == types.LOCAL else zero
            has_initializer = len(instruction.operands) > 1
            pointee = r.builder.sized(pointer.pointee)
            variable.initializer = r.operand(1) if has_initializer else blank(pointee)
        if r.decoration(id, "Constant") or pointer.space == types.CONSTANT:
            variable.attributes.add("constant")
        variable.align = alignment(r, id)
        variable.metadata = attachment(r, id)
        r.constants[id] = variable
        r.module.globals.append(variable)
