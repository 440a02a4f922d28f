"""Prints a module as LLVM IR text with typed pointers, which LLVM 15 and later versions read."""

import struct
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache

from pyopt.ir.core import Block, Value
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import F32, F64, I1, I8, I32, FloatType, Type, VectorType
from pyopt.translate.llvm.module import (
    CASTS,
    FLOAT_ARITHMETIC,
    INTEGER_ARITHMETIC,
    Aggregate,
    Attributes,
    Function,
    Global,
    Instruction,
    Module,
    Node,
    Scalar,
    Undefined,
    constant_expression,
    instructions,
)
from pyopt.translate.llvm.types import (
    ArrayType,
    PointerType,
    StructType,
    format_name,
    format_string,
    format_type,
    width,
)

_LAYOUT = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
_HEX_PREFIXES = {"f16": "H", "bf16": "R", "f80": "K", "f128": "L"}
_LEADING_KEYWORDS = ("internal", "linkonce_odr", "spir_func", "spir_kernel")


def print_module(module: Module) -> str:
    return _Printer(module).print()


class Names:
    """Hands out the names of one scope: each once, and numbers for what has none."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.clashes: Counter[str] = Counter()
        self.numbered = 0

    def unique(self, wanted: str) -> str:
        name = wanted
        while name in self.taken:
            self.clashes[wanted] += 1
            name = f"{wanted}.{self.clashes[wanted]}"
        self.taken.add(name)
        return name

    def take(self, wanted: str) -> str:
        if wanted:
            return format_name(self.unique(wanted))
        self.numbered += 1
        return str(self.numbered - 1)


def _format_scalar(constant: Scalar) -> str:
    type, bits = constant.type, constant.bits
    if type is I1:
        return "true" if bits else "false"
    if not isinstance(type, FloatType):
        return str(to_signed(bits, width(type)))
    return format_float_bits(bits, type)


def format_float_bits(bits: int, type: FloatType) -> str:
    """In hexadecimal, which is exact. A `float` is written as the `double` of the same value."""
    if type.name in _HEX_PREFIXES:
        if type.width == 128:
            bits = bits % 2**64 << 64 | bits >> 64
        return f"0x{_HEX_PREFIXES[type.name]}{bits:0{type.width // 4}X}"
    if type is F32 and F32.format.is_nan(bits):
        bits = F64.format.overflow(F32.format.is_negative(bits)) | bits % (1 << 23) << 29
    elif type is F32:
        (bits,) = struct.unpack("<Q", struct.pack("<d", F32.format.to_float(bits)))
    return f"0x{bits:016X}"


def _words(*parts: str) -> str:
    return " ".join(filter(None, parts))


class _Printer:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.type: Callable[[Type], str] = cache(format_type)
        self.names: dict[Value | Block, str] = {}
        self.edges: Counter[tuple[Block, Block]] = Counter()
        self.nodes: list[Node] = []
        self.node_numbers: dict[Node, int] = {}

    def print(self) -> str:
        module = self.module
        is_narrow = module.size_type is I32
        lines = [
            f'target datalayout = "e-{"p:32:32-" * is_narrow}{_LAYOUT}"',
            f'target triple = "{"spir" if is_narrow else "spir64"}-unknown-unknown"',
            "",
        ]
        lines += [f"{self.type(s)} = type {s.format_body(format_type)}" for s in module.structs]
        symbols, names = [*module.globals, *module.functions], Names()
        # A name that the linker sees has the first claim.
        for symbol in sorted(symbols, key=lambda s: s.is_internal or not s.name):
            self.names[symbol] = "@" + names.take(symbol.name)
        lines += map(self.variable, module.globals)
        for function in module.functions:
            lines += ["", *self.function(function)]
        lines.append("")
        lines += [f"!{name} = {self.node_body(node)}" for name, node in module.metadata.items()]
        for number, node in enumerate(self.nodes):  # grows as nodes mention others
            lines.append(f"!{number} = {'distinct ' * node.is_distinct}{self.node_body(node)}")
        return "\n".join(lines) + "\n"

    # Values

    def value(self, value: Value) -> str:
        if value not in self.names:
            self.names[value] = self.constant(value)
        return self.names[value]

    def typed(self, *values: Value) -> str:
        return ", ".join([f"{self.type(value.type)} {self.value(value)}" for value in values])

    def constant(self, value: Value) -> str:
        if isinstance(value, Scalar):
            return _format_scalar(value)
        if isinstance(value, Aggregate):
            return self.aggregate(value)
        if op := constant_expression(value):
            operands = self.operands(op) if op.name in _CONSTANT_FORMS else self.typed(*op.operands)
            return _words(op.name, *sorted(op.flags), f"({operands})")
        if isinstance(value, Undefined):
            return "undef"
        return "null" if isinstance(value.type, PointerType) else "zeroinitializer"

    def aggregate(self, value: Aggregate) -> str:
        type, elements = value.type, value.elements
        if isinstance(type, ArrayType) and type.element is I8:
            data = bytes(element.bits for element in elements if isinstance(element, Scalar))
            if len(data) == len(elements):
                return "c" + format_string(data.decode(errors="surrogateescape"))
        listed = self.typed(*elements)
        if isinstance(type, StructType):
            return type.enclose(listed)
        return f"<{listed}>" if isinstance(type, VectorType) else f"[{listed}]"

    def node(self, node: Node) -> str:
        if node not in self.node_numbers:
            self.node_numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return f"!{self.node_numbers[node]}"

    def node_body(self, node: Node) -> str:
        return f"!{{{', '.join(map(self.node_operand, node.operands))}}}"

    def node_operand(self, operand: Node | str | Value | None) -> str:
        if isinstance(operand, Node):
            return self.node(operand)
        if isinstance(operand, str):
            return "!" + format_string(operand)
        if isinstance(operand, Function):
            parameters = ", ".join([self.type(value.type) for value in operand.parameters])
            return f"{self.type(operand.result)} ({parameters})* {self.names[operand]}"
        return "null" if operand is None else self.typed(operand)

    # Symbols

    def variable(self, variable: Global) -> str:
        pointer, initializer = variable.pointer, variable.initializer
        line = _words(
            f"{self.names[variable]} =",
            *sorted(variable.attributes - {"constant"}),
            "external" * (initializer is None),
            f"addrspace({pointer.space})" * bool(pointer.space),
            "constant" if "constant" in variable.attributes else "global",
            self.typed(initializer) if initializer else self.type(pointer.pointee),
        )
        line += f", align {variable.align}" * bool(variable.align)
        return ", ".join([line, *self.attachments(variable.metadata)])

    def attachments(self, metadata: Mapping[str, Node]) -> list[str]:
        return [f"!{kind} {self.node(node)}" for kind, node in metadata.items()]

    def parameter(self, type: Type, attributes: Attributes, name: str) -> str:
        pointee = f"({self.type(attributes.pointee)})" if attributes.pointee else ""
        words = [word + pointee * (word in ("byval", "sret")) for word in sorted(attributes.words)]
        align = f"align {attributes.align}" * bool(attributes.align)
        return _words(self.type(type), *words, align, name)

    def result(self, function: Function) -> str:
        return _words(*sorted(function.result_attributes.words), self.type(function.result))

    def function(self, function: Function) -> list[str]:
        self.name_locals(function)
        parameters = [
            self.parameter(parameter.type, attributes, self.names[parameter])
            for parameter, attributes in zip(function.parameters, function.parameter_attributes)
        ]
        header = _words(
            *[word for word in _LEADING_KEYWORDS if word in function.attributes],
            self.result(function),
            f"{self.names[function]}({', '.join(parameters + ['...'] * function.is_variadic)})",
            *sorted(function.attributes.difference(_LEADING_KEYWORDS)),
        )
        attachments = self.attachments(function.metadata)
        if function.is_declaration:
            return [_words("declare", *attachments, header)]
        lines = [_words("define", header, *attachments, "{")]
        blocks = function.body.blocks
        self.edges = Counter((block, target) for block in blocks for target in block.successors)
        for block in blocks:
            lines.append(self.names[block][1:] + ":")
            lines += map(self.instruction, instructions(block))
        return [*lines, "}"]

    def name_locals(self, function: Function) -> None:
        names = Names()
        for parameter in function.parameters:
            self.names[parameter] = "%" + names.take(parameter.name)
        for block in function.body.blocks:
            self.names[block] = "%" + names.take(self.module.block_names.get(block, ""))
            for op in block.ops:
                for result in op.results:
                    self.names[result] = "%" + names.take(result.name)

    # Instructions

    def instruction(self, op: Instruction) -> str:
        line = _words(op.name, *sorted(op.flags), op.predicate, self.operands(op))
        if op.align and op.name != "call":
            line += f", align {op.align}"
        if op.metadata:
            line = ", ".join([line, *self.attachments(op.metadata)])
        return f"  {self.names[op.results[0]]} = {line}" if op.results else f"  {line}"

    def operands(self, op: Instruction) -> str:
        form = _FORMS.get(op.name)
        return form(self, op) if form else self.typed(*op.operands)

    def binary(self, op: Instruction) -> str:
        return f"{self.typed(op.operands[0])}, {self.value(op.operands[1])}"

    def cast(self, op: Instruction) -> str:
        return f"{self.typed(*op.operands)} to {self.type(op.result.type)}"

    def phi(self, op: Instruction) -> str:
        entries = [
            f"[ {self.value(value)}, {self.names[block]} ]"
            for value, block in zip(op.operands, op.incoming)
            for _ in range(self.edges[block, op.block])
        ]
        return f"{self.type(op.result.type)} {', '.join(entries)}"

    def call(self, op: Instruction) -> str:
        callee = op.callee
        align = f"align {op.align} " * bool(op.align)
        arguments = [
            self.parameter(
                value.type,
                attributes,
                align * isinstance(value.type, PointerType) + self.value(value),
            )
            for value, attributes in zip(op.operands, callee.parameter_attributes)
        ]
        arguments += map(self.typed, op.operands[len(arguments) :])
        fixed = "".join(f"{self.type(parameter.type)}, " for parameter in callee.parameters)
        return _words(
            *callee.attributes & {"spir_func", "spir_kernel"},
            self.result(callee),
            f"({fixed}...)" * callee.is_variadic,
            f"{self.names[callee]}({', '.join(arguments)})",
        )

    def alloca(self, op: Instruction) -> str:
        assert isinstance(op.result.type, PointerType)
        return self.type(op.result.type.pointee)

    def shuffle(self, op: Instruction) -> str:
        mask = ", ".join(f"i32 {index}" if index >= 0 else "i32 undef" for index in op.literals)
        return f"{self.typed(*op.operands)}, <{len(op.literals)} x i32> <{mask}>"

    def with_path(self, op: Instruction) -> str:
        return ", ".join([self.typed(*op.operands), *map(str, op.literals)])

    def branch(self, op: Instruction) -> str:
        labels = [f"label {self.names[block]}" for block in op.successors]
        return ", ".join([*map(self.typed, op.operands), *labels])

    def switch(self, op: Instruction) -> str:
        (selector,), (default, *targets) = op.operands, op.successors
        cases = "".join(
            f"    {self.typed(Scalar(selector.type, case))}, label {self.names[target]}\n"
            for case, target in zip(op.literals, targets)
        )
        return f"{self.typed(selector)}, label {self.names[default]} [\n{cases}  ]"


# The instructions whose operands are more than a list of typed values.
_FORMS: dict[str, Callable[[_Printer, Instruction], str]] = {
    **dict.fromkeys([*INTEGER_ARITHMETIC, *FLOAT_ARITHMETIC, "icmp", "fcmp"], _Printer.binary),
    **dict.fromkeys(CASTS, _Printer.cast),
    "phi": _Printer.phi,
    "call": _Printer.call,
    "alloca": _Printer.alloca,
    "load": lambda p, op: f"{p.type(op.result.type)}, {p.typed(*op.operands)}",
    "getelementptr": lambda p, op: f"{p.type(op.element)}, {p.typed(*op.operands)}",
    "shufflevector": _Printer.shuffle,
    "extractvalue": _Printer.with_path,
    "insertvalue": _Printer.with_path,
    "ret": lambda p, op: p.typed(*op.operands) or "void",
    "br": _Printer.branch,
    "switch": _Printer.switch,
}
_CONSTANT_FORMS = frozenset([*CASTS, "getelementptr"])
