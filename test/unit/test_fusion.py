"""Fusion, distribution, scalar replacement and pipelining, executed against their input."""

from random import Random

import fusion_programs
import pytest
from execution import assert_preserved, assert_same, parse, transformed

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.syntax.output import print_op

M = "memref<8x8xi32>"
V = "memref<8xi32>"
SIZES = [[-3, 0, 1, 2, 5, 7]]
NO_ALIAS = ["no-alias"]
RANGES = {
    "static": ("0 to 5", "0 to 6"),
    "dynamic": ("0 to %n", "1 to %n"),
    "triangular": ("0 to %n", "0 to affine_map<(d0) -> (d0)>(%i)"),
    "often empty": ("4 to %n", "%n to 7"),
}
# The inner bounds of `scf_nest`.
SCF_RANGES = {"dynamic": ("%c0", "%n"), "triangular": ("%c0", "%i"), "empty": ("%c1", "%c0")}


def function(body, type=M):
    return f"""func.func @f(%a: {type}, %b: {type}, %n: index) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      {body}
      return
    }}"""


def copy(source, target, type=M, dialect="affine", k=""):
    return f"""%x{k} = {dialect}.load {source} : {type}
      %y{k} = arith.addi %x{k}, %x{k} : i32
      {dialect}.store %y{k}, {target} : {type}
    """


def nest(ranges, body):
    return f"affine.for %i = {ranges[0]} {{ affine.for %j = {ranges[1]} {{ {body} }} }}\n"


def scf_nest(*inner_loops):
    return function(f"scf.for %i = %c0 to %n step %c1 {{ {' '.join(inner_loops)} }}")


def loop(source, target, range="0 to 7"):
    return f"affine.for %i = {range} {{ {copy(source, target, V)} }}\n"


def preserved(source, passes, assume=()):
    """Also on sampled inputs, which overlap unless that is assumed away."""
    assert_preserved(source, passes, assume, grid=SIZES)
    return assert_preserved(source, passes, assume, count=12)


def remarks(source, name, assume=(), options=""):
    found, module = [], parse(source)
    context = Context(assume, found.append, wants_remarks=True)
    Runner(context).run(Pipeline(ANY, [Step(name, options)]), module)
    return "\n".join(diagnostic.message for diagnostic in found)


def scripted(source, *actions):
    """The text after a script has run on `source`, whose meaning it must keep."""
    script = f"""{source}
    module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%root: !ANY {{transform.readonly}}) {{
        {" ".join(actions)}
        transform.yield
      }}
    }}""".replace("!ANY", "!transform.any_op")
    after = transformed(
        script.replace("!LOOP", '!transform.op<"scf.for">'), "--transform-interpreter"
    )
    assert_same(parse(source), after, grid=SIZES)
    return print_op(after)


# Fusion by slices


@pytest.mark.parametrize("ranges", RANGES.values(), ids=RANGES)
def test_a_producer_moves_into_its_consumer_and_its_buffer_shrinks(ranges):
    body = f"%t = memref.alloc() : {M}\n" + nest(ranges, copy("%a[%i, %j]", "%t[%i, %j]"))
    body += nest(ranges, copy("%t[%i, %j]", "%a[%i, %j]")) + f"memref.dealloc %t : {M}"
    text = preserved(function(body), "--affine-loop-fusion")
    assert text.count("affine.for") == 2
    assert "memref.alloc() : memref<1x1xi32>" in text
    assert text.count("memref.alloc") == text.count("memref.dealloc") == 1


def test_overlap_is_named_with_the_assumption_that_lifts_it():
    source = function(
        f"%t = memref.alloc() : {V}" + loop("%a[%i]", "%t[%i]") + loop("%t[%i]", "%b[%i]"), V
    )
    assert "%a and %b may overlap; --assume=no-alias" in remarks(source, "affine-loop-fusion")
    assert preserved(source, "--affine-loop-fusion", NO_ALIAS).count("affine.for") == 1


def stencil(producer):
    return function(
        f"""%t = memref.alloc() : {V}
        memref.copy %a, %t : {V} to {V}
        {producer}
        affine.for %i = 0 to 7 {{
          %x = affine.load %t[%i] : {V}
          %y = affine.load %t[%i + 1] : {V}
          %z = arith.subi %x, %y : i32
          affine.store %z, %b[%i] : {V}
        }}""",
        V,
    )


