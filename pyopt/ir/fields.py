"""The named parts of an op. One declaration gives the accessor, the check and the format's name.

    class LoadOp(Operation):
        memref = Operand(c.MEMREF, READ)
        indices = Operands(c.INDEX)
        result = Result()
        nontemporal = Attr(c.BOOL_ATTR, fallback=FALSE)

Fields count in the order of declaration, a base class's first; a redeclared one keeps its place.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, Final, Generic, Self, TypeVar

from pyopt.ir import constraints as c
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.types import I32

A = TypeVar("A", bound=Attribute)

# What an op does to the memref in a field.
READ: Final = "read"
WRITE: Final = "write"
ALLOCATE: Final = "allocate"
FREE: Final = "free"

OPERAND_SEGMENTS: Final = "operandSegmentSizes"
RESULT_SEGMENTS: Final = "resultSegmentSizes"


class Field:
    def __init__(self, constraint: Constraint[Any]) -> None:
        self.constraint = constraint
        self.name = ""

    def copy(self) -> Self:
        """Several times as fast as `copy.copy`, and a dialect makes hundreds as it is imported."""
        field = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(field, name, value)
        return field


class Group(Field):
    """A run of an op's operands, results, regions or successors."""

    is_variadic = False
    is_optional = False

    def __init__(self, constraint: Constraint[Any] = c.ANY, *effects: str) -> None:
        super().__init__(constraint)
        self.effects = effects
        self.position = 0  # among the groups of its kind
        # Where the run lies, if `segments` does not name an attribute that says so.
        self.place = slice(0)
        self.start = 0
        self.segments = ""

    @property
    def is_single(self) -> bool:
        return not (self.is_variadic or self.is_optional)

    def span(self, op: Operation) -> slice:
        if not self.segments:
            return self.place
        return _segments(op.stored_attrs[self.segments])[self.position]


@cache
def _segments(sizes: DenseArrayAttr) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes.values, initial=0))]


class ValueGroup(Group):
    def values(self, op: Operation) -> list[Value]:
        raise NotImplementedError


class OperandGroup(ValueGroup):
    def values(self, op: Operation) -> list[Value]:
        return op.operands[self.span(op) if self.segments else self.place]


class Operand(OperandGroup):
    def __get__(self, op: Operation, owner: object = None) -> Value:
        return op.operands[self.span(op).start if self.segments else self.start]


class OptionalOperand(OperandGroup):
    is_optional = True

    def __get__(self, op: Operation, owner: object = None) -> Value | None:
        values = op.operands[self.span(op)]
        return values[0] if values else None


class Operands(OperandGroup):
    is_variadic = True

    def __get__(self, op: Operation, owner: object = None) -> list[Value]:
        return op.operands[self.span(op) if self.segments else self.place]


class ResultGroup(ValueGroup):
    def values(self, op: Operation) -> list[Value]:
        return op.results[self.span(op) if self.segments else self.place]


class Result(ResultGroup):
    def __get__(self, op: Operation, owner: object = None) -> Value:
        return op.results[self.span(op).start if self.segments else self.start]


class OptionalResult(ResultGroup):
    is_optional = True

    def __get__(self, op: Operation, owner: object = None) -> Value | None:
        values = op.results[self.span(op)]
        return values[0] if values else None


class Results(ResultGroup):
    is_variadic = True

    def __get__(self, op: Operation, owner: object = None) -> list[Value]:
        return op.results[self.span(op) if self.segments else self.place]


class RegionGroup(Group):
    """`blocks` is (fewest, most). `label` is the region's name in MLIR's messages."""

    def __init__(self, blocks: tuple[int, int | None] = (0, None), label: str = "") -> None:
        super().__init__()
        self.blocks = blocks
        self.label = label


ONE_BLOCK: Final = (1, 1)
AT_MOST_ONE_BLOCK: Final = (0, 1)


class Body(RegionGroup):
    def __get__(self, op: Operation, owner: object = None) -> Region:
        return op.regions[self.start]


class Bodies(RegionGroup):
    is_variadic = True

    def __get__(self, op: Operation, owner: object = None) -> tuple[Region, ...]:
        return op.regions[self.place]


class SuccessorGroup(Group):
    pass


class Successor(SuccessorGroup):
    def __get__(self, op: Operation, owner: object = None) -> Block:
        return op.successors[self.start]


class Successors(SuccessorGroup):
    is_variadic = True

    def __get__(self, op: Operation, owner: object = None) -> tuple[Block, ...]:
        return op.successors[self.place]


class AttrField(Field):
    """An inherent attribute. `key` is its name in the IR, if that is not the field's."""

    def __init__(self, constraint: Constraint[Any], key: str, is_required: bool) -> None:
        super().__init__(constraint)
        self.key = key
        self.is_required = is_required
        self.default: Attribute | None = None  # custom forms leave this value out
        self.stores_default = False


