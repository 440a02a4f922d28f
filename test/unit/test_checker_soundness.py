"""No verdict rests on a choice that MLIR leaves open, and a rewrite's new promises count."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from execution import parse
from test_checker import PROOF_ALONE, function, summing, verdict, versions

import pyopt
from pyopt.execute import Effort, check
from pyopt.execute.checker.verdicts import exit_status
from pyopt.execute.payload import load_payload
from pyopt.syntax.lexer import Source

QUICK = Effort(timeout=5, samples=40, iterations=2)
CELL = "memref<index>"
SHOW = f"func.func private @show({CELL})"
SET = f"memref.store %c1, %m[] : {CELL}"
ALLOC = f"%m = memref.alloc() : {CELL} {SET}"
READ = f"%r = memref.load %y[] : {CELL}"
LOAD_4 = "%r = vector.load %m[%c0] <<|{alignment = 16}>> : memref<4xi32>, vector<4xi32>"
RANGE = "{llvm.range = #llvm.constant_range<i8, 0, 5>}"
SLOT = """%n = llvm.mlir.constant(4 : i64) : i64  %p = llvm.alloca %n x i8 : (i64) -> !llvm.ptr
    llvm.store %a, %p : i8, !llvm.ptr"""

WRONG = {
    "an argument gets a range": function(f"%r: i8 <<|{RANGE}>>", "", "i8"),
    "a result gets a range": f"func.func @f(%a: i8) -> (i8 <<|{RANGE}>>) {{ return %a : i8 }}",
    "a callee's range is broken": function(
        "%a: i8",
        "%r = <<arith.maxsi %a, %a : i8|func.call @g(%a) : (i8) -> i8>>",
        "i8",
        f"func.func private @g(%x: i8 {RANGE}) -> i8 {{ return %x : i8 }}",
    ),
    "a memcpy overlaps": function(
        "%a: i8",
        f"""{SLOT} %q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
        %two = llvm.mlir.constant(2 : i64) : i64
        "llvm.intr.<<memmove|memcpy>>"(%q, %p, %two) <{{isVolatile = false}}>
          : (!llvm.ptr, !llvm.ptr, i64) -> ()""",
    ),
    "a result loses its alignment": function(
        "", f"%r = memref.alloc() <<{{alignment = 64}}|>> : {CELL}", CELL
    ),
    "a stack buffer is returned": function(
        "", f"%r = memref.<<alloc|alloca>>() : {CELL} memref.store %c1, %r[] : {CELL}", CELL
    ),
    "a freed buffer is passed on": function(
        "",
        f"{ALLOC} <<|memref.dealloc %m : {CELL}>> func.call @show(%m) : ({CELL}) -> ()",
        "",
        SHOW,
    ),
    "an alias is freed early": function(
        f"%m: {CELL}, %y: {CELL}",
        f"<<{READ} memref.dealloc %m : {CELL}|memref.dealloc %m : {CELL} {READ}>>",
        "index",
    ),
    "a global is freed": function(
        "",
        f"%m = memref.get_global @g : {CELL} <<|memref.dealloc %m : {CELL}>>",
        "",
        f"memref.global @g : {CELL}",
    ),
    "an external constant is taken for zero": function(
        "",
        f"%y = memref.get_global @g : {CELL} <<{READ}|%r = arith.constant 0 : index>>",
        "index",
        f"memref.global constant @g : {CELL}",
    ),
    "ninf is added": function("%a: f32", "%r = arith.negf %a <<|fastmath<ninf> >> : f32", "f32"),
    "nnan is added to a select": function(
        "%c: i1, %a: f32",
        "%r = llvm.select %c, %a, %a <<|{fastmathFlags = #llvm.fastmath<nnan>}>> : i1, f32",
        "f32",
    ),
    "noalias is added": function(
        f"%m: {CELL} <<|{{llvm.noalias}}>>, %y: {CELL}", f"{SET} {READ}", "index"
    ),
    "readonly is added": function(f"%m: {CELL} <<|{{llvm.readonly}}>>", SET),
    "an argument is said to be aligned": function(
        f"%y: {CELL} <<|{{llvm.align = 64}}>>", READ, "index"
    ),
    "an access is said to be aligned": function("%m: memref<4xi32>", LOAD_4, "vector<4xi32>"),
    "alignment is assumed": function(
        f"%m: {CELL}",
        f"%y = <<memref.cast %m : {CELL} to|memref.assume_alignment %m, 64 :>> {CELL} {READ}",
        "index",
    ),
    "an assertion is deleted": function("%a: i1", '<<cf.assert %a, "no"|>>'),
    "an assertion is added": function("%a: i1", '<<|cf.assert %a, "no">>'),
    "disjoint is added": function(
        "%i: index, %j: index",
        "%r = affine.linearize_index <<|disjoint>> [%i, %j] by (4, 8) : index",
        "index",
    ),
    "a weak function is inlined": function(
        "",
        "%r = <<func.call @w() : () -> index|arith.constant 0 : index>>",
        "index",
        "func.func @w() -> index attributes {llvm.linkage = #llvm.linkage<weak>} { %z = "
        "arith.constant 0 : index return %z : index }",
    ),
    "one flag hides another change": function(
        "%a: f32, %b: f32",
        "%m = arith.mulf %a, %b fastmath<contract> : f32 %r = arith.<<addf|subf>> %m, %b "
        "fastmath<contract> : f32",
        "f32",
    ),
    "a loop is made parallel": function(
        f"%m: {CELL}, %n: index",
        "<<scf.for %i = %c0 to %n step %c1|scf.parallel (%i) = (%c0) to (%n) step (%c1)>> { "
        "memref.store %i, %m[] : memref<index> }",
    ),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_rewrite_is_refuted_and_never_proved(name):
    assert verdict(WRONG[name], QUICK).kind == "counterexample"
    assert verdict(WRONG[name], PROOF_ALONE).kind in ("counterexample", "undecided")


UNCHECKED = {
    "noalias": f"func.func @f(%m: {CELL}) -> ({CELL} <<|{{llvm.noalias}}>>) "
    f"{{ return %m : {CELL} }}",
    "readnone": function(
        "",
        "func.call @g() : () -> ()",
        "",
        "func.func private @g() <<|attributes {llvm.readnone}>>",
    ),
    "no_nans_fp_math": "llvm.func @f(%a: f32) -> f32 <<|attributes {no_nans_fp_math = true}>> "
    "{ llvm.return %a : f32 }",
    "fastmathFlags": function(
        "%a: f32",
        "%r = llvm.call @g(%a) <<|{fastmathFlags = #llvm.fastmath<nnan>}>> : (f32) -> f32",
        "f32",
        "llvm.func @g(f32) -> f32",
    ),
    "range": function(
        "%a: i8", f"llvm.call @g(%a) : (i8 <<|{RANGE}>>) -> ()", "", "llvm.func @g(i8)"
    ),
    "invariant": function(
        "%a: i8", f"{SLOT} %r = llvm.load %p <<|invariant>> : !llvm.ptr -> i8", "i8"
    ),
    "noundef": function(
        "%a: i8",
        "%p = ub.poison : i8  func.call @g(<<%a|%p>>) : (i8) -> ()",
        "",
        "func.func private @g(%x: i8 {llvm.noundef}) { return }",
    ),
    "restrict": function(
        f"%m: {CELL}",
        f"%r = bufferization.to_tensor %m <<|restrict>> : {CELL} to tensor<index>",
        "tensor<index>",
    ),
    "memref.alloca": function(
        f"%n: index, %m: {CELL}",
        f"""%zero = arith.constant 0 : index  %one = arith.constant 1 : index
        %last = scf.for %i = %zero to %n step %one iter_args(%previous = %m) -> {CELL} {{
          %own = memref.<<alloc|alloca>>() : {CELL}
          memref.store %i, %previous[] : {CELL}
          scf.yield %own : {CELL} }}""",
        "",
    ),
    "less aligned": function(
        "",
        f"%y = memref.get_global @g : {CELL} {READ}",
        "index",
        f"memref.global @g : {CELL} = dense<0> <<{{alignment = 64}}|>>",
    ),
}


@pytest.mark.parametrize("name", UNCHECKED)
def test_a_promise_that_no_run_checks_rules_out_a_proof(name):
    found = verdict(UNCHECKED[name], QUICK)
    assert found.kind == "sampled" and name in found.reason


def test_samples_tell_how_a_tie_is_rounded():
    body = "%r = arith.truncf %a <<|to_nearest_away>> : f64 to f32"
    assert verdict(function("%a: f64", body, "f32"), Effort(5)).kind == "counterexample"


def test_a_rewrite_may_rely_on_a_range():
    body = "%five = arith.constant 5 : i8  %r = arith.minui %a, <<%five|%a>> : i8"
    assert verdict(function(f"%a: i8 {RANGE}", body, "i8"), QUICK).kind == "proved"


TWICE = "<<scf.for %i = %c0 to %c2 step %c1|scf.parallel (%i) = (%c0) to (%c2) step (%c1)>>"
IF_FIRST = "%first = arith.cmpi eq, %i, %c0 : index  scf.if %first"
PAIR = "tensor<2xindex>"
INTO = f"%s into %o[%i][1][1] : tensor<1xindex> into {PAIR}"
LAST = """scf.parallel (%i) = (%c0) to (UPPER) step (%c1) init(%c0) -> index {
    scf.reduce(%i : index) { ^bb0(%x: index, %y: index): scf.reduce.return %y : index } }"""
IN_ORDER = {
    "a reduction in place of another": function(
        "",
        f"<<%dead = {LAST.replace('UPPER', '%c1')} "
        f"{summing('%c2', '%next = arith.addi %i, %c0 : index')}"
        f"|%r = {LAST.replace('UPPER', '%c2')}>>",
        "index",
    ),
    "a free": function(
        "",
        f"{ALLOC} {TWICE} {{ {IF_FIRST} {{ {SET} }} else {{ memref.dealloc %m : {CELL} }} }}",
    ),
    "an abort": function(
        "%a: i1", f'{TWICE} {{ {IF_FIRST} {{ cf.assert %a, "0" }} else {{ cf.assert %a, "1" }} }}'
    ),
    "a read of a shared output": function(
        f"%t: {PAIR}",
        f"""%r = <<scf.for %i = %c0 to %c2 step %c1 iter_args|scf.forall (%i) in (2) shared_outs>>
          (%o = %t) -> {PAIR} {{
          %x = tensor.extract %o[%c0] : {PAIR}  %y = arith.addi %x, %c1 : index
          %s = tensor.splat %y : tensor<1xindex>
          <<%u = tensor.insert_slice {INTO} scf.yield %u : {PAIR}
          |scf.forall.in_parallel {{ tensor.parallel_insert_slice {INTO} }}>> }}""",
        PAIR,
    ),
}


@pytest.mark.parametrize("name", IN_ORDER)
def test_no_proof_rests_on_the_order_of_a_parallel_loop(name):
    assert verdict(IN_ORDER[name], QUICK).kind in ("undecided", "sampled")
    assert verdict(IN_ORDER[name], PROOF_ALONE).kind == "undecided"


MINUS_ZERO = "%x = arith.constant -0.0 : f32"
LEFT_OPEN = {
    "nsz": f"{MINUS_ZERO} %r = arith.addf %x, %x <<|fastmath<nsz> >> : f32",
    "either zero": f"{MINUS_ZERO} %y = arith.negf %x : f32 "
    "%r = arith.<<maximumf|maxnumf>> %x, %y : f32",
    "a library": "%x = arith.constant 1.0 : f32 "
    "%r = <<arith.constant 0x402DF854|math.exp %x>> : f32",
    "fused or not": f"{MINUS_ZERO} %r = llvm.intr.<<fma|fmuladd>>(%x, %x, %x) "
    ": (f32, f32, f32) -> f32",
}


@pytest.mark.parametrize("arguments", ["", "%unused: i8"])
@pytest.mark.parametrize("name", LEFT_OPEN)
def test_no_proof_rests_on_a_result_that_only_after_leaves_open(name, arguments):
    source = function(arguments, LEFT_OPEN[name], "f32")
    assert verdict(source, QUICK).kind == "sampled"
    kept = versions(source)[1].replace("%c3 = arith.constant 3", "%c3 = arith.constant <<3|4>>")
    assert verdict(kept, QUICK).kind == "proved"


ALLOWED = {
    "an fmuladd is not fused": function(
        "%a: f32, %b: f32",
        "<<%r = llvm.intr.fmuladd(%a, %b, %b) : (f32, f32, f32) -> f32|"
        "%m = arith.mulf %a, %b : f32 %r = arith.addf %m, %b : f32>>",
        "f32",
    ),
    "an fma reaches an integer": function(
        "%a: f32, %b: f32",
        "<<%m = arith.mulf %a, %b fastmath<contract> : f32 %s = arith.addf %m, %b "
        "fastmath<contract>|%s = math.fma %a, %b, %b>> : f32 %r = arith.bitcast %s : f32 to i32",
        "i32",
    ),
    "a folded function is off by a bit": function(
        "",
        "<<%x = arith.constant 1.0 : f32 %r = math.exp %x|%r = arith.constant 0x402DF855>> : f32",
        "f32",
    ),
    "a dead store into a freed argument goes": function(
        f"%m: {CELL}", f"<<{SET}|>> memref.dealloc %m : {CELL}"
    ),
    "a print is divided": function(
        "%v: vector<1xi8>",
        "<<vector.print %v : vector<1xi8>|%x = vector.extract %v[0] : i8 from vector<1xi8> "
        "vector.print punctuation <open> vector.print %x : i8 punctuation <close> vector.print>>",
    ),
    "a memref goes through a memref": function(
        f"%m: {CELL}",
        f"<<%t = memref.alloca() : memref<{CELL}> memref.store %m, %t[] : memref<{CELL}> %y "
        f"= memref.load %t[] : memref<{CELL}>|%y = memref.cast %m : {CELL} to {CELL} >> {READ}",
        "index",
    ),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_an_allowed_rewrite_raises_no_alarm(name):
    assert verdict(ALLOWED[name], QUICK).kind in ("proved", "sampled")


def test_no_proof_takes_uninitialized_memory_for_poison():
    body = "%t = tensor.empty() : tensor<index> %x = tensor.extract %t[] : tensor<index>"
    source = function(
        "", f"{body} %r = <<arith.muli %x, %c0|arith.addi %c1, %c2>> : index", "index"
    )
    assert verdict(source, QUICK).kind == verdict(source, PROOF_ALONE).kind == "undecided"


def test_another_width_of_index_is_undecided():
    layout = "module attributes {dlti.dl_spec = #dlti.dl_spec<index = <<64|32>> : i32>}"
    assert "32 bits" in verdict(f"{layout} {{ {function('', '')} }}").reason


def test_a_private_function_is_judged_as_its_callers_use_it():
    def kinds(constant):
        callee = (
            "func.func private @g(%k: index) -> index { %n = arith.constant N : index "
            "return <<%k|%n>> : index }"
        )
        source = function(
            "", "%r = func.call @g(%c3) : (index) -> index", "index", callee.replace("N", constant)
        )
        return [found.kind for found in check(*map(parse, versions(source)), (), QUICK)]

    assert kinds("3") == ["proved"] * 2
    assert kinds("2") == ["counterexample"] * 2


def test_samples_run_past_each_constant_bound():
    cap = "%k = arith.constant 300 : index %u = arith.minsi %n, <<%n|%k>> : index"
    source = function(
        "%n: i16",
        f"%w = arith.index_cast %n : i16 to index {cap.replace('%n', '%w')}"
        + " "
        + summing("%u", "%next = arith.addi %s, %c1 : index"),
        "index",
    )
    assert verdict(source, Effort(5, 1, 0)).counterexample.arguments == ["301"]


def test_a_verdict_says_if_a_loop_never_ran_twice():
    loop = summing("%u", "%next = arith.addi %s, <<%c0|%i>> : index")
    source = function("%n: index", f"%u = arith.minsi %n, %c1 : index {loop}", "index")
    assert verdict(source, Effort(5, 20, 0)).summary.endswith("never ran twice")


def test_a_large_result_shows_only_the_elements_that_differ():
    type = "tensor<300x300xindex>"
    source = function(
        f"%t: {type}", f"%r = tensor.insert <<%c1|%c2>> into %t[%c2, %c3] : {type}", type
    )
    found = verdict(source, QUICK, replays=False)
    assert found.counterexample.after == ["result #0[2, 3] = 2"] and len(found.report()) < 400


def test_require_fails_a_weaker_verdict():
    found = [verdict(ALLOWED["a folded function is off by a bit"], QUICK)]
    assert [exit_status(found, level) for level in (None, "sampled", "bounded")] == [0, 0, 2]


def test_a_transform_script_is_skipped():
    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @main(%root: !transform.any_op {transform.readonly})
          attributes {note = "}"} {
        transform.no_such_op %root [1, 2] {a} // }
      }
      func.func @f() { return }
    }"""
    assert [op.name for op in load_payload(Source(script)).children()] == ["func.func"]


