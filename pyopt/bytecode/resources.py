"""The resource sections: blobs, strings and flags in groups, which a `Document` holds as text."""

from __future__ import annotations

from typing import Final

from pyopt.bytecode.codecs import STRING
from pyopt.bytecode.encoding import Input, Output, Section
from pyopt.bytecode.numbering import Numbering
from pyopt.bytecode.tables import Tables
from pyopt.ir.attributes import format_name, quote
from pyopt.ir.diagnostics import error
from pyopt.ir.elements import Resource
from pyopt.ir.locations import Location
from pyopt.syntax.cursor import Cursor
from pyopt.syntax.lexer import Source
from pyopt.syntax.literals import hex_bytes
from pyopt.syntax.resources import Metadata

_BLOB, _BOOL, _STRING = range(3)
_EXTERNAL: Final = "external_resources"
_OF_DIALECTS: Final = "dialect_resources"
_LARGEST_ALIGNMENT: Final = 1 << 20  # it costs as many bytes of padding


def read_resources(offsets: Input, data: Input, tables: Tables) -> Metadata:
    """The builtin dialect's blobs go to `tables`, and the rest is returned."""
    metadata: Metadata = {}

    def read_group(section: str, group: str) -> None:
        names: set[str] = set()
        for _ in offsets.items():
            key = STRING.read(offsets, tables)
            entry, kind = data.part(offsets.varint()), offsets.byte()
            is_builtin = (section, group) == (_OF_DIALECTS, "builtin")
            if key in names or (is_builtin and kind != _BLOB):
                raise offsets.error(f"invalid or duplicate resource {quote(key)}")
            names.add(key)
            resource = Resource(key)
            resource.text = _read_value(entry, kind, tables) if entry else ""
            if section == _OF_DIALECTS:
                tables.resources.append(resource if is_builtin else None)
            if resource.text and not is_builtin:
                entries = metadata.setdefault(section, {}).setdefault(format_name(group), {})
                entries[format_name(key)] = resource.text

    for _ in offsets.items():
        read_group(_EXTERNAL, STRING.read(offsets, tables))
    while offsets:
        read_group(_OF_DIALECTS, tables.dialect(offsets, offsets.varint()))
    return metadata


def _read_value(r: Input, kind: int, tables: Tables) -> str:
    if kind == _BLOB:
        alignment, size = r.varint(), r.varint()
        r.align(alignment)
        text = f'"0x{alignment.to_bytes(4, "little").hex().upper()}{r.raw(size).hex().upper()}"'
    elif kind == _BOOL:
        text = "true" if r.byte() else "false"
    elif kind == _STRING:
        text = quote(STRING.read(r, tables))
    else:
        raise r.error(f"invalid kind of resource: {kind}")
    r.finish("a resource")
    return text


def write_resources(
    metadata: Metadata, numbering: Numbering, loc: Location
) -> dict[Section, Output]:
    """Once the ops are written, which decides what blobs are used."""
    offsets, data = Output(), Output()

    def write_group(name: int, entries: list[tuple[str, str]]) -> None:
        offsets.varint(name)
        offsets.varint(len(entries))
        for key, text in entries:
            start = len(data)
            kind = _write_value(data, text, numbering, loc) if text else _BLOB
            offsets.varint(numbering.string(key))
            offsets.varint(len(data) - start)
            offsets.append(kind)

    def groups(section: str) -> list[tuple[str, list[tuple[str, str]]]]:
        return [
            (_unquoted(group), [(_unquoted(key), text) for key, text in entries.items()])
            for group, entries in metadata.get(section, {}).items()
        ]

    offsets.varint(len(metadata.get(_EXTERNAL, ())))
    for group, entries in groups(_EXTERNAL):
        write_group(numbering.string(group), entries)
    blobs = [(blob.name, blob.text) for blob in numbering.resources]
    for group, entries in [("builtin", blobs), *groups(_OF_DIALECTS)]:
        if entries:
            write_group(numbering.dialect(group), entries)
    return {Section.RESOURCE_OFFSETS: offsets, Section.RESOURCES: data}


def _unquoted(text: str) -> str:
    return Cursor(Source(text)).word_or_string()


def _write_value(w: Output, text: str, numbering: Numbering, loc: Location) -> int:
    if text in ("true", "false"):
        w.append(text == "true")
        return _BOOL
    blob = hex_bytes(text) or b""
    alignment = int.from_bytes(blob[:4], "little") or 1
    if len(blob) < 4 or alignment.bit_count() > 1:
        STRING.write(w, numbering, _unquoted(text))
        return _STRING
    if alignment > _LARGEST_ALIGNMENT:
        raise error(loc, f"a resource's alignment is above the limit of {_LARGEST_ALIGNMENT}")
    w.varint(alignment)
    w.varint(len(blob) - 4)
    w.align(alignment)
    w.extend(memoryview(blob)[4:])
    return _BLOB
