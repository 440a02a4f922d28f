"""Each verdict claims what was shown and no more, and each counterexample can be run again."""

import re
import shlex
from random import Random

import pytest
from execution import parse
from loop_programs import write_program

from pyopt.execute import Effort, check, run
from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.symbolic.proof import prove, prove_by_induction
from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.budget import clock
from pyopt.execute.interpreter.inputs import execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.reading import read_inputs
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.ir.diagnostics import DiagnosticError

BOTH = Effort(timeout=60, samples=100, iterations=3)
PROOF_ALONE = BOTH._replace(samples=0)
SAMPLES_ALONE = BOTH._replace(iterations=0)

each_way = pytest.mark.parametrize("effort", [PROOF_ALONE, SAMPLES_ALONE], ids=["proof", "samples"])


def versions(source):
    """`<<old|new>>` marks what a rewrite has changed."""
    return [re.sub(r"<<(.*?)\|(.*?)>>(?!>)", side, source, flags=re.S) for side in (r"\1", r"\2")]


def verdict(source, effort=BOTH, assume=(), replays=True):
    before, after = map(parse, versions(source))
    found = next(v for v in check(before, after, assume, effort) if v.function == "f")
    if found.counterexample and replays:
        assert replay(found, before, False) == found.counterexample.before
        assert replay(found, after, True) == found.counterexample.after
    return found


def replay(found, module, is_after):
    """What the reported command line prints."""
    words = shlex.split(found.counterexample.command("file", "f", is_after))[2:]
    options = [word.removeprefix("--").partition("=") for word in words if word.startswith("--")]
    values = {name: [v for n, _, v in options if n == name] for name in ("buffer", "seed")}
    program = Program(find_entry(module, "f"), found.counterexample.assumptions, is_after)
    arguments = [word for word in words if not word.startswith("--")]
    inputs = read_inputs(program, arguments, values["buffer"], int(*values["seed"]))
    outcome = execute(program, inputs, Budget())
    stop = [outcome.stop.located()] if outcome.stop else []
    return printing.outcome(outcome).splitlines() + stop


def function(arguments, body, result="", outside=""):
    numbers = " ".join(f"%c{n} = arith.constant {n} : index" for n in range(4))
    ending = f"return %r : {result}" if result else "return"
    return f"{outside} func.func @f({arguments}) -> ({result}) {{ {numbers}\n{body}\n{ending} }}"


def summing(upper, body):
    """A loop over %i that carries %s, and yields %next."""
    loop = f"%r = scf.for %i = %c0 to {upper} step %c1 iter_args(%s = %c0) -> index"
    return f"{loop} {{ {body} scf.yield %next : index }}"


# What each verdict means


def test_a_proof_covers_all_inputs():
    body = """<<%t = arith.andi %a, %b : i8  %u = arith.ori %a, %b : i8
                %r = arith.addi %t, %u : i8|%r = arith.addi %a, %b : i8>>"""
    assert verdict(function("%a: i8, %b: i8", body, "i8")).kind == "proved"


def test_the_solver_finds_the_one_input_that_sampling_misses():
    body = """%k = arith.constant 1000003 : i32  %x = arith.constant 123456789 : i32
        %p = arith.muli %a, %k : i32
        %r = <<arith.cmpi eq, %p, %x : i32|arith.constant false>>"""
    source = function("%a: i32", body, "i1")
    assert verdict(source, SAMPLES_ALONE).kind == "sampled"
    (argument,) = verdict(source).counterexample.arguments
    assert int(argument) * 1000003 % 2**32 == 123456789


def test_a_bounded_proof_does_not_speak_of_longer_loops():
    step = "%cap = arith.constant 5 : index %j = arith.minsi %i, %cap : index"
    source = function(
        "%n: index", summing("%n", f"{step} %next = arith.addi %s, <<%i|%j>> : index"), "index"
    )
    comparison = Comparison(*[find_entry(parse(text), "f") for text in versions(source)])
    short, longer = (prove(comparison, n, Budget(100_000), lambda: None) for n in (6, 7))
    assert (short.is_complete, short.iterations, short.counterexample) == (False, 6, None)
    assert longer.counterexample.inputs.arguments == [7]


