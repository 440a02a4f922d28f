"""Reads an assembly format, in the notation of MLIR's op definitions, into elements.

`literal`   $field   type($field)   qualified(...)   functional-type(a, b)
operands   results   attr-dict   attr-dict-with-keyword
(elements with an anchor^)?   (then^) : (else)?   oilist(`a` $a | `b` $b)
custom<Directive>(arguments)   `` (no space)   ` ` (a space)   `\\n`
"""

from __future__ import annotations

import re
from typing import Any, Final

from pyopt.ir import traits
from pyopt.ir.definition import OpDef
from pyopt.ir.fields import (
    AttrField,
    Flag,
    OperandGroup,
    Operands,
    RegionGroup,
    Results,
    SuccessorGroup,
    ValueGroup,
)
from pyopt.syntax import format_elements as e

_TOKEN: Final = re.compile(r'`[^`]*`|"[^"]*"|\$?[\w-]+|\S')


def _everything(group: ValueGroup, name: str) -> ValueGroup:
    group.name, group.place = name, slice(None)
    return group


ALL_OPERANDS: Final = _everything(Operands(), "operands")
ALL_RESULTS: Final = _everything(Results(), "results")


class FormatCompiler:
    def __init__(self, definition: OpDef[Any]) -> None:
        self.definition = definition
        self.schema = definition.schema
        self.tokens: list[str] = _TOKEN.findall(definition.format)[::-1]
        self.slots: dict[str, int] = {"attr-dict": e.ATTR_DICT_SLOT}  # by `name` or `type(name)`
        self.elided = self.schema.inherent - self.schema.attrs.keys()
        self.anchors: list[e.Element] = []
        # MLIR's two bits of state for spacing.
        self.wants_space = True
        self.after_punctuation = False

    def elements(self, *closers: str) -> list[e.Element]:
        elements: list[e.Element] = []
        while self.tokens and self.tokens[-1] not in closers:
            elements.append(self._spaced(self._element(bool(closers and elements))))
            if self._accept("^"):
                self.anchors.append(elements[-1])
        return elements

    def slot(self, key: str) -> int:
        return self.slots.setdefault(key, len(self.slots))

    def _accept(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise ValueError(f"expected '{token}' in the format of {self.definition.name}")

    def _element(self, follows_group_start: bool) -> e.Element:
        token = self.tokens[-1]
        if token[0] == "`":
            text = self.tokens.pop()[1:-1]
            return e.Whitespace(text) if text in ("", " ", "\\n") else e.Literal(text)
        if self._accept("attr-dict") or self._accept("attr-dict-with-keyword"):
            return e.AttrDict(self.definition, token != "attr-dict", self.elided)
        if self._accept("("):
            return self._optional_group()
        if self._accept("oilist"):
            return self._clauses()
        if self._accept("custom"):
            return self._custom()
        if self._accept("functional-type"):
            self._expect("(")
            inputs = self._types()
            self._expect(",")
            results = self._types()
            self._expect(")")
            return e.FunctionalType(inputs, results)
        variable = self._variable()
        is_flag = isinstance(variable, e.AttributeOf) and isinstance(variable.field, Flag)
        if isinstance(variable, e.AttributeOf) and is_flag and follows_group_start:
            return e.GroupFlag(variable.slot, variable.field)
        return variable

    def _variable(self, is_qualified: bool = False) -> e.Variable:
        token = self.tokens.pop()
        if token in ("type", "qualified"):
            self._expect("(")
            inner = self._types() if token == "type" else self._variable(True)
            self._expect(")")
            return inner
        name = token.removeprefix("$")
        field = ALL_OPERANDS if token == "operands" else self.schema.fields[name]
        slot = self.slot(name)
        if isinstance(field, AttrField):
            self.elided.add(field.key)
            return e.AttributeOf(slot, field, is_qualified)
        if isinstance(field, RegionGroup):
            is_one_block = traits.SINGLE_BLOCK in self.definition.traits
            return e.RegionsOf(slot, field, is_one_block, self.definition.implicit_terminator)
        if isinstance(field, SuccessorGroup):
            return e.SuccessorsOf(slot, field)
        assert isinstance(field, OperandGroup), f"{self.definition.name}: {token}"
        return e.OperandsOf(slot, field)

    def _types(self) -> e.TypesOf:
        token = self.tokens.pop()
        everything = {"operands": ALL_OPERANDS, "results": ALL_RESULTS}
        group = everything.get(token) or self.schema.value_group(token[1:])
        return e.TypesOf(self.slot(f"type({group.name})"), group)

    def _optional_group(self) -> e.Element:
        outer_anchors = len(self.anchors)
        then = self.elements(")")
        self._expect(")")
        otherwise: list[e.Element] = []
        if self._accept(":"):
            self._expect("(")
            otherwise = self.elements(")")
            self._expect(")")
        self._expect("?")
        if len(self.anchors) != outer_anchors + 1:
            raise ValueError(f"an optional group of {self.definition.name} needs one anchor")
        return e.OptionalGroup(then, self.anchors.pop(), otherwise)

    def _clauses(self) -> e.Element:
        self._expect("(")
        clauses: list[e.OptionalGroup] = []
        while not clauses or self._accept("|"):
            elements = self.elements("|", ")")
            anchor = next(item for item in elements if isinstance(item, (e.Variable, e.Custom)))
            clauses.append(e.OptionalGroup(elements, anchor, []))
        self._expect(")")
        return e.Clauses(clauses)

    def _custom(self) -> e.Element:
        self._expect("<")
        directive = e.DIRECTIVES[self.tokens.pop()]
        self._expect(">")
        self._expect("(")
        arguments: list[e.Variable | str] = []
        outputs: list[e.Variable] = []
        while not self._accept(")"):
            if self.tokens[-1][0] == '"':
                arguments.append(self.tokens.pop()[1:-1])
            elif self._accept("ref"):
                self._expect("(")
                arguments.append(self._variable())
                self._expect(")")
            else:
                outputs.append(self._variable())
                arguments.append(outputs[-1])
            self._accept(",")
        return e.Custom(directive, arguments, outputs)

    def _spaced(self, element: e.Element) -> e.Element:
        """Decide whether a space is printed before `element`, by MLIR's rules."""
        if isinstance(element, e.Literal):
            token = element.token
            hugging = ">)}]," if self.after_punctuation else "<>(){}[],"
            if self.wants_space and (len(token) > 1 or token not in hugging):
                element.space = " "
            self.wants_space = token not in ("<", "(", "{", "[")
            self.after_punctuation = not (token[0].isalpha() or token[0] == "_")
        elif isinstance(element, e.Whitespace):
            if element.text != "\\n":
                self.wants_space, self.after_punctuation = False, not element.text
        elif isinstance(element, e.AttrDict):
            self.after_punctuation = False
        elif not isinstance(element, (e.OptionalGroup, e.Clauses, e.GroupFlag)):
            element.space = " " if self.wants_space or not self.after_punctuation else ""
            self.wants_space, self.after_punctuation = True, False
        return element
