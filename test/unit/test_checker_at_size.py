"""The checker on programs that are too large to unroll or to interpret."""

import islpy as isl
import pytest
from execution import parse, transformed
from mutation import OWN_PIPELINES, kernel, try_mutant
from test_checker import function, verdict, versions

from pyopt.analysis.polyhedral.maxima import last_of
from pyopt.execute import Effort, check
from pyopt.execute.checker.comparison import Comparison, Finding
from pyopt.execute.checker.dataflow.proof import prove_by_dataflow
from pyopt.execute.checker.native_runs import NativeRuns
from pyopt.execute.checker.sampling import Sampler
from pyopt.execute.interpreter.budget import clock
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.rewrite.context import NotApplicable
from pyopt.syntax.output import print_op

APART = ("no-alias",)
SUM = """func.func @f(%lb: index, %ub: index, %x: memref<?xindex>, %y: memref<?xindex>) -> index {
  %c0 = arith.constant 0 : index  %c4 = arith.constant 4 : index
  %r = scf.for %i = %lb to %ub step %c4 iter_args(%s = %c0) -> index {
    %v = memref.load %x[%i] : memref<?xindex>  %t = arith.addi %s, %v : index
    memref.store %t, %y[%i] : memref<?xindex>  scf.yield %t : index }
  return %r : index }"""
LAYER = """func.func @f(%a: T, %b: T, %c: T) -> T {
  %m = linalg.matmul ins(%a, %b : T, T) outs(%c : T) -> T
  %r = linalg.add ins(%m, %c : T, T) outs(%c : T) -> T
  return %r : T }""".replace("T", "tensor<?x?xf32>")


def proof(before, after, assume=APART):
    comparison = Comparison(find_entry(before), find_entry(after), assume)
    return prove_by_dataflow(comparison, clock() + 20, lambda: None)


@pytest.mark.parametrize(
    ("source", "passes", "assume"),
    [
        (kernel("two nests"), "--optimize-loops", APART),
        (kernel("triangle"), "--affine-loop-unroll=unroll-factor=3", ()),
        (kernel("stencil"), "--lower-affine --convert-scf-to-cf", ()),
        (kernel("stencil"), "--lower-to-llvm", APART),
        (SUM, "--peel-loops", ()),
        (SUM, "--peel-loops=peel-front", ()),
        (LAYER, "--one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops", ()),
    ],
    ids=lambda value: value if str(value).startswith("--") else "",
)
def test_dataflow_proves_a_rewrite_for_every_size(source, passes, assume):
    before, after = parse(source), transformed(source, passes, assume)
    assert print_op(before) != print_op(after)
    found = proof(before, after, assume)
    assert found.is_complete, found.obstacle


def test_a_reordering_is_not_proved_if_arguments_may_overlap():
    loops = "affine.for %<<i|j>> = 0 to %n { affine.for %<<j|i>> = 0 to %n {"
    body = f"{loops} %x = affine.load %a[%i, %j] : M  affine.store %x, %b[%i, %j] : M }} }}"
    source = function("%n: index, %a: M, %b: M", body).replace("M", "memref<?x?xf32>")
    before, after = map(parse, versions(source))
    assert proof(before, after).is_complete and not proof(before, after, ()).is_complete


def skewed_stencil(skew, tile):
    """Time steps within tiles of `i + skew * t`, with the odd and even cells written apart."""
    update = """%x = affine.load %a[CELL - 1] : M  %y = affine.load %a[CELL + 1] : M
        %s = arith.subf %x, %y : f32  affine.store %s, %a[CELL] : M"""
    cell = f"%i - {skew} * %t"
    inside = "affine_set<(i) : (i - 1 >= 0, 998 - i >= 0, (i - PARITY) mod 2 == 0)>(%c)"
    sides = [f"affine.if {inside.replace('PARITY', parity)} {{ {update} }}" for parity in "01"]
    body = f"""affine.for %first = 0 to 2000 step {tile} {{ affine.for %t = 0 to 100 {{
        affine.for %i = affine_map<(i) -> (i)>(%first) to affine_map<(i) -> (i + {tile})>(%first) {{
          %c = affine.apply affine_map<(i, t) -> ({cell.replace("%", "")})>(%i, %t)
          {" ".join(sides).replace("CELL", cell)} }} }} }}"""
    return parse(function("%a: M", body).replace("M", "memref<1000xf32>"))


@pytest.mark.parametrize(("skew", "is_right"), [(0, False), (1, True), (2, True)])
def test_a_stencil_that_is_tiled_in_time_is_proved_only_if_it_is_skewed(skew, is_right):
    assert proof(skewed_stencil(0, 2000), skewed_stencil(skew, 32)).is_complete == is_right


