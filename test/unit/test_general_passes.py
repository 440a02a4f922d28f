"""The inliner, SCCP, mem2reg, dead values, sinking and stripping: what they do and refuse."""

from itertools import islice
from random import Random

import pytest
from call_programs import PASSES, generate
from execution import BUDGET, assert_preserved, parse, transformed
from fuzzing import run_step

from pyopt.execute import Effort
from pyopt.execute.checker.comparison import Comparison, Finding
from pyopt.execute.checker.sampling import Sampler
from pyopt.execute.interpreter.scopes import Scopes, functions_in
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.rewrite.listener import Listener
from pyopt.syntax.output import print_op

QUICK = Effort(timeout=5, samples=12, iterations=0)


def run(source, name, options=""):
    """The output, and all the remarks."""
    module, remarks = parse(source), []
    context = Context(emit=lambda remark: remarks.append(remark.message), wants_remarks=True)
    Runner(context).run(Pipeline(ANY, [Step(name, options)]), module)
    return print_op(module), "\n".join(remarks)


def changes_and_keeps(source, passes):
    """Only `@kernel` is compared, since a private function may be specialized to its callers."""
    before, after = parse(source), transformed(source, passes)
    comparison = Comparison(*[functions_in(m)["kernel"] for m in (before, after)], (), Scopes())
    trials = [comparison.try_input(inputs, BUDGET) for inputs in islice(Sampler(comparison), 12)]
    assert {trial.finding for trial in trials} == {Finding.SAME}, print_op(after)
    return print_op(before) != print_op(after)


@pytest.mark.parametrize("name", PASSES)
def test_generated_programs_keep_their_meaning(name):
    assert sum(changes_and_keeps(generate(Random(seed)), f"--{name}") for seed in range(8))


class Census(Listener):
    def __init__(self, module):
        self.ops = set(module.walk())

    def notify_inserted(self, op):
        self.ops.update(op.walk())

    def notify_erased(self, op):
        self.ops.remove(op)


@pytest.mark.parametrize("name", PASSES)
def test_listeners_hear_of_every_new_and_erased_op(name):
    for seed in range(6):
        module = parse(generate(Random(seed)))
        census = Census(module)
        Runner(Context(listeners=[census])).run(Pipeline(ANY, [Step(name)]), module)
        assert census.ops == set(module.walk())


# --inline

ABSOLUTE = """func.func private @abs(%x: i8) -> i8 ATTRIBUTES {
  %c0 = arith.constant 0 : i8
  %negative = arith.cmpi slt, %x, %c0 : i8
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %y = arith.subi %c0, %x : i8
  return %y : i8
^keep:
  return %x : i8
}
func.func @f(%a: i8, %b: i8) -> i8 {
  %x = call @abs(%a) : (i8) -> i8
  %y = call @abs(%b) : (i8) -> i8
  %r = arith.subi %x, %y : i8
  return %r : i8
}"""
PLAIN = ABSOLUTE.replace("ATTRIBUTES", "")


def test_inline_blocks_and_erase_the_callee():
    text, _ = run_step(PLAIN, Step("inline", "default-pipeline=''"), (), QUICK)
    assert "@abs" not in text and text.count("cf.cond_br") == 2


@pytest.mark.parametrize(
    ("attributes", "options", "reason"),
    [
        ("attributes {no_inline}", "", "no_inline"),
        ("attributes {llvm.linkage = #llvm.linkage<weak>}", "", "not known"),
        ("", "inlining-threshold=100", "larger than 100%"),
        ("", "inlining-threshold=0", "larger than 0%"),
    ],
)
def test_call_stays(attributes, options, reason):
    text, remarks = run(ABSOLUTE.replace("ATTRIBUTES", attributes), "inline", options)
    assert text.count("call @abs") == 2 and remarks.count(reason) == 2


def test_pipeline_of_a_kind_of_function():
    source = """func.func @f(%a: i8) -> i8 {
      %x = arith.subi %a, %a : i8
      %y = arith.subi %a, %a : i8
      return %y : i8
    }"""
    assert run(source, "inline")[0].count("subi") == 0
    assert run(source, "inline", "op-pipelines=func.func(cse)")[0].count("subi") == 1
    assert run(source, "inline", "default-pipeline=")[0].count("subi") == 2