def test_induction_proves_a_loop_too_long_to_run():
    loop = summing("%big", "%next = <<arith.addi %s, %s|arith.muli %s, %c2>> : index")
    source = function("", f"%big = arith.constant 1000000000000 : index {loop}", "index")
    assert verdict(source).kind == "proved"


def nest_with_inner_loop_unrolled(second_counter):
    def iteration(sum, name, counter):
        return f"""{name}a = arith.muli {sum}, %i : index
            {name} = arith.addi {name}a, {counter} : index"""

    inner = f"""%next = scf.for %j = %c0 to %four step <<%c1|%c2>> iter_args(%t = %s) -> index {{
        {iteration("%t", "%u", "%j")}
        <<|%k = {second_counter} : index {iteration("%u", "%v", "%k")}>>
        scf.yield <<%u|%v>> : index }}"""
    numbers = "%big = arith.constant 1000000000000 : index %four = arith.constant 4 : index"
    return function("", f"{numbers} {summing('%big', inner)}", "index")


def test_induction_over_outer_loops_proves_the_unrolling_of_an_inner_one():
    assert verdict(nest_with_inner_loop_unrolled("arith.addi %j, %c1")).kind == "proved"
    assert (
        verdict(nest_with_inner_loop_unrolled("arith.addi %j, %c2"), Effort(1)).kind == "undecided"
    )


def test_induction_allows_for_scratch_memory_in_an_iteration():
    body = """%m = memref.alloca() : memref<2xindex>  memref.store %s, %m[%c0] : memref<2xindex>
        %t = memref.load %m[%c0] : memref<2xindex>  %next = arith.addi <<%t|%s>>, %i : index"""
    source = f"%big = arith.constant 1000000000000 : index {summing('%big', body)}"
    assert verdict(function("", source, "index")).kind == "proved"


def test_induction_is_not_fooled_by_a_late_iteration():
    step = "%j = arith.minsi %i, %late : index %next = arith.addi %s, <<%i|%j>> : index"
    numbers = (
        "%big = arith.constant 1000000000000 : index %late = arith.constant 999999999998 : index"
    )
    found = verdict(function("", numbers + " " + summing("%big", step), "index"), Effort(1))
    assert found.summary == "undecided: BEFORE takes too long on every input that was tried"


def test_inputs_on_which_before_is_undefined_do_not_count():
    body = "%r = arith.divui %a, %b : i2 <<|%dead = arith.addi %a, %b : i2>>"
    assert (
        verdict(function("%a: i2, %b: i2", body, "i2"), SAMPLES_ALONE._replace(samples=16)).inputs
        == 12
    )


def test_a_function_that_is_never_defined_is_undecided():
    found = verdict(
        function("%a: index", "%r = <<arith.divui %a, %c0|arith.addi %a, %a>> : index", "index")
    )
    assert found.kind == "undecided" and "division by zero" in found.reason


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (
            function("", "%r = gpu.thread_id x <<|%dead = arith.addi %r, %r : index>>", "index"),
            "'gpu.thread_id'",
        ),
        (function("%a: <<i8|i16>>", ""), "its type has changed"),
        (function("", "<<|cf.br ^again ^again: cf.br ^again ^never:>>"), "AFTER does not"),
    ],
)
def test_undecided_gives_its_reason(source, reason):
    found = verdict(source, SAMPLES_ALONE)
    assert found.kind == "undecided" and reason in found.reason


def test_scalable_vectors_are_sampled_but_not_proved():
    body = "%s = vector.step : T  %r = arith.<<addi|subi>> %v, %s : T"
    source = function("%v: T", body, "T").replace("T", "vector<[2]xindex>")
    assert verdict(source).counterexample
    assert (
        verdict(function("", "%r = <<vector.vscale|arith.constant 2 : index>>", "index")).kind
        == "sampled"
    )


def test_an_upstream_op_is_not_external_code():
    source = function("%a: f32", '<<%unused = "tosa.abs"(%a) : (f32) -> f32|>>')
    assert "cannot execute 'tosa.abs'" in verdict(source).reason
    assert verdict(source.replace("tosa", "test")).counterexample


def test_a_race_is_not_blamed_on_the_rewrite():
    body = """scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
        %j = arith.subi %c2, %i : index  memref.store <<%i|%j>>, %m[] : memref<index> }"""
    assert "order of a parallel loop" in verdict(function("%m: memref<index>", body)).reason


