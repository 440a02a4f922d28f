"""Runs any registered pass, with random options, and holds its output to its input."""

import io
import re
from contextlib import redirect_stderr
from functools import lru_cache

from execution import parse

from pyopt.execute import check
from pyopt.execute.checker.verdicts import COUNTEREXAMPLE
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.passes import registry
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.syntax.output import print_op

# The two ops that hoist are left out: by their contract they assume more than the user has.
SCRIPTS = [
    ("scf.for", "%1:2 = transform.loop.peel %0 : (IN) -> (OUT, OUT)"),
    ("scf.for", "%1:2 = transform.loop.peel %0 {peel_front = true} : (IN) -> (OUT, OUT)"),
    ("scf.for", "transform.loop.unroll %0 {factor = 3} : IN"),
    ("affine.for", "transform.loop.unroll %0 {factor = 2} : IN"),
    ("scf.for", "transform.apply_licm to %0 : IN"),
    ("scf.for", "transform.loop.promote_if_one_iteration %0 : IN"),
    ("scf.forall", "transform.loop.promote_if_one_iteration %0 : IN"),
    ("scf.forall", "%1 = transform.loop.forall_to_parallel %0 : (IN) -> OUT"),
    ("scf.parallel", "%1 = transform.loop.parallel_for_to_nested_fors %0 : (IN) -> OUT"),
]

_parsed = lru_cache(1)(parse)


def distinct_passes():
    """One name for each pass."""
    names = {registry.find_pass(name).function: name for name in registry.pass_names()[::-1]}
    return sorted(names.values())


def random_step(name, random):
    definition, options = registry.find_pass(name), []
    for option, default in definition.defaults.items():
        words = re.search(r"\(one of: (.*)\)", definition.option_help(option))
        if isinstance(default, bool):
            values = ["false", "true"]
        elif isinstance(default, int):
            values = [default, 1, 2, 3, 4]
        elif isinstance(default, tuple):
            values = ["3", "2,4", "1,3"]
        else:
            values = words[1].split(", ") if words else []
        if values:
            options.append(f"{option}={random.choice(values)}")
    return Step(name, " ".join(options))


def random_script(random):
    """A transform script that applies one op to the loops of one kind."""
    kind, action = random.choice(SCRIPTS)
    handle = f'!transform.op<"{kind}">'
    return f"""module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op {{transform.readonly}}) {{
    %0 = transform.structured.match ops{{["{kind}"]}} in %root : (!transform.any_op) -> {handle}
    {action.replace("IN", handle).replace("OUT", "!transform.any_op")}
    transform.yield
  }}
}}
"""


def run_step(source, step, assume, effort):
    """The output's text and the verdicts on it, which are None if the pass reported an error.

    A wrong or invalid output fails an assertion.
    """
    before = _parsed(source)
    after = before.clone()
    try:
        with redirect_stderr(io.StringIO()):
            Runner(Context(assume), verify_each=False).run(Pipeline(ANY, [step]), after)
    except DiagnosticError:
        return source, None  # a pass may refuse its input, as one that needs a script does
    text = print_op(after)
    if text == print_op(before):
        return source, []
    try:
        after = parse(text)
    except DiagnosticError as invalid:
        raise AssertionError(f"{step} wrote invalid IR: {invalid}\n{text}") from None
    verdicts = list(check(before, after, assume, effort))
    for verdict in verdicts:
        hangs = "AFTER does not: the run takes" in verdict.reason
        assert verdict.kind != COUNTEREXAMPLE and not hangs, f"{step}: {verdict.report()}\n{text}"
    return text, verdicts
