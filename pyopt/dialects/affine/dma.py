"""Asynchronous copies between memrefs.

    affine.dma_start %src[%i], %dst[%j], %tag[0], %count, %stride, %per_stride : types
    affine.dma_wait %tag[0], %count : type

The operands are each memref followed by the operands of its map, and then the counts.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from pyopt.dialects.affine.common import MappedOp, parse_subscripts
from pyopt.dialects.affine.memory import print_place
from pyopt.dialects.affine.scope import verified_roles
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.definition import define
from pyopt.ir.effects import Effect
from pyopt.ir.fields import READ, WRITE, Operands
from pyopt.ir.types import INDEX, MemRefType, Type
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref


class Place(NamedTuple):
    memref: Value
    subscripts: ValueMap


class DmaOp(MappedOp):
    arguments = Operands()

    # Each place's name, with its noun in messages. Its map is the attribute `<name>_map`.
    roles: ClassVar[dict[str, str]]

    def map_of(self, role: str) -> AffineMap:
        map = self.attrs.get(f"{role}_map")
        if not isinstance(map, AffineMap):
            raise self.error(f"requires attribute '{role}_map'")
        return map

    @property
    def places(self) -> list[Place]:
        operands = iter(self.operands)
        return [
            Place(next(operands), ValueMap(map, [next(operands) for _ in range(map.num_inputs)]))
            for map in [self.map_of(role) for role in self.roles]
        ]

    @property
    def num_place_operands(self) -> int:
        return sum(1 + self.map_of(role).num_inputs for role in self.roles)

    @property
    def counts(self) -> list[Value]:
        """The number of elements, and for a strided copy the stride and the elements in each."""
        return self.operands[self.num_place_operands :]

    @property
    def maps(self) -> list[ValueMap]:
        return [place.subscripts for place in self.places]

    def set_maps(self, maps: Sequence[ValueMap]) -> None:
        groups = [[place.memref, *new.operands] for place, new in zip(self.places, maps)]
        self.set_operands([value for group in [*groups, self.counts] for value in group])
        for role, new in zip(self.roles, maps):
            self.set_attr(f"{role}_map", new.map)


class DmaStartOp(DmaOp):
    roles: ClassVar = {"src": "source", "dst": "destination", "tag": "tag"}


class DmaWaitOp(DmaOp):
    roles: ClassVar = {"tag": "tag"}


DMA_START = define("affine.dma_start", DmaStartOp)
DMA_WAIT = define("affine.dma_wait", DmaWaitOp)


@DMA_START.effects
def copy_effects(op: DmaStartOp) -> Iterator[Effect]:
    source, destination, tag = op.places
    yield Effect(READ, source.memref)
    yield Effect(WRITE, destination.memref)
    yield Effect(READ, tag.memref)


@DMA_START.parser
def parse_start(p: Parser, state: OpState) -> None:
    places = _parse_places(p, state, DmaStartOp)
    counts = [p.operand(), *(p.operands() if p.accept(",") else [])]
    if len(counts) not in (1, 3):
        raise p.error("expected two stride related operands", state.at)
    p.expect(":")
    types = p.types()
    if len(types) != len(places):
        raise p.error("expected three types", state.at)
    _resolve(p, state, places, types, counts)


@DMA_WAIT.parser
def parse_wait(p: Parser, state: OpState) -> None:
    places = _parse_places(p, state, DmaWaitOp)
    count, type = p.operand(), p.colon_type()
    _resolve(p, state, places, [type], [count])
    if not isinstance(type, MemRefType):
        raise p.error("expected tag to be of memref type", state.at)


def _parse_places(p: Parser, state: OpState, kind: type[DmaOp]) -> list[tuple[Ref, list[Value]]]:
    places: list[tuple[Ref, list[Value]]] = []
    for role in kind.roles:
        memref = p.operand()
        state.attrs[f"{role}_map"], operands = parse_subscripts(p)
        p.expect(",")
        places.append((memref, operands))
    return places


def _resolve(
    p: Parser,
    state: OpState,
    places: list[tuple[Ref, list[Value]]],
    types: list[Type],
    counts: list[Ref],
) -> None:
    for (memref, operands), type in zip(places, types):
        state.operands += [p.resolve(memref, type), *operands]
    state.operands += p.resolve_all(counts, INDEX)


@DMA_START.printer
@DMA_WAIT.printer
def print_dma(op: DmaOp, p: Printer) -> str:
    p.mark_printed(*[f"{role}_map" for role in op.roles])
    places = ", ".join([print_place(p, *place) for place in op.places])
    return f" {places}, {p.names(op.counts)} : {p.types([x.memref.type for x in op.places])}"


@DMA_START.verifier
@DMA_WAIT.verifier
def verify_dma(op: DmaOp) -> None:
    is_start = op.definition is DMA_START
    if len(op.operands) - op.num_place_operands not in ((1, 3) if is_start else (1,)):
        raise op.error("incorrect number of operands")
    for noun, place in zip(op.roles.values(), op.places):
        if not isinstance(place.memref.type, MemRefType):
            raise op.error(f"expected DMA {noun} to be of memref type")
    for role, place in zip(op.roles, op.places):
        noun = f"{role} index" if is_start else "index"
        for index in place.subscripts.operands:
            if index.type is not INDEX:
                raise op.error(f"{noun} to {op.name.partition('.')[2]} must have 'index' type")
            if not verified_roles(op).is_dim(index):
                raise op.error(f"{noun} must be a valid dimension or symbol identifier")