@pytest.mark.parametrize("wrong", ["i - 2", "i", "i - 1 and i > 1"])
def test_a_wrong_maximum_from_isl_is_refused(wrong, monkeypatch):
    earlier = isl.Map("{ [i] -> [j] : -5 <= j < i and 0 < i < 9 }")
    assert last_of(earlier).is_equal(isl.Map("{ [i] -> [i - 1] : 0 < i < 9 }"))
    answer = isl.Map(f"{{ [i] -> [j] : 0 < i < 9 and j = {wrong} }}")
    monkeypatch.setattr(isl.Map, "lexmax", lambda _: answer)
    with pytest.raises(NotApplicable):
        last_of(earlier)


POISON_IF_N = """%p = ub.poison : index  %v = memref.load %m[%c0] : memref<256xindex>
    %is = arith.cmpi eq, %n, %c3 : index  %x = arith.select %is, %p, %v : index"""
APPLY = "%y = affine.apply affine_map<(d) -> (0)>(%x)"
ONE = "tensor<1xindex>"
INSERT = f"%u = tensor.insert %c3 into %s[%c0] : {ONE}"
WRONG = {
    "a layout makes two cells one": function(
        "",
        "%m = memref.alloc() : M  memref.store %c1, %m[%c0, %c1] : M "
        "memref.store %c2, %m[%c1, %c0] : M  %r = memref.load %m[%c0, %c1] : M",
        "index",
    ).replace("M", "memref<2x2xindex, strided<[<<2|1>>, 1]> >"),
    "a shared output is not inserted": function(
        f"%n: index, %t: {ONE}",
        f"%r = <<scf.for %i = %c0 to %n step %c1 iter_args(%s = %t) -> {ONE} "
        f"{{ {INSERT} scf.yield %u : {ONE} }}|scf.forall (%i) in (%n) shared_outs(%s = %t) "
        f"-> {ONE} {{ {INSERT} scf.forall.in_parallel {{}} }}>>",
        ONE,
    ),
    "poison reaches a result": function(
        "%n: index, %m: memref<256xindex>",
        f"{POISON_IF_N} {APPLY} %r = arith.addi <<%c0|%y>>, %c1 : index",
        "index",
    ),
    "poison reaches a branch": function(
        "%n: index, %m: memref<256xindex>",
        f"{POISON_IF_N} <<{APPLY}|affine.if affine_set<(d) : (d >= 0)>(%x) {{}}>>",
    ),
    "poison is an index of a gather": function(
        "%m: memref<256xi8>, %v: V, %by: V",
        "%x = arith.shli %v, %by : V  %h = arith.constant 128 : index "
        "%on = arith.constant dense<true> : vector<1xi1> "
        "<<|%g = vector.gather %m[%h][%x], %on, %v : memref<256xi8>, V, vector<1xi1>, V into V>>",
    ).replace("V", "vector<1xi8>"),
}


@pytest.mark.parametrize("name", WRONG)
def test_dataflow_does_not_prove_a_wrong_rewrite(name):
    assert not proof(*map(parse, versions(WRONG[name]))).is_complete
    assert verdict(WRONG[name]).kind == "counterexample"


def test_a_mismatch_gives_the_least_size():
    bound = "<<%n|min affine_map<()[n] -> (n, 5000)>()[%n]>>"
    body = f"affine.for %i = 0 to {bound} {{ affine.store %i, %m[%i] : memref<?xindex> }}"
    found = proof(*map(parse, versions(function("%n: index, %m: memref<?xindex>", body))))
    assert found.candidates[0].integers == {0: 5001}


def nest(body, outer="affine.for %i = 0 to 1000"):
    loops = f"{outer} {{ affine.for %j = 0 to 1000 {{ {body} }} }}"
    return function("%m: M", loops).replace("M", "memref<1000x1000xindex>")


def test_a_long_run_is_refuted_natively():
    found = verdict(nest("affine.store <<%i|%j>>, %m[%i, %j] : M"), replays=False)
    assert found.counterexample.after[0] == "%arg0[0, 1] = 1"
    assert "--native" in found.counterexample.command("file", "f", True)


@pytest.mark.parametrize(
    "fault",
    [
        "%k = arith.addi %i, %c1 : index  %x = memref.load %m[%j, %k] : M",
        "%last = arith.constant 999 : index %k = arith.subi %last, %i : index %x = "
        "arith.divui %j, %k : index",
    ],
)
def test_native_runs_find_that_before_is_undefined(fault):
    source = nest(
        f"{fault} %y = arith.addi %x, <<%c1|%c2>> : index  affine.store %y, %m[%i, %j] : M"
    )
    assert verdict(source, Effort(1.5, 1)).kind == "undecided"