@pytest.mark.parametrize("options", ["default-pipeline=nothing", "op-pipelines=cse"])
def test_bad_pipeline_is_an_error(options):
    with pytest.raises(DiagnosticError, match=options.partition("=")[0]):
        run(PLAIN, "inline", options)


@pytest.mark.parametrize("length", [1, 2, 3])
def test_recursion_ends(length):
    function = """func.func @f{}(%n: i4) -> i4 {{
      %c0 = arith.constant 0 : i4
      %c1 = arith.constant 1 : i4
      %done = arith.cmpi sle, %n, %c0 : i4
      %r = scf.if %done -> i4 {{
        scf.yield %c1 : i4
      }} else {{
        %m = arith.subi %n, %c1 : i4
        %rest = func.call @f{}(%m) : (i4) -> i4
        %sum = arith.addi %rest, %n : i4
        scf.yield %sum : i4
      }}
      return %r : i4
    }}"""
    source = "\n".join(function.format(k, (k + 1) % length) for k in range(length))
    text = assert_preserved(source, "--inline", changes=length > 2, count=8)
    assert text.count("call @") == length


def test_call_through_an_address_is_inlined_once_it_is_known():
    source = """func.func private @id(%x: i8) -> i8 { return %x : i8 }
    func.func private @choose() -> ((i8) -> i8) {
      %f = func.constant @id : (i8) -> i8
      return %f : (i8) -> i8
    }
    func.func @f(%x: i8) -> i8 {
      %f = call @choose() : () -> ((i8) -> i8)
      %r = call_indirect %f(%x) : (i8) -> i8
      return %r : i8
    }"""
    assert run(source, "inline")[0].count("@") == 1
    assert "call_indirect" in run(source, "inline", "max-iterations=1")[0]


def test_inlined_ops_are_located_at_each_call():
    source = """func.func private @a(%m: memref<i8>) { memref.dealloc %m : memref<i8> loc("op")
      return }
    func.func private @b(%m: memref<i8>) { call @a(%m) : (memref<i8>) -> () loc("inner")
      return }
    func.func @c(%m: memref<i8>) { call @b(%m) : (memref<i8>) -> () loc("outer")
      return }"""
    location = transformed(source, "--inline").walk()[2].loc
    assert str(location) == 'loc(callsite("op" at callsite("inner" at "outer")))'


@pytest.mark.parametrize(
    ("body", "loop", "reason"),
    [
        ("affine.store %i, %m[%i] : MEMREF", "affine.for %i = 0 to 4", ""),
        ("affine.store %i, %m[symbol(%i)] : MEMREF", "affine.for %i = 0 to 4", "no affine symbol"),
        ("affine.store %i, %m[%i] : MEMREF", "scf.forall (%i) in (4)", "inside 'scf.forall'"),
        ("memref.store %i, %m[%i] : MEMREF", "scf.forall (%i) in (4)", ""),
        ("%s = memref.alloca() : MEMREF", "scf.forall (%i) in (4)", "on the stack"),
        ("cf.br ^next ^next:", "scf.forall (%i) in (4)", "several blocks"),
        ('"other.op"() : () -> ()', "scf.forall (%i) in (4)", "'other.op' is unknown"),
    ],
)
def test_inline_into_a_loop(body, loop, reason):
    source = f"""func.func private @g(%m: MEMREF, %i: index) {{
      {body}
      return
    }}
    func.func @f(%m: MEMREF) {{
      {loop} {{ func.call @g(%m, %i) : (MEMREF, index) -> () }}
      return
    }}""".replace("MEMREF", "memref<4xindex>")
    text, remarks = run(source, "inline", "default-pipeline=")
    assert reason in remarks and ("call @g" in text) == bool(reason)


