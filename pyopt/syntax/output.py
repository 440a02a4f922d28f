"""A whole file as text: alias definitions, the top op, and resources."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir.attributes import Attribute, format_name
from pyopt.ir.core import Operation
from pyopt.syntax.aliases import AliasCollector, Formatter
from pyopt.syntax.names import Names
from pyopt.syntax.printer import Printer
from pyopt.syntax.resources import Metadata
from pyopt.syntax.style import Style as Style


def print_op(op: Operation, style: Style | None = None, metadata: Metadata | None = None) -> str:
    """The text of `op` as a file of its own."""
    style = style or Style()
    names = Names(op, style.generic, style.keep_names, style, lazily=True)

    def print_with(formatter: Formatter) -> str:
        return Printer(names, formatter, style.debug_info).operation(op)

    if style.local_scope:
        return print_with(Formatter({}, style))

    collector = AliasCollector(style)
    body = print_with(collector)
    aliases, first = collector.final_aliases(), collector.needed_first()
    formatter = Formatter(aliases, style)
    head = _definitions([attr for attr in aliases if attr in first], formatter)
    if collector.is_final():
        formatter.resources.update(collector.resources)
    else:
        body = print_with(formatter)
    tail = _definitions([attr for attr in aliases if attr not in first], formatter)
    return f"{head}{body}\n{tail}{_resources(formatter, metadata or {})}"


def print_in_context(op: Operation) -> str:
    """The generic form, which even an invalid op has, with the names that its function gives."""
    scope = next((outer for outer in [op, *op.ancestors()] if outer.definition.is_isolated), op)
    return Printer(Names(scope, generic=True, keep=False), Formatter({}), False).operation(op)


def _definitions(attrs: Iterable[Attribute], formatter: Formatter) -> str:
    return "".join(
        [f"{formatter.aliases[attr]} = {formatter.format_in_full(attr)}\n" for attr in attrs]
    )


def _resources(formatter: Formatter, metadata: Metadata) -> str:
    sections: Metadata = {"dialect_resources": {}, **metadata}
    blobs = {format_name(blob.name): blob.text for blob in formatter.resources if blob.text}
    if blobs:
        sections["dialect_resources"] = {"builtin": blobs, **sections["dialect_resources"]}

    def braced(name: str, lines: list[str], indent: str) -> str:
        return f"{indent}{name}: {{\n" + ",\n".join(lines) + f"\n{indent}}}"

    def group(name: str, entries: dict[str, str]) -> str:
        return braced(name, [f"      {key}: {text}" for key, text in entries.items()], "    ")

    longest = formatter.style.longest_resource
    texts = []
    for section, groups in sections.items():
        shown = {
            name: {
                k: text for k, text in entries.items() if longest is None or len(text) <= longest
            }
            for name, entries in groups.items()
        }
        if lines := [group(name, entries) for name, entries in shown.items() if entries]:
            texts.append(braced(section, lines, "  "))
    return "\n{-#\n" + ",\n".join(texts) + "\n#-}\n" if any(sections.values()) else ""
