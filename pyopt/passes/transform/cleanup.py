"""Runs the ops of a script that simplify the payload."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.transform import loops as ops
from pyopt.ir import dialects
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import is_dead
from pyopt.ir.interfaces import LoopLike
from pyopt.passes.cleanup.basic import cse
from pyopt.passes.transform.interpreter import Interpreter, Payload, action, each, silenceable
from pyopt.rewrite.folding import load_rules
from pyopt.rewrite.greedy import Pattern, Patterns, Strategy, rewrite_greedily
from pyopt.transforms.loops.licm import hoist_invariant_code
from pyopt.transforms.loops.loop_patterns import LOOP_PATTERNS


def _outside_script(op: Operation, targets: Payload) -> Payload:
    for target in targets:
        if target.contains(op):
            raise error(op.loc, "cannot apply transform to itself (or one of its ancestors)").note(
                target.loc, "target payload op"
            )
    return targets


@action(ops.APPLY_PATTERNS)
def apply_patterns(op: ops.ApplyPatternsOp, interpreter: Interpreter, targets: Payload) -> None:
    patterns: dict[OpDef[Any], list[Pattern]] = {}
    for choice in op.patterns.walk():
        if choice.definition is ops.CANONICALIZATION:
            chosen = _canonicalization_patterns()
        elif choice.definition is ops.LOOP_CANONICALIZATION:
            chosen = LOOP_PATTERNS
        else:
            raise choice.error("is not a set of patterns that pyopt has")
        for definition, rules in chosen.items():
            patterns.setdefault(definition, []).extend(rules)

    # MLIR's default is no limit; one this high only turns an endless rewrite into an error.
    limit = op.max_iterations.value if op.max_iterations.value >= 0 else 100
    strategy = Strategy(max_iterations=limit, max_rewrites=op.max_num_rewrites.value)
    for target in _outside_script(op, targets):
        if op.apply_cse:
            rewrite_greedily(target, interpreter.context, patterns, strategy)
            cse(target, interpreter.context)
        if not rewrite_greedily(target, interpreter.context, patterns, strategy):
            raise silenceable(op, "greedy pattern application failed", target)


def _canonicalization_patterns() -> Patterns:
    definitions = dialects.all_ops()
    for definition in definitions:
        load_rules(definition)
    return {definition: definition.patterns for definition in definitions}


@action(ops.APPLY_CSE)
def apply_cse(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for target in _outside_script(op, targets):
        cse(target, interpreter.context)


@action(ops.APPLY_DCE)
def apply_dce(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for target in _outside_script(op, targets):
        for inner in reversed(target.walk()[1:]):
            if is_dead(inner):
                inner.erase()


@action(ops.APPLY_LICM)
def apply_licm(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for loop in each(op, targets, LoopLike):
        hoist_invariant_code(loop, interpreter.rewriter).report(interpreter.context)
