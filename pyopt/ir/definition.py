"""What pyopt knows about one kind of op: a row made by `define`, and hooks added by decorators.

    LOAD = define("memref.load", LoadOp, "$memref `[` $indices `]` attr-dict `:` type($memref)")

    @LOAD.type_verifier
    def verify_load(op: LoadOp) -> None: ...

A decorator returns its function, so decorators stack when ops share a hook.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any, Final, Generic, TypeVar

from pyopt.ir import traits
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import Constraint, to_attribute
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import (
    OPERAND_SEGMENTS,
    RESULT_SEGMENTS,
    AttrField,
    Flag,
    OperandGroup,
    Schema,
    check_field_names,
)
from pyopt.ir.locations import Location
from pyopt.ir.patterns import add_pattern
from pyopt.ir.traits import Check, Trait, TypeLink
from pyopt.ir.types import I32, Type

if TYPE_CHECKING:
    from pyopt.ir.effects import Effect

O = TypeVar("O", bound=Operation)  # noqa: E741
F = TypeVar("F", bound=Callable[..., Any])

# The ops of the dialects imported so far. `dialects.find_op` imports one when it is needed.
DEFINITIONS: Final[dict[str, OpDef[Any]]] = {}

_MAKING_A_SCHEMA: Final = Lock()  # ops share its defaults, so no thread may make a second

NUMBERED: Final = "#"  # as the name of a result


class OpDef(Generic[O]):
    def __init__(
        self,
        name: str,
        kind: type[O],
        format: str = "",
        given_traits: Sequence[Trait] = (),
        refined: dict[str, Constraint[Any]] | None = None,
        is_registered: bool = True,
    ) -> None:
        self.name = name
        self.dialect = name.partition(".")[0]
        self.short_name = name.partition(".")[2] if name.count(".") == 1 else name
        self.kind = kind
        self.format = format
        self.is_registered = is_registered
        self._refined = refined or {}
        self._schema: Schema | None = None
        check_field_names(kind)

        ordered = _with_implied(given_traits)
        self.traits = frozenset(ordered)
        self.is_terminator = traits.TERMINATOR in self.traits
        self.is_isolated = traits.ISOLATED in self.traits
        self.is_constant = traits.CONSTANT in self.traits
        self.is_commutative = traits.COMMUTATIVE in self.traits
        self.has_no_effects = traits.NO_EFFECTS in self.traits
        self.has_recursive_effects = traits.RECURSIVE_EFFECTS in self.traits
        self.default_dialect = ""
        self.implicit_terminator = ""
        self.fixed_names: Sequence[str] = ()
        self.no_poison_if = [t.holds for t in ordered if isinstance(t, traits.NoPoisonIf)]
        for trait in ordered:
            if isinstance(trait, traits.DefaultDialect):
                self.default_dialect = trait.dialect
            elif isinstance(trait, traits.ImplicitTerminator):
                self.implicit_terminator = trait.name
            elif isinstance(trait, traits.Named):
                self.fixed_names = trait.names

        self._linking = [t.links for t in ordered if t.links]
        self.type_checks: list[Check] = [t.check_types for t in ordered if t.check_types]
        self.checks: list[Check] = [t.check for t in ordered if t.check]
        self.region_checks: list[Check] = [t.check_regions for t in ordered if t.check_regions]
        self.symbol_checks: list[Callable[[Any, Any], None]] = []

        self.parse: Callable[[Any, Any], None] | None = None
        self.print: Callable[[Any, Any], str | None] | None = None
        self.name_results: Callable[[Any], Sequence[str]] | None = None
        self.name_arguments: Callable[[Any, Region], Sequence[str]] | None = None
        self.infer_types: Callable[[Any], Sequence[Type]] | None = None
        self.list_effects: Callable[[Any], Iterable[Effect] | None] | None = None
        self.may_speculate: Callable[[Any], bool] | None = None
        self.has_loaded_rules = False
        self.folds: list[Callable[[Any], Any]] = []
        self.patterns: list[Callable[[Any, Any], Any]] = []

    def __repr__(self) -> str:
        return f"<definition of {self.name}>"

    @property
    def schema(self) -> Schema:
        """Made at first use, as a run uses few of the ops that it imports."""
        if self._schema is None:
            with _MAKING_A_SCHEMA:
                self._schema = self._schema or Schema(self.kind, self._refined)
        return self._schema

    # Hooks

    def parser(self, parse: F) -> F:
        """`(p: Parser, state: OpState)`, for an op whose syntax no format can state."""
        self.parse = parse
        return parse

    def printer(self, print: F) -> F:
        """`(op, p: Printer) -> str`: all that follows the op's name, leading space included.
        None if the custom form cannot hold this op."""
        self.print = print
        return print

    def type_verifier(self, check: F) -> F:
        """`(op)`, reading only types and attributes: it runs once for each distinct signature."""
        self.type_checks.append(check)
        return check

    def verifier(self, check: F) -> F:
        """`(op)`, raising `op.error(...)`. Runs before the op's regions are verified."""
        self.checks.append(check)
        return check

    def region_verifier(self, check: F) -> F:
        """`(op)`. Runs after the op's regions are verified."""
        self.region_checks.append(check)
        return check

    def symbol_verifier(self, check: F) -> F:
        """`(op, symbols: SymbolTables)`. Runs after every symbol in reach is verified."""
        self.symbol_checks.append(check)
        return check

    def result_names(self, name: F) -> F:
        """`(op) -> Sequence[str]`: names for the results. "" continues the group before it, and
        `NUMBERED` starts one without a name."""
        self.name_results = name
        return name

    def argument_names(self, name: F) -> F:
        """`(op, region) -> Sequence[str]`: names for the region's entry arguments."""
        self.name_arguments = name
        return name

    def result_types(self, infer: F) -> F:
        """`(op) -> Sequence[Type]`, from operands, attributes and regions that fit their fields."""
        self.infer_types = infer
        return infer

    def effects(self, list_effects: F) -> F:
        """`(op) -> Iterable[Effect]`, where the effects on the op's fields do not say it.
        None if they are unknown."""
        self.list_effects = list_effects
        return list_effects

    def speculatable(self, decide: F) -> F:
        """`(op) -> bool`, for an op that is undefined on some operands."""
        self.may_speculate = decide
        return decide

    def fold(self, fold: F) -> F:
        """`(op) -> FoldResult`: see `rewrite.folding`. Folds are tried in order."""
        self.folds.append(fold)
        return fold

    def pattern(self, pattern: F) -> F:
        """`(op, rewriter) -> PatternResult`: see `rewrite.greedy`. Tried by `benefit`."""
        add_pattern(self.patterns, pattern, self.dialect)
        return pattern

    # Making ops

    def create(
        self,
        loc: Location,
        operands: Iterable[Value] = (),
        types: Sequence[Type] = (),
        attrs: Mapping[str, Attribute] | None = None,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> O:
        """A detached op from its flat parts, as the generic form lists them."""
        defaults = self.schema.defaults
        merged = {**defaults, **attrs} if attrs else defaults
        return self.kind(
            self, loc, list(operands), types, merged, tuple(regions), tuple(successors)
        )

    def build(self, loc: Location, *operands: Any, **fields: Any) -> O:
        """A detached op from its fields: operands in order or by name, all else by name.

        A result field takes a type, which may be left out where it can be inferred. An attribute
        takes a plain value where its constraint can convert one. Regions start empty.
        """
        schema = self.schema
        if len(operands) > len(schema.operands) or not fields.keys() <= schema.fields.keys():
            raise TypeError(f"{self.name} has the fields {', '.join(schema.fields)}")
        for group, value in zip(schema.operands, operands):
            fields[group.name] = value

        values = [_listed(fields.get(group.name)) for group in schema.operands]
        attrs: dict[str, Attribute] = {}
        for key, field in schema.attrs.items():
            attr = _attribute(field, fields.get(field.name))
            if attr is not None:
                attrs[key] = attr
        if schema.has_operand_segments:
            attrs[OPERAND_SEGMENTS] = segment_sizes(values)
        regions: list[Region] = []
        for body in schema.regions:
            regions += _listed(fields.get(body.name) or (Region() if body.is_single else None))
        successors = [block for f in schema.successors for block in _listed(fields.get(f.name))]

        op = self.create(
            loc, [v for group in values for v in group], (), attrs, regions, successors
        )
        if schema.results:
            op.set_result_types(self._types_for(op, fields))
        return op

    def _types_for(self, op: Operation, fields: dict[str, Any]) -> Sequence[Type]:
        results = self.schema.results
        if self.infer_types and not any(group.name in fields for group in results):
            return self.infer_types(op)
        groups: list[list[Type]] = []
        for group in results:
            type = fields.get(group.name)
            if type is None and group.is_single:
                type = group.constraint.only or self._linked_type(op, group.name, fields)
            groups.append(_listed(type))
        if self.schema.has_result_segments:
            op.set_attr(RESULT_SEGMENTS, segment_sizes(groups))
        return [type for types in groups for type in types]

    def _linked_type(self, op: Operation, name: str, fields: dict[str, Any]) -> Type:
        for target, source, derive in self.type_links():
            if target == name and fields.get(source):
                origin = _listed(fields[source])[0]
                return derive(origin.type if isinstance(origin, Value) else origin)
        raise TypeError(f"the type of `{name}` must be given to build {self.name}")

    def type_links(self) -> list[TypeLink]:
        return [link for links in self._linking for link in links(self.schema)]


def define(
    name: str, kind: type[O], format: str = "", *traits: Trait, **refined: Constraint[Any]
) -> OpDef[O]:
    """Register an op. `format` is its assembly format; keywords replace fields' constraints."""
    definition = DEFINITIONS[name] = OpDef(name, kind, format, traits, refined)
    return definition


def assign(op: Operation, **fields: Any) -> None:
    """Set operand and attribute fields in place, as `OpDef.build` takes them."""
    schema = op.definition.schema
    groups = [group.values(op) for group in schema.operands]
    for name, value in fields.items():
        field = schema.fields[name]
        if isinstance(field, OperandGroup):
            groups[field.position] = _listed(value)
        else:
            assert isinstance(field, AttrField)
            op.set_attr(field.key, _attribute(field, value) or schema.defaults.get(field.key))
    op.set_operands([value for group in groups for value in group])
    if schema.has_operand_segments:
        op.set_attr(OPERAND_SEGMENTS, segment_sizes(groups))


def segment_sizes(groups: Iterable[Sequence[object]]) -> DenseArrayAttr:
    return DenseArrayAttr.get([len(group) for group in groups], I32)


def _attribute(field: AttrField, value: object) -> Attribute | None:
    if value is None or (value is False and isinstance(field, Flag)):
        return None
    return to_attribute(value, field.constraint)


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return [given] if isinstance(given, (Value, Type, Region, Block)) else list(given)


def _with_implied(given: Sequence[Trait]) -> list[Trait]:
    ordered: list[Trait] = []
    for trait in given:
        ordered += [t for t in [*_with_implied(trait.implies), trait] if t not in ordered]
    return ordered
