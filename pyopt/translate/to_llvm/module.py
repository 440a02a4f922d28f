"""Reads a whole module: its preamble, then its declarations, then its functions."""

from itertools import pairwise

from pyopt.ir.core import Block
from pyopt.ir.types import I32, I64, FunctionType, Type
from pyopt.translate import correspondence as names
from pyopt.translate.llvm.module import Attributes, Function, Module, Node, replace_stand_ins
from pyopt.translate.llvm.types import VOID, PointerType, is_integer, is_sized
from pyopt.translate.llvm.verifier import verify
from pyopt.translate.remarks import Report
from pyopt.translate.spirv import grammar
from pyopt.translate.spirv.stream import Instruction, Stream, WordLocation
from pyopt.translate.target import Target
from pyopt.translate.to_llvm import kernels, metadata
from pyopt.translate.to_llvm.builtins import remove_unused_work_items
from pyopt.translate.to_llvm.declarations import Declarations, read_linkage
from pyopt.translate.to_llvm.instructions import READERS
from pyopt.translate.to_llvm.loops import MASK_POSITIONS, attach_loop_hints
from pyopt.translate.to_llvm.memory import alignment
from pyopt.translate.to_llvm.reader import Reader

# What has no bearing on the computation, or is looked up where it is used.
_IGNORED = frozenset(
    """Nop Capability ExtInstImport SourceContinued SourceExtension MemberName ModuleProcessed Line
    NoLine DecorationGroup SelectionMerge""".split()
)
_DEBUG_SETS = ("SPIRV.debug", "DebugInfo", "OpenCL.DebugInfo.", "NonSemantic.Shader.DebugInfo.")
_SIZE_TYPES = {"Physical32": I32, "Physical64": I64}
_RESULT_WORDS = {"zeroext", "signext", "noalias"}
_ATTRIBUTE_WORDS = names.inverse(names.PARAMETER_ATTRIBUTES) | {"NoReadWrite": "readonly"}


def read_module(stream: Stream, target: Target, report: Report) -> Module:
    """The module, verified."""
    reader = _ModuleReader(stream, target, report)
    if stream.version > target.version:
        message = "the module is SPIR-V {}.{}, but the newest allowed is {}.{}"
        raise stream.error(0, message.format(*stream.version, *target.version))
    module = reader.read()
    verify(module)
    return module


