"""Parses the body of a function."""

from collections.abc import Callable

from pyopt.ir.core import Block, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.locations import Location
from pyopt.ir.types import I1, FunctionType, Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import (
    CASTS,
    FLOAT_ARITHMETIC,
    INTEGER_ARITHMETIC,
    Aggregate,
    Function,
    Instruction,
    Scalar,
    Undefined,
    Zero,
    replace_stand_ins,
)
from pyopt.translate.llvm.parse_values import FLAGS, ValueParser
from pyopt.translate.llvm.signatures import FLOAT_PREDICATES, INTEGER_PREDICATES
from pyopt.translate.llvm.tokens import is_name
from pyopt.translate.llvm.types import (
    VOID,
    ArrayType,
    PointerType,
    StructType,
    differ_in_pointee_at_most,
    format_name,
    format_type,
    lanes,
)

_ORDERINGS = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"]
_UNSUPPORTED = """invoke callbr indirectbr resume va_arg landingpad catchswitch catchret catchpad
    cleanupret cleanuppad""".split()

# Calls that say nothing about what the program computes, and whose operands are metadata.
ANNOTATIONS = ("@llvm.dbg.", "@llvm.experimental.noalias.scope.decl")


class BodyParser:
    def __init__(self, p: ValueParser, function: Function, block_names: dict[Block, str]) -> None:
        self.p = p
        self.function = function
        self.block_names = block_names
        self.builder = Builder(function.loc)
        self.values: dict[str, Value] = {}
        self.blocks: dict[str, Block] = {}
        self.undefined: dict[str, Location] = {}
        self.resolved: dict[Value, Value] = {}
        self.numbered = 0

    # Names

    def fresh_key(self, key: str) -> str:
        """The key for a new definition. One without a name takes the next number."""
        if not key:
            key = f"%{self.numbered}"
        if key[1:].isdigit():
            self.numbered = int(key[1:20]) + 1
        if (key in self.values or key in self.blocks) and not self.undefined.pop(key, None):
            raise error(self.builder.loc, f"'{key}' is defined twice")
        return key

    def define(self, key: str, value: Value) -> None:
        key = self.fresh_key(key)
        if key in self.blocks:
            raise error(self.builder.loc, f"'{key}' is used as a label")
        if key in self.values:
            self.check_type(self.builder.loc, key, value, self.values[key].type)
            self.resolved[self.values[key]] = value
        self.values[key] = value
        value.name = self.p.name_in(key)

    def check_type(self, loc: Location, key: str, value: Value, type: Type) -> None:
        is_loose = self.p.has_opaque_pointers and differ_in_pointee_at_most(value.type, type)
        if value.type is not type and not is_loose:
            raise error(
                loc, f"'{key}' has the type '{format_type(value.type)}', not '{format_type(type)}'"
            )

    def value(self, type: Type) -> Value:
        p = self.p
        token = p.tokens[p.index]
        value = self.values.get(token)
        if value is not None and value.type is type:
            p.index += 1
            return value
        if not is_name(token, "%"):
            return p.constant(type)
        loc, key = p.here(), p.key()
        if key in self.blocks:
            raise error(loc, f"'{key}' is a label")
        if key not in self.values:
            self.values[key] = Value(type, None, 0)
            self.undefined[key] = loc
        self.check_type(loc, key, self.values[key], type)
        return self.values[key]

    def typed_value(self) -> Value:
        return self.value(self.p.sized_type())

    def next_value(self) -> Value:
        self.p.expect(",")
        return self.typed_value()

    def block(self) -> Block:
        if not is_name(self.p.peek(), "%"):
            raise self.p.expected("a label")
        loc, key = self.p.here(), self.p.key()
        if key in self.values:
            raise error(loc, f"'{key}' is not a label")
        if key not in self.blocks:
            self.blocks[key] = Block()
            self.undefined[key] = loc
        return self.blocks[key]

    def label(self) -> Block:
        self.p.expect("label")
        return self.block()

    def next_label(self) -> Block:
        self.p.expect(",")
        return self.label()

    # Blocks

    def parse(self, parameter_keys: list[str]) -> None:
        for key, parameter in zip(parameter_keys, self.function.parameters):
            self.define(key, parameter)
        self.p.expect("{")
        self.parse_block(self.function.body.entry)
        while not self.p.accept("}"):
            self.function.body.insert(self.parse_block(Block()))
        for key, loc in self.undefined.items():
            raise error(loc, f"'{key}' is not defined")
        replace_stand_ins(self.resolved)

    def parse_block(self, unmentioned: Block) -> Block:
        p = self.p
        self.builder.loc = p.here()
        key = ""
        if p.peek()[1:].endswith(":"):
            label = p.take()[:-1]
            key = "%" + (format_name(p.decode(label)) if label[-1] == '"' else label)
        key = self.fresh_key(key)
        if key in self.values:
            raise error(self.builder.loc, f"'{key}' is used as a value")
        block = self.builder.block = self.blocks.setdefault(key, unmentioned)
        if name := p.name_in(key):
            self.block_names[block] = name
        while block.last is None or not block.last.definition.is_terminator:
            self.parse_instruction(block)
        return block

    def parse_instruction(self, block: Block) -> None:
        p = self.p
        self.builder.loc = p.here()
        key = ""
        tokens = p.tokens
        if tokens[p.index + 1] == "=" and is_name(tokens[p.index], "%"):
            key = p.key()
            p.index += 1
        if tokens[p.index] in ("tail", "musttail", "notail") and p.peek_second() == "call":
            p.index += 1
        name = tokens[p.index]
        if name not in _SYNTAX:
            if name.startswith("#dbg_") and not key:
                p.take()
                p.skip_brackets()
                return
            if name in _UNSUPPORTED:
                raise error(p.here(), f"unsupported instruction '{name}'")
            raise p.expected("an instruction")
        p.index += 1
        flags, before = p.flags() if tokens[p.index] in FLAGS else None, block.last
        _SYNTAX[name](self, name)
        op = block.last
        if op is before or not isinstance(op, Instruction):
            return  # an annotation
        if flags:
            op.flags = flags
            if "atomic" in flags:
                op.orderings = self.orderings(1)
        self.parse_suffixes(op)
        if op.results:
            self.define(key, op.results[0])
        elif key:
            raise error(op.loc, f"'{name}' has no result to name")

    def parse_suffixes(self, op: Instruction) -> None:
        p = self.p
        while p.accept(","):
            if p.accept("align"):
                op.align = p.alignment()
            elif is_name(p.peek(), "!"):
                kind = p.take()[1:]
                op.metadata = {**op.metadata, kind: p.node()}
            else:
                raise p.expected("an alignment or metadata")

    def has_more_operands(self) -> bool:
        following = self.p.peek_second() if self.p.peek() == "," else "!"
        return following[:1] != "!" and following != "align"

    # Instructions, each from after its flags

    def binary(self, name: str) -> None:
        type = self.p.sized_type()
        left = self.value(type)
        self.p.expect(",")
        self.builder.add(name, (left, self.value(type)), type)

    def unary(self, name: str) -> None:
        operand = self.typed_value()
        self.builder.add(name, (operand,), operand.type)

    def compare(self, name: str) -> None:
        predicates = INTEGER_PREDICATES if name == "icmp" else FLOAT_PREDICATES
        predicate, type = self.p.one_of(predicates, "a predicate"), self.p.sized_type()
        left = self.value(type)
        self.p.expect(",")
        self.builder.compare(name, predicate, left, self.value(type))

    def cast(self, name: str) -> None:
        source = self.typed_value()
        self.p.expect("to")
        self.builder.value(name, self.p.sized_type(), source)

    def select(self, name: str) -> None:
        self.builder.select(self.typed_value(), self.next_value(), self.next_value())

    def phi(self, name: str) -> None:
        type = self.p.sized_type()
        incoming = {}
        while True:
            self.p.expect("[")
            value = self.value(type)
            self.p.expect(",")
            incoming[self.block()] = value
            self.p.expect("]")
            if not self.has_more_operands():
                break
            self.p.expect(",")
        self.builder.phi(type, incoming)

    def call(self, name: str) -> None:
        p = self.p
        p.attributes()
        type = p.type()
        if not is_name(p.peek(), "@"):
            raise error(p.here(), "only direct calls are supported")
        if p.peek().startswith(ANNOTATIONS):
            p.take()
            p.skip_brackets()
            p.attributes()
            while p.accept(","):
                p.take()
                p.node()
            return
        callee = p.function()
        p.expect("(")
        result = type.results[0] if isinstance(type, FunctionType) else type
        alignments: list[int] = []
        arguments = p.separated(lambda: self.argument(alignments), ")")
        self.builder.call(callee, arguments, result).align = min(alignments, default=0)
        p.attributes()
        if p.peek() == "[":
            p.skip_brackets()  # operand bundles, as on llvm.assume

    def argument(self, alignments: list[int]) -> Value:
        type, attributes = self.p.sized_type(), self.p.attributes()
        if isinstance(type, PointerType):
            alignments.append(attributes.align)
        return self.value(type)

    def alloca(self, name: str) -> None:
        type = self.p.sized_type()
        if not self.has_more_operands():
            self.builder.alloca(type)
            return
        count = self.next_value()
        if not isinstance(count, Scalar):
            raise error(self.builder.loc, "unsupported 'alloca' of a size that is not constant")
        align = 0
        if self.p.peek() == "," and self.p.peek_second() == "align":
            self.p.index += 2
            align = self.p.alignment()
        array = self.builder.alloca(ArrayType.get(count.bits, type), align)
        self.builder.value("bitcast", PointerType.get(type), array)

    def load(self, name: str) -> None:
        self.builder.value(name, self.p.sized_type(), self.next_value())

    def store(self, name: str) -> None:
        self.builder.add(name, (self.typed_value(), self.next_value()))

    def element_pointer(self, name: str) -> None:
        element, base = self.p.sized_type(), self.next_value()
        indices = []
        while self.has_more_operands():
            indices.append(self.next_value())
        self.builder.element_pointer(element, base, indices)

    def orderings(self, count: int) -> list[str]:
        if self.p.accept("syncscope"):
            self.p.skip_brackets()  # the translation synchronises the whole device
        return [self.p.one_of(_ORDERINGS, "a memory ordering") for _ in range(count)]

    def read_modify_write(self, name: str) -> None:
        operation, pointer, value = self.p.take(), self.typed_value(), self.next_value()
        op = self.builder.add(name, (pointer, value), value.type)
        op.predicate, op.orderings = operation, self.orderings(1)

    def compare_exchange(self, name: str) -> None:
        operands = self.typed_value(), self.next_value(), self.next_value()
        op = self.builder.add(name, operands, StructType.literal([operands[1].type, I1]))
        op.orderings = self.orderings(2)

    def fence(self, name: str) -> None:
        self.builder.add(name).orderings = self.orderings(1)

    def extract_element(self, name: str) -> None:
        self.builder.extract_element(self.typed_value(), self.next_value())

    def insert_element(self, name: str) -> None:
        self.builder.insert_element(self.typed_value(), self.next_value(), self.next_value())

    def shuffle(self, name: str) -> None:
        first, second, mask = self.typed_value(), self.next_value(), self.next_value()
        elements = mask.elements if isinstance(mask, Aggregate) else [mask] * lanes(mask.type)
        self.builder.shuffle(first, second, list(map(self.chosen_lane, elements)))

    def chosen_lane(self, element: Value) -> int:
        if isinstance(element, Scalar):
            return element.bits
        if isinstance(element, (Zero, Undefined)):
            return 0 if isinstance(element, Zero) else -1
        raise error(self.builder.loc, "the mask of 'shufflevector' must be constant")

    def path(self) -> list[int]:
        path: list[int] = []
        while not path or self.has_more_operands():
            self.p.expect(",")
            path.append(self.p.count())
        return path

    def extract_value(self, name: str) -> None:
        self.builder.extract_value(self.typed_value(), self.path())

    def insert_value(self, name: str) -> None:
        self.builder.insert_value(self.typed_value(), self.next_value(), self.path())

    def ret(self, name: str) -> None:
        self.builder.add(name, () if self.p.accept("void") else (self.typed_value(),))

    def branch(self, name: str) -> None:
        if self.p.peek() == "label":
            self.builder.jump(self.label())
        else:
            condition = self.typed_value()
            self.builder.add(name, (condition,), VOID, (self.next_label(), self.next_label()))

    def switch(self, name: str) -> None:
        selector, targets, cases = self.typed_value(), [self.next_label()], []
        self.p.expect("[")
        while not self.p.accept("]"):
            loc, case = self.p.here(), self.p.typed_constant()
            if not isinstance(case, Scalar) or case.type is not selector.type:
                raise error(loc, f"a case must be a number of type '{format_type(selector.type)}'")
            cases.append(case.bits)
            targets.append(self.next_label())
        self.builder.add(name, (selector,), VOID, tuple(targets)).literals = cases

    def unreachable(self, name: str) -> None:
        self.builder.add(name)


_SYNTAX: dict[str, Callable[[BodyParser, str], None]] = {
    **dict.fromkeys([*INTEGER_ARITHMETIC, *FLOAT_ARITHMETIC], BodyParser.binary),
    **dict.fromkeys(CASTS, BodyParser.cast),
    "fneg": BodyParser.unary,
    "freeze": BodyParser.unary,
    "icmp": BodyParser.compare,
    "fcmp": BodyParser.compare,
    "select": BodyParser.select,
    "phi": BodyParser.phi,
    "call": BodyParser.call,
    "alloca": BodyParser.alloca,
    "load": BodyParser.load,
    "store": BodyParser.store,
    "getelementptr": BodyParser.element_pointer,
    "atomicrmw": BodyParser.read_modify_write,
    "cmpxchg": BodyParser.compare_exchange,
    "fence": BodyParser.fence,
    "extractelement": BodyParser.extract_element,
    "insertelement": BodyParser.insert_element,
    "shufflevector": BodyParser.shuffle,
    "extractvalue": BodyParser.extract_value,
    "insertvalue": BodyParser.insert_value,
    "ret": BodyParser.ret,
    "br": BodyParser.branch,
    "switch": BodyParser.switch,
    "unreachable": BodyParser.unreachable,
}