def test_slices_overlap_only_within_the_tolerance():
    source = stencil(loop("%a[%i]", "%t[%i]", "0 to 8"))
    assert "exceeds compute-tolerance" in remarks(source, "affine-loop-fusion", NO_ALIAS)
    for options in "maximal", "compute-tolerance=0.5":
        assert "to #map" in preserved(source, f"--affine-loop-fusion={options}", NO_ALIAS)


def test_an_update_in_place_is_not_computed_twice():
    source = stencil(loop("%t[%i]", "%t[%i]", "0 to 8"))
    assert "other values" in remarks(source, "affine-loop-fusion", NO_ALIAS, "maximal")


def test_a_loop_that_a_while_loop_repeats_is_not_sliced():
    sweep = loop("%t[%i - 1]", "%t[%i]", "affine_map<(d0) -> (d0 + 1)>(%k) to 8")
    sweep = sweep.replace("%x, %x", "%x, %old").replace(
        "%y =", f"%old = affine.load %t[%i] : {V} %y ="
    )
    body = f"""%t = memref.alloc() : {V}
      memref.copy %a, %t : {V} to {V}
      affine.for %k = 0 to 1 {{
        scf.while (%w = %c0) : (index) -> () {{
          {sweep}
          %again = arith.cmpi eq, %w, %c0 : index
          scf.condition(%again)
        }} do {{ scf.yield %c1 : index }}
      }}
      {loop("%t[%i]", "%a[%i]", "1 to 8")}"""
    source = function(body, V)
    assert "not fused" in remarks(source, "affine-loop-fusion", options="maximal")
    assert_preserved(source, "--affine-loop-fusion=maximal", changes=False, count=2)


def test_a_producer_stays_if_the_slices_leave_out_what_is_read_later():
    source = function(loop("%a[%i]", "%b[%i]") + loop("%b[%i]", "%a[7]", "0 to 3"), V)
    text = preserved(source, "--affine-loop-fusion", NO_ALIAS)
    assert text.count("affine.for") == 2 and "memref.alloca() : memref<1xi32>" in text


def test_small_private_buffers_go_to_fast_memory():
    source = function(
        f"%t = memref.alloc() : {V}" + loop("%a[%i]", "%t[%i]") + loop("%t[%i]", "%a[%i]"), V
    )
    options = "--affine-loop-fusion='fast-mem-space=2 local-buf-threshold={}'"
    assert "memref<1xi32, 2>" in print_op(transformed(source, options.format(1)))
    assert "memref<1xi32>" in print_op(transformed(source, options.format(0)))


@pytest.mark.parametrize("ranges", RANGES.values(), ids=RANGES)
def test_siblings_share_their_loops(ranges):
    body = f"%t = memref.alloc() : {M}\n" + nest(ranges, copy("%a[%i, %j]", "%t[%i, %j]"))
    body += nest(ranges, copy("%a[%i, %j]", "%b[%i, %j]")) + f"memref.copy %t, %a : {M} to {M}"
    assert (
        preserved(function(body), "--affine-loop-fusion=mode=sibling", NO_ALIAS).count(".for") == 2
    )


def test_sibling_reductions_run_side_by_side():
    def reduction(combine, target):
        return f"""affine.for %i = 0 to 8 {{
          %r = affine.for %j = 0 to %n iter_args(%s = %one) -> i32 {{
            %x = affine.load %a[%i, %j] : {M}
            %y = arith.{combine} %s, %x : i32
            affine.yield %y : i32
          }}
          affine.store %r, %b[%i, {target}] : {M}
        }}"""

    source = function(
        f"%one = arith.constant 1 : i32 {reduction('addi', 0)} {reduction('muli', 1)}"
    )
    assert preserved(source, "--affine-loop-fusion=maximal", NO_ALIAS).count("affine.for") == 2


def test_a_sequential_loop_sinks_only_if_fusion_follows():
    consumer = f"affine.for %k = 0 to 3 {{ {loop('%a[%i]', '%a[%i]')} }}"
    text = preserved(
        function(loop("%b[%i]", "%a[%i]") + consumer, V), "--affine-loop-fusion", NO_ALIAS
    )
    assert text.count("affine.for") == 2 and text.index("0 to 7") < text.index("0 to 3")
    source = function(loop("%b[%i]", "%a[%i]") + consumer, V)
    assert print_op(transformed(source, "--affine-loop-fusion")) == print_op(parse(source))


