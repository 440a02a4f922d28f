"""The tables of SPIR-V's grammar: opcodes, enumerations and the OpenCL extended instructions.

utils/generate_spirv_grammar.py writes grammar.json. Each table there maps a name to its number and
the kinds of the operands that follow it; `?` marks an optional operand and `*` a repeated one.
"""

import json
from pathlib import Path
from typing import NamedTuple

_GRAMMAR = json.loads(Path(__file__).with_name("grammar.json").read_bytes())


class Requirements(NamedTuple):
    version: tuple[int, int] | None  # the first that needs no extension
    capabilities: list[str]  # any one is enough, as is any one of the extensions
    extensions: list[str]


class Table(dict[str, int]):
    """The number of each name of one kind."""

    def __init__(self, kind: str) -> None:
        rows: dict[str, tuple[int, str]] = _GRAMMAR[kind]
        super().__init__({name: number for name, (number, _) in rows.items()})
        self.kind = kind
        # Of the aliases of a number, the first is the standard name.
        self.names = {number: name for name, number in reversed(self.items())}
        self.operands = {name: kinds.split() for name, (_, kinds) in rows.items()}

    def fewest_operands(self, name: str) -> int:
        return sum(kind[-1] not in "?*" for kind in self.operands[name])

    def requirements(self, name: str) -> Requirements:
        """Only for capabilities, decorations and execution modes."""
        version, capabilities, extensions = _GRAMMAR[f"{self.kind} requires"][name]
        core = None if version == "None" else (1, int(version[2:]))
        return Requirements(core, capabilities.split(), extensions.split())


OPCODE = Table("instructions")
OPENCL_STD = Table("OpenCL.std")

ADDRESSING_MODEL = Table("AddressingModel")
BUILT_IN = Table("BuiltIn")
CAPABILITY = Table("Capability")
DECORATION = Table("Decoration")
EXECUTION_MODE = Table("ExecutionMode")
EXECUTION_MODEL = Table("ExecutionModel")
FAST_MATH = Table("FPFastMathMode")
FUNCTION_CONTROL = Table("FunctionControl")
LINKAGE_TYPE = Table("LinkageType")
LOOP_CONTROL = Table("LoopControl")
MEMORY_ACCESS = Table("MemoryAccess")
MEMORY_MODEL = Table("MemoryModel")
PARAMETER_ATTRIBUTE = Table("FunctionParameterAttribute")
ROUNDING_MODE = Table("FPRoundingMode")
SCOPE = Table("Scope")
SEMANTICS = Table("MemorySemantics")
SOURCE_LANGUAGE = Table("SourceLanguage")
STORAGE_CLASS = Table("StorageClass")

EXTENSIONS: frozenset[str] = frozenset(_GRAMMAR["about"]["extensions"])