class Attr(AttrField, Generic[A]):
    """Required, unless it has a `default`, which is stored, or a `fallback`, which is not."""

    def __init__(
        self,
        constraint: Constraint[A],
        key: str = "",
        default: A | None = None,
        fallback: A | None = None,
    ) -> None:
        super().__init__(constraint, key, default is None and fallback is None)
        self.default = default or fallback
        self.stores_default = default is not None

    def __get__(self, op: Operation, owner: object = None) -> A:
        return op.stored_attrs.get(self.key, self.default)  # type: ignore[return-value]


class OptionalAttr(AttrField, Generic[A]):
    def __init__(self, constraint: Constraint[A], key: str = "") -> None:
        super().__init__(constraint, key, False)

    def __get__(self, op: Operation, owner: object = None) -> A | None:
        return op.stored_attrs.get(self.key)  # type: ignore[return-value]


class Flag(AttrField):
    """A unit attribute, read as a bool."""

    def __init__(self, key: str = "") -> None:
        super().__init__(c.UNIT_ATTR, key, False)

    def __get__(self, op: Operation, owner: object = None) -> bool:
        return self.key in op.stored_attrs


class Schema:
    """The fields of an op class, in order and by kind, with some constraints replaced."""

    def __init__(self, kind: type, refined: dict[str, Constraint[Any]]) -> None:
        self.fields: dict[str, Field] = dict(_fields_of(kind))
        for name, constraint in refined.items():
            field = self.fields[name] = self.fields[name].copy()
            field.constraint = constraint
        fields = self.fields.values()
        self.operands: list[OperandGroup] = [f for f in fields if isinstance(f, OperandGroup)]
        self.results: list[ResultGroup] = [f for f in fields if isinstance(f, ResultGroup)]
        self.regions = [f for f in fields if isinstance(f, RegionGroup)]
        self.successors = [f for f in fields if isinstance(f, SuccessorGroup)]
        self.attrs = {f.key: f for f in fields if isinstance(f, AttrField)}

        self.effects = [(f, kind) for f in [*self.operands, *self.results] for kind in f.effects]
        self.changes_an_operand = any(f.is_single and WRITE in f.effects for f in self.operands)
        self.has_operand_segments = any(f.segments for f in self.operands)
        self.has_result_segments = any(f.segments for f in self.results)
        self.inherent = {*self.attrs, *[f.segments for f in fields if isinstance(f, Group)]} - {""}
        self.defaults = {
            key: f.default for key, f in self.attrs.items() if f.stores_default and f.default
        }
        if self.has_operand_segments:
            self.defaults[OPERAND_SEGMENTS] = DenseArrayAttr.get([0] * len(self.operands), I32)

    def value_group(self, name: str) -> ValueGroup:
        field = self.fields[name]
        assert isinstance(field, ValueGroup)
        return field


_RESERVED: Final = frozenset(dir(Operation)) - {"result"}


def check_field_names(kind: type[Operation]) -> None:
    for base in kind.__mro__:
        for name in _RESERVED.intersection(_declared_in(base)):
            raise TypeError(f"{kind.__name__}.{name} hides a member of Operation")


@cache
def _declared_in(base: type) -> dict[str, Field]:
    """Cached, and so without the copies that `_fields_of` adds to the class."""
    return {name: member for name, member in vars(base).items() if isinstance(member, Field)}


@cache
def _fields_of(kind: type) -> dict[str, Field]:
    """Gives each class copies of the fields it inherits, since they may lie elsewhere in it."""
    declared: dict[str, Field] = {}
    for base in reversed(kind.__mro__):
        declared |= _declared_in(base)
    fields = {name: field.copy() for name, field in declared.items()}
    for name, field in fields.items():
        field.name = name
        if isinstance(field, AttrField):
            field.key = field.key or name
        setattr(kind, name, field)
    _lay_out([f for f in fields.values() if isinstance(f, OperandGroup)], OPERAND_SEGMENTS)
    _lay_out([f for f in fields.values() if isinstance(f, ResultGroup)], RESULT_SEGMENTS)
    _lay_out([f for f in fields.values() if isinstance(f, RegionGroup)], "")
    _lay_out([f for f in fields.values() if isinstance(f, SuccessorGroup)], "")
    return fields


def _lay_out(groups: Sequence[Group], segments: str) -> None:
    """Groups before the first of varying size count from the front, later ones from the back."""
    varying = [position for position, group in enumerate(groups) if not group.is_single]
    first = varying[0] if varying else len(groups)
    for position, group in enumerate(groups):
        from_back = position - len(groups)
        group.position = position
        group.start = position if position <= first else from_back
        group.place = slice(
            group.start, position + 1 if position < first else from_back + 1 or None
        )
        group.segments = segments if len(varying) > 1 and position >= first else ""
