"""Finds programs that a registered pass changes, and holds its output to its input.

    for attempt in islice(attempts("cse"), 100):
        assert attempt.outcome != FAILED, attempt.report()

No pass is tied to a generator: the search turns to the kinds of program on which the pass fires.
"""

import io
import re
import traceback
from collections import Counter
from contextlib import redirect_stderr
from fnmatch import fnmatch
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from execution import parse, transformed
from program_kinds import ERASE_SCRIPT, KINDS

from pyopt.execute import Effort, check
from pyopt.execute.checker.verdicts import COUNTEREXAMPLE, STRENGTHS, UNDECIDED
from pyopt.execute.interpreter.scopes import functions_in
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.symbols import visibility
from pyopt.passes import registry
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import NO_ALIAS, Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.syntax.output import print_op

UNCHANGED, REFUSED, FAILED = "unchanged", "refused", "FAILED"
FOLDED = "folded"  # changed no more than any pass would that runs the greedy driver
OUTCOMES = (UNCHANGED, FOLDED, REFUSED, *STRENGTHS, UNDECIDED, FAILED)
QUICK = Effort(timeout=0.3, samples=8, iterations=0)
_RETURNS_BUFFER = r"func\.func @.*\) -> .*memref"


class Terms(NamedTuple):
    """What a pass is run under. `options` gives the values to draw from: `"a=1|2 b=false"`.

    It is not given a program in which the regular expression `without` is found. `counts` are the
    outcomes that show it at work.
    """

    options: str = ""
    assume: tuple[str, ...] = ()
    without: str = ""
    counts: tuple[str, ...] = STRENGTHS
    only_folds: bool = False


TERMS = {
    # These change the width of `index` or the calling convention.
    "*": Terms("index-bitwidth=0 use-bare-ptr-memref-call-conv=false"),
    "convert-index-to-spirv": Terms("use-64bit-index=true"),
    # It trusts `parallel` iterators, as upstream does.
    "convert-linalg-to-parallel-loops": Terms(assume=(NO_ALIAS,)),
    # The first asks for other roundings, and the second for aligned buffers.
    "convert-vector-to-llvm": Terms("reassociate-fp-reductions=false use-vector-alignment=false"),
    # Without the check for parallel regions, the user promises that there are none.
    "one-shot-bufferize": Terms(
        "check-parallel-regions=true test-analysis-only=false buffer-alignment=0|16|64"
    ),
    # By their calling convention, a buffer that is returned is a new one.
    "buffer-deallocation-pipeline": Terms(without=_RETURNS_BUFFER),
    "ownership-based-buffer-deallocation": Terms(without=_RETURNS_BUFFER),
    "bufferize": Terms(without=_RETURNS_BUFFER),
    # The checker does not look into a library.
    "convert-math-to-libm": Terms(counts=(UNDECIDED,)),
    # Most other values are refused.
    "affine-super-vectorize": Terms("virtual-vector-size=2|4|2,4 test-fastest-varying="),
    "affine-data-copy-generate": Terms("slow-mem-space=0"),
    "interchange-loops": Terms("order=1,0|1,0|0,2,1|2,0,1"),
    # Without its check, it trusts ops that it does not know.
    "test-loop-permutation": Terms("permutation-map=1,0|1,0|0,2,1|2,0,1 check-validity=true"),
    "optimize-loops": Terms("vector-bits=128|256|512"),
    "reconcile-unrealized-casts": Terms(only_folds=True),
    "test-single-fold": Terms(only_folds=True),
}

# They describe the IR, change only its locations, or answer test ops that no program here has.
READ_ONLY = [
    "print-dependences",
    "print-loops",
    "strip-debuginfo",
    "test-affine-reify-value-bounds",
    "test-memref-dependence-check",
    "view-op-graph",
]


def terms_of(name):
    rows = [terms for pattern, terms in TERMS.items() if fnmatch(name, pattern)]
    return rows[-1]._replace(options=" ".join(row.options for row in rows))


def distinct_passes():
    """One name for each pass."""
    names = {registry.find_pass(name).function: name for name in registry.pass_names()[::-1]}
    return sorted(names.values())


def random_step(name, random):
    definition, options = registry.find_pass(name), []
    limited = dict(option.split("=") for option in terms_of(name).options.split())
    for option, default in definition.defaults.items():
        if option in limited:
            values = limited[option].split("|")
        elif isinstance(default, bool):
            values = [str(value).lower() for value in (default, default, not default)]
        elif isinstance(default, int):
            values = [default, default, 1, 2, 3, 4]
        elif _takes_sizes(definition, option):
            values = ["3", "2,4", "1,3"]
        else:
            values = definition.choices(option)
        if values:
            options.append(f"{option}={random.choice(values)}")
    return Step(name, " ".join(options))