# Loops with the same range


@pytest.mark.parametrize("ranges", RANGES.values(), ids=RANGES)
def test_fusion_and_distribution_test_for_overlap_once(ranges):
    first, second = copy("%a[%i, %j]", "%a[%i, %j]"), copy("%b[%i, %j]", "%b[%i, %j]", k=2)
    apart, joined = (
        function(nest(ranges, first) + nest(ranges, second)),
        function(nest(ranges, first + second)),
    )
    for source, name, loops in (apart, "fuse-loops", 2), (joined, "distribute-loops", 4):
        assert "may overlap" in remarks(source, name)
        assert preserved(source, f"--{name}", NO_ALIAS).count("affine.for") == loops
        text = preserved(source, f"--{name}=version")
        assert text.count("affine.for") == 6 and text.count("scf.if") == 1


@pytest.mark.parametrize("lower, upper", SCF_RANGES.values(), ids=SCF_RANGES)
def test_scf_loops_of_each_shape_are_fused_and_distributed(lower, upper):
    bodies = [copy(cell, cell, M, "memref") for cell in ("%a[%i, %j]", "%b[%i, %j]")]
    source = scf_nest(*[f"scf.for %j = {lower} to {upper} step %c1 {{ {b} }}" for b in bodies])
    fused = preserved(source, "--fuse-loops", NO_ALIAS)
    assert fused.count("scf.for") == 2
    assert preserved(fused, "--distribute-loops", NO_ALIAS).count("scf.for") == 4
    header = f"scf.parallel (%j) = ({lower}) to ({upper}) step (%c1)"
    source = scf_nest(*[f"{header} {{ {body} }}" for body in bodies])
    assert preserved(source, "--scf-parallel-loop-fusion", NO_ALIAS).count("scf.parallel") == 1


def test_a_read_ahead_keeps_loops_apart_and_a_read_behind_does_not():
    def source(offset):
        return function(
            loop("%a[%i]", "%a[%i]", "1 to %n") + loop(f"%a[%i {offset}]", "%b[%i]", "1 to %n"), V
        )

    assert "the later loop reads what the earlier one wrote" in remarks(source("+ 1"), "fuse-loops")
    assert preserved(source("- 1"), "--fuse-loops", NO_ALIAS).count("affine.for") == 1


def test_distribution_orders_its_loops_by_their_dependences():
    def source(last):
        body = copy("%a[%i - 1]", "%b[%i]", V) + copy(last, "%a[%i]", V, k=2)
        return function(f"affine.for %i = 1 to %n {{ {body} }}", V)

    assert preserved(source("%a[%i]"), "--distribute-loops", NO_ALIAS).count("affine.for") == 2
    assert "reads what (i - 1) wrote" in remarks(source("%b[%i]"), "distribute-loops", NO_ALIAS)


def test_memrefs_that_are_distinct_in_each_iteration_may_overlap_across_them():
    cell = "memref<1xi32, strided<[1], offset: ?>>"
    views = f"""%next = arith.addi %i, %c1 : index
      %here = memref.subview %a[%i][1][1] : {V} to {cell}
      %there = memref.subview %a[%next][1][1] : {V} to {cell}
      %p, %q = memref.distinct_objects %here, %there : {cell}, {cell}"""

    def source(definitions, type):
        body = copy("%p[0]", "%p[0]", type) + copy("%q[0]", "%q[0]", type, k=2)
        return function(f"affine.for %i = 0 to %n {{ {definitions} {body} }}", V)

    assert "%p and %q may overlap" in remarks(source(views, cell), "distribute-loops")
    invariant = source(f"%p, %q = memref.distinct_objects %a, %b : {V}, {V}", V)
    assert preserved(invariant, "--distribute-loops").count("affine.for") == 2