# What counts as a difference


@each_way
def test_poison_may_be_refined_but_not_made(effort):
    source = function("%a: i8", "%r = arith.addi %a, %a <<|overflow<nsw> >> : i8", "i8")
    assert verdict(source, effort).counterexample.after == ["poison : i8"]
    assert (
        verdict(source.replace("<<|overflow<nsw> >>", "<<overflow<nsw> |>>"), effort).counterexample
        is None
    )


@each_way
def test_an_affine_expression_may_overflow_only_before(effort):
    wraps = "%r = affine.apply affine_map<(d0) -> ((d0 * 4 + 1) floordiv 3)>(%a)"
    exact = "%r = affine.apply affine_map<(d0) -> (d0 + (d0 + 1) floordiv 3)>(%a)"
    assert (
        verdict(function("%a: index", f"<<{wraps}|{exact}>>", "index"), effort).counterexample
        is None
    )
    assert verdict(function("%a: index", f"<<{exact}|{wraps}>>", "index"), effort).counterexample


def swapped(first, second):
    return f"<<{first} {second}|{second} {first}>>"


@each_way
def test_arguments_may_overlap_in_part(effort):
    body = swapped("memref.store %c3, %x[%c1] : T", "%r = memref.load %y[%c0] : T")
    source = function("%x: T, %y: T", body, "index").replace("T", "memref<2xindex>")
    assert verdict(source, effort).counterexample.arguments == ["%arg0[0][2][1]", "%arg0[1][2][1]"]
    assert verdict(source, effort, ["no-alias"]).counterexample is None


@each_way
def test_a_global_may_hold_anything(effort):
    table = 'memref.global "private" @g : memref<index> = dense<2>'
    load = "%g = memref.get_global @g : memref<index> %x = memref.load %g[] : memref<index>"
    found = verdict(
        function("", f"{load} %r = arith.addi %x, <<%x|%c2>> : index", "index", table), effort
    )
    assert found.counterexample.options[0].startswith("--buffer=@g=")


@each_way
@pytest.mark.parametrize("outside", ["func.call @g() : () -> ()", '"some.op"() : () -> ()'])
@pytest.mark.parametrize("access", ["memref.store %c3, %m[]", "%x = memref.load %m[]"])
def test_external_code_reads_and_writes_what_it_can_reach(effort, outside, access):
    body = swapped(f"{access} : memref<index>", outside) + " %r = arith.addi %c0, "
    body += "%x : index" if "%x" in access else "%c0 : index"
    source = function("%m: memref<index>", body, "index", "func.func private @g()")
    found = verdict(source, effort).counterexample
    assert found.before != found.after
    assert bool(verdict(source, effort, ["no-alias"]).counterexample) == ("call" in outside)


@each_way
def test_external_code_cannot_reach_private_memory(effort):
    store = "memref.store %a, %m[] : memref<index>"
    body = f"%m = memref.alloca() : memref<index> {swapped(store, 'func.call @g() : () -> ()')}"
    body += " %r = memref.load %m[] : memref<index>"
    found = verdict(function("%a: index", body, "index", "func.func private @g()"), effort)
    assert found.kind == ("sampled" if effort.samples else "proved")


@each_way
def test_the_order_of_external_events_matters(effort):
    body = swapped("vector.print %a : index", "vector.print %c0 : index")
    assert verdict(function("%a: index", body), effort).counterexample.arguments == ["1"]


@each_way
def test_strides_and_tensor_sizes_are_inputs(effort):
    type = "memref<?xi8, strided<[?], offset: ?>>"
    body = f"""%b, %o, %n, %s = memref.extract_strided_metadata %m
            : {type} -> memref<i8>, index, index, index
        %d = tensor.dim %t, %c0 : tensor<?xi8>  %r = arith.muli %d, <<%s|%c1>> : index"""
    assert verdict(function(f"%m: {type}, %t: tensor<?xi8>", body, "index"), effort).counterexample


@each_way
def test_a_rewrite_may_not_free_an_argument(effort):
    found = verdict(function("%m: memref<i8>", "<<|memref.dealloc %m : memref<i8> >>"), effort)
    assert found.counterexample.after == ["argument #0 is freed"]


