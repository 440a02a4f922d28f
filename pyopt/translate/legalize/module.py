"""Runs the rewrites in their order."""

from pyopt.ir.core import Block
from pyopt.translate.legalize import bit_fields, float_pairs, layout, memory, odd_integers
from pyopt.translate.legalize.edges import join_parallel_edges
from pyopt.translate.legalize.freeze import rewrite_freezes
from pyopt.translate.legalize.intrinsics import EXPANSIONS, expand_intrinsic
from pyopt.translate.legalize.odd_vectors import is_odd_vector, split_odd_vectors
from pyopt.translate.legalize.structure import Loop, structure_loops
from pyopt.translate.legalize.wide_integers import is_wide, split_wide_integers
from pyopt.translate.llvm.module import Function, Instruction, Module
from pyopt.translate.llvm.types import scalar
from pyopt.translate.mangling import demangle
from pyopt.translate.remarks import Report
from pyopt.translate.target import Target

_HINTS = ("assume", "prefetch", "donothing", "sideeffect")


def legalize(module: Module, target: Target, report: Report) -> dict[Block, Loop]:
    """Returns the loops that have hints, by header."""
    definitions = [function for function in module.functions if not function.is_declaration]
    for function in definitions:
        for branch in layout.remove_unreachable(function.body):
            if "llvm.loop" in branch.metadata:
                report(branch.loc, "dropped an unreachable loop, with its hints")
    for variable in filter(layout.is_private_constant, module.globals):
        layout.copy_into_users(variable)
    module.globals = [v for v in module.globals if not layout.is_private_constant(v)]

    routines = memory.MemoryRoutines(module)
    loops: dict[Block, Loop] = {}
    for function in definitions:
        _rewrite_instructions(function, routines)
        layout.hoist_variables(function)
        layout.sort_by_dominance(function.body)
        loops |= structure_loops(function.body, target, report)
        join_parallel_edges(function.body)
        layout.sort_by_dominance(function.body)
    return loops


def _rewrite_instructions(function: Function, routines: memory.MemoryRoutines) -> None:
    """Each step may leave work for those after it."""
    rewrite_freezes(function)
    for op in function.instructions():
        name = op.name
        if name == "call":
            _rewrite_call(op, routines)
        elif name == "bitcast":
            odd_integers.rewrite_bitcast(op)
        elif name in ("load", "store"):
            odd_integers.rewrite_access(op)
    used = function.value_types()
    if any(map(is_odd_vector, used)):
        split_odd_vectors(function)
    if any(is_wide(scalar(type)) for type in used):
        split_wide_integers(function)


def _rewrite_call(op: Instruction, routines: memory.MemoryRoutines) -> None:
    name = op.callee.intrinsic
    builtin, _ = demangle(op.callee.name) or ("", None)
    if name in EXPANSIONS:
        expand_intrinsic(op)
    elif name in memory.LOOPS:
        routines.rewrite(op)
    elif name in _HINTS and not op.results:
        op.erase()
    elif name in float_pairs.PAIRS:
        float_pairs.return_through_pointer(op)
    elif op.callee.is_declaration and builtin in bit_fields.BUILTIN_EXPANSIONS:
        bit_fields.expand_builtin(builtin, op)
