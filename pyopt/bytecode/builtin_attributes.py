"""The binary form of the builtin attributes and locations, in the order of their codes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from pyopt.bytecode.builtin_types import only
from pyopt.bytecode.codecs import (
    ATTRIBUTE,
    BLOB,
    NAME,
    STRING,
    TYPE,
    VARINT,
    Codec,
    Invalid,
    Row,
    attribute,
    listed,
    several,
)
from pyopt.bytecode.encoding import Input, Output
from pyopt.bytecode.text import reparsed
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    DistinctAttr,
    StringAttr,
    SymbolRefAttr,
    intern,
)
from pyopt.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    element_bytes,
    is_bit,
    pack_bits,
    unpack_bits,
)
from pyopt.ir.locations import (
    UNKNOWN_LOCATION,
    CallSiteLocation,
    FileLocation,
    FusedLocation,
    Location,
    NameLocation,
)
from pyopt.ir.numbers import FloatAttr, IntegerAttr, raw_scalar, scalar_attr
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import I64, NONE, ComplexType, FloatType, IntegralType, ShapedType, Type

if TYPE_CHECKING:
    from pyopt.bytecode.numbering import Numbering
    from pyopt.bytecode.tables import Tables

LOCATION: Final = attribute(Location)
_NUMBERS: Final = (IntegralType, FloatType)


def _number(kind: type[IntegralType] | type[FloatType]) -> Codec:
    """A type and then its bits: a byte, a signed number, or a list of 64-bit words."""

    def read(r: Input, tables: Tables) -> Attribute:
        type = TYPE.read(r, tables)
        if not isinstance(type, kind):
            raise Invalid(f"a number of this kind cannot have the type '{type}'")
        if type.width <= 64:
            bits = r.byte() if type.width <= 8 else r.signed()
        else:
            words = [to_unsigned(r.signed(), 64).to_bytes(8, "little") for _ in r.items()]
            bits = int.from_bytes(b"".join(words), "little")
        return scalar_attr(to_unsigned(bits, type.width), type)

    def write(w: Output, numbering: Numbering, attr: IntegerAttr | FloatAttr) -> None:
        TYPE.write(w, numbering, attr.type)
        bits = to_unsigned(raw_scalar(attr), attr.type.width)
        if attr.type.width <= 64:
            (w.append if attr.type.width <= 8 else w.signed)(bits)
            return
        shifts = range(0, bits.bit_length() or 1, 64)
        w.varint(len(shifts))
        for shift in shifts:
            w.signed(bits >> shift)

    return Codec(read, write)


def _dictionary(entries: Sequence[tuple[str, Attribute]]) -> Attribute:
    by_name = dict(entries)
    if len(by_name) < len(entries) or "" in by_name:
        raise Invalid("a dictionary attribute has an empty or a duplicate key")
    return DictionaryAttr.get(by_name)


def _file_range(file: str, numbers: Sequence[int]) -> Attribute:
    """As much of `line:column to line:column` as differs. Of three, the last is a column."""
    if len(numbers) > 4 or max(numbers, default=0) >> 32:
        raise Invalid("invalid line or column in a location")
    line, column, *_ = *numbers, 0, 0
    end = (numbers[2] if len(numbers) == 4 else line, numbers[-1]) if len(numbers) > 2 else None
    return FileLocation.get(file, line, column, end)


def _point(loc: FileLocation) -> tuple[str, int, int] | None:
    is_point = (loc.line, loc.column) == (loc.end_line, loc.end_column)
    return (loc.file, loc.line, loc.column) if is_point else None


# Elements


def _shaped(type: Type, is_static: bool = True) -> ShapedType:
    if not isinstance(type, ShapedType) or (is_static and not type.is_static):
        raise Invalid(f"elements cannot have the type '{type}'")
    return type


def _dense_array(element: Type, count: int, data: bytes) -> Attribute:
    if not isinstance(element, _NUMBERS) or (element.width != 1 and element.width % 8):
        raise Invalid(f"a dense array cannot hold '{element}'")
    size = element_bytes(element)
    if len(data) != count * size:
        raise Invalid(f"a dense array of {count} elements has {len(data)} bytes")
    raw = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    return DenseArrayAttr.get([raw_scalar(scalar_attr(n, element)) for n in raw], element)


def _dense_array_parts(array: Any) -> tuple[Type, int, bytes]:
    size, width = element_bytes(array.element), array.element.width
    data = [to_unsigned(value, width).to_bytes(size, "little") for value in array.values]
    return array.element, len(data), b"".join(data)


def _has_no_bits(element: Type) -> bool:
    return isinstance(element, IntegralType) and not element.width


def _dense(given: Type, data: bytes) -> Attribute:
    type = _shaped(given)
    element = type.element
    if not isinstance(element, (*_NUMBERS, ComplexType)):
        raise Invalid(f"dense elements cannot have the type '{type}'")
    if _has_no_bits(element) or (is_bit(element) and data in (b"\x00", b"\xff")):
        return DenseElementsAttr.of_scalars(type, data or [0] * bool(type.size))
    if is_bit(element) and len(data) == (type.size + 7) // 8:
        return DenseElementsAttr.of_bytes(type, unpack_bits(data, type.size))
    size = element_bytes(element)
    if is_bit(element) or len(data) not in (size, size * type.size):
        raise Invalid(f"{len(data)} bytes are not the elements of a '{type}'")
    return DenseElementsAttr.of_bytes(type, data)


def _dense_parts(attr: DenseElementsAttr) -> tuple[Type, bytes]:
    element, data = attr.type.element, attr.data
    if is_bit(element) and data:
        data = bytes([0xFF * data[0]]) if attr.is_splat else pack_bits(data)
    return attr.type, b"" if _has_no_bits(element) else data


def _read_strings(r: Input, tables: Tables) -> Attribute:
    type = _shaped(TYPE.read(r, tables))
    if isinstance(type.element, (*_NUMBERS, ComplexType)):
        raise Invalid(f"strings cannot have the type '{type}'")
    count = 1 if r.varint() else type.size
    return DenseStringsAttr.get(type, [STRING.read(r, tables) for _ in r.items(count)])


def _write_strings(w: Output, numbering: Numbering, attr: DenseStringsAttr) -> None:
    TYPE.write(w, numbering, attr.type)
    w.varint(attr.is_splat)
    for string in attr.strings:
        STRING.write(w, numbering, string)


def _sparse(given: Type, indices: DenseElementsAttr, values: Any) -> Attribute:
    type, count = _shaped(given), values.type.shape
    shapes = [(*count, type.rank)] + [count] * (type.rank == 1)
    have_types = indices.type.element is I64 and values.type.element is type.element
    if len(count) != 1 or indices.type.shape not in shapes or not have_types:
        raise Invalid(f"the indices and values of a sparse '{type}' do not fit it")
    attr = SparseElementsAttr.get(type, indices, values)
    reparsed(attr)
    return attr


def _whole(kind: type[Attribute], codec: Codec) -> Row:
    return Row(kind, [codec], lambda attr: attr, lambda attr: [attr])


_FLAT_REFERENCE: Final = attribute(SymbolRefAttr)
_RESOURCE: Final = Codec(
    lambda r, tables: tables.resource(r, r.varint()), lambda w, n, blob: w.varint(n.resource(blob))
)

BUILTIN_ROWS: Final = [
    Row(ArrayAttr, [listed(ATTRIBUTE)], ArrayAttr.get, lambda a: [a.items]),
    Row(
        DictionaryAttr,
        [listed(several(NAME, ATTRIBUTE))],
        _dictionary,
        lambda a: [list(a.entries.items())],
    ),
    Row(StringAttr, [STRING], StringAttr.get, lambda a: None if a.type else [a.value]),
    Row(
        StringAttr,
        [STRING, TYPE],
        lambda value, type: StringAttr.get(value, None if type is NONE else type),
        lambda a: (a.value, a.type),
    ),
    Row(SymbolRefAttr, [NAME], SymbolRefAttr.get, lambda a: a.path if len(a.path) == 1 else None),
    Row(
        SymbolRefAttr,
        [NAME, listed(_FLAT_REFERENCE)],
        lambda root, nested: SymbolRefAttr.get(root, *[inner.value for inner in nested]),
        lambda a: (a.path[0], [SymbolRefAttr.get(name) for name in a.path[1:]]),
    ),
    _whole(Type, TYPE),
    only(UNIT),
    _whole(IntegerAttr, _number(IntegralType)),
    _whole(FloatAttr, _number(FloatType)),
    Row(
        CallSiteLocation, [LOCATION, LOCATION], CallSiteLocation.get, lambda a: (a.callee, a.caller)
    ),
    Row(FileLocation, [NAME, VARINT, VARINT], lambda file, *at: _file_range(file, at), _point),
    Row(
        FusedLocation,
        [listed(LOCATION)],
        lambda parts: intern(FusedLocation, parts, None),
        lambda a: None if a.metadata else [a.parts],
    ),
    Row(
        FusedLocation,
        [listed(LOCATION), ATTRIBUTE],
        partial(intern, FusedLocation),  # flattening would copy parts that the file shares
        lambda a: (a.parts, a.metadata),
    ),
    Row(NameLocation, [NAME, LOCATION], NameLocation.get, lambda a: (a.name, a.child)),
    only(UNKNOWN_LOCATION),
    Row(
        DenseResourceAttr,
        [TYPE, _RESOURCE],
        lambda type, blob: DenseResourceAttr.get(_shaped(type, is_static=False), blob),
        lambda a: (a.type, a.resource),
    ),
    Row(DenseArrayAttr, [TYPE, VARINT, BLOB], _dense_array, _dense_array_parts),
    Row(DenseElementsAttr, [TYPE, BLOB], _dense, _dense_parts),
    _whole(DenseStringsAttr, Codec(_read_strings, _write_strings)),
    Row(
        SparseElementsAttr,
        [TYPE, attribute(DenseElementsAttr), attribute(DenseElementsAttr, DenseStringsAttr)],
        _sparse,
        lambda a: (a.type, a.indices, a.values),
    ),
    Row(DistinctAttr, [ATTRIBUTE], DistinctAttr, lambda a: [a.referent]),
    Row(
        FileLocation,
        [NAME, listed(VARINT)],
        _file_range,
        lambda a: (a.file, (a.line, a.column, a.end_line, a.end_column)),
    ),
]
