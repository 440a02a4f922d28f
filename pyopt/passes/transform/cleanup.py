"""Runs the ops of a script that apply patterns and passes to the payload."""

from __future__ import annotations

from pyopt.dialects.transform import loops as ops
from pyopt.dialects.transform import passes
from pyopt.ir import dialects
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr, UnitAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import is_dead
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.passes.cleanup.basic import cse
from pyopt.passes.pipeline import Pipeline, Runner, Step
from pyopt.passes.registry import PipelineError
from pyopt.passes.transform.interpreter import (
    Interpreter,
    Payload,
    action,
    each,
    pattern_set,
    patterns_of,
    silenceable,
)
from pyopt.rewrite.folding import load_rules
from pyopt.rewrite.greedy import Patterns, Strategy, rewrite_greedily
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
    patterns = PatternSet()
    for choice in op.children():
        for definition, rules in patterns_of(choice).items():
            for rule in rules:
                patterns.add(definition)(rule)

    # MLIR's default is no limit; one this high only turns an endless rewrite into an error.
    limit = op.max_iterations.value if op.max_iterations.value >= 0 else 100
    strategy = Strategy(max_iterations=limit, max_rewrites=op.max_num_rewrites.value)
    for target in _outside_script(op, targets):
        if op.apply_cse:
            rewrite_greedily(target, interpreter.context, patterns, strategy)
            cse(target, interpreter.context)
        if not rewrite_greedily(target, interpreter.context, patterns, strategy):
            raise silenceable(op, "greedy pattern application failed", target)


@pattern_set(ops.LOOP_CANONICALIZATION)
def loop_patterns(op: Operation) -> Patterns:
    return LOOP_PATTERNS


@pattern_set(ops.CANONICALIZATION)
def canonicalization_patterns(op: Operation) -> Patterns:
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
                interpreter.rewriter.erase(inner)


@action(ops.APPLY_LICM)
def apply_licm(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for loop in each(op, targets, LoopLike):
        hoist_invariant_code(loop, interpreter.rewriter).report(interpreter.context)


@action(passes.APPLY_REGISTERED_PASS)
def apply_registered_pass(
    op: passes.ApplyRegisteredPassOp,
    interpreter: Interpreter,
    targets: Payload,
    *params: list[Attribute],
) -> list[Payload]:
    def format_option(attr: Attribute) -> str:
        if isinstance(attr, passes.ParamOperandAttr):
            return ",".join(map(format_option, params[attr.index]))
        if isinstance(attr, ArrayAttr):
            return ",".join(map(format_option, attr.items))
        if isinstance(attr, StringAttr):
            return attr.value
        if isinstance(attr, (IntegerAttr, FloatAttr)):
            return str(attr).partition(" : ")[0]
        return "" if isinstance(attr, UnitAttr) else str(attr)

    options = [f"{name}={{{format_option(attr)}}}" for name, attr in op.options.entries.items()]
    try:
        step = Step(op.pass_name.value, " ".join(options))
    except PipelineError as failure:
        raise error(op.loc, f"unknown pass or pass options: {failure}") from None
    for target in _outside_script(op, targets):
        if not target.definition.is_isolated:
            raise silenceable(op, "a pass runs only on an op that is isolated from above", target)
        Runner(interpreter.context).run(Pipeline(target.name, [step]), target)
    return [targets]
