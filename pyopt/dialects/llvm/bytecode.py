"""The binary form of debug info and loop annotations, in the order of their codes."""

from __future__ import annotations

from typing import Any, Final

from pyopt.bytecode import codecs as b
from pyopt.bytecode.codecs import Codec, Invalid, Row
from pyopt.bytecode.encoding import Input, Output
from pyopt.bytecode.text import reparsed
from pyopt.dialects.llvm import debug_info, dwarf
from pyopt.dialects.llvm.debug_info import EXPRESSION, Step
from pyopt.dialects.llvm.records import RECORDS, REQUIRED, RecordAttr
from pyopt.ir.attributes import Attribute, Show, StringAttr, intern
from pyopt.ir.enums import Keywords


def _constant(numbers: dict[str, int]) -> Codec:
    """A DWARF constant, or 0 for none."""
    names = {number: name for name, number in numbers.items()} | {0: None}

    def name_of(number: int) -> str | None:
        if number not in names:
            raise Invalid(f"unknown DWARF constant {number:#x}")
        return names[number]

    def number_of(name: str | None) -> int:
        if name is not None and name not in numbers:
            raise Invalid(f"unknown DWARF constant {name}")
        return numbers[name] if name else 0

    return b.converted(b.VARINT, name_of, number_of)


def _keyword(keywords: Keywords) -> Codec:
    def checked(number: int) -> int:
        if number not in keywords.words and not keywords.separator:
            raise Invalid(f"expected one of: {', '.join(keywords.numbers)}")
        return number

    return b.converted(b.VARINT, checked, int)


def _optional_list(item: Codec) -> Codec:
    items = b.listed(item)

    def write(w: Output, numbering: Any, values: tuple[Any, ...]) -> None:
        w.append(bool(values))
        if values:
            items.write(w, numbering, values)

    return Codec(lambda r, tables: items.read(r, tables) if r.byte() else (), write)


def _read_optional_number(r: Input, _: object) -> int | None:
    number, is_present = r.flagged()
    return number if is_present else None


def _present(attr: Attribute | None) -> Attribute:
    if attr is None:
        raise Invalid("a list has a null attribute")
    return attr


_NODES: Final = _optional_list(b.converted(b.OPTIONAL, _present, _present))
_TEXT: Final = b.converted(b.STRING, StringAttr.get, lambda attr: attr.value)
# The parameters that are not attributes.
_CODECS: Final = {
    "tag": _constant(dwarf.TAGS),
    "encoding": _constant(dwarf.ENCODINGS),
    "sourceLanguage": _constant(dwarf.LANGUAGES),
    "callingConvention": _constant(dwarf.CALLING_CONVENTIONS),
    "emissionKind": _keyword(debug_info.EMISSION_KINDS),
    "nameTableKind": _keyword(debug_info.NAME_TABLE_KINDS),
    "dwarfAddressSpace": Codec(
        _read_optional_number, lambda w, _, number: w.flagged(number or 0, number is not None)
    ),
    **dict.fromkeys(["line", "scopeLine", "column", "arg", "discriminator"], b.VARINT),
    **dict.fromkeys(["sizeInBits", "alignInBits", "offsetInBits"], b.VARINT),
    **dict.fromkeys(["flags", "subprogramFlags"], b.VARINT),
    **dict.fromkeys(["isRecSelf", "isOptimized", "isLocalToUnit", "isDefined"], b.BOOL),
    "exportSymbols": b.BOOL,
    **dict.fromkeys(
        ["elements", "types", "retainedNodes", "annotations", "parallelAccesses"],
        _NODES,
    ),
}


def _record(mnemonic: str, /, **special: Codec | None) -> Row:
    """Its parameters in order. One whose codec is None has no place, and so makes it text."""
    record = RECORDS[mnemonic]
    chosen = {
        name: (_CODECS | special).get(name, b.ATTRIBUTE if kind.default is REQUIRED else b.OPTIONAL)
        for name, kind in record.parameters.items()
    }
    codecs = {name: codec for name, codec in chosen.items() if codec}

    def make(*values: Any) -> Attribute:
        given = {name: value for name, value in zip(codecs, values) if value is not None}
        for name, kind in record.parameters.items():
            if kind.default is REQUIRED and name not in given:
                raise Invalid(f"'{mnemonic}' lacks its parameter '{name}'")
        return reparsed(record.get(**given))

    def parts(attr: RecordAttr) -> list[Any] | None:
        fits = attr.record is record and attr.given().keys() <= codecs.keys()
        return [attr[name] for name in codecs] if fits else None

    return Row(RecordAttr, list(codecs.values()), make, parts)


class _StepAttr(Attribute):
    """In bytecode, each step of an expression is an attribute. It reads as an expression."""

    __slots__ = ("step",)

    def __init__(self, step: Step) -> None:
        self.step = step

    def to_text(self, show: Show) -> str:
        return "#llvm.di_expression_elem"


def _expression_of(operation: str | None, arguments: tuple[int, ...]) -> Attribute:
    return reparsed(EXPRESSION.get(steps=((str(operation), *map(str, arguments)),)))


def _step_parts(attr: _StepAttr) -> tuple[str, list[int]]:
    operation, *arguments = attr.step
    numbers = [int(word) if word.isdigit() else dwarf.ENCODINGS.get(word) for word in arguments]
    if None in numbers:
        raise Invalid(f"unknown DWARF constant among {', '.join(arguments)}")
    return operation, [number or 0 for number in numbers]


def _joined(parts: tuple[RecordAttr, ...]) -> Attribute:
    if not all(EXPRESSION.admits(part) and len(part["steps"]) == 1 for part in parts):
        raise Invalid("expected the steps of an expression")
    return EXPRESSION.get(steps=tuple([part["steps"][0] for part in parts]))


def _steps(attr: RecordAttr) -> list[list[Attribute]] | None:
    is_expression = attr.record is EXPRESSION
    return [[intern(_StepAttr, step) for step in attr["steps"]]] if is_expression else None


b.ATTRIBUTE_ROWS["llvm"] = [
    _record("di_basic_type", name=_TEXT),
    _record("di_compile_unit", splitDebugFilename=None),
    _record("di_composite_type"),
    _record("di_derived_type"),
    Row(
        _StepAttr,
        [_constant(dwarf.OPERATIONS), _optional_list(b.VARINT)],
        _expression_of,
        _step_parts,
    ),
    Row(RecordAttr, [_NODES], _joined, _steps),
    _record("di_file", name=_TEXT, directory=_TEXT),
    _record("di_global_variable"),
    _record("di_global_variable_expression"),
    _record("di_imported_entity"),
    _record("di_label"),
    _record("di_lexical_block"),
    _record("di_lexical_block_file"),
    _record("di_local_variable"),
    _record("di_namespace"),
    _record("di_subprogram"),
    _record("di_subrange"),
    _record("di_subroutine_type"),
    _record("loop_annotation"),
]
