"""Valid IR, broken in one place, gets mlir-opt's verdict on mlir-opt's line."""

import random
import shutil
from pathlib import Path

import compare_verifier as compare
import pytest

DIALECT_TESTS = [Path(__file__).parent.parent / "Dialect"]


@pytest.mark.skipif(not shutil.which(compare.REFERENCE), reason="needs mlir-opt-22")
def test_verdicts_and_lines_agree():
    trials = compare.run_trials(DIALECT_TESTS, count=200, seed=0)
    assert {trial.theirs.outcome for trial in trials} >= {"accepted", "refused"}
    assert compare.score(trials).meets_targets, compare.describe_differences(trials)


def test_no_broken_input_gives_a_traceback():
    """This one includes the MLIR of 2020, and inputs that were invalid to begin with."""
    rng = random.Random(0)
    for text in rng.choices(compare.chunks_in(DIALECT_TESTS), k=1000):
        broken = compare.break_once(text, rng)
        verdict = compare.our_verdict(broken)
        assert verdict.outcome != "crashed", f"{broken}\n{verdict.message}"
