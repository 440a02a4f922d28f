"""A module as 32-bit words, its binary format, and the instructions that the words hold."""

import struct
from collections.abc import Mapping, Sequence

from pyopt.ir.attributes import Show
from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import FileLocation, Location
from pyopt.translate.spirv.grammar import OPCODE, Table

MAGIC = 0x07230203
HEADER_WORDS = 5
MOST_WORDS = 0xFFFF  # in one instruction
WORD_MASK = 0xFFFFFFFF

Version = tuple[int, int]
VERSIONS: list[Version] = [(1, minor) for minor in range(7)]

_BYTE_ORDERS = {struct.pack(f"{order}I", MAGIC): order for order in "<>"}


class WordLocation(Location):
    """A word of a module: its line in the text format, its byte offset in a binary."""

    __slots__ = ("stream", "offset")

    def __init__(self, stream: "Stream", offset: int) -> None:
        self.stream = stream
        self.offset = offset

    def position(self) -> FileLocation | None:
        line = self.stream.lines.get(self.offset)
        return FileLocation.get(self.stream.file, line, 1) if line else None

    def without_position(self, label: str) -> str:
        return f"{self}: {label} "

    def to_text(self, show: Show) -> str:
        return f"{self.stream.file}: byte {4 * self.offset}"


class Instruction:
    """`name` lacks the `Op`. `type` and `result` are ids, or 0, and are not among `operands`."""

    __slots__ = ("name", "type", "result", "operands", "loc")

    def __init__(
        self, name: str, type: int, result: int, operands: Sequence[int], loc: Location
    ) -> None:
        self.name = name
        self.type = type
        self.result = result
        self.operands = operands
        self.loc = loc

    def error(self, message: str) -> DiagnosticError:
        return error(self.loc, f"Op{self.name} {message}")

    def word(self, index: int) -> int:
        """An operand that the grammar does not guarantee to be there."""
        if index >= len(self.operands):
            raise self.error("has too few operands")
        return self.operands[index]

    def enumerant(self, index: int, table: Table) -> str:
        if self.word(index) not in table.names:
            raise self.error(f"has the unknown {table.kind} {self.operands[index]}")
        return table.names[self.operands[index]]

    def string(self, index: int) -> tuple[str, int]:
        """The string that starts at an operand, and the index of the operand after it."""
        words = self.operands[index:]
        text, terminator, _ = struct.pack(f"<{len(words)}I", *words).partition(b"\0")
        if not terminator:
            raise self.error("has a string with no end")
        return text.decode(errors="surrogateescape"), index + len(text) // 4 + 1


def string_words(text: str) -> tuple[int, ...]:
    data = text.encode(errors="surrogateescape")
    count = len(data) // 4 + 1
    return struct.unpack(f"<{count}I", data.ljust(4 * count, b"\0"))


def number_words(bits: int, width: int) -> tuple[int, ...]:
    """A literal number, low word first."""
    return (bits & WORD_MASK, bits >> 32) if width > 32 else (bits,)


def words_number(words: Sequence[int]) -> int:
    return sum(word << 32 * index for index, word in enumerate(words))


def is_binary(data: bytes) -> bool:
    return data[:4] in _BYTE_ORDERS


# For each opcode: its name, whether it has a type and a result, and the least word count.
_LAYOUTS = {
    opcode: (
        name,
        "IdResultType" in OPCODE.operands[name],
        "IdResult" in OPCODE.operands[name],
        1 + OPCODE.fewest_operands(name),
    )
    for opcode, name in OPCODE.names.items()
}

# The instructions that mention an id before its definition, and where. A module that is cut
# between two instructions gives itself away by them.
_ANNOUNCED_OPERAND = {"EntryPoint": 1, "Name": 0, "Decorate": 0}


class Stream:
    """`lines` gives the line of each instruction's first word, for a module read from text."""

    def __init__(
        self, words: Sequence[int], file: str = "", lines: Mapping[int, int] | None = None
    ) -> None:
        self.words = words
        self.file = file
        self.lines = lines or {}

    @staticmethod
    def from_binary(data: bytes, file: str) -> "Stream":
        count, spare = divmod(len(data), 4)
        stream = Stream(struct.unpack_from(f"{_BYTE_ORDERS[data[:4]]}{count}I", data), file)
        if spare:
            raise stream.error(count, "the module is cut off in the middle of a word")
        return stream

    def to_binary(self) -> bytes:
        return struct.pack(f"<{len(self.words)}I", *self.words)

    @property
    def version(self) -> Version:
        return self.words[1] >> 16, self.words[1] >> 8 & 0xFF

    def error(self, offset: int, message: str) -> DiagnosticError:
        return error(WordLocation(self, offset), message)

    def instructions(self) -> list[Instruction]:
        """Split the words by the grammar, and check that they make a whole module."""
        words = self.words
        if len(words) < HEADER_WORDS:
            raise self.error(0, "the module is cut off in its header")
        if self.version not in VERSIONS:
            raise self.error(0, "unknown SPIR-V version {}.{}".format(*self.version))
        instructions = []
        bound = words[3]
        defined: set[int] = set()
        offset = HEADER_WORDS
        while offset < len(words):
            count, opcode = divmod(words[offset], 1 << 16)
            if opcode not in _LAYOUTS:
                raise self.error(offset, f"unknown opcode {opcode}")
            name, has_type, has_result, fewest = _LAYOUTS[opcode]
            if count < fewest:
                raise self.error(offset, f"Op{name} has {count} words, and needs {fewest}")
            if offset + count > len(words):
                raise self.error(offset, f"the module is cut off in the middle of Op{name}")
            result = 0
            if has_result:
                result = words[offset + 1 + has_type]
                if result in defined:
                    raise self.error(offset, f"id {result} is defined twice")
                if not 0 < result < bound:
                    raise self.error(offset, f"id {result} is outside the module's bound, {bound}")
                defined.add(result)
            type = words[offset + 1] if has_type else 0
            operands = words[offset + 1 + has_type + has_result : offset + count]
            loc = WordLocation(self, offset)
            instructions.append(Instruction(name, type, result, operands, loc))
            offset += count
        self._check_whole(instructions, defined)
        return instructions

    def _check_whole(self, instructions: list[Instruction], defined: set[int]) -> None:
        names = [instruction.name for instruction in instructions]
        if "MemoryModel" not in names:
            raise self.error(0, "the module has no OpMemoryModel; is it cut off?")
        if names.count("Function") > names.count("FunctionEnd"):
            raise error(instructions[-1].loc, "the module is cut off inside a function")
        for instruction in instructions:
            if instruction.name in _ANNOUNCED_OPERAND:
                target = instruction.operands[_ANNOUNCED_OPERAND[instruction.name]]
                if target not in defined:
                    raise instruction.error(f"refers to id {target}, which is never defined")