@each_way
def test_an_insertion_into_a_tensor_that_may_be_empty(effort):
    body = "%r = tensor.insert <<%c1|%c2>> into %t[%i] : tensor<?xindex>"
    found = verdict(function("%t: tensor<?xindex>, %i: index", body, "tensor<?xindex>"), effort)
    assert found.counterexample.place == "result #0"


@each_way
def test_a_huge_array_is_no_burden(effort):
    type = "memref<100000x100000xi32>"
    body = f"%r = memref.load %m[%c1, <<%c2|%c3>>] : {type}"
    (argument,) = verdict(function(f"%m: {type}", body, "i32"), effort).counterexample.arguments
    assert len(argument) < 200


READ = (
    "vector.transfer_read %m[%n], %c0 <<|{in_bounds = [true]}>> : memref<4xindex>, vector<2xindex>"
)
NEEDS = {
    "in-bounds": function("%m: memref<4xindex>, %n: index", f"%r = {READ}", "vector<2xindex>"),
    "no-overflow": function(
        "%n: index",
        "%m = arith.addi %n, %c1 : index %r = arith.maxsi %m, <<%n|%m>> : index",
        "index",
    ),
    "non-empty": function(
        "%n: index",
        f"<<{summing('%n', '%next = arith.addi %c1, %c2 : index')}|%r = arith.constant 3 : index>>",
        "index",
    ),
}


@each_way
@pytest.mark.parametrize("assumption", NEEDS)
def test_an_assumption_narrows_the_inputs(assumption, effort):
    assert verdict(NEEDS[assumption], effort).counterexample
    assert verdict(NEEDS[assumption], effort, [assumption]).kind in ("proved", "bounded", "sampled")


@each_way
def test_no_overflow_covers_what_a_rewrite_adds(effort):
    twice = "%twice = arith.muli %n, %c2 : index %r = arith.divsi %twice, %c2 : index"
    source = function("%n: index", f"<<%r = arith.addi %n, %c0 : index|{twice}>>", "index")
    assert verdict(source, effort).counterexample
    assert verdict(source, effort, ["no-overflow"]).kind in ("proved", "sampled")


# The two ways of checking, held against each other

MUTATIONS = [
    ("addi", "subi"),
    ("%x[", "%y["),
    ("slt", "sle"),
    (" unsigned", ""),
    ("step 1", "step 2"),
]


def test_induction_proves_nothing_that_sampling_refutes():
    refuted = 0
    for random in map(Random, range(30)):
        source = write_program(random)
        places = [
            (m.span(), new) for old, new in MUTATIONS for m in re.finditer(re.escape(old), source)
        ]
        (start, end), new = random.choice(places)
        try:
            before, after = parse(source), parse(source[:start] + new + source[end:])
        except DiagnosticError:
            continue
        verdicts = check(before, after, (), Effort(0.2, 24, 0))
        if any(found.counterexample for found in verdicts if found.function == "kernel"):
            refuted += 1
            comparison = Comparison(find_entry(before, "kernel"), find_entry(after, "kernel"))
            budget = Budget(100_000, clock() + 0.5)
            assert not prove_by_induction(comparison, True, budget, lambda: None), source
    assert refuted >= 5


# The Python API


def test_run_takes_and_gives_python_values():
    body = """%v = memref.load %x[%c0] : memref<?xf32>  memref.store %a, %y[%c1] : memref<?xf32>
        %w = memref.load %x[%c1] : memref<?xf32>
        %r = vector.from_elements %v, %w : vector<2xf32>"""
    module = parse(function("%a: f32, %x: memref<?xf32>, %y: memref<?xf32>", body, "vector<2xf32>"))
    shared, other = [1.0, 2.0], [3.0, 4.0]
    assert run(module, "f", 0.5, shared, other) == [[1.0, 2.0]]
    assert run(module, "f", 0.25, shared, shared) == [[1.0, 0.25]]
    assert (shared, other) == ([1.0, 0.25], [3.0, 0.5])
    with pytest.raises(DiagnosticError, match=r"index \[1\] is out of bounds of \[1\]"):
        run(module, "f", 0.0, [1.0], other)
