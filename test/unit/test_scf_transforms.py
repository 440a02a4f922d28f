"""Runs each scf transform's output beside its input, on empty, reversed and extreme bounds.

Three-bit loops are run on every input. Wider ones are run at the edges of their type.
"""

from itertools import product

import pytest

from pyopt.dialects.common.loading import load
from pyopt.execute.interpreter.inputs import execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.outcomes import first_difference
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.reading import read_inputs
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.passes.pipeline import Runner, parse_pipeline
from pyopt.rewrite.context import NO_OVERFLOW, Context
from pyopt.syntax.lexer import Source

MIN, MAX = -(2**63), 2**63 - 1
I3 = range(-4, 4)
EDGES = [MIN, MIN + 1, -3, 0, 1, 7, MAX - 9, MAX]
STEPS = [1, 2, 3, 2**61, 2**62 + 1, MAX]
SIGNS = ["", "unsigned"]


class Rewritten:
    """The function `@f` before and after some passes."""

    def __init__(self, text, passes, assume=()):
        self.before, self.after = (load(Source(text)).op for _ in range(2))
        diagnostics = []
        context = Context(assume, diagnostics.append, wants_remarks=True)
        Runner(context).run(parse_pipeline(f"builtin.module({passes})"), self.after)
        self.remarks = [diagnostic.message for diagnostic in diagnostics]
        self.assume = assume

    def count(self, name):
        return sum(op.name == name for op in self.after.walk())

    def agrees_on(self, inputs):
        assert self.compare("f", inputs)

    def compare(self, entry, inputs):
        """On the inputs on which the original is defined and ends soon. Returns their number."""
        before = Program(find_entry(self.before, entry), self.assume)
        after = Program(find_entry(self.after, entry), is_rewritten=True)
        compared = 0
        for arguments in inputs:
            words = [str(argument) for argument in arguments]
            old = execute(before, read_inputs(before, words, (), 0), Budget(400))
            if old.stop is None:
                new = execute(after, read_inputs(after, words, (), 0), Budget(4000))
                assert new.stop is None, (arguments, new.stop)
                assert first_difference(old, new) is None, arguments
                compared += 1
        return compared


def mix(value, type, accumulator="%acc", name="next"):
    """Ops that fold `value` into a hash, which tells every order of iterations from the others."""
    cast = "index_cast" if type == "index" else "extsi"
    return f"""
        %{name}_31 = arith.constant 31 : i64
        %{name}_wide = arith.{cast} {value} : {type} to i64
        %{name}_scaled = arith.muli {accumulator}, %{name}_31 : i64
        %{name} = arith.addi %{name}_scaled, %{name}_wide : i64
    """


def hashing_loop(type, sign="", prelude="", body="", hashed="%i", bounds="%lb to %ub step %step"):
    return f"""
      func.func @f(%lb: {type}, %ub: {type}, %step: {type}) -> i64 {{
        %seed = arith.constant 7 : i64
        {prelude}
        %r = scf.for {sign} %i = {bounds} iter_args(%acc = %seed) -> i64 : {type} {{
          {body}
          {mix(hashed, type)}
          scf.yield %next : i64
        }}
        return %r : i64
      }}
    """


def constants(type, **numbers):
    return "\n".join(f"%{name} = arith.constant {n} : {type}" for name, n in numbers.items())


def every_constant_loop(sign, passes, prelude="", **parts):
    """Check three-bit loops with every pair of constant bounds, and return what became of them."""
    functions = {
        f"f{number}": hashing_loop(
            "i3", sign, prelude + constants("i3", a=a, b=b, s=s), bounds="%a to %b step %s", **parts
        )
        for number, (a, b, s) in enumerate(product(I3, I3, [1, 3, -4]))
    }
    text = "".join(function.replace("@f(", f"@{name}(") for name, function in functions.items())
    rewritten = Rewritten(text, passes)
    assert sum(rewritten.compare(name, [(0, 0, 0)]) for name in functions) > 100
    return rewritten


def inputs_for(type):
    return product(I3, I3, I3) if type == "i3" else product(EDGES, EDGES, STEPS)


# Canonicalization


@pytest.mark.parametrize("sign", SIGNS)
def test_only_loops_of_several_iterations_survive_canonicalization(sign):
    assert 0 < every_constant_loop(sign, "canonicalize").count("scf.for") < 64


