"""The affine ops that access one place in a memref: loads, stores and the prefetch hint."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.affine.common import MappedOp, parse_subscripts
from pyopt.dialects.affine.scope import verified_roles, verify_roles
from pyopt.dialects.common.prefetch_hints import Hinted, parse_hints, print_hints
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir import constraints as c
from pyopt.ir.core import Value
from pyopt.ir.definition import assign, define
from pyopt.ir.fields import READ, WRITE, Attr, Operand, Operands, Result
from pyopt.ir.traits import NO_POISON
from pyopt.ir.types import MemRefType, Type, VectorType, element_type
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref

_VECTOR: Final = c.shaped(VectorType, "vector", c.ANY, lambda type: type.rank > 0)


class _Stored(MappedOp):
    value = Operand()


class AccessOp(MappedOp):
    """`indices` are the operands of `map`, whose results are the subscripts."""

    memref = Operand(c.MEMREF)
    indices = Operands(c.INDEX)
    map = Attr(c.AFFINE_MAP)

    @property
    def subscripts(self) -> ValueMap:
        return ValueMap(self.map, self.indices)

    @property
    def maps(self) -> list[ValueMap]:
        return [self.subscripts]

    def set_maps(self, maps: Sequence[ValueMap]) -> None:
        assign(self, map=maps[0].map, indices=maps[0].operands)

    @property
    def memref_type(self) -> MemRefType:
        type = self.memref.type
        assert isinstance(type, MemRefType)
        return type


class LoadOp(AccessOp):
    memref = Operand(c.MEMREF, READ)
    result = Result()


class StoreOp(AccessOp, _Stored):
    memref = Operand(c.MEMREF, WRITE)


class PrefetchOp(AccessOp, Hinted):
    pass


LOAD = define("affine.load", LoadOp, "", NO_POISON)
STORE = define("affine.store", StoreOp)
VECTOR_LOAD = define("affine.vector_load", LoadOp, "", NO_POISON, result=_VECTOR)
VECTOR_STORE = define("affine.vector_store", StoreOp, value=_VECTOR)
PREFETCH = define("affine.prefetch", PrefetchOp)


def _parse_place(p: Parser, state: OpState) -> Ref:
    """`%memref[subscripts]`"""
    memref = p.operand()
    state.attrs["map"], state.operands = parse_subscripts(p)
    return memref


def _parse_memref_type(p: Parser, state: OpState, memref: Ref) -> MemRefType:
    """`attr-dict : type`"""
    state.attrs.update(p.attr_dict())
    at, type = p.pos, p.colon_type()
    if not (isinstance(type, MemRefType) and type.has_rank):
        raise p.error(
            f"invalid kind of type specified: expected builtin.memref, but found '{type}'", at
        )
    state.operands.insert(0, p.resolve(memref, type))
    return type


def _parse_access(p: Parser, state: OpState) -> Type:
    """All of a load, and the end of a store. Returns the type of the value that is moved."""
    type = _parse_memref_type(p, state, _parse_place(p, state))
    if p.custom_op in (LOAD.name, STORE.name):
        return type.element
    p.expect(",")
    return p.type()


@LOAD.parser
@VECTOR_LOAD.parser
def parse_load(p: Parser, state: OpState) -> None:
    state.types = [_parse_access(p, state)]


@STORE.parser
@VECTOR_STORE.parser
def parse_store(p: Parser, state: OpState) -> None:
    value = p.operand()
    p.expect(",")
    type = _parse_access(p, state)
    state.operands.insert(0, p.resolve(value, type))


@PREFETCH.parser
def parse_prefetch(p: Parser, state: OpState) -> None:
    memref = _parse_place(p, state)
    parse_hints(p, state)
    _parse_memref_type(p, state, memref)


def print_place(p: Printer, memref: Value, subscripts: ValueMap) -> str:
    return f"{p.name(memref)}[{p.affine_map_of_values(*subscripts)}]"


def _print_access(op: AccessOp, p: Printer, hints: str = "") -> str:
    attrs = p.attr_dict(op.attrs, op.definition.schema.inherent)
    return f" {print_place(p, op.memref, op.subscripts)}{hints}{attrs} : {p.show(op.memref.type)}"


LOAD.printer(_print_access)


@STORE.printer
def print_store(op: StoreOp, p: Printer) -> str:
    return f" {p.name(op.value)},{_print_access(op, p)}"


@VECTOR_LOAD.printer
def print_vector_load(op: LoadOp, p: Printer) -> str:
    return f"{_print_access(op, p)}, {p.show(op.result.type)}"


@VECTOR_STORE.printer
def print_vector_store(op: StoreOp, p: Printer) -> str:
    return f"{print_store(op, p)}, {p.show(op.value.type)}"


@PREFETCH.printer
def print_prefetch(op: PrefetchOp, p: Printer) -> str:
    return _print_access(op, p, print_hints(op))


@LOAD.type_verifier
def verify_loaded_type(op: LoadOp) -> None:
    if op.result.type is not op.memref_type.element:
        raise op.error("result type must match element type of memref")


@STORE.type_verifier
def verify_stored_type(op: StoreOp) -> None:
    if op.value.type is not op.memref_type.element:
        raise op.error("value to store must have the same type as memref element type")


@VECTOR_LOAD.verifier
@VECTOR_STORE.verifier
def verify_vector_access(op: LoadOp | StoreOp) -> None:
    verify_subscripts(op)
    vector = op.result if isinstance(op, LoadOp) else op.value
    if element_type(vector.type) is not op.memref_type.element:
        raise op.error("requires memref and vector types of the same elemental type")


@LOAD.verifier
@STORE.verifier
def verify_subscripts(op: AccessOp) -> None:
    subscripts = op.subscripts
    if len(subscripts.map.results) != op.memref_type.rank:
        raise op.error("affine map num results must equal memref rank")
    if subscripts.map.num_inputs != len(subscripts.operands):
        raise op.error("expects as many subscripts as affine map inputs")
    verify_roles(op, subscripts)


@PREFETCH.verifier
def verify_prefetch(op: PrefetchOp) -> None:
    if len(op.map.results) != op.memref_type.rank:
        raise op.error("affine.prefetch affine map num results must equal memref rank")
    if op.map.num_inputs != len(op.indices):
        raise op.error("too few operands")
    if not all(verified_roles(op).is_dim(index) for index in op.indices):
        raise op.error("index must be a valid dimension or symbol identifier")
