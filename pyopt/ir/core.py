"""Operations, values, blocks and regions.

These methods only keep the links consistent. A rewrite goes through a `Rewriter`, which also
tells the driver what changed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final, Self, TypeVar

from mypy_extensions import mypyc_attr

from pyopt.ir.attributes import Attribute
from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import UNKNOWN_LOCATION, Location
from pyopt.ir.types import Type

if TYPE_CHECKING:
    from pyopt.ir.definition import OpDef
    from pyopt.ir.signature import Signature
    from pyopt.ir.traits import Trait

O = TypeVar("O", bound="Operation")  # noqa: E741

# Order numbers leave room, so that an insertion rarely forces a block to be numbered again.
_ORDER_GAP: Final = 1 << 30
_ORDER_STEP: Final = 1 << 12


@mypyc_attr(allow_interpreted_subclasses=True)
class Value:
    """The result of an op (`op` is set), or a `BlockArgument`."""

    __slots__ = ("type", "op", "index", "users", "name")

    def __init__(self, type: Type, op: Operation | None, index: int) -> None:
        self.type = type
        self.op = op
        self.index = index
        # An ordered set, oldest first: a list would take quadratic time to empty.
        self.users: dict[Operation, None] = {}
        self.name = ""  # as written in the input, for --keep-names

    @property
    def block(self) -> Block:
        """The block that defines the value."""
        assert self.op is not None
        return self.op.block

    @property
    def loc(self) -> Location:
        return self.op.loc if self.op else UNKNOWN_LOCATION

    def defined_by(self, definition: OpDef[O]) -> O | None:
        """The defining op, if it is of that kind."""
        op: Any = self.op
        return op if op is not None and op.definition is definition else None

    def uses(self) -> list[tuple[Operation, int]]:
        """Each (user, operand position), newest user first as in MLIR."""
        return [
            (user, position)
            for user in reversed(self.users)
            for position, operand in enumerate(user.operands)
            if operand is self
        ]

    def has_one_use(self) -> bool:
        return len(self.users) == 1 and len(self.uses()) == 1

    def replace_uses(self, new: Value, users: Iterable[Operation] | None = None) -> None:
        """Make all users, or the given ones, use `new` instead."""
        if new is self:
            return
        for user in list(self.users if users is None else users):
            operands, position = user.operands.copy(), 0
            for _ in range(operands.count(self)):  # a yield may have thousands of others
                position = operands.index(self, position)
                operands[position] = new
            user.operands = operands
            del self.users[user]
            new.users[user] = None

    def __repr__(self) -> str:
        return f"<{self.name or 'value'}: {self.type}>"


class BlockArgument(Value):
    __slots__ = ("owner", "location")

    def __init__(self, type: Type, owner: Block, index: int, location: Location) -> None:
        super().__init__(type, None, index)
        self.owner = owner
        self.location = location

    @property
    def block(self) -> Block:
        return self.owner

    @property
    def loc(self) -> Location:
        return self.location


@mypyc_attr(allow_interpreted_subclasses=True)
class Operation:
    """Read the fields freely; change them only through the methods.

    `attrs` holds inherent and discardable attributes alike. It is the op's own, and may be changed
    in place. `stored_attrs` is the same for reading only: until `attrs` is asked for, all ops that
    have just their kind's defaults share one dictionary.
    """

    __slots__ = (
        "definition",
        "loc",
        "operands",
        "results",
        "stored_attrs",
        "regions",
        "successors",
        "parent",
        "prev",
        "next",
        "order",
        "last_signature",
    )

    def __init__(
        self,
        definition: OpDef[Any],
        loc: Location,
        operands: list[Value],
        types: Sequence[Type],
        attrs: dict[str, Attribute],
        regions: tuple[Region, ...] = (),
        successors: tuple[Block, ...] = (),
    ) -> None:
        self.definition = definition
        self.loc = loc
        self.operands = operands
        self.stored_attrs = attrs if attrs is definition.schema.defaults else attrs.copy()
        self.regions = regions
        self.successors = successors
        self.parent: Block | None = None
        self.prev: Operation | None = None
        self.next: Operation | None = None
        self.order = 0
        self.last_signature: Signature | None = None  # with which it was last found valid
        if len(types) == 1:  # a list that has grown is a third larger
            self.results = [Value(types[0], self, 0)]
        else:
            self.results = _results_of(self, types) if types else []
        for operand in operands:
            operand.users[self] = None
        if regions or successors:
            for region in regions:
                region.parent = self
            for successor in successors:
                successor.users[self] = None

    # What it is

    @property
    def attrs(self) -> dict[str, Attribute]:
        attrs = self.stored_attrs
        if attrs is self.definition.schema.defaults:
            attrs = self.stored_attrs = attrs.copy()
        return attrs

    @attrs.setter
    def attrs(self, attrs: dict[str, Attribute]) -> None:
        self.stored_attrs = attrs

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def result(self) -> Value:
        return self.results[0]

    @property
    def operand_types(self) -> list[Type]:
        return [operand.type for operand in self.operands]

    @property
    def result_types(self) -> list[Type]:
        return [result.type for result in self.results]

    def has(self, trait: Trait) -> bool:
        return trait in self.definition.traits

    def is_used(self) -> bool:
        for result in self.results:  # noqa: SIM110 (a generator takes three times as long)
            if result.users:
                return True
        return False

    def has_discardable_attrs(self) -> bool:
        return not self.definition.schema.inherent.issuperset(self.stored_attrs)

    def discardable_attrs(self) -> dict[str, Attribute]:
        inherent = self.definition.schema.inherent
        return {name: attr for name, attr in self.stored_attrs.items() if name not in inherent}

    def error(self, message: str) -> DiagnosticError:
        """An error that starts `'dialect.name' op `. Without that, use `diagnostics.error`."""
        failure = error(self.loc, f"'{self.name}' op {message}")
        failure.diagnostics[0].op = self
        return failure

    def __repr__(self) -> str:
        return f"<{self.name} at {self.loc}>"

    # Where it is

    @property
    def block(self) -> Block:
        """`parent`, for an op known to be in a block. An erased op's `parent` is None."""
        assert self.parent is not None
        return self.parent

    @property
    def parent_op(self) -> Operation | None:
        block = self.parent
        return block.parent.parent if block is not None and block.parent is not None else None

    def ancestors(self) -> Iterator[Operation]:
        """The ops around this one, innermost first."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def enclosing(self, kind: type[O]) -> O | None:
        for op in self.ancestors():
            if isinstance(op, kind):
                return op
        return None

    def contains(self, other: Operation) -> bool:
        """Whether `other` is this op or is nested in it."""
        op: Operation | None = other
        while op is not None and op is not self:
            op = op.parent_op
        return op is self

    def defines(self, value: Value) -> bool:
        """Whether `value` is defined inside this op's regions."""
        owner = value.block.parent_op
        return owner is not None and self.contains(owner)

    def is_before(self, other: Operation) -> bool:
        """For two ops in one block."""
        self.block.number_ops()
        return self.order < other.order

    def children(self) -> list[Operation]:
        """The ops directly in this op's regions."""
        return [op for region in self.regions for block in region.blocks for op in block.ops]

    def walk(self) -> list[Operation]:
        """This op and all in it, each before its contents. A list, so the IR may change."""
        ops = [self]
        _collect(self, ops, True)
        return ops

    def walk_post_order(self) -> list[Operation]:
        ops: list[Operation] = []
        _collect(self, ops, False)
        ops.append(self)
        return ops

    def find(self, kind: type[O]) -> list[O]:
        """The ops of a class, in the order of `walk`."""
        return [op for op in self.walk() if isinstance(op, kind)]

    # Changing it

    def set_operands(self, operands: Iterable[Value]) -> None:
        new = list(operands)
        kept = set(new)
        for operand in self.operands:
            if operand not in kept:
                operand.users.pop(self, None)
        self.operands = new
        for operand in new:
            operand.users[self] = None

    def add_operands(self, operands: list[Value]) -> None:
        self.operands = self.operands + operands
        for operand in operands:
            operand.users[self] = None

    def set_operand(self, position: int, value: Value) -> None:
        self.set_operands([*self.operands[:position], value, *self.operands[position + 1 :]])

    def set_successors(self, successors: Iterable[Block]) -> None:
        for successor in self.successors:
            successor.users.pop(self, None)
        self.successors = tuple(successors)
        for successor in self.successors:
            successor.users[self] = None

    def set_attr(self, name: str, attr: Attribute | None) -> None:
        """None removes the attribute."""
        if attr is None:
            self.attrs.pop(name, None)
        else:
            self.attrs[name] = attr

    def set_result_types(self, types: Iterable[Type]) -> None:
        """Give results to an op that was made without them."""
        self.results = _results_of(self, types)

    def add_result(self, type: Type) -> Value:
        result = Value(type, self, len(self.results))
        self.results = [*self.results, result]
        return result

    def set_results(self, results: Iterable[Value]) -> None:
        """Reorder the results, or drop unused ones."""
        self.results = list(results)
        for index, result in enumerate(self.results):
            result.index = index

    def detach(self) -> None:
        """Take the op out of its block, uses intact."""
        block, before, after = self.parent, self.prev, self.next
        if block is None:
            return
        if before is None:
            block.first = after
        else:
            before.next = after
        if after is None:
            block.last = before
        else:
            after.prev = before
        self.parent = self.prev = self.next = None

    def erase(self) -> None:
        """Remove the op and all in it. Whatever used its results must go or change too."""
        for region in self.regions:
            for block in region.blocks:
                block.clear()
        for operand in self.operands:
            operand.users.pop(self, None)
        for successor in self.successors:
            successor.users.pop(self, None)
        self.detach()

    def clone(self, mapping: dict[Value, Value] | None = None) -> Self:
        """A detached deep copy. `mapping` redirects operands, and learns each copied value."""
        cloner = Cloner({} if mapping is None else mapping)
        copy: Any = cloner.copy_op(self)
        cloner.finish()
        return copy  # type: ignore[no-any-return]