@pytest.mark.parametrize(
    ("sign", "flags", "is_inlined"),
    [
        ("", "overflow<nsw>", True),
        ("unsigned", "overflow<nuw>", True),
        ("", "overflow<nuw>", False),
        ("unsigned", "overflow<nsw>", False),
        ("", "", False),
    ],
)
def test_an_offset_bound_counts_only_if_it_cannot_wrap(sign, flags, is_inlined):
    prelude = f"%two = arith.constant 2 : i3\n%end = arith.addi %lb, %two {flags} : i3"
    text = hashing_loop("i3", sign, prelude, bounds="%lb to %end step %two")
    rewritten = Rewritten(text, "canonicalize")
    assert rewritten.count("scf.for") == (not is_inlined)
    rewritten.agrees_on(product(I3, [0], [0]))


# Unrolling


@pytest.mark.parametrize(("type", "factor"), [("i3", 2), ("i3", 3), ("index", 4)])
@pytest.mark.parametrize("sign", SIGNS)
def test_unrolling_with_run_time_bounds(type, sign, factor):
    rewritten = Rewritten(hashing_loop(type, sign), f"unroll-loops{{factor={factor}}}")
    assert rewritten.remarks == ["loop unrolled"]
    rewritten.agrees_on(inputs_for(type))


@pytest.mark.parametrize("option", ["factor=2", "factor=3", "full"])
@pytest.mark.parametrize("sign", SIGNS)
def test_unrolling_with_constant_bounds(sign, option):
    rewritten = every_constant_loop(sign, f"unroll-loops{{{option}}}")
    too_short = "loop not unrolled: it runs 2 times, which is less than the factor 3"
    declined = {too_short} if option == "factor=3" else set()
    assert set(rewritten.remarks) == {"loop unrolled", *declined}
    assert (rewritten.count("scf.for") == 0) == (option == "full")


def test_unrolling_with_a_known_count_from_an_unknown_start():
    prelude = (
        constants("index", one=1, five=5) + "\n%end = arith.addi %lb, %five overflow<nsw> : index"
    )
    text = hashing_loop("index", prelude=prelude, bounds="%lb to %end step %one")
    rewritten = Rewritten(text, "unroll-loops{factor=2}")
    assert rewritten.count("scf.for") == 1
    rewritten.agrees_on(product(EDGES, [0], [0]))


@pytest.mark.parametrize(
    ("type", "step", "option", "reason"),
    [
        ("i8", 50, "factor=4", "4 steps do not fit in i8"),
        ("i3", 1, "factor=8", "8 steps do not fit in i3"),
        ("index", 1, "full", "its trip count is not a constant"),
        ("index", 1, "factor=1000000", "the limit is"),
    ],
)
def test_unrolling_says_why_it_declines(type, step, option, reason):
    text = hashing_loop(type, prelude=constants(type, s=step), bounds="%lb to %ub step %s")
    [remark] = Rewritten(text, f"unroll-loops{{{option}}}").remarks
    assert remark.startswith("loop not unrolled") and reason in remark


def test_unrolling_keeps_to_its_size_limit(monkeypatch):
    monkeypatch.setattr("pyopt.transforms.loops.unroll.MAX_UNROLLED_OPS", 70)
    sizes = []
    for count in range(2, 20):
        prelude = constants("index", a=0, b=count, s=1)
        text = hashing_loop("index", prelude=prelude, bounds="%a to %b step %s")
        rewritten = Rewritten(text, "unroll-loops{full}")
        sizes.append(len(rewritten.after.walk()) - len(rewritten.before.walk()))
    assert 50 < max(sizes) <= 70


# Coalescing


def nest(type, signs=("", ""), prelude="", outer="%a to %b step %c", inner="%d to %e step %g"):
    """The inner body also reads what the outer loop carries."""
    return f"""
      func.func @f({", ".join(f"%{name}: {type}" for name in "abcdeg")}) -> i64 {{
        %seed = arith.constant 7 : i64
        {prelude}
        %r = scf.for {signs[0]} %i = {outer} iter_args(%row = %seed) -> i64 : {type} {{
          %s = scf.for {signs[1]} %j = {inner} iter_args(%acc = %row) -> i64 : {type} {{
            {mix("%i", type, "%acc", "x")}
            {mix("%j", type, "%x", "y")}
            %z = arith.xori %y, %row : i64
            scf.yield %z : i64
          }}
          scf.yield %s : i64
        }}
        return %r : i64
      }}
    """


