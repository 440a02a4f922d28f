"""The `{-# ... #-}` section of a file: the blobs of `dense_resource`, and what pyopt passes on."""

from __future__ import annotations

from pyopt.ir import dialects
from pyopt.ir.attributes import format_name
from pyopt.syntax.attribute_parser import AttributeParser
from pyopt.syntax.cursor import is_word
from pyopt.syntax.foreign import UPSTREAM_DIALECTS
from pyopt.syntax.literals import hex_bytes

# The text of each entry, by section, group and key.
Metadata = dict[str, dict[str, dict[str, str]]]


def parse_metadata(p: AttributeParser, metadata: Metadata) -> None:
    """What follows `{-#`."""
    if p.peek() != "#-}":
        p.comma_separated(lambda: _section(p, metadata))
    if not p.accept("#-}"):
        raise p.wrong_token("expected ',' or '#-}'")


def _section(p: AttributeParser, metadata: Metadata) -> None:
    if not is_word(p.peek()):
        raise p.syntax_error("expected identifier key in file metadata dictionary")
    at, section = p.pos, p.take()
    p.expect(":")
    if section not in ("dialect_resources", "external_resources"):
        raise p.syntax_error(f"unknown key '{section}' in file metadata dictionary", at)
    p.delimited("{}", lambda: _group(p, section, metadata))


def _group(p: AttributeParser, section: str, metadata: Metadata) -> None:
    at, group = p.pos, p.resource_key()
    p.expect(":")
    if section == "dialect_resources":
        if group == "builtin":
            p.delimited("{}", lambda: _blob(p))
            return
        if group in dialects.COMPLETE:
            raise p.syntax_error(f"unexpected 'resource' section for dialect '{group}'", at)
        if group not in UPSTREAM_DIALECTS:
            raise p.syntax_error(f"dialect '{group}' is unknown", at)
    for key, text in p.delimited("{}", lambda: _entry(p, section)):
        metadata.setdefault(section, {}).setdefault(format_name(group), {})[key] = text


def _entry(p: AttributeParser, section: str) -> tuple[str, str]:
    key = p.resource_key(section if section == "external_resources" else "resource")
    p.expect(":")
    if not (p.at_string() or p.peek() in ("true", "false")):
        raise p.syntax_error(f"expected a string or a boolean for key '{key}'")
    return format_name(key), p.take()


def _blob(p: AttributeParser) -> None:
    key = p.resource_key()
    p.expect(":")
    expected = f"expected hex string blob for key '{key}'"
    data = hex_bytes(p.peek())
    if data is None:
        raise p.syntax_error(expected)
    expected += " to encode alignment in first 4 bytes"
    if len(data) < 4:
        raise p.syntax_error(expected)
    alignment = int.from_bytes(data[:4], "little")
    if alignment.bit_count() > 1:
        raise p.syntax_error(f"{expected}, but got non-power-of-2 value: {alignment}")
    p.resource(key).text = '"0x' + p.take()[3:].upper()