@pytest.mark.parametrize(
    ("linkage", "attribute", "is_inlined"),
    [("", "", True), ("weak", "", False), ("", "{llvm.byval = i8}", False)],
)
def test_inline_llvm_call(linkage, attribute, is_inlined):
    source = f"""llvm.func {linkage} @g(%p: !llvm.ptr {attribute}, %x: i8) {{
      llvm.store %x, %p : i8, !llvm.ptr
      llvm.br ^end
    ^end:
      llvm.return
    }}
    llvm.func @f(%p: !llvm.ptr, %x: i8) {{
      llvm.call @g(%p, %x) : (!llvm.ptr, i8) -> ()
      llvm.return
    }}"""
    text, _ = run(source, "inline")
    assert text.count("llvm.store") == 1 + is_inlined and ("llvm.call" in text) != is_inlined


# --sccp and --remove-dead-values


@pytest.mark.parametrize(
    ("visibility", "attributes", "beside", "is_known"),
    [
        ("private", "", "", True),
        ("nested", "", "", True),
        ("", "", "", False),
        ("private", "attributes {llvm.linkage = #llvm.linkage<weak>}", "", False),
        ("private", "", '"other.user"() {of = [@g]} : () -> ()', False),
    ],
)
def test_only_known_callers_are_relied_on(visibility, attributes, beside, is_known):
    source = f"""func.func {visibility} @g(%x: i8, %unused: i8) -> i8 {attributes} {{
      %y = arith.muli %x, %x : i8
      return %y : i8
    }}
    func.func @f(%a: i8) -> i8 {{
      %c3 = arith.constant 3 : i8
      %r = call @g(%c3, %a) : (i8, i8) -> i8
      return %r : i8
    }}
    {beside}"""
    assert ("return %c9_i8" in run(source, "sccp")[0]) == is_known
    assert ("call @g(%c3_i8)" in run(source, "remove-dead-values")[0]) == is_known


def test_constant_that_only_a_dead_branch_would_change():
    source = """func.func @f(%n: i8) -> i8 {
      %c1 = arith.constant 1 : i8
      %r = scf.for %i = %c1 to %n step %c1 iter_args(%x = %c1) -> i8 : i8 {
        %same = arith.cmpi eq, %x, %c1 : i8
        %y = scf.if %same -> i8 { scf.yield %x : i8 } else { scf.yield %i : i8 }
        scf.yield %y : i8
      }
      return %r : i8
    }"""
    assert "scf." not in assert_preserved(source, "--sccp", count=20)


@pytest.mark.parametrize(("trips", "result"), [(0, "%c1_i8"), (1, "%c2_i8"), (2, "%0")])
def test_constant_after_a_short_loop(trips, result):
    source = f"""func.func @f() -> i8 {{
      %c1 = arith.constant 1 : i8
      %r = affine.for %i = 0 to {trips} iter_args(%x = %c1) -> i8 {{
        %y = arith.addi %x, %x : i8
        affine.yield %y : i8
      }}
      return %r : i8
    }}"""
    assert f"return {result} " in assert_preserved(source, "--sccp", changes=trips < 2, count=1)


def test_unknown_terminators_may_pass_anything():
    source = """func.func @f() -> (i8, i8) {
      %c1 = arith.constant 1 : i8
      %r = scf.execute_region -> i8 {
        "other.branch"()[^a, ^b] : () -> ()
      ^a:
        scf.yield %c1 : i8
      ^b:
        "other.yield"() : () -> ()
      }
      "other.branch"()[^c, ^d] : () -> ()
    ^c:
      cf.br ^d(%c1 : i8)
    ^d(%x: i8):
      return %r, %x : i8, i8
    }"""
    for name in ("sccp", "int-range-optimizations", "remove-dead-values"):
        assert "return %0, %1 " in run(source, name)[0]


def test_dead_carried_value():
    source = """func.func @f(%n: i8, %x: i8) -> i8 {
      %c1 = arith.constant 1 : i8
      %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x, %b = %x) -> (i8, i8) : i8 {
        %sum = arith.addi %a, %i : i8
        %product = arith.muli %b, %sum : i8
        scf.yield %sum, %product : i8, i8
      }
      return %r#0 : i8
    }"""
    for option, types in [("true", "-> (i8) "), ("false", "-> (i8, i8) ")]:
        text = assert_preserved(source, f"--remove-dead-values=canonicalize={option}", count=30)
        assert "muli" not in text and types in text


