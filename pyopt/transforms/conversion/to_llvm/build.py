"""Helpers that build the llvm ops that many patterns need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count, product
from typing import Any

from pyopt.dialects import llvm
from pyopt.ir.attributes import Attribute, SymbolRefAttr
from pyopt.ir.core import Operation, Value, types_of
from pyopt.ir.diagnostics import error
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.enums import EnumAttr
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.symbols import SYMBOL_TABLE, symbol_name
from pyopt.ir.types import (
    I1,
    I8,
    INDEX,
    FloatType,
    TensorType,
    Type,
    VectorType,
    bit_width,
    element_type,
    with_element,
)
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.conversion import ConversionRewriter
from pyopt.transforms.conversion.to_llvm.types import llvm_types

Builder = ConversionRewriter
Index = Value | int


def constant(b: Builder, number: float, type: Type) -> Value:
    """A scalar, or a 1-D splat vector."""
    element = element_type(type)
    attr: Attribute
    if isinstance(element, FloatType):
        attr = FloatAttr.get(float(number), element)
    else:
        attr = IntegerAttr.get(int(number), element)
    if isinstance(type, VectorType):
        attr = DenseElementsAttr.splat(type, attr)
    return b.value(llvm.CONSTANT, value=attr, result=type)


def index(b: Builder, number: Index) -> Value:
    """A value as it is, and a number as a constant of the type that `index` becomes."""
    if isinstance(number, Value):
        return number
    return b.value(llvm.CONSTANT, value=IntegerAttr.get(number, INDEX), result=llvm_types(b).index)


def poison(b: Builder, type: Type) -> Value:
    return b.value(llvm.POISON, result=type)


def extract(b: Builder, container: Value, *position: int) -> Value:
    type = llvm.member_type(container.type, position)
    return b.value(llvm.EXTRACT_VALUE, container, position=position, result=type)


def insert(b: Builder, container: Value, member: Value, *position: int) -> Value:
    return b.value(llvm.INSERT_VALUE, container, member, position=position, result=container.type)


def aggregate(b: Builder, type: Type, members: Sequence[Value]) -> Value:
    result = poison(b, type)
    for position, member in enumerate(members):
        result = insert(b, result, member, position)
    return result


def members(b: Builder, struct: Value) -> list[Value]:
    assert isinstance(struct.type, llvm.StructType)
    return [extract(b, struct, position) for position in range(len(struct.type.members))]


def gep(b: Builder, base: Value, element: Type, *indices: Index, flags: int = 0) -> Value:
    """A vector among the indices gives a vector of addresses."""
    shapes = [i.type for i in indices if isinstance(i, Value) and isinstance(i.type, VectorType)]
    type = shapes[0].with_element(base.type) if shapes else base.type
    fields = llvm.gep_fields(indices)
    return b.value(llvm.GEP, base, elem_type=element, no_wrap_flags=flags, result=type, **fields)


def size_of(b: Builder, element: Type, elements: Index = 1) -> Value:
    """In bytes, whatever the target's data layout."""
    end = gep(b, b.value(llvm.ZERO, result=llvm.PTR), element, elements)
    return b.value(llvm.PTRTOINT, end, result=llvm_types(b).index)


def alloca(b: Builder, element: Type, elements: Index = 1) -> Value:
    return b.value(llvm.ALLOCA, index(b, elements), elem_type=element, result=llvm.PTR)


def spill(b: Builder, value: Value) -> Value:
    """The address of a copy on the stack."""
    address = alloca(b, value.type)
    b.create(llvm.STORE, value, address)
    return address


def in_space(b: Builder, pointer: Value, type: Type) -> Value:
    return pointer if pointer.type is type else b.value(llvm.ADDRSPACECAST, pointer, result=type)


def compare(b: Builder, predicate: str, lhs: Value, rhs: Value) -> Value:
    kind: Any = llvm.FCMP if isinstance(element_type(lhs.type), FloatType) else llvm.ICMP
    return b.value(kind, lhs, rhs, predicate=predicate, result=with_element(lhs.type, I1))


def select(b: Builder, condition: Value, then: Value, otherwise: Value) -> Value:
    return b.value(llvm.SELECT, condition, then, otherwise, result=then.type)


def resize(b: Builder, value: Value, type: Type, is_signed: bool) -> Value:
    """An integer at another width."""
    if value.type is type:
        return value
    widen: Any = llvm.SEXT if is_signed else llvm.ZEXT
    is_wider = bit_width(type) > bit_width(value.type)
    return b.value(widen if is_wider else llvm.TRUNC, value, result=type)


def intrinsic_op(b: Builder, name: str, *operands: Any, **fields: Any) -> Operation:
    op: Operation = b.create(llvm.intrinsic(name), *operands, **fields)
    return op


def intrinsic(b: Builder, name: str, *operands: Value, **fields: Any) -> Value:
    """Its result has the type of the first operand, unless `result` is given."""
    if "result" not in fields:
        fields["result"] = operands[0].type
    return intrinsic_op(b, name, *operands, **fields).result