IDENTITY = (
    "<<%t = arith.andi %a, %b : T %u = arith.ori %a, %b : T %r = arith.addi %t, %u|%r = "
    "arith.addi %a, %b>> : T"
)


def test_checks_may_run_in_several_threads():
    texts = versions(function("%a: T, %b: T", IDENTITY, "T").replace("T", "i8"))
    with ThreadPoolExecutor(3) as pool:
        found = pool.map(lambda _: pyopt.check(*map(pyopt.parse, texts))[0].kind, range(3))
    assert list(found) == ["proved"] * 3


def test_ctrl_c_ends_the_solver():
    program = """
import signal
from pyopt.execute.checker.symbolic.solver import Solver, Unsettled
from pyopt.execute.interpreter.terms import Table
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
x, y = (Table.variable(table, name, 2, 2**64) for table in [Table(bool)] for name in "xy")
with Solver(float("inf")) as solver:
    print(flush=True)
    for _ in range(20):
        try:
            solver.solve([(x ^ 1) * (y ^ 1) == 2**127 - 1])
        except Unsettled:
            pass
"""
    child = subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    child.stdout.readline()
    time.sleep(0.3)
    child.send_signal(signal.SIGINT)
    assert b"KeyboardInterrupt" in child.communicate()[1] and child.returncode != 0
