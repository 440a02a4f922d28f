"""The pieces that an assembly format compiles to. Each parses and prints its part of an op.

While an op is read, what has been found so far is in `found`, a list with a slot for each field's
contents and one for each field's types. Every slot but an attribute's holds a list.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.definition import OpDef
from pyopt.ir.field_checks import attribute_fault
from pyopt.ir.fields import AttrField, Group, ValueGroup
from pyopt.syntax.attribute_forms import form_of

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer

Found = list[Any]
ATTR_DICT_SLOT: Final = 0


class Element:
    def __init__(self) -> None:
        self.space = ""  # printed in front
        self.opener = ""  # for an element that may be left out: its first token, if that is fixed

    def parse(self, p: Parser, found: Found) -> None:
        pass

    def print(self, op: Operation, p: Printer) -> str:
        return self.space

    def starts(self, p: Parser) -> bool:
        """Whether the element comes next, for the first of an optional group."""
        return True

    def is_present(self, op: Operation) -> bool:
        """Whether there is anything to print, for the anchor of an optional group."""
        return False


class Whitespace(Element):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def print(self, op: Operation, p: Printer) -> str:
        return p.newline if self.text == "\\n" else self.text


class Literal(Element):
    def __init__(self, token: str) -> None:
        super().__init__()
        self.token = token

    def parse(self, p: Parser, found: Found) -> None:
        p.expect(self.token)

    def print(self, op: Operation, p: Printer) -> str:
        return self.space + self.token

    def starts(self, p: Parser) -> bool:
        return p.tokens[p.pos] == self.token


class Variable(Element):
    """An element that fills one slot."""

    def __init__(self, slot: int) -> None:
        super().__init__()
        self.slot = slot

    def contents(self, op: Operation) -> Any:
        raise NotImplementedError

    def is_present(self, op: Operation) -> bool:
        return bool(self.contents(op))


class OperandsOf(Variable):
    def __init__(self, slot: int, group: ValueGroup) -> None:
        super().__init__(slot)
        self.group = group
        self.is_single = group.is_single

    def parse(self, p: Parser, found: Found) -> None:
        if self.is_single:
            found[self.slot] = [p.operand()]
        elif self.group.is_variadic:
            found[self.slot] = p.operands()
        elif p.at_operand():
            found[self.slot] = [p.operand()]

    def print(self, op: Operation, p: Printer) -> str:
        if self.is_single and not self.group.segments:
            return self.space + p.name(op.operands[self.group.start])
        return self.space + p.names(self.group.values(op))

    def starts(self, p: Parser) -> bool:
        return p.at_operand()

    def contents(self, op: Operation) -> Any:
        return self.group.values(op)


class TypesOf(Variable):
    def __init__(self, slot: int, group: ValueGroup) -> None:
        super().__init__(slot)
        self.group = group
        self.is_single = group.is_single

    def parse(self, p: Parser, found: Found) -> None:
        if self.group.is_variadic:
            found[self.slot] = p.types()
        elif self.is_single or p.at_type():
            found[self.slot] = [p.type_of_kind(self.group.constraint.kind)]

    def print(self, op: Operation, p: Printer) -> str:
        if self.is_single:
            return self.space + p.show(self.group.values(op)[0].type)
        return self.space + p.types(self.contents(op))

    def starts(self, p: Parser) -> bool:
        return p.at_type()

    def contents(self, op: Operation) -> Any:
        return [value.type for value in self.group.values(op)]


class FunctionalType(Element):
    def __init__(self, inputs: TypesOf, results: TypesOf) -> None:
        super().__init__()
        self.inputs = inputs
        self.results = results

    def parse(self, p: Parser, found: Found) -> None:
        type = p.function_type()
        found[self.inputs.slot], found[self.results.slot] = list(type.inputs), list(type.results)

    def print(self, op: Operation, p: Printer) -> str:
        return self.space + p.function_type(self.inputs.contents(op), self.results.contents(op))


class AttributeOf(Variable):
    def __init__(self, slot: int, field: AttrField, is_qualified: bool = False) -> None:
        super().__init__(slot)
        self.field = field
        self.form = form_of(field, is_qualified)

    def parse(self, p: Parser, found: Found) -> None:
        if self.field.is_required or self.form.starts(p):
            found[self.slot] = self.form.parse(p)

    def print(self, op: Operation, p: Printer) -> str:
        attr = self.contents(op)
        return "" if attr is None else self.space + self.form.print(attr, p)

    def starts(self, p: Parser) -> bool:
        return self.form.starts(p)

    def contents(self, op: Operation) -> Any:
        return op.stored_attrs.get(self.field.key, self.field.default)

    def is_present(self, op: Operation) -> bool:
        default = self.field.default
        return op.stored_attrs.get(self.field.key, default) is not default


class GroupFlag(AttributeOf):
    """A unit attribute, which the rest of its optional group stands for."""

    def parse(self, p: Parser, found: Found) -> None:
        found[self.slot] = UNIT

    def print(self, op: Operation, p: Printer) -> str:
        return ""


class RegionsOf(Variable):
    def __init__(self, slot: int, group: Group, is_one_block: bool, terminator: str) -> None:
        super().__init__(slot)
        self.group = group
        self.is_one_block = is_one_block
        self.terminator = terminator

    def parse(self, p: Parser, found: Found) -> None:
        if self.group.is_single:
            found[self.slot] = [self._region(p)]
        elif self.starts(p):
            found[self.slot] = p.comma_separated(lambda: self._region(p))

    def _region(self, p: Parser) -> Region:
        region = p.region()
        return Region(Block()) if self.is_one_block and not region.blocks else region

    def print(self, op: Operation, p: Printer) -> str:
        texts = [p.region(r, terminator=self._shows_terminator(r)) for r in self.contents(op)]
        return self.space + ", ".join(texts)

    def _shows_terminator(self, region: Region) -> bool:
        last = region.entry.last if region.blocks else None
        return not self.terminator or last is None or bool(last.operands or last.attrs)

    def starts(self, p: Parser) -> bool:
        return p.peek() == "{"

    def contents(self, op: Operation) -> Any:
        return list(op.regions[self.group.place])

    def is_present(self, op: Operation) -> bool:
        return any(region.blocks for region in self.contents(op))


class SuccessorsOf(Variable):
    def __init__(self, slot: int, group: Group) -> None:
        super().__init__(slot)
        self.group = group

    def parse(self, p: Parser, found: Found) -> None:
        if self.group.is_single:
            found[self.slot] = [p.successor()]
        elif self.starts(p):
            found[self.slot] = p.comma_separated(p.successor)

    def print(self, op: Operation, p: Printer) -> str:
        return self.space + ", ".join([p.label(block) for block in self.contents(op)])

    def starts(self, p: Parser) -> bool:
        return p.peek().startswith("^")

    def contents(self, op: Operation) -> Any:
        return list(op.successors[self.group.place])


class AttrDict(Element):
    def __init__(self, definition: OpDef[Any], has_keyword: bool, elided: set[str]) -> None:
        super().__init__()
        self.definition = definition
        self.has_keyword = has_keyword
        self.elided = elided
        self.opener = "attributes" if has_keyword else "{"

    def parse(self, p: Parser, found: Found) -> None:
        at = p.pos
        if p.tokens[at] != self.opener:
            return
        attrs = found[ATTR_DICT_SLOT] = p.keyword_attr_dict() if self.has_keyword else p.attr_dict()
        fault = attribute_fault(self.definition.schema.attrs, attrs)
        if fault:
            raise p.error(f"'{self.definition.name}' op {fault}", at)

    def print(self, op: Operation, p: Printer) -> str:
        if self.elided.issuperset(op.stored_attrs):
            return ""
        fields = op.definition.schema.attrs
        shown: dict[str, Attribute] = {
            key: attr
            for key, attr in op.stored_attrs.items()
            if key not in fields or attr is not fields[key].default
        }
        return (p.keyword_attr_dict if self.has_keyword else p.attr_dict)(shown, self.elided)


class OptionalGroup(Element):
    def __init__(self, then: list[Element], anchor: Element, otherwise: list[Element]) -> None:
        super().__init__()
        self.then = then
        self.anchor = anchor
        self.otherwise = otherwise
        self.is_anchor_in_then = anchor not in otherwise
        self.first = next(element for element in then if not isinstance(element, Whitespace))
        if isinstance(self.first, Literal) and not otherwise:
            self.opener = self.first.token

    def parse(self, p: Parser, found: Found) -> None:
        for element in self.then if self.first.starts(p) else self.otherwise:
            element.parse(p, found)

    def print(self, op: Operation, p: Printer) -> str:
        takes_then = self.anchor.is_present(op) == self.is_anchor_in_then
        elements = self.then if takes_then else self.otherwise
        return "".join([element.print(op, p) for element in elements]) if elements else ""


class Clauses(Element):
    """Optional groups that may come in any order."""

    def __init__(self, clauses: list[OptionalGroup]) -> None:
        super().__init__()
        self.clauses = clauses

    def parse(self, p: Parser, found: Found) -> None:
        remaining = list(self.clauses)
        while clause := next((c for c in remaining if c.first.starts(p)), None):
            clause.parse(p, found)
            remaining.remove(clause)

    def print(self, op: Operation, p: Printer) -> str:
        return "".join([clause.print(op, p) for clause in self.clauses])


class Directive(NamedTuple):
    """What `custom<Name>($a, type($a), ref($b), "text")` runs.

    `parse(p, *inputs)` gets each `ref` and string, and returns the contents of each variable, as
    a tuple if there are several. `print(op, p, *arguments)` gets them all, and returns text.
    An attribute is itself or None; all else is a list (operands: of `Ref`s, then of `Value`s).
    `starts(p)` is needed if the directive opens an optional group.
    """

    parse: Callable[..., Any]
    print: Callable[..., str]
    starts: Callable[[Any], bool] | None = None


DIRECTIVES: Final[dict[str, Directive]] = {}


class Custom(Element):
    def __init__(
        self, directive: Directive, arguments: Sequence[Variable | str], outputs: list[Variable]
    ) -> None:
        super().__init__()
        self.directive = directive
        self.arguments = arguments
        self.outputs = outputs
        self.inputs = [argument for argument in arguments if argument not in outputs]

    def parse(self, p: Parser, found: Found) -> None:
        inputs = [arg if isinstance(arg, str) else found[arg.slot] for arg in self.inputs]
        parsed = self.directive.parse(p, *inputs)
        for output, contents in zip(self.outputs, parsed if len(self.outputs) != 1 else [parsed]):
            found[output.slot] = contents

    def print(self, op: Operation, p: Printer) -> str:
        arguments = [arg if isinstance(arg, str) else arg.contents(op) for arg in self.arguments]
        return self.space + self.directive.print(op, p, *arguments)

    def starts(self, p: Parser) -> bool:
        return self.directive.starts is None or self.directive.starts(p)

    def is_present(self, op: Operation) -> bool:
        return any(output.is_present(op) for output in self.outputs)