def fastmath_of(op: Operation) -> EnumAttr:
    """An op's arith flags as LLVM's, which number them differently."""
    flags, numbers = op.attrs.get("fastmath"), llvm.FASTMATH.keywords.numbers
    words = flags.keyword.split(",") if isinstance(flags, EnumAttr) else []
    return llvm.FASTMATH.get(sum([numbers[word] for word in words]))


def keep_attrs(old: Operation, new: Operation) -> None:
    """Copies the discardable attributes of `old` to `new`."""
    for name, attr in old.discardable_attrs().items():
        new.set_attr(name, attr)


def require_llvm_floats(op: Operation) -> None:
    for type in map(element_type, [*op.operand_types, *op.result_types]):
        if isinstance(type, FloatType) and not llvm.is_compatible(type):
            raise NotApplicable(f"LLVM cannot compute with '{type}'")


Row = Callable[[list[Value], list[Type]], Value | Sequence[Value]]


def by_rows(op: Operation, b: Builder, lower: Row) -> list[Value]:
    """Lower an elementwise op, on each innermost vector if its vectors have several dimensions.

    `lower(operands, result types)` gives the results for one row, or for scalars.
    """
    types, operands, shaped = b.types.convert_all(op.result_types), b.operands(op), op.result.type

    def row(values: list[Value], row_types: list[Type]) -> list[Value]:
        made = lower(values, row_types)
        return [made] if isinstance(made, Value) else list(made)

    if not isinstance(shaped, VectorType) or shaped.rank <= 1:
        return row(operands, types)
    results = [poison(b, type) for type in types]
    for at in product(*map(range, shaped.shape[:-1])):
        rows = [extract(b, v, *at) if isinstance(v.type, llvm.ArrayType) else v for v in operands]
        made = row(rows, [llvm.member_type(type, at) for type in types])
        results = [insert(b, result, part, *at) for result, part in zip(results, made)]
    return results


def lower_through(
    op: Operation, b: Builder, expand: Callable[[Any, Builder], Value], patterns: PatternSet
) -> bool:
    """Expand `op` into ops of other dialects, and convert those alone with `patterns`."""
    previous, result = op.prev, expand(op, b)
    expansion: list[Operation] = []
    new = op.prev
    while new is not None and new is not previous:
        expansion.append(new)
        new = new.prev
    b.replace(op, result)
    for new in reversed(expansion):
        for pattern in patterns.get(new.definition, ())[:1]:
            b.apply(pattern, new)
    return True


# Symbols


def symbol_table(b: Builder) -> Operation:
    """The nearest symbol table around the insertion point."""
    op = b.block.parent_op if b.block else None
    while op is not None and not op.has(SYMBOL_TABLE):
        op = op.parent_op
    if op is None:
        raise NotApplicable("there is no module around it to declare a symbol in")
    return op


def find_member(table: Operation, name: str) -> Operation | None:
    return next((op for op in table.regions[0].entry.ops if symbol_name(op) == name), None)


def call(b: Builder, callee: str, arguments: Sequence[Value], result: Type) -> Operation:
    type = None if result is llvm.VOID else result
    return b.create(llvm.CALL, arguments, callee=SymbolRefAttr.get(callee), result=type)


def declare(b: Builder, name: str, inputs: Sequence[Type], result: Type = llvm.VOID) -> None:
    """Make sure that the module has this function of the C or MLIR runtime."""
    table, type = symbol_table(b), llvm.LLVMFunctionType.get(result, inputs)
    found = find_member(table, name)
    if found is None:
        with b.insertion_guard():
            b.at_start(table.regions[0].entry).create(llvm.FUNC, sym_name=name, function_type=type)
    elif _signature_of(found, b) is not type:
        raise error(found.loc, f"the lowering needs '{name}' to be a function of type '{type}'")


def _signature_of(op: Operation, b: Builder) -> Type | None:
    """A function of another dialect may be about to be converted."""
    if not isinstance(op, FunctionLike):
        return None
    type = op.function_type
    result = llvm_types(b).returned_as(type.results, is_bare=False)
    return llvm.LLVMFunctionType.get(result, b.types.convert_all(type.inputs))


def call_runtime(b: Builder, name: str, *arguments: Value, result: Type = llvm.VOID) -> Operation:
    declare(b, name, types_of(arguments), result)
    return call(b, name, arguments, result)


def global_string(b: Builder, stem: str, text: str) -> Value:
    """The address of a new constant that holds `text` as a C string."""
    table, data = symbol_table(b), text.encode("utf-8", "surrogateescape") + b"\0"
    taken = {symbol_name(op) for op in table.children()}
    name = next(n for k in count(-1) if (n := stem if k < 0 else f"{stem}_{k}") not in taken)
    type = llvm.ArrayType.get(I8, len(data))
    value = DenseElementsAttr.of_bytes(TensorType.get([len(data)], I8), data)
    with b.insertion_guard():
        b.at_start(table.regions[0].entry).create(
            llvm.GLOBAL,
            sym_name=name,
            global_type=type,
            value=value,
            constant=True,
            linkage="private",
        )
    return gep(b, address_of(b, name), type, 0)


def address_of(b: Builder, name: str, type: Type = llvm.PTR) -> Value:
    return b.value(llvm.ADDRESS_OF, global_name=SymbolRefAttr.get(name), result=type)