NARROW_RANGES = [(0, 0, 1), (2, -1, 1), (-4, 3, 1), (-4, 2, 3), (0, 2, 1), (1, 2, 1), (0, 3, 0)]
WIDE_RANGES = [
    (4, 1, 1),
    (MAX, MIN, 1),
    (MIN, MAX - 9, 2**62 - 2),
    (-3, 4, 3),
    (0, 2, 1),
    (0, 3, 0),
]


@pytest.mark.parametrize("signs", list(product(SIGNS, SIGNS)))
@pytest.mark.parametrize(("type", "ranges"), [("i3", NARROW_RANGES), ("index", WIDE_RANGES)])
def test_coalescing_with_run_time_bounds(type, ranges, signs):
    rewritten = Rewritten(nest(type, signs), "coalesce-loops")
    assert rewritten.remarks == ["loop coalesced"]
    rewritten.agrees_on(outer + inner for outer, inner in product(ranges, ranges))


@pytest.mark.parametrize(("size", "loops"), [(2, 1), (3, 3)])
def test_coalescing_keeps_the_nest_only_if_the_product_may_overflow(size, loops):
    prelude, bounds = constants("i4", zero=0, n=size, one=1), "%zero to %n step %one"
    rewritten = Rewritten(nest("i4", prelude=prelude, outer=bounds, inner=bounds), "coalesce-loops")
    assert rewritten.count("scf.for") == loops
    rewritten.agrees_on([[0] * 6])


@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize(
    "bounds",
    [(3, 11, 4), (-5, 2, 3), (4, 4, 1), (9, 2, 2), (MAX - 9, MAX, 3), (MIN, 2**62, 2**62)],
)
def test_coalescing_with_constant_index_bounds(bounds, sign):
    prelude = constants("index", **dict(zip(["from", "end", "by"], bounds)), zero=0, two=2, one=1)
    given, plain = "%from to %end step %by", "%zero to %two step %one"
    for signs, outer, inner in [((sign, ""), given, plain), (("", sign), plain, given)]:
        rewritten = Rewritten(nest("index", signs, prelude, outer, inner), "coalesce-loops")
        assert rewritten.count("scf.for") == 1
        rewritten.agrees_on([[0] * 6])


def test_coalescing_needs_no_fallback_if_nothing_overflows():
    rewritten = Rewritten(nest("index"), "coalesce-loops", [NO_OVERFLOW])
    assert rewritten.count("scf.for") == 1
    small = [(4, 1, 1), (-3, 4, 3), (0, 2, 1)]
    rewritten.agrees_on(outer + inner for outer, inner in product(small, small))


def test_coalescing_three_loops_that_read_every_level():
    text = f"""
      func.func @f(%l: index, %m: index, %n: index) -> i64 {{
        %seed = arith.constant 7 : i64
        {constants("index", zero=0, one=1)}
        %r = scf.for %i = %zero to %l step %one iter_args(%p = %seed) -> i64 {{
          %s = scf.for %j = %zero to %m step %one iter_args(%q = %p) -> i64 {{
            %t = scf.for %k = %one to %n step %one iter_args(%acc = %q) -> i64 {{
              {mix("%i", "index", "%acc", "x")}
              {mix("%j", "index", "%q", "y")}
              {mix("%k", "index", "%p", "z")}
              %u = arith.xori %x, %y : i64
              %v = arith.addi %u, %z : i64
              scf.yield %v : i64
            }}
            scf.yield %t : i64
          }}
          scf.yield %s : i64
        }}
        return %r : i64
      }}
    """
    rewritten = Rewritten(text, "coalesce-loops")
    assert rewritten.count("affine.delinearize_index") == 1
    rewritten.agrees_on(product([-2, 0, 1, 3], repeat=3))


def test_coalescing_leaves_a_triangular_nest():
    rewritten = Rewritten(nest("index", inner="%i to %e step %g"), "coalesce-loops")
    assert rewritten.remarks == [
        "loop not coalesced: the bounds of an inner loop depend on an outer one"
    ]