@pytest.mark.parametrize("sign", ["", "unsigned"])
def test_carried_values_are_fused_and_distributed_at_any_bounds(sign):
    def counting(name, combine):
        return f"""%{name} = scf.for {sign} %i = %lb to %ub step %step
            iter_args(%s = %lb) -> i8 : i8 {{
          %t = arith.{combine} %s, %i : i8
          scf.yield %t : i8
        }}"""

    source = f"""func.func @f(%lb: i8, %ub: i8, %step: i8) -> (i8, i8) {{
      {counting("p", "addi")} {counting("q", "xori")}
      return %p, %q : i8, i8
    }}"""
    fused = assert_preserved(source, "--fuse-loops", count=40)
    assert fused.count("scf.for") == 1
    assert assert_preserved(fused, "--distribute-loops", count=40).count("scf.for") == 2


def test_parallel_loops_fuse_with_their_reductions_unless_that_makes_a_race():
    def source(subscript):
        return f"""func.func @f(%a: {V}, %n: index) -> (i32, i32) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %zero = arith.constant 0 : i32
          %p = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> i32 {{
            {copy("%a[%i]", "%a[%i]", V, "memref")} {reduce}
          }}
          %q = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%zero) -> i32 {{
            %x = memref.load %a[{subscript}] : {V}
            {reduce}
          }}
          return %p, %q : i32, i32
        }}"""

    reduce = """scf.reduce(%x : i32) { ^bb0(%l: i32, %r: i32):
      %s = arith.addi %l, %r : i32
      scf.reduce.return %s : i32 }"""
    assert preserved(source("%i"), "--scf-parallel-loop-fusion").count("scf.parallel") == 1
    assert "not fused" in remarks(source("%c0"), "scf-parallel-loop-fusion")


@pytest.mark.parametrize("pair", ["%l#0 into %l#1", "%l#1 into %l#0"])
def test_a_script_fuses_siblings_in_either_direction(pair):
    def fused(subscript):
        first, second = (
            copy("%a[%i]", "%a[%i]", V, "memref"),
            copy(subscript, "%a[%i]", V, "memref"),
        )
        loops = [f"scf.for %i = %c0 to %n step %c1 {{ {body} }}" for body in (first, second)]
        return scripted(
            function("\n".join(loops), V),
            '%0 = transform.structured.match ops{["scf.for"]} in %root : (!ANY) -> !ANY',
            "%l:2 = transform.split_handle %0 : (!ANY) -> (!ANY, !ANY)",
            f"%1 = transform.loop.fuse_sibling {pair} : (!ANY, !ANY) -> !ANY",
        )

    assert fused("%a[%c0]").count("scf.for %") == 1
    with pytest.raises(DiagnosticError, match="cannot be fused"):
        fused("%a[%c1]")


# Scalar replacement


@pytest.mark.parametrize("ranges", RANGES.values(), ids=RANGES)
@pytest.mark.parametrize(
    "between, loads, stores", [("%a[%i + 1, %j]", 1, 2), ("%b[%i, %j]", 2, 3), ("%a[%i, 5]", 2, 3)]
)
def test_a_store_is_forwarded_only_past_other_elements(ranges, between, loads, stores):
    body = copy("%a[%i, %j]", "%a[%i, %j]") + f"affine.store %x, {between} : {M}\n"
    body += copy("%a[%i, %j]", "%a[%i, %j]", k=2) + f"%z = affine.load %a[%i, %j] : {M}"
    text = assert_preserved(function(nest(ranges, body)), "--affine-scalrep", count=12)
    assert (text.count("affine.load"), text.count("affine.store")) == (loads, stores)


# Pipelining


def staged(stage, order):
    return f"{{__test_pipelining_stage__ = {stage}, __test_pipelining_op_order__ = {order}}}"


@pytest.mark.parametrize("options", ["", "=no-epilogue-peeling"])
@pytest.mark.parametrize(
    "type, sign, assume",
    [("i8", "", []), ("i8", "unsigned", []), ("index", "", []), ("index", "", ["no-overflow"])],
)
def test_a_pipeline_runs_at_any_bounds(type, sign, assume, options):
    source = f"""func.func private @log({type})
    func.func @f(%lb: {type}, %ub: {type}, %step: {type}) -> ({type}, {type}, {type}) {{
      %r:3 = scf.for {sign} %i = %lb to %ub step %step iter_args(%s = %lb, %t = %ub, %u = %lb)
          -> ({type}, {type}, {type}) : {type} {{
        %x = arith.xori %i, %t {staged(0, 2)} : {type}
        %y = arith.xori %x, %s {staged(1, 1)} : {type}
        %z = arith.ori %y, %u {staged(3, 3)} : {type}
        func.call @log(%z) {staged(3, 4)} : ({type}) -> ()
        scf.yield %y, %step, %s : {type}, {type}, {type}
      }} {{__test_pipelining_loop__}}
      return %r#0, %r#1, %r#2 : {type}, {type}, {type}
    }}"""
    grid = [[-2, 0, 3], [-5, 1, 4, 9], [1, 2, 5]] if assume else None
    text = assert_preserved(source, f"--pipeline-loops{options}", assume, grid=grid, count=50)
    assert "pipelining" not in text


