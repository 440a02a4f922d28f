"""The text format of Khronos' `llvm-spirv`: the words in decimal, an instruction a line.

    119734787 65536 0 3 0
    2 Capability Kernel
    5 ExtInstImport 1 "OpenCL.std"

Strings, opcodes and a few kinds of operand are written as words. `;` starts a comment.
"""

import re

from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import FileLocation
from pyopt.translate.spirv import grammar
from pyopt.translate.spirv.grammar import OPCODE, Table
from pyopt.translate.spirv.stream import (
    HEADER_WORDS,
    MAGIC,
    MOST_WORDS,
    WORD_MASK,
    Instruction,
    Stream,
    string_words,
)

_NAMED_KINDS = {
    "Capability": grammar.CAPABILITY,
    "Decoration": grammar.DECORATION,
    "LinkageType": grammar.LINKAGE_TYPE,
    "LiteralExtInstInteger": grammar.OPENCL_STD,
}
_OPERAND_KINDS = {
    name: [kind.rstrip("?") for kind in kinds if not kind.startswith("IdResult")]
    for name, kinds in OPCODE.operands.items()
}

_TOKEN = re.compile(r'(?:\s|;[^\r\n]*)*+("(?:[^"\\]|\\.)*+"|[^\s;]*)', re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,10}")


def is_text(text: str) -> bool:
    return next(_TOKEN.finditer(text))[1] == str(MAGIC)


def format_text(stream: Stream) -> str:
    instructions = stream.instructions()
    lines = [" ".join(map(str, stream.words[:HEADER_WORDS]))]
    opencl_sets = set()
    for instruction in instructions:
        name, operands = instruction.name, instruction.operands
        if name == "ExtInstImport" and instruction.string(0)[0] == "OpenCL.std":
            opencl_sets.add(instruction.result)
        is_foreign = name == "ExtInst" and operands[0] not in opencl_sets
        parts = _format_operands(instruction, [] if is_foreign else _OPERAND_KINDS[name])
        ids = [instruction.type] * ("IdResultType" in OPCODE.operands[name])
        ids += [instruction.result] * bool(instruction.result)
        if name in ("Function", "Label"):
            lines.append("")
        lines.append(" ".join(map(str, [1 + len(ids) + len(operands), name, *ids, *parts])))
    return "".join(f"{line} \n" if line else "\n" for line in lines)


def _format_operands(instruction: Instruction, kinds: list[str]) -> list[int | str]:
    parts: list[int | str] = []
    index = 0
    while kinds and index < len(instruction.operands):
        kind, *kinds = kinds
        if kind == "LiteralString":
            text, index = instruction.string(index)
            parts.append('"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"')
            continue
        word = instruction.operands[index]
        table = _NAMED_KINDS.get(kind)
        if table is not None and word in table.names:
            parts.append(table.names[word])
            kinds = table.operands[table.names[word]]
        else:
            parts.append(word)
        index += 1
    return [*parts, *instruction.operands[index:]]


def parse_text(text: str, file: str) -> Stream:
    return _Parser(text, file).parse()


class _Parser:
    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.matches = _TOKEN.finditer(text)
        self.token = ""
        self.start = 0
        self.line = 1
        self.advance()

    def advance(self) -> None:
        match = next(self.matches)
        self.line += self.text.count("\n", self.start, match.start(1))
        self.token, self.start = match[1], match.start(1)

    def expected(self, what: str) -> DiagnosticError:
        column = self.start - self.text.rfind("\n", 0, self.start)
        found = f"'{self.token}'" if self.token else "the end of the file"
        return error(
            FileLocation.get(self.file, self.line, column), f"expected {what}, found {found}"
        )

    def parse(self) -> Stream:
        lines = {0: self.line}
        words = [self.number("a word of the header") for _ in range(HEADER_WORDS)]
        while self.token:
            lines[len(words)] = self.line
            words += self.instruction()
        return Stream(words, self.file, lines)

    def instruction(self) -> list[int]:
        count = self.number("a word count", MOST_WORDS)
        opcode = self.named(OPCODE)
        name = OPCODE.names[opcode]
        tables = [_NAMED_KINDS[kind] for kind in _OPERAND_KINDS[name] if kind in _NAMED_KINDS]
        words = [count << 16 | opcode]
        while len(words) < count:
            if len(self.token) > 1 and self.token[0] == self.token[-1] == '"':
                string = string_words(re.sub(r'\\(["\\])', r"\1", self.token[1:-1]))
                if len(words) + len(string) > count:
                    raise self.expected(f"a string that fits the word count, {count}")
                words += string
                self.advance()
            elif tables and self.token[:1].isalpha():
                words.append(self.named(tables[0]))
                tables = [grammar.LINKAGE_TYPE] * (tables[0] is grammar.DECORATION)
            else:
                words.append(self.number(f"an operand of {name}"))
        return words

    def number(self, what: str, largest: int = WORD_MASK) -> int:
        if not _NUMBER.fullmatch(self.token) or int(self.token) > largest:
            raise self.expected(what)
        number = int(self.token)
        self.advance()
        return number

    def named(self, table: Table) -> int:
        if self.token not in table:
            raise self.expected(f"a name from the grammar's {table.kind}")
        number = table[self.token]
        self.advance()
        return number
