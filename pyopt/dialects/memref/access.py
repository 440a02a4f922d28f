"""Reading and writing memory: loads, stores, copies, atomics and prefetches."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.arith import ATOMIC_RMW_KIND
from pyopt.dialects.common.prefetch_hints import Hinted, parse_hints, print_hints
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import is_effect_free
from pyopt.ir.fields import READ, WRITE, Attr, Body, Operand, Operands, OptionalAttr, Result
from pyopt.ir.numbers import FALSE
from pyopt.ir.types import (
    INDEX,
    FloatType,
    MemRefType,
    compatible_shapes,
    element_type,
)
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

_ELEMENT_FORMAT: Final = "$memref `[` $indices `]` attr-dict `:` type($memref)"


def _is_element(field: str, summary: str) -> traits.Trait:
    return traits.type_follows(field, "memref", element_type, summary)


class LoadOp(Operation):
    memref = Operand(c.MEMREF, READ)
    indices = Operands(c.INDEX)
    nontemporal = Attr(c.BOOL_ATTR, fallback=FALSE)
    alignment = OptionalAttr(c.ALIGNMENT_ATTR)
    result = Result()


LOAD = define(
    "memref.load",
    LoadOp,
    _ELEMENT_FORMAT,
    _is_element("result", "result type matches element type of 'memref'"),
    traits.NO_POISON,
)


@LOAD.type_verifier
def verify_load(op: LoadOp) -> None:
    rank = memref_type(op.memref).rank
    if len(op.indices) != rank:
        raise op.error(
            f"incorrect number of indices for load, expected {rank} but got {len(op.indices)}"
        )


class StoreOp(Operation):
    value = Operand()
    memref = Operand(c.MEMREF, WRITE)
    indices = Operands(c.INDEX)
    nontemporal = Attr(c.BOOL_ATTR, fallback=FALSE)
    alignment = OptionalAttr(c.ALIGNMENT_ATTR)


STORE = define(
    "memref.store",
    StoreOp,
    "$value `,` " + _ELEMENT_FORMAT,
    _is_element("value", "type of 'value' matches element type of 'memref'"),
)


@STORE.type_verifier
def verify_store(op: StoreOp) -> None:
    if len(op.indices) != memref_type(op.memref).rank:
        raise op.error("store index operand count not equal to memref rank")


class CopyOp(Operation):
    source = Operand(c.RANKED_OR_UNRANKED_MEMREF, READ)
    target = Operand(c.RANKED_OR_UNRANKED_MEMREF, WRITE)


COPY = define(
    "memref.copy", CopyOp, "$source `,` $target attr-dict `:` type($source) `to` type($target)"
)


@COPY.type_verifier
def verify_copy(op: CopyOp) -> None:
    source, target = memref_type(op.source), memref_type(op.target)
    if source.element is not target.element:
        raise op.error("requires the same element type for all operands")
    if not compatible_shapes(source, target):
        raise op.error("requires the same shape for all operands")


# Atomics

_SCALAR: Final = c.any_of(c.SIGNLESS_INTEGER, c.FLOAT)
_MEMREF_OF_SCALARS: Final = c.shaped(MemRefType, "memref", _SCALAR, lambda type: type.has_rank)


class AtomicRMWOp(Operation):
    kind = Attr(ATOMIC_RMW_KIND)
    value = Operand(_SCALAR)
    memref = Operand(_MEMREF_OF_SCALARS, READ, WRITE)
    indices = Operands(c.INDEX)
    result = Result(_SCALAR)


ATOMIC_RMW = define(
    "memref.atomic_rmw",
    AtomicRMWOp,
    "$kind $value `,` $memref `[` $indices `]` attr-dict"
    " `:` `(` type($value) `,` type($memref) `)` `->` type($result)",
    traits.all_types_match("value", "result"),
    _is_element("value", "value type matches element type of memref"),
    traits.SYNCHRONIZES,
)


@ATOMIC_RMW.type_verifier
def verify_atomic_rmw(op: AtomicRMWOp) -> None:
    if len(op.indices) != memref_type(op.memref).rank:
        raise op.error("expects the number of subscripts to be equal to memref rank")
    kind, is_float = ATOMIC_RMW_KIND.keyword(op.kind), isinstance(op.value.type, FloatType)
    # MLIR leaves the type of `maxnumf` and `minnumf` unchecked.
    if kind not in ("assign", "maxnumf", "minnumf") and kind.endswith("f") != is_float:
        expected = "an integer" if is_float else "a floating-point"
        raise op.error(f"with kind '{kind}' expects {expected} type")


class GenericAtomicRMWOp(Operation):
    memref = Operand(_MEMREF_OF_SCALARS, READ, WRITE)
    indices = Operands(c.INDEX)
    result = Result(_SCALAR)
    atomic_body = Body()


class AtomicYieldOp(Operation):
    value = Operand()


GENERIC_ATOMIC_RMW = define(
    "memref.generic_atomic_rmw",
    GenericAtomicRMWOp,
    "$memref `[` $indices `]` `:` type($memref) $atomic_body attr-dict",
    traits.ImplicitTerminator("memref.atomic_yield"),
    _is_element("result", "result type matches element type of memref"),
    traits.SYNCHRONIZES,
)
ATOMIC_YIELD = define(
    "memref.atomic_yield",
    AtomicYieldOp,
    "$value attr-dict `:` type($value)",
    traits.has_parent("memref.generic_atomic_rmw"),
    traits.PURE,
    traits.RETURN_LIKE,
)


@GENERIC_ATOMIC_RMW.verifier
def verify_atomic_argument(op: GenericAtomicRMWOp) -> None:
    body = op.atomic_body
    if not body.blocks or len(body.entry.args) != 1:
        raise op.error("expected single number of entry block arguments")
    if body.entry.args[0].type is not op.result.type:
        raise op.error("expected block argument of the same type result type")


@GENERIC_ATOMIC_RMW.region_verifier
def verify_atomic_body(op: GenericAtomicRMWOp) -> None:
    for inner in op.walk_post_order()[:-1]:
        if not is_effect_free(inner):
            raise error(
                inner.loc,
                "body of 'memref.generic_atomic_rmw' should contain "
                "only operations with no side effects",
            )


@ATOMIC_YIELD.verifier
def verify_atomic_yield(op: AtomicYieldOp) -> None:
    expected = op.block.region.op.result.type
    if op.value.type is not expected:
        raise op.error(
            f"types mismatch between yield op: '{op.value.type}' and its parent: '{expected}'"
        )


# Prefetching


class PrefetchOp(Hinted):
    memref = Operand(c.MEMREF, WRITE)  # as if, so that it is not removed as a dead read
    indices = Operands(c.INDEX)


PREFETCH = define("memref.prefetch", PrefetchOp)


@PREFETCH.parser
def parse_prefetch(p: Parser, state: OpState) -> None:
    memref, indices = p.operand(), p.operands("[]")
    parse_hints(p, state)
    state.attrs.update(p.attr_dict())
    state.operands = [p.resolve(memref, p.colon_type()), *p.resolve_all(indices, INDEX)]


@PREFETCH.printer
def print_prefetch(op: PrefetchOp, p: Printer) -> str:
    return (
        f" {p.name(op.memref)}[{p.names(op.indices)}]{print_hints(op)}"
        f"{p.attr_dict(op.discardable_attrs())} : {p.show(op.memref.type)}"
    )


@PREFETCH.type_verifier
def verify_prefetch(op: PrefetchOp) -> None:
    if len(op.indices) != memref_type(op.memref).rank:
        raise op.error("too few indices")