def test_attributes_follow_their_arguments():
    source = """func.func private @g(%a: i8 {x.a}, %b: i8 {x.b}) -> (i8 {x.c}, i8 {x.d}) {
      return %a, %b : i8, i8
    }
    func.func @f(%a: i8) -> i8 {
      %r:2 = call @g(%a, %a) : (i8, i8) -> (i8, i8)
      return %r#1 : i8
    }"""
    assert "@g(%arg0: i8 {x.b}) -> (i8 {x.d})" in run(source, "remove-dead-values")[0]


# --mem2reg


def test_slot_that_a_loop_of_blocks_updates():
    source = """func.func @f(%n: i4) -> i4 {
      %c0 = arith.constant 0 : i4
      %c3 = arith.constant 3 : i4
      %slot = memref.alloca() : memref<i4>
      %pointer = memref.alloca() : memref<memref<i4>>
      memref.store %slot, %pointer[] : memref<memref<i4>>
      memref.store %c0, %slot[] : memref<i4>
      cf.br ^loop
    ^unreachable:
      cf.br ^loop
    ^loop:
      %same = memref.load %pointer[] : memref<memref<i4>>
      %old = memref.load %same[] : memref<i4>
      %new = arith.addi %old, %c3 : i4
      memref.store %new, %slot[] : memref<i4>
      %done = arith.cmpi eq, %new, %n : i4
      cf.cond_br %done, ^end, ^loop
    ^end:
      return %old : i4
    }"""
    assert "memref" not in assert_preserved(source, "--mem2reg", count=16)


@pytest.mark.parametrize(
    ("use", "reason"),
    [
        ("llvm.store %x, %p : i8, !llvm.ptr", ""),
        ("llvm.store volatile %x, %p : i8, !llvm.ptr", "'llvm.store' needs it"),
        ("llvm.store %c, %p : i1, !llvm.ptr", "'llvm.store' needs it"),
        ("scf.if %c { llvm.store %x, %p : i8, !llvm.ptr }", "inside 'scf.if'"),
        (
            '"other.br"()[^a, ^b] : () -> () ^a: llvm.store %x, %p : i8, !llvm.ptr llvm.br ^b ^b:',
            "unknown branch",
        ),
    ],
)
def test_llvm_slot(use, reason):
    source = f"""llvm.func @f(%c: i1, %x: i8) -> i8 {{
      %one = llvm.mlir.constant(1 : i32) : i32
      %p = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
      llvm.intr.lifetime.start %p : !llvm.ptr
      {use}
      %r = llvm.load %p : !llvm.ptr -> i8
      llvm.return %r : i8
    }}"""
    text, remarks = run(source, "mem2reg")
    assert reason in remarks and ("llvm.return %arg1" in text) != bool(reason)


# --control-flow-sink and --strip-debuginfo


@pytest.mark.parametrize(
    ("definition", "use", "sinks"),
    [
        ("arith.divsi %a, %a : index", "memref.store %v, %m[%a]", True),
        ("memref.load %m[%a] : memref<4xindex>", "memref.store %v, %m[%a]", False),
        ("arith.addi %a, %a : index", "affine.store %a, %m[symbol(%v)]", True),
        ("arith.index_cast %c : i1 to index", "affine.store %a, %m[symbol(%v)]", False),
    ],
)
def test_sink(definition, use, sinks):
    source = f"""func.func @f(%c: i1, %a: index, %m: memref<4xindex>) {{
      %v = {definition}
      scf.if %c {{ {use} : memref<4xindex> }}
      return
    }}"""
    text = assert_preserved(source, "--control-flow-sink", changes=sinks, count=30)
    assert (text.index("scf.if") < text.index("%0 = ")) == sinks


def test_nothing_sinks_into_other_threads():
    source = """func.func @f(%c: i1, %a: index, %m: memref<4xindex>) {
      %v = arith.addi %a, %a : index
      scf.forall (%i) in (4) { scf.if %c { memref.store %v, %m[%i] : memref<4xindex> } }
      return
    }"""
    assert run(source, "control-flow-sink")[0] == print_op(parse(source))


def test_strip_debuginfo():
    module = transformed(PLAIN, "--strip-debuginfo")
    values = [operand for op in module.walk() for operand in op.operands]
    assert {item.loc for item in module.walk() + values} == {UNKNOWN_LOCATION}
