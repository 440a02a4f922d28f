"""Holds native code to the interpreter, on the inputs that the checker would choose.

assert_native_agrees(SOURCE)
fuzz_natively(seed)         # one generated program; `make fuzz` calls it
"""

from itertools import islice
from random import Random

import affine_programs
import linalg_programs
import loop_programs
import shaped_programs
import vector_lowering_programs
import vector_programs
from execution import BUDGET, parse

from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.sampling import Sampler
from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.inputs import execute
from pyopt.execute.interpreter.outcomes import first_difference
from pyopt.execute.interpreter.scopes import functions_in
from pyopt.execute.interpreter.values import POISON
from pyopt.execute.native.programs import NativeProgram
from pyopt.ir.symbols import visibility
from pyopt.syntax.limits import room_to_recurse

OBSERVE = "func.func private @observe(i64)"
PRINTING_OBSERVE = "func.func private @observe(%x: i64) {\n  vector.print %x : i64\n  return\n}"

GENERATORS = {
    "loops": lambda random: loop_programs.write_program(random).replace(OBSERVE, PRINTING_OBSERVE),
    "affine": lambda random: affine_programs.nests([random.getrandbits(32)]),
    "memrefs": lambda random: shaped_programs.MemRefChain(random).with_caller(),
    "vector chains": lambda random: vector_programs.Chain(random.getrandbits(32)).text,
    "vector ops": vector_lowering_programs.generate,
    "tensors": lambda random: shaped_programs.TensorChain(random).with_caller(),
    "linalg": lambda random: linalg_programs.LinalgChain(random).with_caller(),
}


def fuzz_natively(seed, count=12):
    """Returns on how many inputs the two agreed. A difference fails an assertion."""
    generate = list(GENERATORS.values())[seed % len(GENERATORS)]
    return compare_natively(generate(Random(seed)), count)


def assert_native_agrees(source, count=12):
    assert compare_natively(source, count), "the interpreter ran to its end on no input"


def compare_natively(source, count):
    """Each public function runs on up to `count` inputs for which it is defined."""
    agreed = 0
    for function in functions_in(parse(source)).values():
        if visibility(function) != "public":
            continue
        comparison = Comparison(function, function)
        with room_to_recurse():
            native = NativeProgram(comparison.before)
        runs = (
            (i, execute(comparison.before, i, BUDGET))
            for i in islice(Sampler(comparison), 5 * count)
        )
        for inputs, expected in islice((run for run in runs if _is_comparable(run[1])), count):
            fault = _difference(expected, native.run(inputs, seconds=10))
            assert not fault, (
                f"{fault}\non {printing.inputs(inputs, comparison.before)} of\n{source}"
            )
            agreed += 1
    return agreed


def _is_comparable(outcome):
    """A reshape whose sizes do not fit is poison, and native code that reads it may crash."""
    gives_poison = any(result.datum is POISON for result in outcome.results)
    return outcome.has_ended and not gives_poison and "poison" not in _printed(outcome)


def _printed(outcome):
    return "".join(map(printing.event, outcome.trace))


def _difference(expected, actual):
    if not actual.has_ended:
        return str(actual.stop)
    if _printed(expected) != _printed(actual):
        return f"it prints\n{_printed(actual)}\nand not\n{_printed(expected)}"
    expected.trace, actual.trace = [], []
    found = first_difference(expected, actual)
    return (
        found and f"{found.place}:\n{printing.outcome(actual)}is not\n{printing.outcome(expected)}"
    )
