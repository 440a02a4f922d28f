"""An op's assembly format as its parser and printer, compiled when the op is first met."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyopt.ir.core import Operation, Region
from pyopt.ir.definition import OpDef, segment_sizes
from pyopt.ir.fields import OPERAND_SEGMENTS, RESULT_SEGMENTS, ValueGroup
from pyopt.ir.traits import same_type
from pyopt.ir.types import Type
from pyopt.syntax.format_compiler import ALL_OPERANDS, ALL_RESULTS, FormatCompiler
from pyopt.syntax.format_elements import ATTR_DICT_SLOT, Found, Literal
from pyopt.syntax.op_state import OpState
from pyopt.syntax.short_form import short_form

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer


def compile_format(definition: OpDef[Any]) -> None:
    """Give `definition` whichever of a parser and a printer it lacks, if it has a format."""
    if definition.format and (definition.parse is None or definition.print is None):
        format = Format(definition)
        definition.parse = definition.parse or format.parse
        definition.print = definition.print or format.print


class _Typing:
    """Where the types of one field come from: its own slot, or else its one type.

    That type is `fixed`, or follows by `derive` from the first type of `source`.
    """

    def __init__(self, group: ValueGroup, values: int, types: int) -> None:
        self.group = group
        self.values = values
        self.types = types
        self.same_as = types  # the slot whose first type is this field's too, if there is one
        self.fixed = group.constraint.only
        self.source: _Typing | None = None
        self.derive: Callable[[Any], Type] | None = None
        self.derived: dict[Type, Type] = {}

    def first_type(self, p: Parser, found: Found, at: int) -> Type:
        if self.types >= 0 and found[self.types]:
            written: Type = found[self.types][0]
            return written
        if self.fixed is not None:
            return self.fixed
        if self.source is None or self.derive is None:
            raise p.error(f"expected a type for '{self.group.name}'", at)
        origin = self.source.first_type(p, found, at)
        if self.derive is same_type:
            return origin
        type = self.derived.get(origin)
        if type is None:
            group = self.source.group
            if not group.constraint.admits(origin):
                raise p.error(
                    f"'{group.name}' must be {group.constraint.summary}, but got '{origin}'", at
                )
            type = self.derived[origin] = self.derive(origin)
        return type


class Format:
    def __init__(self, definition: OpDef[Any]) -> None:
        compiler = FormatCompiler(definition)
        self.elements = compiler.elements()
        # Half of the elements are literals or absent options, which are read without a call.
        self.steps = [
            (element, element.token if isinstance(element, Literal) else None, element.opener)
            for element in self.elements
        ]
        schema = self.schema = definition.schema
        slots = compiler.slots
        self.attrs = [(slots[f.name], key) for key, f in schema.attrs.items() if f.name in slots]
        self.regions = [(compiler.slot(f.name), f.is_single) for f in schema.regions]
        self.successors = [compiler.slot(f.name) for f in schema.successors]
        self.all_operand_types = slots.get("type(operands)", -1) if "operands" not in slots else -1

        def typing(group: ValueGroup) -> _Typing:
            return _Typing(group, compiler.slot(group.name), slots.get(f"type({group.name})", -1))

        takes_all_results = "type(results)" in slots
        self.operands = [
            typing(g) for g in ([ALL_OPERANDS] if "operands" in slots else schema.operands)
        ]
        self.results = [typing(g) for g in ([ALL_RESULTS] if takes_all_results else schema.results)]
        known = _link(definition, self.operands + self.results)
        # A fixed or linked type does not tell how many results have it.
        are_known = [
            t.types >= 0 or (t.group.is_single and t.group.name in known) for t in self.results
        ]
        if definition.infer_types and not all(are_known):
            self.results = []
        self.blank: Found = [[]] * len(slots)  # a slot is replaced, never added to
        operands = [(t.values, t.same_as) for t in self.operands]
        self.short = short_form(schema, self.elements, operands, [t.same_as for t in self.results])

    def print(self, op: Operation, p: Printer) -> str:
        if self.short is not None and op.stored_attrs == self.schema.defaults:
            return self.short.print(op, p)
        text = ""
        for element, literal, _ in self.steps:
            text += element.print(op, p) if literal is None else element.space + literal
        return text

    def parse(self, p: Parser, state: OpState) -> None:
        if self.short is not None and self.short.parse(p, state):
            return
        found = self.blank.copy()
        tokens = p.tokens
        for element, literal, opener in self.steps:
            if literal == tokens[p.pos]:
                p.pos += 1
            elif not opener or opener == tokens[p.pos]:
                element.parse(p, found)

        if found[ATTR_DICT_SLOT]:
            state.attrs = found[ATTR_DICT_SLOT]
        for slot, key in self.attrs:
            if found[slot]:
                state.attrs.setdefault(key, found[slot])
        for typing in self.results:
            if typing.types >= 0:
                state.types += found[typing.types]
            else:
                state.types.append(typing.first_type(p, found, state.at))
        self._resolve_operands(p, found, state)

        if self.schema.has_operand_segments:
            state.attrs[OPERAND_SEGMENTS] = segment_sizes([found[t.values] for t in self.operands])
        if self.schema.has_result_segments and len(self.results) > 1:
            sizes = [found[t.types] if t.types >= 0 else [t] for t in self.results]
            state.attrs[RESULT_SEGMENTS] = segment_sizes(sizes)
        for slot, is_single in self.regions:
            state.regions += tuple(found[slot] or ([Region()] if is_single else []))
        for slot in self.successors:
            state.successors += tuple(found[slot])

    def _resolve_operands(self, p: Parser, found: Found, state: OpState) -> None:
        if self.all_operand_types >= 0:
            every = [ref for typing in self.operands for ref in found[typing.values]]
            state.operands = p.resolve_each(every, found[self.all_operand_types], state.at)
            return
        operands = state.operands
        for typing in self.operands:
            refs = found[typing.values]
            if typing.types >= 0 and not (len(refs) == len(found[typing.types]) == 1):
                operands += p.resolve_each(refs, found[typing.types], None if refs else state.at)
            elif refs:
                written = found[typing.same_as] if typing.same_as >= 0 else None
                type = written[0] if written else typing.first_type(p, found, state.at)
                for ref in refs:
                    operands.append(p.resolve(ref, type))


def _link(definition: OpDef[Any], typings: list[_Typing]) -> dict[str, _Typing]:
    """Follow the op's type rules from the types that are written or fixed; return all now known."""
    fields = {typing.group.name: typing for typing in typings}
    known = {name: t for name, t in fields.items() if t.types >= 0 or t.fixed is not None}
    links = definition.type_links()
    for _ in fields:
        for target, source, derive in links:
            if target in fields and target not in known and source in known:
                typing = known[target] = fields[target]
                typing.source, typing.derive = known[source], derive
                if derive is same_type:
                    typing.same_as = known[source].same_as
    return known
