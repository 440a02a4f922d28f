"""Attributes that are a list of named parameters, each defined by one row:

    UNROLL = Record("loop_unroll", "", disable=optional(BOOL_ATTR), count=optional(INTEGER_ATTR))

reads and prints `#llvm.loop_unroll<count = 4 : i32>`, and makes it with `UNROLL.get(count=...)`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from pyopt.ir.attributes import Attribute, Show, StringAttr, format_name, intern, quote
from pyopt.ir.constraints import Constraint
from pyopt.ir.enums import Keywords
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I1
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.type_parser import DIALECT_PARSERS

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser

REQUIRED: Final = object()

RECORDS: Final[dict[str, Record]] = {}


class Parameter(NamedTuple):
    """A parameter that has its `default` is not printed."""

    parse: Callable[[Parser], Any]
    print: Callable[[Any, Show], str]
    default: Any = REQUIRED


class RecordAttr(Attribute):
    __slots__ = ("record", "values")

    def __init__(self, record: Record, values: tuple[Any, ...]) -> None:
        self.record = record
        self.values = dict(zip(record.parameters, values))

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def given(self) -> dict[str, Any]:
        """The parameters that do not have their default."""
        parameters = self.record.parameters
        return {k: value for k, value in self.values.items() if value != parameters[k].default}

    def to_text(self, show: Show) -> str:
        return f"#llvm.{self.record.mnemonic}{self.record.print_body(self, show)}"

    def nested(self) -> Iterable[Attribute]:
        values = [v if isinstance(v, tuple) else (v,) for v in self.values.values()]
        return [item for items in values for item in items if isinstance(item, Attribute)]

    def alias(self) -> str | None:
        return self.record.mnemonic if self.record.has_alias else None


class Record(Constraint[RecordAttr]):
    """A kind of attribute, and the constraint that admits it.

    Its parameters are written as `<name = value, ...>` in any order, or with a `syntax` as its
    tokens say, where `$` is the next parameter: `<$ in $>`.
    """

    def __init__(
        self,
        mnemonic: str,
        summary: str = "",
        /,
        syntax: str = "",
        has_alias: bool = False,
        **parameters: Parameter,
    ) -> None:
        super().__init__(summary, self._admits)
        self.holds = self._admits
        self.mnemonic = mnemonic
        self.syntax = syntax
        self.has_alias = has_alias
        self.parameters = {name.removesuffix("_"): kind for name, kind in parameters.items()}
        self.may_be_bare = not parameters  # whether `<>` is left out
        self.find_fault: Callable[[RecordAttr], str | None] = lambda attr: None
        RECORDS[mnemonic] = self
        DIALECT_PARSERS[f"#llvm.{mnemonic}"] = self.parse_body

    def _admits(self, attr: Attribute) -> bool:
        return isinstance(attr, RecordAttr) and attr.record is self

    def get(self, **given: Any) -> RecordAttr:
        values = [given.pop(name, kind.default) for name, kind in self.parameters.items()]
        if given or REQUIRED in values:
            raise TypeError(f"#llvm.{self.mnemonic} has {', '.join(self.parameters)}")
        return intern(RecordAttr, self, tuple(values))

    def verifier(self, find_fault: Callable[[RecordAttr], str | None]) -> None:
        self.find_fault = find_fault

    def parse_body(self, p: Parser) -> RecordAttr:
        at = p.pos
        p.descend()
        attr = self.get(**(self._in_order(p) if self.syntax else self._by_name(p)))
        p.depth -= 1
        if fault := self.find_fault(attr):
            raise p.syntax_error(fault, at)
        return attr

    def _in_order(self, p: Parser) -> dict[str, Any]:
        remaining = iter(self.parameters.items())
        given = {}
        for token in self.syntax.replace("$", " $ ").split():
            if token == "$":
                name, kind = next(remaining)
                given[name] = kind.parse(p)
            else:
                p.expect(token)
        return given

    def _by_name(self, p: Parser) -> dict[str, Any]:
        given: dict[str, Any] = {}

        def entry() -> None:
            name = p.keyword()
            p.expect("=")
            if name in given or name not in self.parameters:
                raise p.syntax_error(f"duplicate or unknown struct parameter name: {name}")
            given[name] = self.parameters[name].parse(p)

        if not self.may_be_bare or (self.parameters and p.peek() == "<"):
            p.delimited("<>", entry)
        for name, kind in self.parameters.items():
            if kind.default is REQUIRED and name not in given:
                raise p.syntax_error(f"struct is missing required parameter: {name}", p.pos - 1)
        return given

    def print_body(self, attr: RecordAttr, show: Show) -> str:
        if self.syntax:
            texts = [kind.print(attr[name], show) for name, kind in self.parameters.items()]
            return self.syntax.replace("$", "{}").format(*texts)
        entries = [
            f"{name} = {self.parameters[name].print(value, show)}"
            for name, value in attr.given().items()
        ]
        return "" if self.may_be_bare and not entries else f"<{', '.join(entries)}>"


def optional(parameter: Parameter, default: Any = None) -> Parameter:
    return parameter._replace(default=default)


def attribute(admits: Callable[[Any], bool]) -> Parameter:
    def parse(p: Parser) -> Attribute:
        at, attr = p.pos, p.attribute()
        if not admits(attr):
            raise p.syntax_error("invalid kind of attribute specified", at)
        return attr

    return Parameter(parse, lambda attr, show: show(attr))


def instance(kind: type[Attribute]) -> Parameter:
    return attribute(lambda attr: isinstance(attr, kind))


def one_of(*mnemonics: str) -> Parameter:
    return attribute(lambda a: isinstance(a, RecordAttr) and a.record.mnemonic in mnemonics)


def stripped(mnemonic: str) -> Parameter:
    """A record whose kind is known, so that it needs no `#llvm.mnemonic`."""
    in_full, prefix = one_of(mnemonic), f"#llvm.{mnemonic}"
    return Parameter(
        lambda p: in_full.parse(p) if p.peek()[:1] == "#" else RECORDS[mnemonic].parse_body(p),
        lambda attr, show: show(attr).removeprefix(prefix) or prefix,
    )


def listed(item: Parameter, brackets: str = "") -> Parameter:
    """A tuple. Without brackets, it goes on to the end of its record."""

    def parse(p: Parser) -> tuple[Any, ...]:
        if brackets:
            return tuple(p.delimited(brackets, lambda: item.parse(p)))
        return () if p.peek() == ">" else tuple(p.comma_separated(lambda: item.parse(p)))

    def print(values: Sequence[Any], show: Show) -> str:
        return brackets[:1] + ", ".join([item.print(v, show) for v in values]) + brackets[1:]

    return Parameter(parse, print)


def keyword(keywords: Keywords, summary: str) -> Parameter:
    """The number of a keyword, or of a union of them."""

    def parse(p: Parser) -> int:
        at, value = p.pos, 0
        text = p.word_or_string()
        while keywords.separator and p.accept(keywords.separator):
            text += keywords.separator + p.word_or_string()
        for word in [word.strip() for word in text.split("|")]:
            if word not in keywords.numbers:
                known = ", ".join(keywords.numbers)
                raise p.syntax_error(f"expected one of [{known}] for {summary}, got: {word}", at)
            value |= keywords.numbers[word]
        return value

    return Parameter(parse, lambda value, show: format_name(keywords.to_text(value)))


def _parse_bool(p: Parser) -> bool:
    return p.take() == "true" if p.peek() in ("true", "false") else bool(p.integer())


def unsigned(width: int) -> Parameter:
    def parse(p: Parser) -> int:
        at = p.pos
        value = -p.natural() if p.accept("-") else p.natural()
        if not -(2 ** (width - 1)) <= value < 2**width:
            raise p.syntax_error("integer value too large", at)
        return int(value % 2**width)

    return Parameter(parse, lambda value, show: str(value))


BOOL: Final = Parameter(_parse_bool, lambda value, show: "true" if value else "false")
I64: Final = Parameter(lambda p: p.integer(), lambda value, show: str(value))
U32: Final = unsigned(32)
U64: Final = unsigned(64)
STRING: Final = Parameter(lambda p: p.string(), lambda value, show: quote(value))
ANY_ATTR: Final = instance(Attribute)
STRING_ATTR: Final = instance(StringAttr)
INTEGER_ATTR: Final = instance(IntegerAttr)
BOOL_ATTR: Final = attribute(lambda attr: isinstance(attr, IntegerAttr) and attr.type is I1)

# `custom<Stripped>($field, "mnemonic")` in an assembly format.
DIRECTIVES["Stripped"] = Directive(
    lambda p, mnemonic: stripped(mnemonic).parse(p),
    lambda op, p, attr, mnemonic: stripped(mnemonic).print(attr, p.show),
)
