"""Reads a file of bytecode. Like the parser, it does not verify."""

from __future__ import annotations

from typing import Any, Final

from pyopt.bytecode import MAGIC, PRODUCER, VERSION
from pyopt.bytecode import encoding as e
from pyopt.bytecode.builtin_attributes import LOCATION
from pyopt.bytecode.codecs import ATTRIBUTE, TYPE, Invalid
from pyopt.bytecode.encoding import Input, Section
from pyopt.bytecode.properties import layout
from pyopt.bytecode.resources import read_resources
from pyopt.bytecode.tables import WAY_OUT, Tables, pick
from pyopt.bytecode.text import parse_all
from pyopt.ir import dialects
from pyopt.ir.attributes import Attribute, DictionaryAttr, quote
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import UNKNOWN_LOCATION, Location
from pyopt.ir.types import NONE
from pyopt.syntax.document import Document, top_op
from pyopt.syntax.lexer import Source
from pyopt.syntax.limits import MAX_NESTING
from pyopt.syntax.properties import inherent_attrs

_REQUIRED: Final = (
    Section.STRINGS,
    Section.DIALECTS,
    Section.ENTRIES,
    Section.ENTRY_OFFSETS,
    Section.IR,
)


def read_bytecode(source: Source, allow_unregistered: bool, implicit_module: bool) -> Document:
    data = source.text.removeprefix("\n").encode("utf-8", "surrogateescape")
    r = Input(data, len(MAGIC), len(data), Source("", source.file).origin())
    version, producer = r.varint(), r.null_terminated()
    if version > VERSION:
        raise r.error(
            f"bytecode version {version}, produced by {quote(producer[:80])}, "
            f"is newer than the current version {VERSION}"
        )
    sections = _read_sections(r, version)
    tables = Tables(sections, version, allow_unregistered, producer == PRODUCER)
    metadata = {}
    if Section.RESOURCES in sections:
        offsets = sections[Section.RESOURCE_OFFSETS]
        metadata = read_resources(offsets, sections[Section.RESOURCES], tables)
    block = _Reader(tables).top_level(sections[Section.IR])
    module = dialects.known_op("builtin.module")
    return Document(top_op(module, block, r.origin, implicit_module), metadata)


def _read_sections(r: Input, version: int) -> dict[Section, Input]:
    sections: dict[Section, Input] = {}
    while r:
        kind, section = r.section()
        if sections.setdefault(kind, section) is not section:
            raise section.error(f"duplicate {kind} section")
    pair = {Section.RESOURCES, Section.RESOURCE_OFFSETS}
    required = [*_REQUIRED, *(pair if pair & sections.keys() else ())]
    for kind in required + [Section.PROPERTIES] * (version >= e.NATIVE_PROPERTIES):
        if kind not in sections:
            raise r.error(f"the file is cut short or corrupt: it has no {kind} section")
    return sections


class _Scope:
    """The values under one isolated op. A region numbers its own after all of its parent's."""

    def __init__(self) -> None:
        self.values: dict[int, Value] = {}
        self.forward: dict[int, Value] = {}  # stand-ins for values not yet defined
        self.next = 0
        self.end = 0  # of the numbers of the innermost region

    def reserve(self, r: Input, count: int) -> int:
        if self.next + count > self.end:
            raise r.error("a region defines more values than it announced")
        self.next += count
        return self.next - count

    def define(self, first: int, values: list[Value]) -> None:
        for number, value in enumerate(values, first):
            self.values[number] = value
            if number in self.forward:
                self.forward.pop(number).replace_uses(value)

    def stand_in(self, r: Input, number: int) -> Value:
        if number >= self.end:
            raise r.error(f"invalid value index: {number}")
        return self.forward.setdefault(number, Value(NONE, None, 0))