def _takes_sizes(definition, option):
    return (
        isinstance(definition.defaults[option], tuple)
        and (1,) in definition.read_options(f"{option}=1").values()
    )


class Program:
    def __init__(self, module):
        self.module, self.text = module, print_op(module)
        self.spare = None  # a copy that no pass has changed yet

    @cached_property
    def folded(self):
        module = self.module.clone()
        rewrite_greedily(module, Context(), patterns={})
        return print_op(module)

    @cached_property
    def payload(self):
        """Without its transform script, whose sequences the checker would take for functions."""
        if "transform.named_sequence" not in self.text:
            return self.module
        return transformed(self.text, ERASE_SCRIPT)

    def after(self, step, assume):
        """The text that the pass makes of it."""
        module, self.spare = self.spare or self.module.clone(), None
        with redirect_stderr(io.StringIO()):
            Runner(Context(assume), verify_each=False).run(Pipeline(ANY, [step]), module)
        text = print_op(module)
        if text == self.text:
            self.spare = module
        return text


@lru_cache(1000)
def generated(kind, seed):
    """None if the passes that prepare it refuse it."""
    generate, passes = KINDS[kind]
    source = generate(Random(f"{kind} {seed}"))
    try:
        with redirect_stderr(io.StringIO()):
            return Program(transformed(source, passes))
    except DiagnosticError:
        assert passes, source
        return None


class Attempt(NamedTuple):
    """One pass on one program. `detail` is the error, the counterexample or the weakest verdict."""

    before: Program
    step: Step
    assume: tuple[str, ...]
    outcome: str
    detail: str = ""
    after: Program | None = None

    def report(self, file="-"):
        flags = f" --assume={','.join(self.assume)}" if self.assume else ""
        return f"pyopt {file} -p 'builtin.module({self.step})' --validate{flags}\n{self.detail}"


def attempt(before, name, random, assume=(), effort=QUICK):
    """Runs the pass with random options."""
    terms, step = terms_of(name), random_step(name, random)
    assume = tuple(sorted({*assume, *terms.assume}))
    if terms.without and re.search(terms.without, before.text):
        return Attempt(before, step, assume, REFUSED, "the program is outside the pass's terms")
    try:
        result = _judge(before, step, assume, effort, terms.only_folds)
    except Exception:
        result = FAILED, traceback.format_exc()
    return Attempt(before, step, assume, *result)


def run_step(source, step, assume, effort):
    """The output's text and the outcome. A wrong or invalid output fails an assertion."""
    before = Program(parse(source))
    result = Attempt(before, step, assume, *_judge(before, step, assume, effort, only_folds=True))
    assert result.outcome != FAILED, f"{result.report()}\n{source}"
    return result.after.text if result.after else source, result.outcome


def _judge(before, step, assume, effort, only_folds):
    try:
        text = before.after(step, assume)
    except DiagnosticError as error:
        return REFUSED, str(error)
    if text == before.text:
        return UNCHANGED, ""
    try:
        after = Program(parse(text))
    except DiagnosticError as error:
        return FAILED, f"the output is invalid: {error}"
    if not only_folds and before.folded in (text, after.folded):
        return FOLDED, ""
    # A private function may be specialized to its callers, whose verdicts cover it.
    functions = functions_in(before.payload)
    verdicts = [
        verdict
        for verdict in check(before.payload, after.payload, assume, effort)
        if visibility(functions[verdict.function]) == "public"
    ]
    for verdict in verdicts:
        if verdict.kind == COUNTEREXAMPLE or "AFTER does not: the run takes" in verdict.reason:
            return FAILED, verdict.report()
    weakest = max(verdicts, key=lambda verdict: OUTCOMES.index(verdict.kind))
    return weakest.kind, weakest.summary, after


def attempts(name, seed="", conditions=lambda random: ((), QUICK)):
    """Runs the pass on one program after another. `conditions` draws the assumptions and effort.

    It starts with the idioms. With the same `seed`, passes share their programs.
    """
    random, tries, hits = Random(f"{name} {seed}"), Counter(), Counter(idiom=1)
    while True:
        weights = [((hits[kind] + 1) / (tries[kind] + 1)) ** 4 for kind in KINDS]
        (kind,) = random.choices(list(KINDS), weights)
        tries[kind] += 1
        if program := generated(kind, f"{seed} {tries[kind]}"):
            result = attempt(program, name, random, *conditions(random))
            hits[kind] += result.outcome in terms_of(name).counts
            yield result