@pytest.mark.parametrize("lower, upper", SCF_RANGES.values(), ids=SCF_RANGES)
def test_an_inner_loop_of_each_shape_is_pipelined(lower, upper):
    source = scf_nest(f"""scf.for %j = {lower} to {upper} step %c1 {{
      %x = memref.load %a[%i, %j] {staged(0, 1)} : {M}
      memref.store %x, %b[%i, %j] {staged(2, 0)} : {M}
    }} {{__test_pipelining_loop__}}""")
    assert remarks(source, "pipeline-loops", NO_ALIAS) == "loop pipelined"
    preserved(source, "--pipeline-loops", NO_ALIAS)


def prefetching(target, load=(0, 1), store=(2, 0)):
    return function(
        f"""scf.for %i = %c0 to %n step %c1 {{
          %x = memref.load %a[%i] {staged(*load)} : {V}
          memref.store %x, {target} {staged(*store)} : {V}
        }} {{__test_pipelining_loop__}}""",
        V,
    )


def test_a_pipeline_keeps_the_order_of_memory_accesses():
    assert "may overlap" in remarks(prefetching("%b[%i]"), "pipeline-loops")
    assert "reads what" in remarks(prefetching("%a[%c1]"), "pipeline-loops")
    assert preserved(prefetching("%b[%i]"), "--pipeline-loops=version").count("scf.for") == 2
    assert '_part = "epilogue"' in preserved(prefetching("%a[%i]"), "--pipeline-loops=annotate")


def test_a_stack_buffer_is_not_passed_to_a_later_stage():
    region = f"""%t = scf.execute_region -> {V} {{
        %buffer = memref.alloca() : {V}
        scf.yield %buffer : {V}
      }} {staged(0, 2)}
      %x ="""
    source = prefetching("%t[%i]").replace("%x =", region)
    assert "outlive an iteration" in remarks(source, "pipeline-loops")
    assert "loop pipelined" in remarks(source.replace("alloca", "alloc"), "pipeline-loops")


def test_a_schedule_that_uses_a_value_too_early_is_an_error():
    source = prefetching("%a[%i]", load=(1, 0), store=(0, 1))
    assert "operation scheduled before its operands" in remarks(source, "pipeline-loops")


def test_a_script_pipelines_by_latency():
    body = copy("%a[%i]", "%a[%i]", V, "memref")
    text = scripted(
        function(f"scf.for %i = %c0 to %n step %c1 {{ {body} }}", V),
        '%0 = transform.structured.match ops{["scf.for"]} in %root : (!ANY) -> !LOOP',
        "%1 = transform.loop.pipeline %0 : (!LOOP) -> !ANY",
    )
    assert text.count("memref.load") == 3


@pytest.mark.parametrize(
    "kind, passes",
    [
        ("affine", "--affine-loop-fusion=maximal"),
        ("affine", "--affine-scalrep"),
        ("affine", "--distribute-loops=version"),
        ("scf", "--fuse-loops=version"),
        ("scf", "--pipeline-loops"),
        ("parallel", "--scf-parallel-loop-fusion"),
    ],
)
def test_generated_programs(kind, passes):
    changed = 0
    for seed in range(8):
        source = fusion_programs.generate(Random(seed), kind)
        before, after = parse(source), transformed(source, passes)
        if print_op(after) != print_op(before):
            try:
                changed += assert_same(before, parse(print_op(after)), grid=[[0, 3, 5]]) > 0
            except AssertionError as failure:
                if "ran to its end on no input" not in str(failure):
                    raise
    assert changed >= 2
