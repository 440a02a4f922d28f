"""Operations, blocks and regions as text. An op's own printer composes this `Printer`'s strings.

Aliases are numbered in the order of the calls to `show`, so make them in the order of the text.
The printer of an op without regions or successors may read only its types and attributes.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, Final

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictionaryAttr, format_entries, quote
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.dialects import PROPERTIES
from pyopt.ir.signature import Signature, signature_of
from pyopt.ir.types import Type, format_results, format_types
from pyopt.syntax.aliases import Formatter
from pyopt.syntax.format import compile_format
from pyopt.syntax.names import Names

_UNKNOWN: Final = "<<UNKNOWN SSA VALUE>>"
# Stand for the braces of a format field while a template is printed; no input decodes to them.
_OPEN: Final = chr(0xD800)
_CLOSE: Final = chr(0xD801)


class Printer:
    def __init__(self, names: Names, formatter: Formatter, debug_info: bool) -> None:
        self.naming = names
        self.value_names = names.values
        self.formatter = formatter
        self.generic = names.generic
        self.debug_info = debug_info
        self.default_dialect = "builtin"
        self.newline = "\n"  # with the indentation of the op being printed
        self._templates: dict[Signature, str] = {}

    # For an op's own printer

    def name(self, value: Value) -> str:
        return self.value_names.get(value, _UNKNOWN)

    def names(self, values: Iterable[Value]) -> str:
        return ", ".join([self.name(value) for value in values])

    def show(self, attr: Attribute) -> str:
        """A type or an attribute."""
        return self.formatter.show(attr)

    def types(self, types: Iterable[Type]) -> str:
        return format_types(types, self.formatter.show)

    def result_types(self, types: Sequence[Type]) -> str:
        """What follows an arrow."""
        return format_results(types, self.formatter.show)

    def optional_arrow_types(self, types: Sequence[Type]) -> str:
        return f" -> {self.result_types(types)}" if types else ""

    def function_type(self, inputs: Iterable[Type], results: Sequence[Type]) -> str:
        return f"({self.types(inputs)}) -> {self.result_types(results)}"

    def typed_names(self, values: Sequence[Value]) -> str:
        """`%a, %b : i32, f32`"""
        return f"{self.names(values)} : {self.types([value.type for value in values])}"

    def assignments(self, arguments: Iterable[Value], values: Iterable[Value]) -> str:
        """`(%a = %x, %b = %y)`"""
        pairs = [f"{self.name(a)} = {self.name(value)}" for a, value in zip(arguments, values)]
        return f"({', '.join(pairs)})"

    def affine_map_of_values(self, map: AffineMap, operands: Sequence[Value]) -> str:
        """`%i + 1, symbol(%n)`"""
        dims = [self.name(value) for value in operands[: map.num_dims]]
        symbols = [f"symbol({self.name(value)})" for value in operands[map.num_dims :]]
        return ", ".join([result.to_text(dims, symbols) for result in map.results])

    def attr_dict(self, attrs: Mapping[str, Attribute], elided: Container[str] = ()) -> str:
        """` {a = 1}` with its leading space, or nothing."""
        shown = [entry for entry in attrs.items() if entry[0] not in elided]
        return " " + format_entries(sorted(shown), self.formatter.show) if shown else ""

    def keyword_attr_dict(self, attrs: Mapping[str, Attribute], elided: Container[str] = ()) -> str:
        text = self.attr_dict(attrs, elided)
        return text and f" attributes{text}"

    def argument(
        self, value: Value, attrs: Mapping[str, Attribute] | None = None, with_type: bool = True
    ) -> str:
        """`%arg0: i32 {attrs} loc(...)`"""
        text = f"{self.name(value)}: {self.show(value.type)}" if with_type else self.name(value)
        if attrs:
            text += " " + format_entries(sorted(attrs.items()), self.formatter.show_incidental)
        if self.debug_info:
            location = value.loc.resolve()
            self.show(location)  # MLIR defines an alias for it, and then does not use it
            text += " " + self.formatter.format_in_full(location)
        return text

    def label(self, block: Block) -> str:
        return self.naming.blocks.get(block, "^INVALIDBLOCK")

    def successor(self, block: Block, operands: Sequence[Value]) -> str:
        return (
            f"{self.label(block)}({self.typed_names(operands)})" if operands else self.label(block)
        )

    def region(
        self, region: Region, args: bool = True, terminator: bool = True, empty_block: bool = False
    ) -> str:
        """`{ ... }`. The options show the entry's label and arguments, the entry's terminator,
        and the label of an entry with no ops."""
        outer_newline, outer_dialect = self.newline, self.default_dialect
        self.newline += "  "
        self.default_dialect = region.op.definition.default_dialect
        lines = ["{"]
        for block in region.blocks:
            is_entry = block is region.blocks[0]
            if not is_entry or (args and block.args) or (empty_block and block.first is None):
                lines.append(outer_newline + self._block_header(block))
            op = block.first
            while op is not None:
                if terminator or not is_entry or not op.definition.is_terminator:
                    lines.append(self.newline)
                    lines.append(self.operation(op))
                op = op.next
        self.newline, self.default_dialect = outer_newline, outer_dialect
        lines.append(outer_newline + "}")
        return "".join(lines)

    def _block_header(self, block: Block) -> str:
        arguments = ", ".join([self.argument(argument) for argument in block.args])
        header = f"{self.label(block)}({arguments}):" if arguments else f"{self.label(block)}:"
        labels = [self.label(branch.block) for branch, _ in block.incoming()]
        labels.sort(key=lambda label: (len(label), label))
        if not labels:
            return header if block.is_entry else f"{header}  // no predecessors"
        count = "pred" if len(labels) == 1 else f"{len(labels)} preds"
        return f"{header}  // {count}: {', '.join(labels)}"

    # Operations

    def operation(self, op: Operation) -> str:
        location = self.formatter.show_deferred(op.loc.resolve()) if self.debug_info else ""
        text = self.unnamed_operation(op)
        if location:
            text += f" loc({location})" if location[0] == "#" else f" {location}"
        results = op.results
        if not results:
            return text
        names = self.value_names[results[0]] if len(results) == 1 else self.naming.groups[op]
        return f"{names} = {text}"

    def unnamed_operation(self, op: Operation) -> str:
        """An op without the names of its results and without its location."""
        definition = op.definition
        if definition.print is None:
            compile_format(definition)
        if self.generic or definition.print is None:
            return self.generic_form(op)
        name = (
            definition.short_name if definition.dialect == self.default_dialect else definition.name
        )
        if op.regions or op.successors:
            return name + definition.print(op, self)
        return name + self._from_template(op, definition.print)

    def _from_template(self, op: Operation, print: Callable[[Any, Any], str]) -> str:
        """Ops of one signature differ only in their operands' names, so the rest is printed once.

        This takes a third off the time to print a large file.
        """
        key = signature_of(op)
        template = self._templates.get(key)
        if template is None:
            if len(set(op.operands)) < len(op.operands):
                return print(op, self)
            names = self.value_names
            self.value_names = {v: f"{_OPEN}{k}{_CLOSE}" for k, v in enumerate(op.operands)}
            template = self._templates[key] = _as_format(print(op, self))
            self.value_names = names
        operands: list[str] = []
        for operand in op.operands:
            operands.append(self.value_names.get(operand, _UNKNOWN))
        return template.format(*operands)

    def generic_form(self, op: Operation) -> str:
        # MLIR meets aliases in this order, which is not that of the text.
        regions = ", ".join([self.region(region, empty_block=True) for region in op.regions])
        type = self.function_type(op.operand_types, op.result_types)
        for name in sorted(op.attrs.keys() - {PROPERTIES}):
            self.show(op.attrs[name])

        parts = [f"{quote(op.name)}({self.names(op.operands)})"]
        if op.successors:
            parts.append(f"[{', '.join([self.label(block) for block in op.successors])}]")
        inherent = op.definition.schema.inherent
        if PROPERTIES in op.attrs:
            parts.append(f" <{self.formatter.show_incidental(op.attrs[PROPERTIES])}>")
        elif properties := {name: attr for name, attr in op.attrs.items() if name in inherent}:
            parts.append(f" <{self.show(DictionaryAttr.get(properties))}>")
        if regions:
            parts.append(f" ({regions})")
        return f"{''.join(parts)}{self.attr_dict(op.attrs, inherent or (PROPERTIES,))} : {type}"


def _as_format(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}").replace(_OPEN, "{").replace(_CLOSE, "}")
