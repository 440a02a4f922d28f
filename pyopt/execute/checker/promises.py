"""What keeps a pair of functions from being compared, or from being proved equal."""

from __future__ import annotations

import re
from collections import Counter
from typing import Final

from pyopt.dialects import affine, memref, scf
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.memref.allocation import allocation_scope
from pyopt.execute.checker.attributes import promises, unchecked_promises
from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.interpreter.calling import NO_ALIAS_ATTRIBUTE, can_call
from pyopt.execute.interpreter.descriptors import is_allocator, is_lowered, lowered_scalar
from pyopt.execute.interpreter.program import Program, lane_rules
from pyopt.execute.interpreter.values import VSCALE
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import FloatType, IntegralType, MemRefType, element_type
from pyopt.rewrite.context import NO_ALIAS

_INDEX_WIDTH: Final = re.compile(r"\bindex\s*[=,]\s*(\d+)")
_BIG_ENDIAN: Final = re.compile(r'"dlti.endianness"\s*[=,]\s*"big"|^"E[-"]')
_PARALLEL: Final = (affine.ParallelOp, scf.ParallelOp, scf.ForallOp)


def obstacle_to_comparing(comparison: Comparison) -> str:
    """Empty if there is none."""
    before, after = comparison.before, comparison.after
    if not all(can_call(before.signature, program.function) for program in (before, after)):
        return "its type has changed"
    for layout in before.scope.data_layout + after.scope.data_layout:
        if (width := _INDEX_WIDTH.search(layout)) and width[1] != "64":
            return f"the data layout gives index {width[1]} bits, and pyopt runs it with 64"
        if _BIG_ENDIAN.search(layout):
            return "the data layout is big-endian, and pyopt runs it little-endian"
    for callee in before.reached:
        if isinstance(callee, FunctionLike) and callee.is_external:
            other = after.symbol(callee.sym_name.value)
            if isinstance(other, FunctionLike) and not _takes_the_same(callee, other):
                name = format_symbol(callee.sym_name.value)
                return f"the type of the external function {name} has changed"
    for callee in after.reached:
        if _is_library_call_for_an_op(callee, before):
            return f"AFTER calls the library function {format_symbol(symbol_name(callee) or '')}"
    return ""


def _takes_the_same(before: FunctionLike, after: FunctionLike) -> bool:
    old, new = (
        [
            list(map(lowered_scalar, types))
            for types in (f.function_type.inputs, f.function_type.results)
        ]
        for f in (before, after)
    )
    return old == new


def _is_library_call_for_an_op(callee: Operation, before: Program) -> bool:
    """Whether a lowering has declared it, as it does for `vector.print` or `math.tanh`."""
    if not (isinstance(callee, FunctionLike) and callee.is_external) or is_allocator(callee):
        return False
    is_library = is_lowered(callee) or "llvm.readnone" in callee.attrs
    return is_library and before.symbol(callee.sym_name.value) is None


def obstacle_to_proving(comparison: Comparison) -> str:
    """Why only concrete runs, and no proof, can check this pair. Empty if there is none."""
    before, after = comparison.before, comparison.after
    if comparison.is_scalable:
        return f"scalable vectors run only with a vscale of {VSCALE}"
    for name in comparison.variables:
        old, new = before.scope.variables[name], after.scope.variables[name]
        if old.initial != new.initial:
            return f"the initial value of {name} has changed"
        if old.alignment > new.alignment:
            return f"{name} is less aligned than it was"
    is_apart = NO_ALIAS in before.assumptions and not (
        comparison.variables or comparison.calls_outside
    )
    for function, _, name, _ in sorted(promises(after) - promises(before), key=str):
        if not (
            is_apart and name == NO_ALIAS_ATTRIBUTE and function == after.function.sym_name.value
        ):
            return f"AFTER adds '{name}' to {format_symbol(function)}"
    for op, name in unchecked_promises(after):
        return f"pyopt does not check '{name}' on '{op.name}'"
    if any(map(_may_outlive_its_iteration, after.ops)):
        return "a loop may yield a buffer of its own 'memref.alloca'"
    if _reordered(after) - _reordered(before):
        return "AFTER leaves the order of a reduction or of atomic updates open"
    return ""


def _may_outlive_its_iteration(op: Operation) -> bool:
    """MLIR may free a stack buffer when its iteration ends. A run keeps it, like lowered code."""
    scope = allocation_scope(op) if op.definition is memref.ALLOCA else None
    return isinstance(scope, SequentialLoop) and any(
        isinstance(type, MemRefType) for type in scope.result_types
    )


def is_parallel_loop(op: Operation) -> bool:
    return isinstance(op, _PARALLEL)


def _reordered(program: Program) -> Counter[str]:
    """The ops whose result may depend on the order of a parallel loop, without any race."""
    return Counter([op.name for op in program.ops if _depends_on_order(op)])


def hides_its_order(op: Operation) -> bool:
    """Whether it reduces in an order that matters, which float arithmetic alone would show."""
    if isinstance(op, affine.ParallelOp):
        return "assign" in op.reduction_kinds
    regions = op.reduce_op.reductions if isinstance(op, scf.ParallelOp) else ()
    bodies = [region.entry.ops for region in regions]
    return not all(_is_associative(ops) or _is_float_arithmetic(ops) for ops in bodies)


def _is_float_arithmetic(ops: list[Operation]) -> bool:
    combine, *rest = ops
    rules = lane_rules(combine) if rest and rest[-1].operands == combine.results else None
    return rules is not None and isinstance(rules[0].result, FloatType)


def _depends_on_order(op: Operation) -> bool:
    if isinstance(op, (memref.AtomicRMWOp, memref.GenericAtomicRMWOp)):
        return any(map(is_parallel_loop, op.ancestors()))
    if isinstance(op, affine.ParallelOp):
        are_integers = all(isinstance(element_type(t), IntegralType) for t in op.result_types)
        return "assign" in op.reduction_kinds or not are_integers
    if isinstance(op, scf.ParallelOp):
        return not all(_is_associative(region.entry.ops) for region in op.reduce_op.reductions)
    return False


def _is_associative(ops: list[Operation]) -> bool:
    """Whether a reduction is one commutative op on its two integers."""
    combine, *rest = ops
    rules = lane_rules(combine) if len(rest) == 1 else None
    if not rules or len(rules) > 1 or rules[0].is_opaque or not rules[0].commutes:
        return False
    has_flags = any(getattr(attr, "value", 0) for attr in combine.attrs.values())
    takes_both = set(combine.operands) == set(combine.block.args)
    return takes_both and rest[0].operands == combine.results and not has_flags
