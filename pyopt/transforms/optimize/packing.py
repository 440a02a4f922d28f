"""Copies the vectors that all register tiles of a panel read into a small, dense buffer.

    for i step 4 {                           for k { packed[k][0:16] = B[j : j + 16][k] }
      for k { ... B[j : j + 16][k] }   ->    for i step 4 { for k { ... packed[k][0:16] } }
    }

The tiles then read aligned, consecutive memory, even if the array is transposed.
"""

from __future__ import annotations

from dataclasses import replace

from pyopt.analysis.bounds import Linear
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir.core import Value
from pyopt.ir.types import MemRefType
from pyopt.transforms.optimize.innermost import with_transposes
from pyopt.transforms.optimize.isl_forms import (
    without_parameter,
)
from pyopt.transforms.optimize.loop_builder import Group, LoopBuilder
from pyopt.transforms.optimize.micro_kernel import MicroKernel, is_unwritten, transposable
from pyopt.transforms.optimize.plan import Buffer, Copy, Element, Node, Run, substitute
from pyopt.transforms.optimize.statements import Reference


def pack(
    builder: LoopBuilder,
    panel: Group,
    kernel: MicroKernel,
    read: Reference,
    sides: list[tuple[Linear, int]],
) -> list[Node]:
    """The loops that copy; none if the panel writes those cells. `sides` bound the stream."""
    piece = next((p for p in kernel.group.pieces if read in p.statement.references), None)
    if piece is None:
        return []
    names, lanes = builder.names, kernel.shape.axes[-1]
    *stream, row, column = kernel.variables
    in_any_row = without_parameter(piece.domain.intersect_params(kernel.group.context), row)
    piece = piece._replace(domain=in_any_row)
    if not is_unwritten(read, piece, panel):
        return []
    shape = [*[size for _, size in sides], lanes.size]
    buffer = Buffer(MemRefType.get(shape, memref_type(read.base).element))
    runs = [run for run in kernel.runs if run.statement is piece.statement]

    def place(run: Run) -> Element:
        starts = [*[start for start, _ in sides], names.form(column)]
        at = [substitute(names.form(name), run.shift) for name in [*stream, column]]
        return Element(buffer, tuple(position - start for position, start in zip(at, starts)))

    def copies(group: Group, variables: list[str]) -> list[Node]:
        nodes: list[Node] = []
        for offset in range(0, lanes.size, lanes.width):
            shift: dict[Value, Linear] = {names.variables[column]: names.form(column) + offset}
            for old, new in zip(stream, variables):
                shift[names.variables[old]] = names.form(new)
            run = replace(runs[0], shift=shift, packed={})
            nodes.append(Copy(run, read, place(run)))
        return builder.branch(builder.guard_of(group.pieces[0], group.context), nodes)

    for run in runs:
        run.packed = {**run.packed, read: place(run)}
    source = Group([piece], panel.context, is_in_parallel_loop=True)
    loops = builder.loops(source, [(member, 1) for member in kernel.shape.stream], copies)
    return with_transposes(
        loops, lanes.width, {read}.intersection(transposable(piece, kernel.shape))
    )
