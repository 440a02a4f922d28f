"""Asynchronous copies. A tag names the transfer, so that it can be waited for."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.common.shapes import memref_type
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.fields import Operand, Operands
from pyopt.ir.types import INDEX
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class Address(NamedTuple):
    memref: Value
    indices: list[Value]


class Transfer(NamedTuple):
    source: Address
    destination: Address
    num_elements: Value
    tag: Address
    striding: list[Value]  # nothing, or the stride and the number of elements in each


class DmaStartOp(Operation):
    """The ranks of its memrefs say which operand is which."""

    parts = Operands()

    @property
    def transfer(self) -> Transfer:
        """Raises the verifier's error if the operands do not make one."""
        if len(self.parts) < 4:
            raise self.error("expected at least 4 operands")
        source = self._address(0, "source", 3)
        position = 1 + len(source.indices)
        destination = self._address(position, "destination", 2)
        position += 1 + len(destination.indices)
        num_elements = self.parts[position]
        if num_elements.type is not INDEX:
            raise self.error("expected num elements to be of index type")
        tag = self._address(position + 1, "tag", 0)
        striding = self.parts[position + 2 + len(tag.indices) :]
        return Transfer(source, destination, num_elements, tag, striding)

    def _address(self, position: int, role: str, later_operands: int) -> Address:
        memref = self.parts[position]
        if not c.MEMREF.admits(memref.type):
            raise self.error(f"expected {role} to be of memref type")
        end = position + 1 + memref_type(memref).rank
        if len(self.parts) < end + later_operands:
            raise self.error(f"expected at least {end + later_operands} operands")
        indices = self.parts[position + 1 : end]
        if any(index.type is not INDEX for index in indices):
            raise self.error(f"expected {role} indices to be of index type")
        return Address(memref, indices)


DMA_START = define("memref.dma_start", DmaStartOp)


@DMA_START.parser
def parse_dma_start(p: Parser, state: OpState) -> None:
    source = p.operand(), p.operands("[]")
    p.expect(",")
    destination = p.operand(), p.operands("[]")
    p.expect(",")
    destination[1].append(p.operand())  # the number of elements, an index like those before it
    p.expect(",")
    tag = p.operand(), p.operands("[]")
    striding = p.comma_separated(p.operand) if p.accept(",") else []
    if len(striding) not in (0, 2):
        raise p.error("expected two stride related operands", state.at)
    state.attrs = p.attr_dict()
    p.expect(":")
    types = p.types()
    if len(types) != 3:
        raise p.error("fewer/more types expected", state.at)
    for (memref, indices), type in zip([source, destination, tag], types):
        state.operands += [p.resolve(memref, type), *p.resolve_all(indices, INDEX)]
    state.operands += p.resolve_all(striding, INDEX)


@DMA_START.printer
def print_dma_start(op: DmaStartOp, p: Printer) -> str:
    transfer = op.transfer
    addresses = [transfer.source, transfer.destination, transfer.tag]
    source, destination, tag = (f"{p.name(a.memref)}[{p.names(a.indices)}]" for a in addresses)
    striding = f", {p.names(transfer.striding)}" if transfer.striding else ""
    return (
        f" {source}, {destination}, {p.name(transfer.num_elements)}, {tag}{striding}"
        f"{p.attr_dict(op.attrs)} : {p.types([address.memref.type for address in addresses])}"
    )


@DMA_START.type_verifier
def verify_dma_start(op: DmaStartOp) -> None:
    striding = op.transfer.striding
    if len(striding) not in (0, 2):
        raise op.error("incorrect number of operands")
    if any(value.type is not INDEX for value in striding):
        raise op.error("expected stride and num elements per stride to be of type index")


class DmaWaitOp(Operation):
    tag_memref = Operand(c.MEMREF)
    tag_indices = Operands(c.INDEX)
    num_elements = Operand(c.INDEX)


DMA_WAIT = define(
    "memref.dma_wait",
    DmaWaitOp,
    "$tag_memref `[` $tag_indices `]` `,` $num_elements attr-dict `:` type($tag_memref)",
)


@DMA_WAIT.type_verifier
def verify_dma_wait(op: DmaWaitOp) -> None:
    rank = memref_type(op.tag_memref).rank
    if len(op.tag_indices) != rank:
        raise op.error(
            "expected tagIndices to have the same number of elements as the tagMemRef rank, "
            f"expected {rank}, but got {len(op.tag_indices)}"
        )
