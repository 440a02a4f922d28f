"""What the phases of one bufferization share: the options, the models and the callees."""

from __future__ import annotations

from typing import Any, NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import BranchLike
from pyopt.ir.symbols import SymbolTables
from pyopt.transforms.bufferization.interface import (
    BUFFERIZABLE,
    Alias,
    Bufferizable,
    UnknownOp,
    Use,
)
from pyopt.transforms.bufferization.options import Options


class FunctionSummary(NamedTuple):
    """What a caller must know of a function. Arguments and results are given by position."""

    read: set[int]
    written: set[int]
    aliasing: list[set[int]]  # for each result, the arguments that it may alias
    equivalent: dict[int, int]  # from a result to the argument that it is
    shared: list[list[int]]  # results that may alias each other
    read_only: set[int]  # results that may be a buffer that is not the caller's to write


class State:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.symbols = SymbolTables()
        self.bounds = Bounds()
        self.summaries: dict[Operation, FunctionSummary] = {}
        # The functions whose bodies callers cannot rely on: recursive or interposable ones.
        self.opaque: set[Operation] = set()
        self._models: dict[Operation, Bufferizable[Any]] = {}
        self._is_read: dict[Value, bool] = {}

    def is_allowed(self, op: Operation) -> bool:
        """Whether the options ask for `op` to be bufferized."""
        dialect, options = op.definition.dialect, self.options
        if dialect == "func":
            return options.bufferize_function_boundaries and self._passes_filter(dialect)
        return self._passes_filter(dialect)

    def _passes_filter(self, dialect: str) -> bool:
        return not self.options.dialect_filter or dialect in self.options.dialect_filter

    def model(self, op: Operation) -> Bufferizable[Any]:
        model = self._models.get(op)
        if model is None:
            kind = BUFFERIZABLE.of(op) if self.is_allowed(op) else None
            model = self._models[op] = (kind or UnknownOp)(op, self)
        return model

    def owner(self, value: Value) -> Bufferizable[Any]:
        """The model of the op that defines `value`. For a block argument, that of a branch."""
        if value.op is not None:
            return self.model(value.op)
        block = value.block
        if block.is_entry:
            return self.model(block.region.op)
        models = [self.model(branch) for branch in block.users]
        if models and all(isinstance(m.op, BranchLike) and is_known(m) for m in models):
            return models[0]
        return UnknownOp(block.region.op, self)

    def reads(self, use: Use) -> bool:
        return self.model(use.op).reads(use.position)

    def writes(self, use: Use) -> bool:
        return self.model(use.op).writes(use.position)

    def aliases(self, use: Use) -> list[Alias]:
        return self.model(use.op).aliases(use.position)

    def needs_contents(self, use: Use) -> bool:
        """Whether the op reads the operand, or makes a view of it that is read."""
        if self.reads(use):
            return True
        return not self.writes(use) and any(self.is_read(a.value) for a in self.aliases(use))

    def is_read(self, value: Value) -> bool:
        """Results are cached. Query a chain of views from its end, to keep recursion shallow."""
        if value not in self._is_read:
            uses = (Use(user, position) for user, position in value.uses())
            self._is_read[value] = False  # in a graph region, a view may be its own source
            self._is_read[value] = any(map(self.needs_contents, uses))
        return self._is_read[value]


def is_known(model: Bufferizable[Any]) -> bool:
    return not isinstance(model, UnknownOp)