@pytest.mark.parametrize(
    "choice",
    [
        "%y = math.exp %zero : f32  %x = <<math.exp %one|arith.constant 0x402DF855>> : f32",
        "%minus = arith.negf %zero : f32  %z = arith.<<maxnumf|minimumf>> %zero, %minus : f32 "
        "%x = arith.divf %one, %z : f32",
        "%u = memref.load %fresh[] : memref<f32>  %is = arith.cmpf olt, %u, %zero : f32 "
        "%x = arith.select %is, %one, <<%zero|%one>> : f32",
    ],
    ids=["a library's last bit", "either zero", "uninitialized memory"],
)
def test_native_runs_allow_what_before_leaves_open(choice):
    start = """%zero = arith.constant 0.0 : f32  %one = arith.constant 1.0 : f32
        %fresh = memref.alloc() : memref<f32>"""
    source = function("%m: memref<f32>", f"{start} {choice} memref.store %x, %m[] : memref<f32>")
    comparison = Comparison(*[find_entry(parse(text)) for text in versions(source)])
    trial = NativeRuns(comparison).try_input(next(iter(Sampler(comparison))), clock() + 20)
    assert trial is None or trial.finding is Finding.SAME


def test_a_race_in_a_long_run_names_two_iterations_and_the_cell():
    outer = "<<affine.for %i = 0 to 1000|affine.parallel (%i) = (0) to (1000)>>"
    found = verdict(nest("affine.store %i, %m[0, %j] : M", outer), replays=False)
    assert "iteration (0) writes %arg0[0, 0], and (1) writes it" in found.counterexample.place


def test_a_lowering_to_llvm_is_compared_with_its_source():
    body = """%r = memref.alloc() {alignment = 64} : memref<2xindex>
        %x = memref.load %m[%n, %c1] : memref<?x?xindex>  %y = arith.addi %x, %n : index
        memref.store %y, %r[%c1] : memref<2xindex>"""
    source = function("%n: index, %m: memref<?x?xindex>", body, "memref<2xindex>")
    lowered = print_op(transformed(source, "--lower-to-llvm"))
    head, _, tail = lowered.rpartition("llvm.add")
    effort = Effort(5, 40, 0)
    (right,), (wrong,) = (
        check(parse(source), parse(text), (), effort) for text in (lowered, f"{head}llvm.sub{tail}")
    )
    assert (right.kind, wrong.kind) == ("sampled", "counterexample")


def test_lanes_that_are_masked_off_may_lie_before_the_buffer_once_lowered():
    source = """func.func @f(%a: memref<4xi64>, %on: i1) -> i64 {
      %before = arith.constant -1 : index
      %off = arith.constant false
      %seven = arith.constant dense<7> : vector<2xi64>
      %mask = vector.from_elements %off, %on : vector<2xi1>
      %v = vector.maskedload %a[%before], %mask, %seven
        : memref<4xi64>, vector<2xi1>, vector<2xi64> into vector<2xi64>
      %w = arith.addi %v, %seven : vector<2xi64>
      vector.maskedstore %a[%before], %mask, %w : memref<4xi64>, vector<2xi1>, vector<2xi64>
      %r = vector.extract %v[1] : i64 from vector<2xi64>
      return %r : i64
    }"""
    (found,) = check(parse(source), transformed(source, "--lower-to-llvm"), (), Effort(2))
    assert found.kind in ("proved", "sampled")


def test_a_tensor_that_another_block_reads_is_not_changed_in_place():
    source = """func.func @f(%x: i32) -> i32 {
      %c0 = arith.constant 0 : index
      %t = tensor.splat %x : tensor<4xi32>
      %u = affine.for %i = 0 to 4 iter_args(%so_far = %t) -> tensor<4xi32> {
        %n = arith.index_cast %i : index to i32
        %next = tensor.insert %n into %so_far[%i] : tensor<4xi32>
        affine.yield %next : tensor<4xi32>
      }
      cf.br ^next
    ^next:
      %r = tensor.extract %t[%c0] : tensor<4xi32>
      return %r : i32
    }"""
    (same,) = check(parse(source), transformed(source, "--unroll-loops=factor=2"), (), Effort(3))
    (other,) = check(parse(source), parse(source.replace("%t[%c0]", "%u[%c0]")), (), Effort(3))
    assert (same.kind, other.kind) == ("proved", "counterexample")


def test_no_mutant_that_differs_natively_is_proved():
    pipelines = OWN_PIPELINES[:3]
    differing = [found for found in (try_mutant(seed, pipelines) for seed in range(6)) if found[0]]
    assert len(differing) >= 3
    assert [(is_proved, kind) for _, is_proved, kind, _ in differing] == [
        (False, "counterexample")
    ] * len(differing)