class _Reader:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.scope = _Scope()
        self.depth = 0
        # The blocks of the innermost region, made as they are mentioned, and how many it has.
        self.blocks: dict[int, Block] = {}
        self.num_blocks = 0
        self.definitions: dict[int, OpDef[Any]] = {}
        self.attrs: dict[tuple[int, int, int], tuple[dict[str, Attribute], int]] = {}

    def top_level(self, r: Input) -> Block:
        block = Block()
        self.scope.end = r.end - r.pos  # no count is stored, and a value takes a byte or more
        self._fill_block(r, block)
        if block.args or self.scope.forward:
            raise r.error("the top level has arguments, or uses a value that is not defined")
        r.finish("the ops")
        return block

    def _regions(self, r: Input) -> list[Region]:
        count, is_isolated = r.flagged()
        outer = self.scope, self.blocks, self.num_blocks
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise r.error(f"nesting is deeper than the limit of {MAX_NESTING}")
        inner = r
        if is_isolated:
            self.scope = _Scope()
            inner = r.section_of(Section.IR) if self.tables.version >= e.LAZY_LOADING else r
        regions = [self._region(inner) for _ in inner.items(count)]
        if inner is not r:
            inner.finish("a region")
        self.depth -= 1
        self.scope, self.blocks, self.num_blocks = outer
        return regions

    def _region(self, r: Input) -> Region:
        region, numbers, scope = Region(), r.items(), self.scope
        if not numbers:
            return region
        resume, start = scope.next, scope.end
        scope.next, scope.end = start, start + len(r.items())
        self.blocks, self.num_blocks = {}, len(numbers)
        for number in numbers:
            self._fill_block(r, region.insert(self._block(r, number)))
        if scope.next < scope.end:
            raise r.error("a region defines fewer values than it announced")
        for number in range(start, scope.end):
            del scope.values[number]
        scope.next, scope.end = resume, start
        return region

    def _block(self, r: Input, number: int) -> Block:
        if number >= self.num_blocks:
            raise r.error(f"invalid successor index: {number}")
        if number not in self.blocks:
            self.blocks[number] = Block()
        return self.blocks[number]

    def _fill_block(self, r: Input, block: Block) -> None:
        tables = self.tables
        num_ops, has_arguments = r.flagged()
        if has_arguments:
            is_optional = tables.version >= e.OPTIONAL_ARGUMENT_LOCATIONS
            for _ in r.items():
                type, has_location = r.flagged() if is_optional else (r.varint(), True)
                loc = LOCATION.read(r, tables) if has_location else UNKNOWN_LOCATION
                block.add_argument(tables.type(r, type), loc)
            self.scope.define(self.scope.reserve(r, len(block.args)), block.args)
            if tables.version >= e.USE_LIST_ORDERS and r.byte():
                _skip_use_list_orders(r, len(block.args))
        for _ in r.items(num_ops):
            block.insert(self._operation(r))

    def _operation(self, r: Input) -> Operation:
        tables, scope = self.tables, self.scope
        name, mask = r.varint(), r.byte()
        definition = self.definitions.get(name) or self._definition(r, name)
        loc = LOCATION.read(r, tables)
        dictionary = r.varint() if mask & e.HAS_ATTRS else -1
        key = name, dictionary, r.varint() if mask & e.HAS_PROPERTIES else -1
        if key in self.attrs:
            attrs, size = self.attrs[key]
            tables.spend(r, size)
        else:
            before, attrs = tables.spent, self._attributes(r, loc, *key)
            self.attrs[key] = attrs, tables.spent - before + len(definition.name)

        types = [TYPE.read(r, tables) for _ in r.items()] if mask & e.HAS_RESULTS else []
        numbers = [r.varint() for _ in r.items()] if mask & e.HAS_OPERANDS else []
        successors: list[Block] = []
        if mask & e.HAS_SUCCESSORS:
            successors = [self._block(r, r.varint()) for _ in r.items()]
        if mask & e.HAS_USE_LIST_ORDERS and tables.version >= e.USE_LIST_ORDERS:
            _skip_use_list_orders(r, len(types))
        first = scope.reserve(r, len(types))
        regions = self._regions(r) if mask & e.HAS_REGIONS else []

        operands = [scope.values.get(n) or scope.stand_in(r, n) for n in numbers]
        if tables.long_types:
            tables.spend(r, sum([tables.long_types.get(value.type, 0) for value in operands]))
        op: Operation = definition.kind(
            definition, loc, operands, types, attrs, tuple(regions), tuple(successors)
        )
        scope.define(first, op.results)
        return op

    def _definition(self, r: Input, number: int) -> OpDef[Any]:
        """The parser decides which unknown ops may pass."""
        name = pick(r, self.tables.op_names, number, "operation name").name
        text, allow_unregistered = f"{quote(name)}() : () -> ()", self.tables.allow_unregistered
        try:
            definition = parse_all(text, lambda p: p.operation().definition, allow_unregistered)
        except Invalid as fault:
            raise r.error(f"in op {quote(name)}: {fault}") from None
        self.definitions[number] = definition
        return definition

    def _attributes(
        self, r: Input, loc: Location, name: int, dictionary: int, properties: int
    ) -> dict[str, Attribute]:
        tables, definition = self.tables, self.definitions[name]
        attrs = dict(definition.schema.defaults)
        if dictionary >= 0:
            attrs |= tables.attribute(r, dictionary, (DictionaryAttr,)).entries
            tables.spend(r, len(attrs))
        if properties < 0:
            return attrs
        stored = pick(r, tables.properties, properties, "properties").copy()
        if not tables.op_names[name].was_registered:
            attrs |= inherent_attrs(definition, ATTRIBUTE.read(stored, tables), loc)
        elif definition.is_registered:
            for key, codec in layout(definition, tables.version):
                if (attr := codec.read(stored, tables)) is not None:
                    attrs[key] = attr
        else:
            raise r.error(
                f"pyopt does not know the op {quote(definition.name)}, whose properties are "
                f"stored without their names; {WAY_OUT}"
            )
        stored.finish(f"the properties of {quote(definition.name)}")
        return attrs


def _skip_use_list_orders(r: Input, num_values: int) -> None:
    """Uses are ordered as if the file were text."""
    for _ in r.items() if num_values > 1 else [0]:
        if num_values > 1:
            r.varint()
        for _ in r.items(r.flagged()[0]):
            r.varint()