# Specializing and folding the range


def test_specializing_keeps_the_results():
    prelude = "%n = affine.min affine_map<(d0) -> (7, d0)>(%ub)"
    text = hashing_loop("index", prelude=prelude, bounds="%lb to %n step %step")
    rewritten = Rewritten(text, "scf-for-loop-specialization")
    assert rewritten.count("scf.for") == 2
    rewritten.agrees_on(inputs_for("index"))


@pytest.mark.parametrize(("op", "amount"), [("addi", -1), ("muli", 2), ("muli", -1)])
@pytest.mark.parametrize("sign", SIGNS)
def test_range_folding_stops_short_of_overflow(sign, op, amount):
    prelude, body = constants("i3", k=amount) + "\n", f"%v = arith.{op} %i, %k : i3"
    passes = "scf-for-loop-range-folding"
    remarks = every_constant_loop(sign, passes, prelude, body=body, hashed="%v").remarks
    is_reversing = (sign, op, amount) == ("", "muli", -1)
    assert ("loop range-folded" in remarks) != is_reversing


def test_range_folding_of_unknown_bounds_needs_the_assumption():
    body = "%u = arith.addi %i, %k : index\n%v = arith.muli %k, %u : index"
    text = hashing_loop("index", "", constants("index", k=5), body, "%v")
    assert NO_OVERFLOW in Rewritten(text, "scf-for-loop-range-folding").remarks[0]
    rewritten = Rewritten(text, "scf-for-loop-range-folding", [NO_OVERFLOW])
    assert rewritten.remarks == ["loop range-folded"]
    rewritten.agrees_on(product([-3, 2, 9], [-3, 2, 9], [1, 3]))


# While loops


@pytest.mark.parametrize("type", ["i3", "index"])
@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize(("passes", "guards"), [("", 0), (",rotate-while-loops", 1)])
def test_for_to_while_and_rotation(type, sign, passes, guards):
    rewritten = Rewritten(hashing_loop(type, sign), "scf-for-to-while" + passes)
    assert (rewritten.count("scf.while"), rewritten.count("scf.if")) == (1, guards)
    rewritten.agrees_on(inputs_for(type))


def counting_while(test, step, flags=""):
    """Its condition passes the values on in the other order. It returns its final counter too."""
    return f"""
      func.func @f(%lb: i3, %ub: i3, %step: i3) -> (i64, i3) {{
        %seed = arith.constant 7 : i64
        %r:2 = scf.while (%n = %lb, %h = %seed) : (i3, i64) -> (i64, i3) {{
          %go = arith.cmpi {test} : i3
          scf.condition(%go) %h, %n : i64, i3
        }} do {{
        ^bb0(%acc: i64, %i: i3):
          {constants("i3", one=1, three=3, minus_one=-1)}
          {mix("%i", "i3")}
          %up = arith.addi {step}, %i {flags} : i3
          scf.yield %up, %next : i3, i64
        }}
        return %r#0, %r#1 : i64, i3
      }}
    """


@pytest.mark.parametrize(
    ("test", "step", "flags", "remark"),
    [
        ("slt, %n, %ub", "%one", "", "loop uplifted"),
        ("ugt, %ub, %n", "%one", "", "loop uplifted"),
        ("sgt, %ub, %n", "%three", "overflow<nsw>", "loop uplifted"),
        ("ult, %n, %ub", "%three", "overflow<nuw>", "loop uplifted"),
        ("ult, %n, %ub", "%three", "overflow<nsw>", "may wrap around"),
        ("slt, %n, %ub", "%three", "", "may wrap around"),
        ("slt, %n, %ub", "%step", "overflow<nsw>", "may not be positive"),
        ("slt, %n, %ub", "%minus_one", "", "may not be positive"),
        ("sle, %n, %ub", "%one", "", "below a fixed bound"),
    ],
)
def test_uplifting(test, step, flags, remark):
    rewritten = Rewritten(counting_while(test, step, flags), "uplift-while-loops")
    assert remark in rewritten.remarks[0]
    assert rewritten.count("scf.for") == (remark == "loop uplifted")
    rewritten.agrees_on(product(I3, I3, [1]))


# Parallel loops


