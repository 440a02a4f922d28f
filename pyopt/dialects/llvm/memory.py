"""The stack, address arithmetic, loads and stores."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyopt.dialects.llvm import attributes, enums
from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.arithmetic import DEREFERENCEABLE_FORMAT
from pyopt.dialects.llvm.records import keyword
from pyopt.dialects.llvm.types import (
    ArrayType,
    StructType,
    TargetType,
    is_float,
    is_pointer,
    primitive_width,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.effects import Effect
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import (
    ALLOCATE,
    READ,
    WRITE,
    Attr,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    Result,
)
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I32, FunctionType, IntegerType, Type, VectorType
from pyopt.syntax.cursor import is_word
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class AllocaOp(Operation):
    array_size = Operand(c.SIGNLESS_INTEGER)
    alignment = OptionalAttr(c.I64_ATTR)
    elem_type = Attr(c.TYPE_ATTR)
    inalloca = Flag()
    result = Result(lc.POINTER, ALLOCATE)


ALLOCA = define("llvm.alloca", AllocaOp)


@ALLOCA.parser
def parse_alloca(p: Parser, state: OpState) -> None:
    is_inalloca, size = p.accept("inalloca"), p.operand()
    p.expect("x")
    element, state.attrs = p.type(), p.attr_dict()
    p.expect(":")
    at, type = p.pos, p.type()
    if not isinstance(type, FunctionType) or (len(type.inputs), len(type.results)) != (1, 1):
        raise p.error("expected trailing function type with one argument and one result", at)
    alignment = state.attrs.get("alignment")
    if alignment is not None and not isinstance(alignment, IntegerAttr):
        raise p.error("expected integer alignment", p.op_start)
    if alignment is not None and alignment.value == 0:
        del state.attrs["alignment"]
    state.attrs |= {"elem_type": element} | ({"inalloca": UNIT} if is_inalloca else {})
    state.operands, state.types = [p.resolve(size, type.inputs[0])], list(type.results)


@ALLOCA.printer
def print_alloca(op: AllocaOp, p: Printer) -> str:
    is_aligned = op.alignment is not None and op.alignment.value != 0
    elided = ["elem_type", "inalloca", *["alignment"] * (not is_aligned)]
    return (
        f"{' inalloca' * op.inalloca} {p.name(op.array_size)} x {p.show(op.elem_type)}"
        f"{p.attr_dict(op.attrs, elided)} : {p.function_type(op.operand_types, op.result_types)}"
    )


@ALLOCA.type_verifier
def verify_alloca(op: AllocaOp) -> None:
    if isinstance(op.elem_type, TargetType) and not op.elem_type.may_be_in_memory:
        raise op.error("this target extension type cannot be used in alloca")


# In the constant indices of a `getelementptr`, the place of an operand.
DYNAMIC_INDEX: Final = -(2**31)


class GEPOp(Operation):
    base = Operand(lc.POINTERS)
    dynamic_indices = Operands(lc.INTEGERS)
    raw_constant_indices = Attr(c.DENSE_I32_ARRAY, "rawConstantIndices")
    elem_type = Attr(c.TYPE_ATTR)
    no_wrap_flags = Attr(enums.NO_WRAP_FLAGS, "noWrapFlags", IntegerAttr.get(0, I32))
    result = Result(lc.POINTERS)

    @property
    def indices(self) -> list[Value | int]:
        dynamic = iter(self.dynamic_indices)
        return [
            next(dynamic) if i == DYNAMIC_INDEX else i for i in self.raw_constant_indices.values
        ]


def gep_fields(indices: Sequence[Value | int]) -> dict[str, Any]:
    """The fields of a `getelementptr` that hold its indices, as keywords for building one."""
    return {
        "dynamic_indices": [index for index in indices if isinstance(index, Value)],
        "raw_constant_indices": [DYNAMIC_INDEX if isinstance(i, Value) else i for i in indices],
    }


def _parse_indices(p: Parser) -> tuple[list[int], DenseArrayAttr]:
    refs: list[int] = []

    def index() -> int:
        if not p.at_integer():
            refs.append(p.operand())
            return DYNAMIC_INDEX
        at, value = p.pos, p.integer()
        if not DYNAMIC_INDEX < value < 2**31:
            raise p.error("integer value too large", at)
        return value

    return refs, DenseArrayAttr.get(p.comma_separated(index), I32)


_NO_WRAP = keyword(enums.NO_WRAP, enums.NO_WRAP_FLAGS.summary)
DIRECTIVES["GEPIndices"] = Directive(
    _parse_indices,
    lambda op, p, *_: ", ".join(p.name(i) if isinstance(i, Value) else str(i) for i in op.indices),
)
DIRECTIVES["NoWrap"] = Directive(
    lambda p: IntegerAttr.get(_NO_WRAP.parse(p), I32),
    lambda op, p, flags: enums.NO_WRAP.to_text(flags.value),
    lambda p: is_word(p.peek()),
)
GEP = define(
    "llvm.getelementptr",
    GEPOp,
    "(custom<NoWrap>($no_wrap_flags)^)? "
    "$base `[` custom<GEPIndices>($dynamic_indices, $raw_constant_indices) `]` attr-dict "
    "`:` functional-type(operands, results) `,` $elem_type",
    t.PURE,
)


@GEP.type_verifier
def verify_gep(op: GEPOp) -> None:
    if op.raw_constant_indices.values.count(DYNAMIC_INDEX) != len(op.dynamic_indices):
        raise op.error("expected as many dynamic indices as specified in 'rawConstantIndices'")
    if op.no_wrap_flags.value == 1:
        raise op.error("'inbounds_flag' cannot be used directly.")
    type = op.elem_type
    for position, index in enumerate(op.indices[1:], 1):
        if isinstance(type, StructType):
            if isinstance(index, Value):
                raise op.error(f"expected index {position} indexing a struct to be constant")
            if not 0 <= index < len(type.members):
                raise op.error(f"index {position} indexing a struct is out of bounds")
            type = type.members[index]
        elif isinstance(type, (ArrayType, VectorType)):
            type = type.element
        else:
            raise op.error(f"type '{type}' cannot be indexed (index #{position})")


class AnnotatedAccess(Operation):
    """An op that touches memory, with what is promised about the memory that it touches."""

    access_groups = OptionalAttr(attributes.ACCESS_GROUPS)
    alias_scopes = OptionalAttr(attributes.ALIAS_SCOPES)
    noalias_scopes = OptionalAttr(attributes.ALIAS_SCOPES)
    tbaa = OptionalAttr(attributes.TBAA_TAGS)


class AccessOp(AnnotatedAccess):
    alignment = OptionalAttr(c.I64_ATTR)
    is_volatile = Flag("volatile_")
    syncscope = OptionalAttr(c.STRING_ATTR)


class LoadOrStoreOp(AccessOp):
    nontemporal = Flag()
    invariant_group = Flag("invariantGroup")
    ordering = Attr(enums.ORDERING, default=enums.NOT_ATOMIC)

    @property
    def is_ordered(self) -> bool:
        """Whether other accesses may not move across it."""
        return self.is_volatile or self.ordering.value > enums.ORDERING.get("unordered").value


class LoadOp(LoadOrStoreOp):
    addr = Operand(lc.POINTER)
    invariant = Flag()
    dereferenceable = OptionalAttr(attributes.DEREFERENCEABLE)
    result = Result(lc.LOADABLE)


class StoreOp(LoadOrStoreOp):
    value = Operand(lc.LOADABLE)
    addr = Operand(lc.POINTER)


VOLATILE = "(`volatile` $is_volatile^)?"
SYNCSCOPE = "(`syncscope` `(` $syncscope^ `)`)?"
_ATOMIC = f"(`atomic` {SYNCSCOPE} $ordering^)?"
_INVARIANT_GROUP = "(`invariant_group` $invariant_group^)?"

LOAD = define(
    "llvm.load",
    LoadOp,
    f"{VOLATILE} $addr {_ATOMIC} (`invariant` $invariant^)? {_INVARIANT_GROUP} "
    f"{DEREFERENCEABLE_FORMAT} attr-dict `:` type($addr) `->` type($result)",
)
STORE = define(
    "llvm.store",
    StoreOp,
    f"{VOLATILE} $value `,` $addr {_ATOMIC} {_INVARIANT_GROUP} "
    "attr-dict `:` type($value) `,` type($addr)",
)


@LOAD.effects
@STORE.effects
def access_effects(op: LoadOp | StoreOp) -> list[Effect] | None:
    """Unknown if it may synchronize, or stores its own address, which thereby escapes."""
    if op.is_ordered or op.operands.count(op.addr) > 1:
        return None
    return [Effect(READ if isinstance(op, LoadOp) else WRITE, op.addr)]


def may_be_atomic(type: Type) -> bool:
    width = primitive_width(type)
    is_number = isinstance(type, IntegerType) or is_float(type)
    return is_pointer(type) or (is_number and width >= 8 and width.bit_count() == 1)


@LOAD.type_verifier
@STORE.type_verifier
def verify_access(op: LoadOp | StoreOp) -> None:
    if isinstance(op, LoadOp):
        type, unsupported = op.result.type, ("release", "acq_rel")
        if op.dereferenceable and not is_pointer(type):
            raise op.error("expected op to return a single LLVM pointer type")
    else:
        type, unsupported = op.value.type, ("acquire", "acq_rel")
    if op.ordering is enums.NOT_ATOMIC:
        if op.syncscope:
            raise op.error("expected syncscope to be null for non-atomic access")
    elif not may_be_atomic(type):
        raise op.error(f"unsupported type '{type}' for atomic access")
    elif (ordering := enums.ORDERING.keyword(op.ordering)) in unsupported:
        raise op.error(f"unsupported ordering '{ordering}'")
    elif op.alignment is None:
        raise op.error("expected alignment for atomic access")
