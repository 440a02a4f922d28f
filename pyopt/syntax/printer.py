"""Operations, blocks and regions as text. An op's own printer composes this `Printer`'s strings.

Aliases are numbered in the order of the calls to `show`, so make them in the order of the text.
An op is printed in generic form if its custom form would lose something: if its printer returns
None, or passes a discardable attribute to neither `attr_dict` nor `mark_printed`.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, Final

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictionaryAttr, format_entries, quote
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.dialects import PROPERTIES
from pyopt.ir.types import Type, format_results, format_types
from pyopt.syntax.aliases import Formatter
from pyopt.syntax.format import compile_format
from pyopt.syntax.names import Names
from pyopt.syntax.users import argument_comment, op_comment

_UNKNOWN: Final = "<<UNKNOWN SSA VALUE>>"


class Printer:
    def __init__(self, names: Names, formatter: Formatter, debug_info: bool) -> None:
        self.naming = names
        self.value_names = names.values
        self.formatter = formatter
        self.generic = names.generic
        self.debug_info = debug_info
        self.default_dialect = "builtin"
        self.newline = "\n"  # with the indentation of the op being printed
        self._unprinted: set[str] = set()  # discardable attributes of the op being printed
        self._lossy: set[tuple[OpDef[Any], frozenset[str]]] = set()

    # For an op's own printer

    def name(self, value: Value) -> str:
        return self.value_names.get(value, _UNKNOWN)

    def names(self, values: Iterable[Value]) -> str:
        return ", ".join([self.name(value) for value in values])

    def show(self, attr: Attribute) -> str:
        """A type or an attribute."""
        return self.formatter.texts.get(attr) or self.formatter.show(attr)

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
        if not attrs:
            return ""
        self._unprinted.difference_update(attrs)
        shown = [entry for entry in attrs.items() if entry[0] not in elided]
        return " " + format_entries(sorted(shown), self.formatter.show) if shown else ""

    def mark_printed(self, *names: str) -> None:
        """These attributes are no fields of the op, but its custom form says what they hold."""
        self._unprinted.difference_update(names)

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
        unprinted, self._unprinted = self._unprinted, set()
        self.newline += "  "
        self.default_dialect = region.op.definition.default_dialect
        text = "{"  # appending to it takes less memory than a list of lines
        for block in region.blocks:
            is_entry = block is region.blocks[0]
            if not is_entry or (args and block.args) or (empty_block and block.first is None):
                text += outer_newline + self._block_header(block)
            if self.naming.numbers_ops:
                for argument in block.args:
                    text += self.newline + argument_comment(argument, self.naming)
            op = block.first
            while op is not None:
                is_implicit = is_entry and not terminator and op.definition.is_terminator
                if not is_implicit or op.has_discardable_attrs():
                    text += self.newline + self.operation(op)
                op = op.next
        self.newline, self.default_dialect = outer_newline, outer_dialect
        self._unprinted = unprinted
        text += outer_newline + "}"
        return text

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
        known = self.naming.enter(op) if op.regions and op in self.naming.deferred else -1
        text = self._located_operation(op) if self.debug_info else self.unnamed_operation(op)
        if known >= 0:
            self.naming.leave(known)
        if self.naming.numbers_ops:
            text += op_comment(op, self.naming)
        results = op.results
        if not results:
            return text
        names = self.value_names[results[0]] if len(results) == 1 else self.naming.groups[op]
        return f"{names} = {text}"

    def _located_operation(self, op: Operation) -> str:
        location = self.formatter.show_deferred(op.loc.resolve())
        text = self.unnamed_operation(op)
        if self.formatter.style.pretty_locations:
            return f"{text} {self.formatter.format_in_full(op.loc.resolve())}"
        return f"{text} loc({location})" if location[0] == "#" else f"{text} {location}"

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
        if definition.schema.inherent.issuperset(op.stored_attrs):
            text = definition.print(op, self)
        else:
            text = self._custom_form(op, definition.print)
        return self.generic_form(op) if text is None else name + text

    def _custom_form(self, op: Operation, print: Callable[[Any, Any], str | None]) -> str | None:
        """Of an op with discardable attributes. None if it leaves one out."""
        discardable = frozenset(op.discardable_attrs())
        if (op.definition, discardable) in self._lossy:
            return None  # printing nested ops twice at each level would take exponential time
        outer, self._unprinted = self._unprinted, set(discardable)
        text = print(op, self)
        if self._unprinted:
            self._lossy.add((op.definition, discardable))
            text = None
        self._unprinted = outer
        return text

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
