"""Names of values: uses, which may come before their definition, and definitions."""

from __future__ import annotations

from collections.abc import Sequence

from mypy_extensions import mypyc_attr

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, Show
from pyopt.ir.core import Value
from pyopt.ir.locations import FileLocation, Location
from pyopt.ir.types import Type
from pyopt.syntax.affine_parser import AffineParser
from pyopt.syntax.attribute_parser import AttributeParser
from pyopt.syntax.lexer import Source
from pyopt.syntax.location_parser import parse_location

# A mention of a value whose type is not known yet: the position of its token.
Ref = int


class Argument:
    """A named argument that a custom form declares for a region's entry block."""

    def __init__(self, ref: Ref, type: Type, loc: Location | None = None) -> None:
        self.ref = ref
        self.type = type
        self.loc = loc
        self.attrs: dict[str, Attribute] = {}


class AliasedLocation(Location):
    """`loc(#name)`, whose alias may be defined at the end of the file."""

    __slots__ = ("written", "target")

    def __init__(self, written: Location) -> None:
        self.written = written
        self.target = written

    def resolve(self) -> Location:
        return self.target.resolve()

    def position(self) -> FileLocation | None:
        return self.target.position()

    def format_inner(self, show: Show) -> str:
        return self.target.format_inner(show)


@mypyc_attr(allow_interpreted_subclasses=True)
class ValueParser(AttributeParser):
    def __init__(self, source: Source, allow_unregistered: bool) -> None:
        super().__init__(source, allow_unregistered)
        self.values: dict[str, Value] = {}  # by `%name`, or `%name#1` past the first result
        self.defined_at: dict[str, Ref] = {}
        self.scope: list[str] = []  # the names defined in the innermost region
        self.forward: dict[str, tuple[Value, Ref]] = {}  # stand-ins for values not yet defined
        self.overtaken: set[Value] = set()  # stand-ins whose values have been defined since
        self.aliased_locations: dict[str, AliasedLocation] = {}

    def at_operand(self) -> bool:
        return self.tokens[self.pos][:1] == "%"

    def operand(self) -> Ref:
        ref = self.pos
        token = self.tokens[ref]
        if token[:1] != "%" or token == "%":
            raise self.wrong_token("expected SSA operand")
        self.pos = ref + 1
        return ref

    def operands(self, brackets: str = "") -> list[Ref]:
        """Any number, separated by commas, and inside `brackets` ("()" or "[]") if given."""
        if brackets:
            self.expect(brackets[0], " in operand list")
        refs: list[Ref] = []
        if self.tokens[self.pos][:1] == "%" or (brackets and self.peek() != brackets[1]):
            refs.append(self.operand())
            while self.tokens[self.pos] == ",":
                self.pos += 1
                refs.append(self.operand())
        if brackets:
            self.expect(brackets[1], " in operand list")
        return refs

    def resolve(self, ref: Ref, type: Type) -> Value:
        value = self.values.get(self.tokens[ref])
        if value is not None and value.type is type:
            return value
        return self._resolve_unusual(ref, type)

    def resolve_all(self, refs: Sequence[Ref], type: Type) -> list[Value]:
        return [self.resolve(ref, type) for ref in refs]

    def resolve_each(
        self, refs: Sequence[Ref], types: Sequence[Type], at: int | None = None
    ) -> list[Value]:
        if len(refs) != len(types):
            raise self.error(
                f"number of operands and types do not match: got {len(refs)} operands "
                f"and {len(types)} types",
                refs[0] if at is None and refs else at,
            )
        return [self.resolve(ref, type) for ref, type in zip(refs, types)]

    def typed_operands(self) -> list[Value]:
        """`%a, %b : i32, f32`, or nothing."""
        refs = self.operands()
        if not refs:
            return []
        self.expect(":")
        return self.resolve_each(refs, self.types())

    def affine_map_of_values(self, brackets: str = "[]") -> tuple[AffineMap, list[Ref]]:
        """`[%i + 1, symbol(%n)]` as a map and its operands."""
        affine = AffineParser(self, of_values=True)
        results = self.delimited(brackets, affine.expression, " in affine map")
        return affine.map_of(results), affine.dims + affine.symbols

    def new_name(self) -> Ref:
        """The name of a value that is about to be defined."""
        ref = self.operand()
        if "#" in self.tokens[ref]:
            raise self.syntax_error("result number not allowed in argument list", ref)
        return ref

    def argument(self, type: Type | None = None, allow_attrs: bool = False) -> Argument:
        """`%name: type {attrs} loc(...)`, or only `%name` if the type is given."""
        argument = Argument(self.new_name(), type or self.colon_type())
        argument.attrs = self.attr_dict() if allow_attrs else {}
        argument.loc = self.trailing_location()
        return argument

    def assignments(self) -> tuple[list[Ref], list[Ref]]:
        """`(%a = %x, %b = %y)` as the new names and the operands."""

        def assignment() -> tuple[Ref, Ref]:
            name = self.new_name()
            self.trailing_location()
            self.expect("=")
            return name, self.operand()

        pairs = self.delimited("()", assignment)
        return [pair[0] for pair in pairs], [pair[1] for pair in pairs]

    def trailing_location(self) -> Location | None:
        if not self.accept("loc"):
            return None
        self.expect("(", " in location")
        name = self.peek()
        location: Location
        if name.startswith("#") and "." not in name:
            location = self.aliased_locations.setdefault(name, AliasedLocation(self.loc()))
            self.pos += 1
        else:
            location = parse_location(self)
        self.expect(")", " in location")
        return location

    def define(self, name: str, value: Value, at: Ref) -> None:
        if name in self.values:
            raise self.syntax_error(f"redefinition of SSA value '{self.tokens[at]}'", at).note(
                self.loc(self.defined_at[name]), "previously defined here"
            )
        if self.forward and name in self.forward:
            stand_in, used_at = self.forward.pop(name)
            if stand_in.type is not value.type:
                full_name = name if "#" in name else f"{name}#0"
                raise self.syntax_error(
                    f"definition of SSA value '{full_name}' has type '{value.type}'", at
                ).note(self.loc(used_at), f"previously used here with type '{stand_in.type}'")
            stand_in.replace_uses(value)
            self.overtaken.add(stand_in)
        value.name = name
        self.values[name] = value
        self.defined_at[name] = at
        self.scope.append(name)

    def _resolve_unusual(self, ref: Ref, type: Type) -> Value:
        name = self.tokens[ref].removesuffix("#0")
        base = name.partition("#")[0]
        if name in self.values:
            value, seen_at = self.values[name], self.defined_at[name]
        elif base in self.values:
            raise self.syntax_error("reference to invalid result number", ref)
        else:
            value, seen_at = self.forward.setdefault(name, (Value(type, None, 0), ref))
        if value.type is not type:
            raise self.syntax_error(
                f"use of value '{base}' expects different type than prior uses: "
                f"'{type}' vs '{value.type}'",
                ref,
            ).note(self.loc(seen_at), "prior use here")
        return value
