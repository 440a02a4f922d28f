"""Finds a dialect's code when it is first needed, so that an unused dialect costs nothing.

The dialect `d` is the module or package `pyopt.dialects.d`, or `d_` if that is a keyword of
Python. Importing it defines its ops. Its `folds` and `patterns`, and whatever an `Interface` keeps
for it, are imported only when asked for.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from keyword import iskeyword
from typing import Any, Final, Generic, TypeVar

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import DEFINITIONS, OpDef
from pyopt.ir.locations import Location
from pyopt.ir.types import Type

F = TypeVar("F", bound=Callable[..., Any])
FindOp = Callable[[str], OpDef[Any] | None]

# The dialects of which pyopt defines every op, and those of which it defines some.
COMPLETE: Final = frozenset(
    """affine arith async bufferization builtin cf complex func gpu index linalg math memref scf
    tensor ub vector""".split()  # noqa: SIM905
)
PARTIAL: Final = frozenset(["dlti", "llvm", "spirv", "test", "transform"])
# The dialects of mlir-opt. Their ops have a meaning, whether or not pyopt knows it.
UPSTREAM: Final = frozenset(
    """acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf complex
    dlti emitc func gpu index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl
    pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor tosa transform
    ub vector wasmssa x86vector xegpu xevm""".split()  # noqa: SIM905
)

# How each dialect turns a folded attribute into a constant op; it may decline with None.
MATERIALIZERS: Final[dict[str, Callable[[Attribute, Type, Location], Operation | None]]] = {}

# An unregistered op keeps its `<{...}>` under the one name that no attribute can have.
PROPERTIES: Final = ""


@cache
def load(dialect: str, template: str = "pyopt.dialects.{}") -> bool:
    """Import a built-in dialect, or a companion module of it, if there is one."""
    if dialect not in COMPLETE and dialect not in PARTIAL:
        return False
    module = template.format(f"{dialect}_" if iskeyword(dialect) else dialect)
    parent = import_module(module.rpartition(".")[0])
    if not hasattr(parent, "__path__") or find_spec(module) is None:
        return False
    import_module(module)
    return True


def find_op(name: str) -> OpDef[Any] | None:
    if name not in DEFINITIONS:
        load(name.partition(".")[0])
    return DEFINITIONS.get(name)


def known_op(name: str) -> OpDef[Any]:
    definition = find_op(name)
    assert definition is not None, name
    return definition


@cache
def unregistered_op(name: str) -> OpDef[Operation]:
    return OpDef(name, Operation, is_registered=False)


def is_foreign(op: Operation) -> bool:
    """Whether `op` belongs to no dialect of MLIR's. It then counts as a call of external code."""
    return op.definition.dialect not in UPSTREAM


def all_ops() -> list[OpDef[Any]]:
    for dialect in sorted(COMPLETE | PARTIAL):
        load(dialect)
    return [DEFINITIONS[name] for name in sorted(DEFINITIONS)]


class Interface(Generic[F]):
    """A question that a later layer asks of ops, each of which answers with a function.

    The answers for the dialect `d` live in the module `template.format(d)`:

        RUN: Interface[Callable[..., None]] = Interface("pyopt.execute.interpreter.ops.{}")

        @RUN.register(scf.FOR)
        def run_for(...): ...
    """

    def __init__(self, template: str) -> None:
        self.template = template
        self.answers: dict[OpDef[Any], F] = {}

    def register(self, *definitions: OpDef[Any]) -> Callable[[F], F]:
        def add(answer: F) -> F:
            for definition in definitions:
                self.answers[definition] = answer
            return answer

        return add

    def of(self, op: Operation) -> F | None:
        if op.definition not in self.answers:
            load(op.definition.dialect, self.template)
        return self.answers.get(op.definition)
