"""Every registered pass changes some generated programs, and keeps their meaning."""

from collections import Counter
from itertools import islice

import pytest
from fuzzing import FAILED, READ_ONLY, REFUSED, UNCHANGED, attempts, distinct_passes, terms_of

from pyopt.dialects import scf
from pyopt.passes import registry
from pyopt.rewrite.greedy import rewrite_greedily

REQUIRED = 3
MOST_ATTEMPTS = 400


def assert_rewrites(name, required=REQUIRED, most_attempts=MOST_ATTEMPTS):
    outcomes = Counter()
    for attempt in islice(attempts(name), most_attempts):
        assert attempt.outcome != FAILED, f"{attempt.report()}\n{attempt.before.text}"
        outcomes[attempt.outcome] += 1
        if sum(outcomes[outcome] for outcome in terms_of(name).counts) == required:
            return
    raise AssertionError(f"too few checked rewrites, {dict(outcomes)}: add to idiom_programs.py")


@pytest.mark.parametrize("name", [name for name in distinct_passes() if name not in READ_ONLY])
def test_pass_fires_and_keeps_the_meaning(name):
    assert_rewrites(name)


@pytest.mark.parametrize("name", READ_ONLY)
def test_pass_changes_nothing(name):
    outcomes = {attempt.outcome for attempt in islice(attempts(name), 6)}
    assert outcomes - {REFUSED} == {UNCHANGED}


def ignore_signedness(op, context):
    for loop in op.find(scf.ForOp):
        if str(loop.step.type) != "i1":
            loop.set_attr("unsignedCmp", None)


def do_nothing(op, context):
    pass


def only_fold(op, context):
    rewrite_greedily(op, context, patterns={})


def refuse(op, context):
    raise op.error("refused")


def crash(op, context):
    raise KeyError


def test_a_new_pass_is_covered_and_its_fault_is_found(monkeypatch):
    monkeypatch.setitem(registry._plugins, "new", ignore_signedness)
    assert "new" in distinct_passes()
    with pytest.raises(AssertionError, match="counterexample"):
        assert_rewrites("new", required=20)


@pytest.mark.parametrize(
    ("function", "message"),
    [(do_nothing, "too few"), (only_fold, "too few"), (refuse, "too few"), (crash, "KeyError")],
)
def test_a_pass_that_rewrites_nothing_fails(monkeypatch, function, message):
    monkeypatch.setitem(registry._plugins, "new", function)
    with pytest.raises(AssertionError, match=message):
        assert_rewrites("new", required=1, most_attempts=6)
