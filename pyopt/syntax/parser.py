"""Operations, blocks and regions. An op's own parser gets this `Parser` and fills an `OpState`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mypy_extensions import mypyc_attr

from pyopt.ir import dialects
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError
from pyopt.ir.field_checks import check_inputs
from pyopt.ir.locations import Location
from pyopt.ir.types import FunctionType
from pyopt.syntax.cursor import is_word
from pyopt.syntax.format import compile_format
from pyopt.syntax.lexer import Source, TokenLocation
from pyopt.syntax.op_state import OpState
from pyopt.syntax.properties import inherent_attrs
from pyopt.syntax.type_parser import INTEGER_TYPE
from pyopt.syntax.unknown_ops import check_unregistered, unknown_custom_op
from pyopt.syntax.value_parser import Argument, Ref, ValueParser


class _Labels:
    """The blocks named in one region."""

    def __init__(self) -> None:
        self.blocks: dict[str, Block] = {}
        self.undefined: dict[str, int] = {}  # where each was first mentioned


@mypyc_attr(allow_interpreted_subclasses=True)
class Parser(ValueParser):
    def __init__(
        self,
        source: Source,
        allow_unregistered: bool = False,
        find_op: Callable[[str], OpDef[Any] | None] = dialects.find_op,
    ) -> None:
        super().__init__(source, allow_unregistered)
        self.find_op = find_op
        self.default_dialect = "builtin"
        self.labels = _Labels()
        self._definitions: dict[str, OpDef[Any]] = {}  # by full name, ready to parse

    # For an op's own parser

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        """`{ ... }`, whose entry block has the given arguments."""
        self.expect("{", " to begin a region")
        region = Region()
        if arguments or self.peek() != "}":
            outer_scope, outer_labels = self.scope, self.labels
            self.scope, self.labels = [], _Labels()
            self.descend()
            self._blocks(region, arguments)
            self.depth -= 1
            self.check_labels()
            for name in self.scope:
                del self.values[name]
            self.scope, self.labels = outer_scope, outer_labels
        self.pos += 1
        return region

    def body(self, arguments: Sequence[Argument] = ()) -> Region:
        """A region in which `{}` is a block, so that it can be given its terminator."""
        region = self.region(arguments)
        return region if region.blocks else Region(Block())

    def successor(self) -> Block:
        name = self.peek()
        if len(name) < 2 or name[0] != "^":
            raise self.wrong_token("expected block name")
        if name not in self.labels.blocks:
            self.labels.blocks[name] = Block()
            self.labels.undefined[name] = self.pos
        self.pos += 1
        return self.labels.blocks[name]

    def successor_and_operands(self) -> tuple[Block, list[Value]]:
        """`^bb1(%a, %b : i32, f32)`"""
        block = self.successor()
        if not self.accept("("):
            return block, []
        values = self.typed_operands()
        self.expect(")")
        return block, values

    # Blocks

    def check_labels(self) -> None:
        missing = [self.loc(at) for at in self.labels.undefined.values()]
        if missing:
            message = "reference to an undefined block"
            raise DiagnosticError(*[Diagnostic("error", loc, message) for loc in missing])

    def _blocks(self, region: Region, arguments: Sequence[Argument]) -> None:
        if arguments and self.peek().startswith("^"):
            raise self.syntax_error("invalid block name in region with named arguments")
        block = self._block_header() if self.peek().startswith("^") else Block()
        for argument in arguments:
            self._check_unused(argument.ref)
            self._add_argument(block, argument)
        tokens = self.tokens
        while True:
            region.insert(block)
            while tokens[self.pos] != "}" and tokens[self.pos][:1] != "^":
                block.insert(self.operation())
            if tokens[self.pos] == "}":
                return
            block = self._block_header()

    def _check_unused(self, ref: Ref) -> None:
        name = self.tokens[ref]
        if name in self.values or name in self.forward:
            seen_at = self.defined_at[name] if name in self.values else self.forward[name][1]
            raise self.syntax_error(f"region entry argument '{name}' is already in use", ref).note(
                self.loc(seen_at), "previously referenced here"
            )

    def _add_argument(self, block: Block, argument: Argument) -> None:
        value = block.add_argument(argument.type, argument.loc or self.loc(argument.ref))
        self.define(self.tokens[argument.ref], value, argument.ref)

    def _block_header(self) -> Block:
        at, name = self.pos, self.peek()
        block = self.successor()
        if self.labels.undefined.pop(name, None) is None:
            raise self.syntax_error(f"redefinition of block '{name}'", at)
        if self.peek() == "(":
            self.delimited("()", lambda: self._block_argument(block))
        self.expect(":", " after block name")
        return block

    def _block_argument(self, block: Block) -> None:
        ref = self.new_name()
        self.expect(":", " and type for SSA operand")
        self._add_argument(block, Argument(ref, self.type(), self.trailing_location()))

    # Operations

    def operation(self) -> Operation:
        tokens, start = self.tokens, self.pos
        if tokens[start][:1] != "%":
            return self._unnamed_operation()
        if tokens[start + 1] == "=" and tokens[start] != "%" and "#" not in tokens[start]:
            self.pos = start + 2
            op = self._unnamed_operation()
            if len(op.results) == 1:
                self.define(tokens[start], op.results[0], start)
                return op
            groups = [(start, 1)]
        else:
            groups = self.comma_separated(self._result_group)
            self.expect("=", " after SSA name")
            op = self._unnamed_operation()
        self._name_results(op, groups)
        return op

    def _result_group(self) -> tuple[Ref, int]:
        if not self.at_operand():
            raise self.wrong_token("expected valid ssa identifier")
        ref = self.new_name()
        count = self.natural("expected integer number of results") if self.accept(":") else 1
        if count < 1:
            raise self.syntax_error(
                "expected named operation to have at least 1 result", self.pos - 1
            )
        return ref, count

    def _name_results(self, op: Operation, groups: list[tuple[Ref, int]]) -> None:
        start, named = groups[0][0], sum([count for _, count in groups])
        if not op.results:
            raise self.syntax_error("cannot name an operation with no results", start)
        if named != len(op.results):
            raise self.syntax_error(
                f"operation defines {len(op.results)} results but was provided {named} to bind",
                start,
            )
        results = iter(op.results)
        for ref, count in groups:
            for number in range(count):
                self.define(self.tokens[ref] + (f"#{number}" if number else ""), next(results), ref)

    def _unnamed_operation(self) -> Operation:
        at = self.pos
        loc = TokenLocation(self.stream, at)
        definition = self._definitions.get(self.tokens[at])
        outer_op, outer_dialect = self.custom_op, self.default_dialect
        if definition is None and self.at_string():
            self.custom_op = ""
            op = self._generic_operation(loc)
        else:
            definition = definition or self._custom_definition()
            self.custom_op, self.default_dialect = definition.name, definition.default_dialect
            self.op_start, self.pos = at, at + 1
            op = self._custom_operation(definition, OpState(loc, at))
        self.custom_op, self.default_dialect = outer_op, outer_dialect
        if self.tokens[self.pos] == "loc":
            op.loc = self.trailing_location() or loc
        return op

    def _custom_definition(self) -> OpDef[Any]:
        written = self.peek().partition("<")[0]
        if not is_word(written) or INTEGER_TYPE.fullmatch(written):
            raise self.wrong_token("expected operation name in quotes")
        name = written if "." in written else f"{self.default_dialect}.{written}"
        definition = self.find_op(name)
        if definition is None:
            raise unknown_custom_op(self, written, name)
        compile_format(definition)
        if definition.parse is None:
            raise self.syntax_error(f"custom op '{name}' has no custom assembly form")
        if name == written:
            self._definitions[name] = definition
        return definition

    def _custom_operation(self, definition: OpDef[Any], state: OpState) -> Operation:
        assert definition.parse is not None
        definition.parse(self, state)
        attrs = definition.schema.defaults
        if state.attrs:
            attrs = {**attrs, **state.attrs} if attrs else state.attrs
        op: Operation = definition.kind(
            definition,
            state.loc,
            state.operands,
            state.types,
            attrs,
            state.regions,
            state.successors,
        )
        if op.regions and self.overtaken and not self.overtaken.isdisjoint(op.operands):
            raise op.error("uses a value that is defined inside its own region")
        if definition.implicit_terminator:
            for region in op.regions:
                self._ensure_terminator(region, definition.implicit_terminator, op.loc)
        if definition.infer_types is not None and not state.types:
            check_inputs(op)
            op.set_result_types(definition.infer_types(op))
        return op

    def _ensure_terminator(self, region: Region, name: str, loc: Location) -> None:
        if region.blocks:
            last = region.blocks[-1].last
            if last is None or not last.definition.is_terminator:
                terminator = self.find_op(name)
                assert terminator is not None
                make = terminator.build if terminator.schema.regions else terminator.create
                region.blocks[-1].insert(make(loc))

    def _generic_operation(self, loc: Location) -> Operation:
        definition = self._generic_definition()
        self.expect("(", " to start operand list")
        refs = self.operands()
        self.expect(")", " to end operand list")
        successors: list[Block] = []
        if self.peek() == "[":
            if definition.is_registered and not definition.is_terminator:
                raise self.syntax_error("successors in non-terminator")
            self.pos += 1
            if self.peek() == "]":
                raise self.wrong_token("expected list element")
            successors = self.comma_separated_until("]", self.successor)
        properties: Attribute | None = None
        if self.accept("<"):
            properties = self.attribute()
            self.expect(">", " to close properties")
        regions: list[Region] = []
        if self.accept("("):
            regions = self.comma_separated(self.region)
            self.expect(")", " to end region list")
        attrs = self.attr_dict()

        self.expect(":", " followed by operation type")
        at = self.pos
        type = self.type()
        if not isinstance(type, FunctionType):
            raise self.syntax_error("expected function type", at)
        if len(type.inputs) != len(refs):
            noun = "operand type " if len(refs) == 1 else "operand types"
            raise self.syntax_error(f"expected {len(refs)} {noun} but had {len(type.inputs)}", at)
        if properties is not None:
            attrs.update(inherent_attrs(definition, properties, loc))
        operands = self.resolve_each(refs, type.inputs)
        op: Operation = definition.create(loc, operands, type.results, attrs, regions, successors)
        return op

    def _generic_definition(self) -> OpDef[Any]:
        at, name = self.pos, self.string()
        if not name:
            raise self.syntax_error("empty operation name is invalid", at)
        if "\0" in name:
            raise self.syntax_error("null character not allowed in operation name", at)
        definition = self.find_op(name)
        if definition is not None:
            return definition
        check_unregistered(self, name, at, self.allow_unregistered)
        return dialects.unregistered_op(name)