def tallying(header, prelude=""):
    """Counts the visits to each pair of counters, modulo the table's size."""
    return f"""
      func.func @f(%lb: index, %ub: index, %step: index, %table: memref<13x3xi8>) {{
        {constants("index", zero=0, one=1, three=3, rows=13)}
        %once = arith.constant 1 : i8
        {prelude}
        {header} {{
          %row = arith.remui %i, %rows : index
          %old = memref.atomic_rmw addi %once, %table[%row, %j] : (i8, memref<13x3xi8>) -> i8
        }}
        return
      }}
    """


PARALLEL = "scf.parallel (%i, %j) = (%lb, %zero) to (%ub, %three) step (%step, %one)"
FORALL = "scf.forall (%i, %j) = (%lb, 0) to (%ub, 3) step (%step, 1)"
TABLES = list(product(EDGES, EDGES, STEPS, ["dense<0>"]))


@pytest.mark.parametrize("guarded", ["false", "true"])
@pytest.mark.parametrize("sizes", ["4,2", "1,3", "3"])
def test_tiling_with_run_time_bounds(sizes, guarded):
    options = f"parallel-loop-tile-sizes={sizes} no-min-max-bounds={guarded}"
    rewritten = Rewritten(tallying(PARALLEL), f"scf-parallel-loop-tiling{{{options}}}")
    assert rewritten.count("scf.parallel") == 2
    rewritten.agrees_on(TABLES)


@pytest.mark.parametrize("guarded", ["false", "true"])
@pytest.mark.parametrize(
    "bounds", [(-7, 4, 2), (5, 0, 1), (MAX - 9, MAX, 3), (MIN, MAX - 9, 2**62 - 2)]
)
def test_tiling_with_constant_bounds(bounds, guarded):
    header = "scf.parallel (%i, %j) = (%a, %zero) to (%b, %three) step (%s, %one)"
    text = tallying(header, constants("index", **dict(zip("abs", bounds))))
    options = f"parallel-loop-tile-sizes=4,2 no-min-max-bounds={guarded}"
    Rewritten(text, f"scf-parallel-loop-tiling{{{options}}}").agrees_on([(0, 0, 0, "dense<0>")])


@pytest.mark.parametrize(
    ("header", "passes", "made", "count"),
    [
        (PARALLEL, "scf-parallel-for-to-nested-fors", "scf.for", 2),
        (FORALL, "scf-forall-to-for", "scf.for", 2),
        (FORALL, "scf-forall-to-parallel", "scf.parallel", 1),
    ],
)
def test_converting_parallel_loops(header, passes, made, count):
    rewritten = Rewritten(tallying(header), passes)
    assert rewritten.count(made) == count
    rewritten.agrees_on(TABLES)


def test_an_outer_range_of_a_parallel_loop_must_fit_even_if_an_inner_one_is_empty():
    header = "scf.parallel (%i, %j) = (%lb, %ub) to (%ub, %ub) step (%step, %step)"
    rewritten = Rewritten(tallying(header), "scf-parallel-for-to-nested-fors")
    assert rewritten.compare("f", [(0, 2**62 + 1, 2**62, "dense<0>"), (0, 5, 2, "dense<0>")]) == 1


@pytest.mark.parametrize(
    ("threads", "passes"), [("%n", "scf-forall-to-for"), ("1", "canonicalize")]
)
def test_every_insert_of_a_forall_reaches_its_own_output(threads, passes):
    insert = "tensor.parallel_insert_slice %part into {} [1] [1] : tensor<1xindex> into !t"
    text = f"""
      !t = tensor<6xindex>
      func.func @f(%n: index, %t: !t) -> (!t, !t) {{
        %r:2 = scf.forall (%i) in ({threads}) shared_outs(%a = %t, %b = %t) -> (!t, !t) {{
          %part = tensor.from_elements %i : tensor<1xindex>
          %far = affine.apply affine_map<(d0) -> (d0 + 3)>(%i)
          scf.forall.in_parallel {{
            {insert.format("%b[%far]")}
            {insert.format("%a[%i]")}
            {insert.format("%b[%i]")}
          }}
        }}
        return %r#0, %r#1 : !t, !t
      }}
    """
    rewritten = Rewritten(text, passes)
    assert rewritten.count("scf.forall") == 0
    rewritten.agrees_on(product([-1, 0, 1, 3], ["dense<9>"]))
