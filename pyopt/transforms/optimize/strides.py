"""The cost model's view of a band: how each reference moves through memory along each member."""

from __future__ import annotations

from typing import Final

from pyopt.analysis.polyhedral.describe import coordinate_names
from pyopt.transforms.optimize.loop_builder import Group, Member
from pyopt.transforms.optimize.statements import Reference, Stride

_COSTS: Final = {Stride.ZERO: 0, Stride.UNIT: 0, Stride.BACKWARD: 1, Stride.NON_UNIT: 4}


class Strides:
    """Of the references in a group's deepest pieces. Members are known by their positions."""

    def __init__(self, group: Group, band: list[Member]) -> None:
        self.band = band
        self.pieces = group.deepest
        self.along: list[dict[Reference, Stride]] = []
        self.names: list[str] = []
        for member in band:
            strides, name = {}, "a skewed loop"
            for piece in self.pieces:
                direction = piece.direction(member, band)
                for reference in piece.statement.references:
                    strides[reference] = (
                        reference.stride(direction) if direction else Stride.NON_UNIT
                    )
                steps = zip(coordinate_names(piece.statement.last), (direction or {}).values())
                name = next((label for label, step in steps if step), name)
            self.along.append(strides)
            self.names.append(name)
        self.references = list(self.along[0])
        self.writes = [reference for reference in self.references if reference.is_write]
        self.element_bytes = max(piece.statement.element_bytes for piece in self.pieces)
        self.is_vectorizable = all(piece.statement.is_vectorizable for piece in self.pieces)

    def cost(self, member: int) -> int:
        """Of having that member innermost."""
        return sum(_COSTS[stride] for stride in self.along[member].values())

    def writes_move(self, member: int, stride: Stride) -> bool:
        return all(self.along[member][write] is stride for write in self.writes)

    @property
    def reductions(self) -> list[int]:
        return [k for k in range(len(self.band)) if self.writes_move(k, Stride.ZERO)]

    def gathers(self, lanes: int) -> list[Reference]:
        """The references of which no vector along `lanes` is one load."""
        return [r for r, s in self.along[lanes].items() if s not in (Stride.ZERO, Stride.UNIT)]

    def shared_reads(self, lanes: int, rows: int) -> list[Reference]:
        """The vectors along `lanes` that serve every iteration along `rows`."""
        return [
            reference
            for reference in self.references
            if self.along[lanes][reference] is not Stride.ZERO
            and self.along[rows][reference] is Stride.ZERO
        ]

    @property
    def has_temporal_reuse(self) -> bool:
        """Whether there are more loops than subscripts, as in a stencil's loop over time."""
        ranks = [len(write.subscripts or ()) for write in self.writes]
        return 0 < max(ranks) < len(self.band)