class _ModuleReader:
    def __init__(self, stream: Stream, target: Target, report: Report) -> None:
        self.target = target
        self.report = report
        self.module = Module(WordLocation(stream, 0))
        self.instructions = stream.instructions()
        self.r = Reader(self.module, self.instructions)
        self.entry_points: dict[int, Instruction] = {}
        self.modes: list[Instruction] = []
        self.argument_strings: dict[str, str] = {}

    def read(self) -> Module:
        r, declarations = self.r, Declarations(self.r)
        instructions = self.meaningful_instructions()
        starts = [index for index, i in enumerate(instructions) if i.name == "Function"]
        starts.append(len(instructions))
        for instruction in instructions[: starts[0]]:
            r.start(instruction)
            if not self.read_preamble(instruction):
                declarations.read(instruction)
        self.module.structs = list(declarations.structs.values())

        bodies = {
            instructions[start].result: self.read_signature(instructions[start:end])
            for start, end in pairwise(starts)
        }
        self.read_kernels(bodies)
        self.module.functions = [
            function
            for function in r.functions.values()
            if not function.name.startswith(names.MEMSET_PREFIXES)
        ]
        r.imports = {f.name: f for id, f in r.functions.items() if not bodies[id]}
        for id, function in r.functions.items():
            self.read_body(function, bodies[id])
        metadata.check_all_kept(r)
        return self.module

    def meaningful_instructions(self) -> list[Instruction]:
        debug_sets = {
            i.result: i
            for i in self.instructions
            if i.name == "ExtInstImport" and i.string(0)[0].startswith(_DEBUG_SETS)
        }
        for imported in debug_sets.values():
            self.report(imported.loc, "dropped the debug information")
        return [
            i
            for i in self.instructions
            if i.name not in _IGNORED and not (i.name == "ExtInst" and i.operands[0] in debug_sets)
        ]

    def read_preamble(self, instruction: Instruction) -> bool:
        r, name, words = self.r, instruction.name, instruction.operands
        if name == "Extension":
            if instruction.string(0)[0] in grammar.EXTENSIONS - self.target.extensions:
                raise r.error(f"asks for {instruction.string(0)[0]}, which is disabled")
        elif name == "MemoryModel":
            addressing = instruction.enumerant(0, grammar.ADDRESSING_MODEL)
            if addressing not in _SIZE_TYPES:
                raise r.error(f"has {addressing} addressing; only OpenCL's modules are supported")
            self.module.size_type = _SIZE_TYPES[addressing]
        elif name == "EntryPoint":
            if instruction.enumerant(0, grammar.EXECUTION_MODEL) != "Kernel":
                raise r.error("is not a kernel")
            if self.entry_points.setdefault(words[1], instruction) is not instruction:
                raise r.error("names a function that is already a kernel")
        elif name == "ExecutionMode":
            self.modes.append(instruction)
        elif name == "Source":
            self.module.metadata |= kernels.source_metadata(instruction)
        elif name == "String":
            key, _, listed = instruction.string(0)[0].rpartition(".")
            self.argument_strings[key] = listed
        elif name == "Name":
            r.names[words[0]] = instruction.string(1)[0]
        elif name == "Decorate":
            decoration = instruction.enumerant(1, grammar.DECORATION)
            r.has_volatile_objects |= decoration == "Volatile"
            r.decorations.setdefault(words[0], {}).setdefault(decoration, []).append(instruction)
        elif name == "GroupDecorate":
            for decoration, group in list(r.decorations.get(words[0], {}).items()):
                for target in words[1:]:
                    decorations = r.decorations.setdefault(target, {})
                    decorations[decoration] = list({*decorations.get(decoration, ()), *group})
        else:
            return False
        return True

    # Functions

    def read_signature(self, instructions: list[Instruction]) -> list[Instruction]:
        """Declare a function. Returns its parameters and blocks, or nothing if it has no blocks."""
        r, (header, *rest) = self.r, instructions
        r.start(header)
        if not rest or rest.pop().name != "FunctionEnd":
            raise r.error("is not closed by OpFunctionEnd before what follows")
        type = r.type(header.operands[1])
        if not isinstance(type, FunctionType) or type.results[0] is not r.result_type():
            raise r.error("does not fit its type")
        result = VOID if r.result_type() is VOID else r.builder.sized(r.result_type())
        function = r.functions[header.result] = Function("", header.loc, result)
        function.attributes = {"spir_func", "convergent", "nounwind"}
        for word, control in names.FUNCTION_CONTROLS.items():
            if header.operands[0] & grammar.FUNCTION_CONTROL[control]:
                function.attributes.add(word)
                break
        function.result_attributes.words = (
            self.attributes(header.result, result).words & _RESULT_WORDS
        )
        linkage = read_linkage(r, header.result, function)

        parameters = [i for i in rest[: len(type.inputs)] if i.name == "FunctionParameter"]
        if [r.type(parameter.type) for parameter in parameters] != list(type.inputs):
            raise r.error("has parameters that do not fit its type")
        for parameter, input in zip(parameters, type.inputs):
            value = function.add_parameter(input, self.attributes(parameter.result, input))
            value.name = r.names.get(parameter.result, "")
        function.metadata = metadata.attachment(r, header.result)
        lists = [metadata.decorations_of(r, parameter.result) for parameter in parameters]
        if any(node.operands for node in lists):
            function.metadata[names.PARAMETER_DECORATIONS] = Node(*lists)
        has_body = len(rest) > len(parameters)
        if has_body == (linkage == "Import"):
            raise r.error("must either be imported or have a body")
        return rest if has_body else []

    def attributes(self, id: int, type: Type) -> Attributes:
        """Those that LLVM allows on the type."""
        attributes = Attributes()
        for decoration in self.r.decorations.get(id, {}).get("FuncParamAttr", ()):
            word = _ATTRIBUTE_WORDS.get(decoration.enumerant(2, grammar.PARAMETER_ATTRIBUTE), "")
            is_extension = word in ("zeroext", "signext")
            if word and (is_integer(type) if is_extension else isinstance(type, PointerType)):
                attributes.words.add(word)
        if isinstance(type, PointerType):
            attributes.align = alignment(self.r, id)
            attributes.pointee = type.pointee
            if not is_sized(type.pointee) and not attributes.words.isdisjoint(("byval", "sret")):
                raise self.r.error("passes an opaque type by value")
        return attributes

    def read_kernels(self, bodies: dict[int, list[Instruction]]) -> None:
        """An entry point that only calls the function of its own name gives way to that."""
        r, found = self.r, {}
        for id, entry_point in self.entry_points.items():
            r.start(entry_point)
            if not bodies.get(id) or id not in r.functions:
                raise r.error("does not name a function with a body")
            name, body = entry_point.string(2)[0], bodies[id]
            parameters = [i.result for i in body if i.name == "FunctionParameter"]
            blocks = body[len(parameters) :]
            found[id] = r.functions[id]
            if [i.name for i in blocks] == ["Label", "FunctionCall", "Return"]:
                called, *arguments = blocks[1].operands
                callee = r.functions.get(called)
                if callee and callee.name == name and arguments == parameters and called != id:
                    found[id] = callee
                    del r.functions[id]
            kernels.make_kernel(found[id], name, self.argument_strings)
        for mode in self.modes:
            if mode.operands[0] not in found:
                raise mode.error("does not name an entry point")
            kernels.read_mode(self.module, found[mode.operands[0]], mode)

    def read_body(self, function: Function, instructions: list[Instruction]) -> None:
        r, count = self.r, len(function.parameters)
        if not instructions:
            return
        r.values = {i.result: value for i, value in zip(instructions, function.parameters)}
        labels = [i.result for i in instructions if i.name == "Label"]
        blocks = [function.body.entry, *[function.body.insert(Block()) for _ in labels[1:]]]
        r.blocks = dict(zip(labels, blocks))
        self.module.block_names |= {r.blocks[id]: r.names[id] for id in labels if id in r.names}

        marks = {}
        block = None  # between a terminator and the next label
        for instruction in instructions[count:]:
            r.start(instruction)
            name = instruction.name
            if (block is None) != (name == "Label"):
                raise r.error("follows a block with no end" if block else "is outside a block")
            if block is None:
                block = r.builder.block = r.blocks[instruction.result]
            elif name in MASK_POSITIONS:
                marks[block] = instruction
            elif name not in READERS:
                raise r.error("is unsupported, or out of place")
            elif (value := READERS[name](r)) is not None:
                r.define(instruction.result, value)
                if instruction.result in r.decorations:
                    metadata.attach_to_result(r, value)
            elif block.last is not None and block.last.definition.is_terminator:
                block = None
        if block is not None:
            raise r.error("ends a function, but not its block")
        replace_stand_ins(r.resolved)
        r.resolved.clear()
        attach_loop_hints(r, function, marks, self.report)
        for user in r.stand_ins.values():
            raise user.error("uses a value that its function does not define")
        if r.builtin_variables:
            remove_unused_work_items(function)
