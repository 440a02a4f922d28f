"""Replaces the integers whose range holds one number, and remainders that change nothing.

scf.for %i = %c0 to %c8 step %c1 {            scf.for %i = %c0 to %c8 step %c1 {
  %small = arith.cmpi ult, %i, %c16      =>     use(%true, %i)
  %lane = arith.remui %i, %c16                }
  use(%small, %lane)
}
"""

from __future__ import annotations

from typing import Any

from pyopt.analysis.ranges import IntRange, RangeAnalysis
from pyopt.dialects import arith, test
from pyopt.dialects.common.lanewise import filled
from pyopt.ir.constants import uniform_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, IntegerType, element_type
from pyopt.rewrite.folding import materialize
from pyopt.rewrite.greedy import Pattern, PatternResult, Strategy, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter


def optimize_with_ranges(root: Operation, rewriter: Rewriter) -> None:
    """It also folds, and removes dead code."""
    analysis = RangeAnalysis(root)
    ranges = analysis.run()

    def replace(op: Operation, values: list[Value], rewriter: Rewriter) -> bool:
        numbers = {value: analysis.number(value) for value in values if value.users}
        replaced = [_replace(op, v, n, rewriter) for v, n in numbers.items() if n is not None]
        return any(replaced)

    def replace_known(op: Operation, rewriter: Rewriter) -> PatternResult:
        return not op.definition.is_constant and replace(op, op.results + _arguments(op), rewriter)

    def drop_remainder(op: Operation, rewriter: Rewriter) -> PatternResult:
        """x % c -> x, if 0 <= x < c"""
        dividend, modulus = ranges.get(op.operands[0]), uniform_int(op.operands[1])
        is_idle = dividend and modulus and dividend.umax < modulus
        return op.operands[0] if is_idle else None

    ops = root.walk()
    for op in ops:
        if isinstance(op, test.ReflectBoundsOp) and op.result in ranges:
            _reflect(op, ranges[op.result], rewriter)
        # The driver visits neither `root` nor the functions in it, only what they hold.
        if op is root or op.definition.is_isolated:
            replace(op, _arguments(op), rewriter)
    patterns: dict[OpDef[Any], list[Pattern]] = {op.definition: [replace_known] for op in ops}
    patterns[arith.REMSI] = patterns[arith.REMUI] = [replace_known, drop_remainder]
    # Blocks must not merge yet: the values of one would then stand for those of both.
    rewrite_greedily(root, rewriter.context, patterns, Strategy(region_simplify="normal"))
    if any(op.successors for op in ops):
        rewrite_greedily(root, rewriter.context, {})


def _arguments(op: Operation) -> list[Value]:
    return [argument for region in op.regions for block in region.blocks for argument in block.args]


def _replace(op: Operation, value: Value, number: int, rewriter: Rewriter) -> bool:
    attr = filled(value.type, number)
    if attr is None:
        return False
    constant = materialize(op.definition.dialect, attr, value.type, value.loc)
    constant = constant or materialize("arith", attr, value.type, value.loc)
    if constant is None:
        return False
    if value.op is None:
        rewriter.at_start(value.block)
    else:
        rewriter.before(op)
    rewriter.replace_uses(value, rewriter.insert(constant).results[0])
    return True


def _reflect(op: test.ReflectBoundsOp, range: IntRange, rewriter: Rewriter) -> None:
    is_index = element_type(op.result.type) is INDEX
    for name in ("smin", "smax", "umin", "umax"):
        type = INDEX if is_index else IntegerType.get(range.width, name[0])
        op.set_attr(name, IntegerAttr.get(getattr(range, name), type))
    rewriter.notify_modified(op)