def _results_of(op: Operation, types: Iterable[Type]) -> list[Value]:
    return [Value(type, op, index) for index, type in enumerate(types)]


def _collect(parent: Operation, ops: list[Operation], pre_order: bool) -> None:
    for region in parent.regions:
        for block in region.blocks:
            op = block.first
            while op is not None:
                if pre_order:
                    ops.append(op)
                if op.regions:
                    _collect(op, ops, pre_order)
                if not pre_order:
                    ops.append(op)
                op = op.next


class Block:
    __slots__ = ("args", "first", "last", "parent", "users", "is_numbered")

    def __init__(self, types: Iterable[Type] = (), loc: Location = UNKNOWN_LOCATION) -> None:
        self.args: list[Value] = []
        self.first: Operation | None = None
        self.last: Operation | None = None
        self.parent: Region | None = None
        self.users: dict[Operation, None] = {}  # the ops that branch here
        self.is_numbered = False
        for type in types:
            self.add_argument(type, loc)

    @property
    def ops(self) -> list[Operation]:
        """A snapshot, so the block may change while it is iterated."""
        ops: list[Operation] = []
        op = self.first
        while op is not None:
            ops.append(op)
            op = op.next
        return ops

    @property
    def terminator(self) -> Operation:
        assert self.last is not None
        return self.last

    @property
    def region(self) -> Region:
        assert self.parent is not None
        return self.parent

    @property
    def parent_op(self) -> Operation | None:
        return self.parent.parent if self.parent is not None else None

    @property
    def is_entry(self) -> bool:
        return self.region.blocks[0] is self

    @property
    def arg_types(self) -> list[Type]:
        return [arg.type for arg in self.args]

    @property
    def successors(self) -> tuple[Block, ...]:
        return self.last.successors if self.last is not None else ()

    def incoming(self) -> list[tuple[Operation, int]]:
        """Each edge to here as (branch, successor position), newest branch first as in MLIR."""
        return [
            (branch, position)
            for branch in reversed(self.users)
            for position, successor in enumerate(branch.successors)
            if successor is self
        ]

    def add_argument(self, type: Type, loc: Location = UNKNOWN_LOCATION) -> Value:
        argument = BlockArgument(type, self, len(self.args), loc)
        self.args.append(argument)
        return argument

    def set_arguments(self, args: Iterable[Value]) -> None:
        """Reorder the arguments, or drop unused ones."""
        self.args = list(args)
        for index, argument in enumerate(self.args):
            argument.index = index

    def insert(self, op: Operation, before: Operation | None = None) -> None:
        """Put a detached op before another, or at the end."""
        prev = self.last if before is None else before.prev
        op.parent, op.prev, op.next = self, prev, before
        if prev is None:
            self.first = op
        else:
            prev.next = op
        if before is None:
            self.last = op
        else:
            before.prev = op
        if self.is_numbered:
            low = prev.order if prev is not None else 0
            high = before.order if before is not None else low + _ORDER_GAP
            op.order = low + min((high - low) // 2, _ORDER_STEP) if prev else high - _ORDER_GAP
            self.is_numbered = prev is None or op.order > low

    def number_ops(self) -> None:
        if not self.is_numbered:
            for position, op in enumerate(self.ops):
                op.order = position * _ORDER_GAP
            self.is_numbered = True

    def clear(self) -> None:
        while self.last is not None:
            self.last.erase()


class Region:
    __slots__ = ("blocks", "parent", "_last_found")

    def __init__(self, *blocks: Block) -> None:
        self.blocks: list[Block] = []
        self.parent: Operation | None = None
        self._last_found = 0
        for block in blocks:
            self.insert(block)

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    @property
    def op(self) -> Operation:
        assert self.parent is not None
        return self.parent

    def insert(self, block: Block, before: Block | None = None) -> Block:
        block.parent = self
        self.blocks.insert(len(self.blocks) if before is None else self.position(before), block)
        return block

    def remove(self, block: Block) -> None:
        del self.blocks[self.position(block)]
        block.parent = None

    def position(self, block: Block) -> int:
        """Searches outward from the last answer, so that a sweep over the blocks stays linear."""
        reach = 8
        while reach < len(self.blocks):
            start = max(self._last_found - reach, 0)
            nearby = self.blocks[start : self._last_found + reach]
            if block in nearby:
                self._last_found = start + nearby.index(block)
                return self._last_found
            reach *= 4
        self._last_found = self.blocks.index(block)
        return self._last_found

    def take(self) -> Region:
        """Move the blocks to a new, detached region, for an op that replaces this one's."""
        blocks, self.blocks = self.blocks, []
        return Region(*blocks)

    def contains(self, block: Block) -> bool:
        """Whether `block` is in this region, at any depth."""
        current: Block | None = block
        while current is not None and current.parent is not self:
            owner = current.parent_op
            current = owner.parent if owner is not None else None
        return current is not None

    def walk(self) -> list[Operation]:
        return [inner for block in self.blocks for op in block.ops for inner in op.walk()]

    def clone(self, mapping: dict[Value, Value] | None = None) -> Region:
        cloner = Cloner({} if mapping is None else mapping)
        copy = cloner.copy_region(self)
        cloner.finish()
        return copy


class Cloner:
    """Copies IR. Operands are set last, since a use may come before its definition."""

    def __init__(self, values: dict[Value, Value]) -> None:
        self.values = values
        self.blocks: dict[Block, Block] = {}
        self.copies: list[tuple[Operation, Operation]] = []

    def copy_op(self, op: Operation) -> Operation:
        regions = tuple([self.copy_region(region) for region in op.regions]) if op.regions else ()
        definition, results = op.definition, op.results
        types = [results[0].type] if len(results) == 1 else types_of(results)
        copy: Operation = definition.kind(definition, op.loc, [], types, op.stored_attrs, regions)
        copy.last_signature = op.last_signature
        for new in copy.results:
            old = results[new.index]
            new.name = old.name
            self.values[old] = new
        self.copies.append((op, copy))
        return copy

    def copy_region(self, region: Region) -> Region:
        copy = Region()
        for block in region.blocks:
            new = self.blocks[block] = copy.insert(Block())
            for arg in block.args:
                self.values[arg] = new.add_argument(arg.type, arg.loc)
                self.values[arg].name = arg.name
            for op in block.ops:
                new.insert(self.copy_op(op))
        return copy

    def finish(self) -> None:
        values = self.values
        for op, copy in self.copies:
            operands = copy.operands = op.operands.copy()
            for position, old in enumerate(operands):
                new = operands[position] = values.get(old, old)
                new.users[copy] = None
            if op.successors:
                copy.set_successors([self.blocks.get(block, block) for block in op.successors])


def remap(values: Iterable[Value], mapping: Mapping[Value, Value]) -> list[Value]:
    return [mapping.get(value, value) for value in values]


def types_of(values: Iterable[Value]) -> list[Type]:
    return [value.type for value in values]
