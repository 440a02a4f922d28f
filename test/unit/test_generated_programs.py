"""Generated loop programs go through every registered pass, and then through the checker."""

from random import Random

import pytest
from fuzzing import distinct_passes, random_step, run_step
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from loop_programs import programs, write_program

from pyopt.dialects import scf
from pyopt.execute import Effort
from pyopt.passes import registry
from pyopt.passes.pipeline import Step

QUICK = Effort(timeout=5, samples=24, iterations=0)


@pytest.mark.parametrize("name", distinct_passes())
@settings(
    max_examples=8,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(source=programs(), random=st.randoms(use_true_random=False))
def test_pass_keeps_the_meaning(name, source, random):
    run_step(source, random_step(name, random), (), QUICK)


def test_a_new_pass_is_covered_and_its_fault_is_found(monkeypatch):
    def ignore_signedness(op, context):
        for loop in op.find(scf.ForOp):
            if str(loop.step.type) != "i1":
                loop.set_attr("unsignedCmp", None)

    monkeypatch.setitem(registry._plugins, "ignore-signedness", ignore_signedness)
    assert "ignore-signedness" in distinct_passes()
    with pytest.raises(AssertionError, match="counterexample"):
        for seed in range(40):
            run_step(write_program(Random(seed)), Step("ignore-signedness"), (), QUICK)
