"""Remembers ops by their source text, as types are. It halves the time to read a large file.

Most ops of a program differ from an earlier one only in the names of their operands. Such an op
is made from the earlier one's types and attributes, without running its parser again.
"""

from __future__ import annotations

from operator import itemgetter
from typing import Any, Final

from pyopt.ir.core import Operation, Value
from pyopt.ir.locations import Location
from pyopt.ir.signature import signature_of

_MOST_LAYOUTS: Final = 12  # for one op name, so that a miss stays cheap
_LONGEST: Final = 100  # tokens


class _Template:
    def __init__(self, op: Operation, offsets: list[int], needs_distinct: bool) -> None:
        self.definition = op.definition
        self.operands = list(zip(offsets, op.operand_types))
        self.signature = signature_of(op)
        self.needs_distinct = needs_distinct

    def make(
        self, tokens: list[str], at: int, values: dict[str, Value], loc: Location
    ) -> Operation | None:
        """None if an operand is undefined or of another type, which is the parser's business."""
        operands: list[Value] = []
        for offset, type in self.operands:
            value = values.get(tokens[at + offset])
            if value is None or value.type is not type:
                return None
            operands.append(value)
        if self.needs_distinct and len(set(operands)) < len(operands):
            return None
        definition, signature = self.definition, self.signature
        op: Operation = definition.kind(
            definition, loc, operands, signature.result_types, signature.attrs
        )
        op.last_signature = signature
        return op


class _Layout:
    """The ops of one name that have as many tokens, and their operands in the same places."""

    def __init__(self, length: int, holes: list[int]) -> None:
        self.length = length
        self.holes = holes
        self.fixed_part: Any = itemgetter(*[k for k in range(length) if k not in holes])
        self.templates: dict[tuple[object, str], _Template] = {}

    def key(self, tokens: list[str], at: int) -> tuple[object, str]:
        # The parser also looked at the next token, to see that the op ends.
        following = tokens[at + self.length]
        fixed = self.fixed_part(tokens[at : at + self.length])
        return fixed, "%" if following[:1] == "%" else following


class Templates:
    def __init__(self, tokens: list[str], values: dict[str, Value]) -> None:
        self.tokens = tokens
        self.values = values
        self.end = 0  # of the op that was last recalled
        self._layouts: dict[str, list[_Layout]] = {}

    def recall(self, at: int, loc: Location) -> Operation | None:
        """The op whose name is at `at`, if one like it has been read."""
        tokens = self.tokens
        for layout in self._layouts.get(tokens[at], _NO_LAYOUTS):
            end = at + layout.length
            template = layout.templates.get(layout.key(tokens, at)) if end < len(tokens) else None
            if template is not None:
                self.end = end
                return template.make(tokens, at, self.values, loc)
        return None

    def learn(self, op: Operation, at: int, end: int, compares_names: bool) -> None:
        """`compares_names` says that the op would read differently if a name were repeated."""
        if op.regions or op.successors or "." not in self.tokens[at] or end - at > _LONGEST:
            return
        text = self.tokens[at:end]
        holes = [offset for offset, token in enumerate(text) if token[0] == "%"]
        places = {text[offset]: offset for offset in holes}
        offsets = [places.get(operand.name, 0) for operand in op.operands]
        if sorted(offsets) != holes:
            return
        layouts = self._layouts.setdefault(text[0], [])
        layout = next((k for k in layouts if k.length == len(text) and k.holes == holes), None)
        if layout is None:
            if len(layouts) == _MOST_LAYOUTS:
                return
            layouts.append(layout := _Layout(len(text), holes))
        layout.templates[layout.key(self.tokens, at)] = _Template(op, offsets, compares_names)


_NO_LAYOUTS: Final[list[_Layout]] = []
