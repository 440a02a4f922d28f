"""What the ids of a SPIR-V module stand for, as it is read from front to back."""

from collections.abc import Callable, Sequence

from pyopt.ir.core import Block, Value
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.types import Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Function, Module
from pyopt.translate.spirv.stream import Instruction


class Reader:
    def __init__(self, module: Module, instructions: list[Instruction]) -> None:
        self.module = module
        self.definitions = {i.result: i for i in instructions if i.result}
        self.current = instructions[0]
        self.builder = Builder(module.loc)

        self.names: dict[int, str] = {}
        self.decorations: dict[int, dict[str, list[Instruction]]] = {}
        self.has_volatile_objects = False
        self.kept_decorations: set[int] = set()  # the ids whose decorations have become metadata
        self.types: dict[int, Type] = {}
        self.constants: dict[int, Value] = {}
        self.functions: dict[int, Function] = {}
        self.imports: dict[str, Function] = {}
        self.builtin_variables: dict[int, str] = {}

        # Of the function being read. A value that is used before it is defined has a stand-in.
        self.values: dict[int, Value] = {}
        self.blocks: dict[int, Block] = {}
        self.stand_ins: dict[Value, Instruction] = {}
        self.resolved: dict[Value, Value] = {}

    def start(self, instruction: Instruction) -> None:
        self.current, self.builder.loc = instruction, instruction.loc

    def error(self, message: str) -> DiagnosticError:
        return self.current.error(message)

    def decoration(self, target: int, name: str) -> Instruction | None:
        """The OpDecorate; the decoration's own operands start at the third."""
        found = self.decorations.get(target, {}).get(name)
        return found[0] if found else None

    def type(self, id: int) -> Type:
        if id not in self.types:
            raise self.error(f"uses id {id}, which is not a type")
        return self.types[id]

    def result_type(self) -> Type:
        return self.type(self.current.type)

    def value(self, id: int) -> Value:
        found = self.values.get(id) or self.constants.get(id)
        if found is not None:
            return found
        if id in self.builtin_variables:
            raise self.error("uses a builtin variable other than by loading it")
        if id in self.functions:
            raise self.error("uses a function as a value; function pointers are unsupported")
        definition = self.definitions.get(id)
        if definition is None or not definition.type or self.builder.block is None:
            raise self.error(f"uses id {id}, which is not a value")
        found = self.values[id] = Value(self.builder.sized(self.type(definition.type)), None, 0)
        self.stand_ins[found] = self.current
        return found

    def operand(self, index: int) -> Value:
        return self.value(self.current.word(index))

    def operands(self, start: int = 0) -> list[Value]:
        return list(map(self.value, self.current.operands[start:]))

    def exactly(self, count: int) -> list[Value]:
        if len(self.current.operands) != count:
            raise self.error(f"takes {count} operands")
        return self.operands()

    def block(self, id: int) -> Block:
        if id not in self.blocks:
            raise self.error(f"uses id {id}, which is not a label of its function")
        return self.blocks[id]

    def define(self, id: int, value: Value) -> None:
        if value in self.stand_ins:  # about to be replaced, so it cannot stand for another id
            value = self.builder.value("freeze", value.type, value)
        if (stand_in := self.values.get(id)) is not None:
            self.resolved[stand_in] = value
            del self.stand_ins[stand_in]
        self.values[id] = value
        if id in self.names and value.op is not None and not value.name:
            value.name = self.names[id]

    def declare(self, name: str, result: Type, parameters: Sequence[Type]) -> Function:
        """A function of LLVM's or of OpenCL's library."""
        if name not in self.imports:
            function = self.imports[name] = Function(name, self.current.loc, result)
            if not name.startswith("llvm."):
                function.attributes = {"spir_func", "convergent", "nounwind"}
            for type in parameters:
                function.add_parameter(type)
            self.module.functions.append(function)
        return self.imports[name]


# Translates the current instruction, and returns its result if it has one.
Read = Callable[[Reader], Value | None]
