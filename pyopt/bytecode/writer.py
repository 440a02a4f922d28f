"""Writes verified IR as bytecode, in any version of the format."""

from __future__ import annotations

from pyopt.bytecode import MAGIC, PRODUCER, VERSION
from pyopt.bytecode import encoding as e
from pyopt.bytecode.codecs import ATTRIBUTE, Codec, Invalid
from pyopt.bytecode.encoding import Output, Section
from pyopt.bytecode.numbering import Numbering
from pyopt.bytecode.properties import NATIVE, layout
from pyopt.bytecode.resources import write_resources
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.dialects import PROPERTIES, is_foreign
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.ir.signature import Signature, signature_of
from pyopt.syntax.resources import Metadata


def write_bytecode(
    op: Operation, version: int | None = None, metadata: Metadata | None = None
) -> bytes:
    """By default in the latest version."""
    version = VERSION if version is None else version
    if not 0 <= version <= VERSION:
        raise ValueError(f"a bytecode version is between 0 and {VERSION}, unlike {version}")
    users = [op] if op.definition.is_isolated else op.walk()
    if not all(op.defines(value) for user in users for value in user.operands):
        raise op.error("uses a value from outside, so it cannot be a file of its own")
    numbering, ops = Numbering(version), Output()
    ops.flagged(1, False)  # a block of one op
    try:
        _Writer(numbering).operation(ops, op, is_top=True)
    except Invalid as fault:
        raise error(op.loc, f"cannot write bytecode: {fault}") from None
    resources = write_resources(metadata or {}, numbering, op.loc)

    w = Output(MAGIC)
    w.varint(version)
    w.null_terminated(PRODUCER)
    for kind, section in (numbering.sections() | {Section.IR: ops} | resources).items():
        w.section(kind, section)
    return bytes(w)


class _Writer:
    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self.version = numbering.version
        self.values: dict[Value, int] = {}
        self.blocks: dict[Block, int] = {}
        self.next_value = 0
        self.headers: dict[Signature, tuple[int, int, Output]] = {}

    def operation(self, w: Output, op: Operation, is_top: bool = False) -> None:
        signature = signature_of(op)
        if signature not in self.headers:
            self.headers[signature] = self._header(op)
        name, mask, middle = self.headers[signature]
        w.varint(name)
        w.append(
            mask
            | e.HAS_OPERANDS * bool(op.operands)
            | e.HAS_SUCCESSORS * bool(op.successors)
            | e.HAS_REGIONS * bool(op.regions)
        )
        w.varint(self.numbering.attribute(op.loc))
        w.extend(middle)
        if op.operands:
            _write_list(w, [self.values[value] for value in op.operands])
        if op.successors:
            _write_list(w, [self.blocks[block] for block in op.successors])
        if op.regions:
            self._regions(w, op, op.definition.is_isolated or is_top)

    def _header(self, op: Operation) -> tuple[int, int, Output]:
        """What follows from the op's signature: its name, attributes, properties and types."""
        numbering, w, mask = self.numbering, Output(), 0
        # Only an op that every reader knows can do without the names of its properties.
        is_known = op.definition.is_registered and not is_foreign(op)
        attrs, fields = dict(op.attrs), self._properties(op, is_known)
        properties = Output()
        for key, codec in fields:
            codec.write(properties, numbering, attrs.pop(key, None))
        if PROPERTIES in attrs:
            named = attrs.pop(PROPERTIES)
            if not isinstance(named, DictionaryAttr) or attrs.keys() & named.entries.keys():
                raise op.error(f"has properties that bytecode version {self.version} cannot hold")
            attrs |= named.entries
        # Old versions cannot hold these. Each is a promise, which is safe to drop.
        attrs = {key: attr for key, attr in attrs.items() if (op.name, key) not in NATIVE}

        if attrs:
            mask |= e.HAS_ATTRS
            w.varint(numbering.attribute(DictionaryAttr.get(attrs)))
        if fields:
            mask |= e.HAS_PROPERTIES
            w.varint(numbering.properties(properties))
        if op.results:
            mask |= e.HAS_RESULTS
            _write_list(w, [numbering.type(type) for type in op.result_types])
        return numbering.op_name(op.name, is_known), mask, w

    def _properties(self, op: Operation, is_known: bool) -> list[tuple[str, Codec]]:
        """Those that are stored as such. The others join the attributes, where MLIR finds them."""
        if self.version < e.NATIVE_PROPERTIES:
            return []
        if is_known:
            return layout(op.definition, self.version)
        return [(PROPERTIES, ATTRIBUTE)] if PROPERTIES in op.attrs and is_foreign(op) else []

    def _regions(self, w: Output, op: Operation, is_isolated: bool) -> None:
        w.flagged(len(op.regions), is_isolated)
        inner = Output() if is_isolated and self.version >= e.LAZY_LOADING else w
        resume = self.next_value
        for region in op.regions:
            self.next_value = 0 if is_isolated else resume
            self._region(inner, region)
        self.next_value = resume
        if inner is not w:
            w.section(Section.IR, inner)

    def _region(self, w: Output, region: Region) -> None:
        w.varint(len(region.blocks))
        if not region.blocks:
            return
        values: list[Value] = []
        for number, block in enumerate(region.blocks):
            self.blocks[block] = number
            values += block.args + [result for op in block.ops for result in op.results]
        self.values.update(zip(values, range(self.next_value, self.next_value + len(values))))
        self.next_value += len(values)
        w.varint(len(values))
        for block in region.blocks:
            ops = block.ops
            w.flagged(len(ops), bool(block.args))
            if block.args:
                self._arguments(w, block)
            for op in ops:
                self.operation(w, op)

    def _arguments(self, w: Output, block: Block) -> None:
        is_optional = self.version >= e.OPTIONAL_ARGUMENT_LOCATIONS
        w.varint(len(block.args))
        for argument in block.args:
            type, loc = self.numbering.type(argument.type), argument.loc.resolve()
            has_location = not is_optional or loc is not UNKNOWN_LOCATION
            w.varint(type << 1 | has_location if is_optional else type)
            if has_location:
                w.varint(self.numbering.attribute(loc))
        if self.version >= e.USE_LIST_ORDERS:
            w.append(0)


def _write_list(w: Output, numbers: list[int]) -> None:
    w.varint(len(numbers))
    for number in numbers:
        w.varint(number)
