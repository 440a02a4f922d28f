"""How a dialect describes the binary form of its attributes, once for reading and writing.

    Row(NameLocation, [NAME, LOCATION], NameLocation.get, lambda loc: (loc.name, loc.child))

The rows of the dialect `d` are in `pyopt.dialects.d.bytecode`. What has no row is stored as text.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from pyopt.bytecode.encoding import Input, Output
from pyopt.ir import dialects
from pyopt.ir.attributes import Attribute, StringAttr

if TYPE_CHECKING:
    from pyopt.bytecode.numbering import Numbering
    from pyopt.bytecode.tables import Tables


class Invalid(Exception):
    """The parts were read, but make no valid attribute or type."""


class Codec(NamedTuple):
    read: Callable[[Input, Tables], Any]
    write: Callable[[Output, Numbering, Any], None]


class Row(NamedTuple):
    """Its position among its dialect's rows is the code that starts an entry.

    `parts` takes an attribute of the class `kind` apart; None leaves it to another row.
    """

    kind: type[Attribute]
    codecs: Sequence[Codec]
    make: Callable[..., Attribute]
    parts: Callable[[Any], Sequence[Any] | None]


ATTRIBUTE_ROWS: Final[dict[str, Sequence[Row]]] = {}


def rows_of(dialect: str) -> Sequence[Row]:
    dialects.load(dialect, "pyopt.dialects.{}.bytecode")
    return ATTRIBUTE_ROWS.get(dialect, ())


VARINT: Final = Codec(lambda r, _: r.varint(), lambda w, _, value: w.varint(value))
SIGNED: Final = Codec(lambda r, _: r.signed(), lambda w, _, value: w.signed(value))
BOOL: Final = Codec(lambda r, _: bool(r.byte()), lambda w, _, value: w.append(value))
BLOB: Final = Codec(lambda r, _: r.blob(), lambda w, _, data: w.blob(data))
STRING: Final = Codec(
    lambda r, tables: tables.string(r, r.varint()), lambda w, n, text: w.varint(n.string(text))
)
TYPE: Final = Codec(
    lambda r, tables: tables.type(r, r.varint()), lambda w, n, type: w.varint(n.type(type))
)


def attribute(*kinds: type[Attribute]) -> Codec:
    return Codec(
        lambda r, tables: tables.attribute(r, r.varint(), kinds),
        lambda w, n, attr: w.varint(n.attribute(attr)),
    )


def _read_optional(r: Input, tables: Tables) -> Attribute | None:
    number, is_present = r.flagged()
    return tables.attribute(r, number) if is_present else None


ATTRIBUTE: Final = attribute(Attribute)
OPTIONAL: Final = Codec(
    _read_optional,
    lambda w, n, attr: w.varint(0) if attr is None else w.flagged(n.attribute(attr), True),
)


def converted(codec: Codec, after: Callable[[Any], Any], before: Callable[[Any], Any]) -> Codec:
    """`after` is applied to what was read, and `before` to what is to be written."""
    return Codec(
        lambda r, tables: after(codec.read(r, tables)),
        lambda w, n, value: codec.write(w, n, before(value)),
    )


NAME: Final = converted(attribute(StringAttr), lambda attr: attr.value, StringAttr.get)


def listed(item: Codec) -> Codec:
    def write(w: Output, numbering: Numbering, values: Sequence[Any]) -> None:
        w.varint(len(values))
        for value in values:
            item.write(w, numbering, value)

    return Codec(lambda r, tables: tuple([item.read(r, tables) for _ in r.items()]), write)


def several(*codecs: Codec) -> Codec:
    """A tuple, with a codec for each part."""

    def write(w: Output, numbering: Numbering, values: Sequence[Any]) -> None:
        for codec, value in zip(codecs, values):
            codec.write(w, numbering, value)

    return Codec(lambda r, tables: tuple([codec.read(r, tables) for codec in codecs]), write)
