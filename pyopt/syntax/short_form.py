"""An assembly format with all that is optional left out, as most ops are written: `%a, %b : i32`.

Each operand and type of such a form is one token at a fixed place, so it is read and printed
without going through the format's elements. Whatever does not fit, errors too, is left to those.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.ir.core import Operation, Value
from pyopt.ir.fields import OperandGroup, Schema
from pyopt.ir.types import Type
from pyopt.syntax import format_elements as e
from pyopt.syntax.op_state import OpState

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer


class ShortForm:
    """Places count tokens from the op's name on."""

    def __init__(self) -> None:
        self.length = 0
        self.literals: list[tuple[int, str]] = []
        self.openers: list[tuple[int, str]] = []  # of what is left out
        self.kinds: list[tuple[int, type[Type]]] = []  # of the types, where not any will do
        self.operands: list[tuple[int, int]] = []  # the places of each and of its type
        self.results: list[int] = []  # the places of their types
        # The text before a value, whether that is an operand, its position, and whether its type
        # is meant.
        self.pieces: list[tuple[str, bool, int, bool]] = []
        self.ending = ""

    def parse(self, p: Parser, state: OpState) -> bool:
        tokens, start, known_types = p.tokens, p.pos, p.known_types
        if start + self.length >= len(tokens):
            return False
        for place, token in self.literals:
            if tokens[start + place] != token:
                return False
        for place, token in self.openers:
            if tokens[start + place] == token:
                return False
        for place, kind in self.kinds:
            if not isinstance(known_types.get(tokens[start + place]), kind):
                return False
        operands: list[Value] = []
        for place, type_place in self.operands:
            value = p.values.get(tokens[start + place])
            if value is None or value.type is not known_types.get(tokens[start + type_place]):
                return False
            operands.append(value)
        types: list[Type] = []
        for place in self.results:
            type = known_types.get(tokens[start + place])
            if type is None:
                return False
            types.append(type)
        state.operands, state.types = operands.copy(), types  # a copy has no room to spare
        p.pos = start + self.length
        return True

    def print(self, op: Operation, p: Printer) -> str:
        """For an op that has only its default attributes."""
        text = ""
        for before, is_operand, position, is_type in self.pieces:
            value = op.operands[position] if is_operand else op.results[position]
            text += before + (p.show(value.type) if is_type else p.name(value))
        return text + self.ending


def short_form(
    schema: Schema, elements: list[e.Element], operands: list[tuple[int, int]], results: list[int]
) -> ShortForm | None:
    """`operands` are the slots of each and of its type, and `results` those of their types."""
    groups = [*schema.operands, *schema.results]
    if schema.regions or schema.successors or not all(group.is_single for group in groups):
        return None
    form = ShortForm()
    places: dict[int, int] = {}  # by slot
    for element in elements:
        if isinstance(element, e.Literal):
            form.literals.append((form.length, element.token))
            form.ending += element.space + element.token
        elif isinstance(element, (e.OperandsOf, e.TypesOf)) and element.is_single:
            group, is_type = element.group, isinstance(element, e.TypesOf)
            before = form.ending + element.space
            form.pieces.append((before, isinstance(group, OperandGroup), group.start, is_type))
            form.ending, places[element.slot] = "", form.length
            if is_type and not issubclass(Type, group.constraint.kind):
                form.kinds.append((form.length, group.constraint.kind))
        elif _is_only_for_attributes(element):
            form.openers.append((form.length, element.opener))
            continue
        else:
            return None
        form.length += 1
    slots = [*[slot for pair in operands for slot in pair], *results]
    if len(operands) + len(results) != len(groups) or not all(slot in places for slot in slots):
        return None
    form.operands = [(places[value], places[type]) for value, type in operands]
    form.results = [places[type] for type in results]
    literals = dict(form.literals)
    form.openers = [(at, token) for at, token in form.openers if literals.get(at, token) == token]
    return form


def _is_only_for_attributes(element: e.Element) -> bool:
    if isinstance(element, e.OptionalGroup):
        return bool(element.opener) and isinstance(element.anchor, e.AttributeOf)
    return isinstance(element, e.AttrDict)
