"""A whole file as text: alias definitions, the top op, and resources."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pyopt.ir.attributes import Attribute, spell_name
from pyopt.ir.core import Operation
from pyopt.syntax.aliases import AliasCollector, Speller
from pyopt.syntax.names import Names
from pyopt.syntax.printer import Printer
from pyopt.syntax.resources import Metadata


class Style(NamedTuple):
    generic: bool = False
    debug_info: bool = False
    local_scope: bool = False  # no aliases and no resources
    keep_names: bool = False


def print_op(op: Operation, style: Style | None = None, metadata: Metadata | None = None) -> str:
    """The text of `op` as a file of its own."""
    style = style or Style()
    names = Names(op, style.generic, style.keep_names)

    def print_with(speller: Speller) -> str:
        return Printer(names, speller, style.debug_info).operation(op)

    if style.local_scope:
        return print_with(Speller({}))

    collector = AliasCollector()
    body = print_with(collector)
    aliases, first = collector.final_aliases(), collector.needed_first()
    speller = Speller(aliases)
    head = _definitions([attr for attr in aliases if attr in first], speller)
    if collector.is_final():
        speller.resources.update(collector.resources)
    else:
        body = print_with(speller)
    tail = _definitions([attr for attr in aliases if attr not in first], speller)
    return f"{head}{body}\n{tail}{_resources(speller, metadata or {})}"


def _definitions(attrs: Iterable[Attribute], speller: Speller) -> str:
    return "".join([f"{speller.aliases[attr]} = {speller.spell_out(attr)}\n" for attr in attrs])


def _resources(speller: Speller, metadata: Metadata) -> str:
    sections: Metadata = {"dialect_resources": {}, **metadata}
    blobs = {spell_name(blob.name): blob.text for blob in speller.resources if blob.text}
    if blobs:
        sections["dialect_resources"] = {"builtin": blobs, **sections["dialect_resources"]}

    def braced(name: str, lines: list[str], indent: str) -> str:
        return f"{indent}{name}: {{\n" + ",\n".join(lines) + f"\n{indent}}}"

    def group(name: str, entries: dict[str, str]) -> str:
        return braced(name, [f"      {key}: {text}" for key, text in entries.items()], "    ")

    texts = [
        braced(section, [group(name, entries) for name, entries in groups.items()], "  ")
        for section, groups in sections.items()
        if groups
    ]
    return "\n{-#\n" + ",\n".join(texts) + "\n#-}\n" if texts else ""
