"""Executes the passes that reorder iterations, on nests that allow them and nests that do not."""

from random import Random

import pytest
from dependence_programs import generate
from execution import assert_preserved, assert_same, parse, transformed

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.passes.pipeline import ANY, Pipeline, Runner, Step
from pyopt.rewrite.context import Context
from pyopt.syntax.output import print_op

M = "memref<12x12xi32>"
LOW, HIGH = -(2**63), 2**63 - 1
SIZES = [LOW, -3, 0, 1, 5, 8, 11, HIGH]


def nest(dialect, outer, inner, read="%a[%i, %j]", write="%a[%i, %j]"):
    """`%i_1` is `%i + 1`, `%j_1` is `%j + 1`. Each iteration leaves a trace of its order."""
    ops = "affine" if dialect == "affine" else "memref"
    add = "affine.apply affine_map<(d0) -> (d0 + 1)>({})"
    add = add if dialect == "affine" else "arith.addi {}, %c1 : index"
    step = "" if dialect == "affine" else " step %c1"
    outer, inner = [range if "step" in range else range + step for range in (outer, inner)]
    if dialect == "affine":
        outer, inner = [range.replace("%c", "") for range in (outer, inner)]
        inner = inner.replace("%i_1", "affine_map<(d0) -> (d0 + 1)>(%i)")
    next_row = f"%i_1 = {add.format('%i')}"
    constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 2, 3, 9, 11))
    return f"""func.func @f(%a: {M}, %b: {M}, %m: index, %n: index) {{
      {constants}
      %three = arith.constant 3 : i32
      {dialect}.for %i = {outer} {{
        {next_row if dialect == "scf" else ""}
        {dialect}.for %j = {inner} {{
          {next_row if dialect == "affine" else ""}
          %j_1 = {add.format("%j")}
          %x = {ops}.load {read} : {M}
          %y = arith.muli %x, %three : i32
          %k = arith.index_cast %j : index to i32
          %z = arith.addi %y, %k : i32
          {ops}.store %z, {write} : {M}
        }}
      }}
      return
    }}"""


def remarks(source, name, options="", assume=()):
    found = []
    context = Context(assume, found.append, wants_remarks=True)
    Runner(context).run(Pipeline(ANY, [Step(name, options)]), parse(source))
    return found


def refusal(source, name, options=""):
    text = print_op(transformed(source, f"--{name}='{options}'"))
    assert text == print_op(parse(source))
    return next(r for r in remarks(source, name, options) if "loops deep" not in r.message)


SHAPES = {
    "dynamic": ("%c0 to %m", "%c0 to %n"),
    "anywhere": ("%m to %n", "%c0 to %c9"),
    "triangular": ("%c0 to %m", "%c0 to %i_1"),
    "trapezoid": ("%c0 to %m", "%i_1 to %n"),
    "stepped": ("%c1 to %m step %c2", "%c0 to %n"),
    "empty": ("%c9 to %c3", "%c0 to %n"),
}
PASSES = [
    "--tile-loops=sizes=4,3",
    "--tile-loops='sizes=4 separate'",
    "--interchange-loops=order=1,0",
    "--skew-loops=factor=2",
    "--parallelize-loops",
    "--vectorize-loops=width=4",
    "--vectorize-loops='width=4 tail=mask'",
]


@pytest.mark.parametrize("passes", PASSES)
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dialect", ["affine", "scf"])
def test_each_shape_of_nest(dialect, shape, passes):
    assert_preserved(nest(dialect, *SHAPES[shape]), passes, grid=[[LOW, 0, 2, 9, HIGH]] * 2)


@pytest.mark.parametrize(
    "passes",
    [
        "--affine-loop-tile=tile-size=4",
        "--test-loop-permutation=permutation-map=1,0",
        "--affine-parallelize",
        "--affine-super-vectorize=virtual-vector-size=4",
        "--affine-data-copy-generate",
    ],
)
@pytest.mark.parametrize("shape", ["dynamic", "triangular", "empty"])
def test_each_shape_under_the_names_of_mlir_opt(shape, passes):
    assert_preserved(nest("affine", *SHAPES[shape]), passes, grid=[[LOW, 0, 9]] * 2)


@pytest.mark.parametrize("shape", ["dynamic", "triangular", "empty"])
def test_accesses_are_raised_in_each_shape(shape):
    source = nest("affine", *SHAPES[shape])
    source = source.replace("affine.load", "memref.load").replace("affine.store", "memref.store")
    text = assert_preserved(source, "--affine-raise-from-memref", grid=[[0, 9]] * 2)
    assert "memref.load" not in text and "memref.store" not in text


@pytest.mark.parametrize("shape", ["dynamic", "anywhere", "stepped"])
@pytest.mark.parametrize("dialect", ["affine", "scf"])
def test_jammed_copies_share_the_inner_loop(dialect, shape):
    source = nest(dialect, *SHAPES[shape])
    text = assert_preserved(source, "--unroll-and-jam-loops", grid=[SIZES, [LOW, 0, 5, 11]])
    assert (text.count(f"{dialect}.for"), text.count(".store")) == (4, 5)


def test_a_triangular_loop_is_jammed_but_not_one_around_it():
    triangle = nest("affine", *SHAPES["triangular"])
    assert "bounds of its inner loops" in refusal(triangle, "unroll-and-jam-loops").message
    rows = nest("affine", "%c0 to affine_map<(d0) -> (d0)>(%t)", "%c0 to %n")
    rows = rows.replace("affine.for %i", "affine.for %t = 0 to %m { affine.for %i")
    rows = rows.replace("return", "} return")
    assert_preserved(rows, "--unroll-and-jam-loops=factor=3", grid=[SIZES, [0, 5]])


@pytest.mark.parametrize(
    "passes",
    [
        "--tile-loops=sizes=4,0",
        "--affine-loop-tile=tile-size=-1",
        "--affine-loop-tile=tile-sizes=0,2",
        "--unroll-and-jam-loops=factor=0",
        "--affine-loop-unroll-jam=unroll-jam-factor=-2",
        "--affine-data-copy-generate=fast-mem-space=-1",
    ],
)
def test_an_option_out_of_range_is_an_error(passes):
    with pytest.raises(DiagnosticError, match=r"must (be positive|not be negative)"):
        transformed(nest("affine", *SHAPES["dynamic"]), passes)


def test_no_promise_makes_a_factor_fit_in_index():
    source = nest("affine", *SHAPES["dynamic"])
    (remark,) = remarks(source, "skew-loops", f"factor={HIGH + 2}", ["no-overflow"])
    assert remark.message == "loop not skewed: its new bounds may overflow"


def test_an_ordinary_loop_is_tiled_without_a_test():
    for dialect in "affine", "scf":
        text = print_op(transformed(nest(dialect, *SHAPES["dynamic"]), "--tile-loops"))
        assert text.count(f"{dialect}.for") == 4
        assert "scf.if" not in text


def test_a_triangle_is_interchanged_with_tight_bounds():
    source = nest("affine", "%c0 to %c9", "%c0 to %i_1")
    text = assert_preserved(source, "--interchange-loops=order=1,0", grid=[[0], [0]])
    assert "affine.for %arg4 = 0 to 9 {\n      affine.for %arg5 = #map(%arg4) to 9" in text


def test_rows_are_walked_innermost_by_default():
    source = nest("affine", "%c0 to %c9", "%c0 to %c3", "%a[%j, %i]", "%a[%j, %i]")
    text = assert_preserved(source, "--interchange-loops", grid=[[0], [0]])
    assert "%arg0[%arg4, %arg5]" in text
    assert "already" in refusal(text, "interchange-loops").message


def counted(type, loop="", step="%one"):
    """A nest that hashes its iterations into a cell for each residue, so any bounds are defined."""
    cast = "%cell = arith.addi %low, %zero : index"
    cast = cast if type == "index" else f"%cell = arith.index_castui %low : {type} to index"
    return f"""func.func @f(%a: memref<2x4x{type}>, %lb: {type}, %ub: {type}, %step: {type}) {{
      %zero = arith.constant 0 : {type}
      %one = arith.constant 1 : {type}
      %three = arith.constant 3 : {type}
      %c0 = arith.constant 0 : index
      scf.for {loop} %i = %lb to %ub step {step} : {type} {{
        %low = arith.andi %i, %three : {type}
        {cast}
        %x = memref.load %a[%c0, %cell] : memref<2x4x{type}>
        %y = arith.muli %x, %three : {type}
        %z = arith.addi %y, %i : {type}
        memref.store %z, %a[%c0, %cell] : memref<2x4x{type}>
      }}
      return
    }}"""


@pytest.mark.parametrize(
    ("type", "step"), [("i8", "%one"), ("i8", "%three"), ("index", "%one"), ("index", "%step")]
)
def test_tiles_near_the_limits_of_the_type(type, step):
    high = 127 if type == "i8" else HIGH
    ends = [~high, ~high + 6, -2, 7, high - 9, high - 3, high]
    assert_preserved(
        counted(type, step=step), "--tile-loops=sizes=4", grid=[ends, ends, [1, 3, high // 2]]
    )


def test_unsigned_bounds_are_not_read_as_signed():
    assert "top bit" in refusal(counted("i8", "unsigned"), "tile-loops").message


ACROSS_THE_SIGN_BIT = """func.func @f(%a: memref<32x4xi32>) {
  %seven = arith.constant 7 : i4
  %nine = arith.constant 9 : i4
  %zero = arith.constant 0 : i4
  %one = arith.constant 1 : i4
  %three = arith.constant 3 : i4
  scf.for unsigned %i = %seven to %nine step %one : i4 {
    scf.for %j = %zero to %three step %one : i4 {
      %row = arith.index_cast %i : i4 to index
      %column = arith.index_cast %j : i4 to index
      %x = affine.apply affine_map<(d0) -> (d0 + 8)>(%row)
      %y = affine.apply affine_map<(d0) -> (d0 + 23)>(%row)
      %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%column)
      %v = memref.load %a[%x, %column] : memref<32x4xi32>
      memref.store %v, %a[%y, %next] : memref<32x4xi32>
    }
  }
  return
}"""


@pytest.mark.parametrize(
    ("name", "options"), [("interchange-loops", "order=1,0"), ("unroll-and-jam-loops", "factor=2")]
)
def test_an_unsigned_loop_goes_on_from_7_to_minus_8(name, options):
    assert "iteration (i, j)" in refusal(ACROSS_THE_SIGN_BIT, name, options).message
    independent = ACROSS_THE_SIGN_BIT.replace("d0 + 23", "d0 + 8")
    assert_preserved(independent, f"--{name}={options}", count=2)


def test_lanes_do_not_cross_the_sign_bit():
    source = ACROSS_THE_SIGN_BIT.replace("%j = %zero to %three", "unsigned %j = %seven to %nine")
    assert "top bit" in refusal(source, "vectorize-loops", "width=2").message


@pytest.mark.parametrize(
    "inner", ["unsigned %j = %c0 to %minus step %c1", "%j = %c1 to %c9 step %far"]
)
def test_a_loop_does_not_leave_an_empty_one_if_it_would_not_end(inner):
    source = nest("scf", "%c0 to %m", "").replace("%j =  step %c1", inner)
    constants = f"%minus = arith.constant -1 : index %far = arith.constant {HIGH} : index"
    source = source.replace("%three =", f"{constants} %three =")
    assert "scf.if" in assert_preserved(source, "--interchange-loops=order=1,0", grid=[[0], [0]])


def test_a_loop_does_not_leave_an_empty_one_if_its_step_may_be_zero():
    source = nest("scf", "%c0 to %m", "%c0 to %c9 step %n")
    assert_preserved(source, "--interchange-loops=order=1,0", grid=[[0, 3], [-1, 0, 2]])


STENCIL = {"read": "%a[%i, %j_1]", "write": "%a[%i_1, %j]"}


@pytest.mark.parametrize("dialect", ["affine", "scf"])
def test_a_stencil_is_tiled_after_skewing(dialect):
    source = nest(dialect, "%c0 to %c11", "%c0 to %c11", **STENCIL)
    remark = refusal(source, "tile-loops", "sizes=4")
    assert remark.message == (
        "loop not tiled: iteration (i, j) reads what (i - 1, j + 1) wrote; "
        "--skew-loops would allow it"
    )
    assert [note.message for note in remark.notes] == [
        "the earlier write is here",
        "the later read is here",
    ]
    assert "(i - 1, j + 1)" in refusal(source, "interchange-loops", "order=1,0").message
    assert "(i - 1, j + 1)" in refusal(source, "unroll-and-jam-loops").message
    text = assert_preserved(source, "--skew-loops --tile-loops=sizes=4", grid=[[0], [0]])
    assert text.count(f"{dialect}.for") == 4


@pytest.mark.parametrize(
    "accesses",
    [
        {"read": "%a[0, 0]", "write": "%a[0, 0]"},  # it would take a factor of 10
        {"read": "%a[%i, %j_1]", "write": "%b[%i_1, %j]"},
    ],
)
def test_skewing_is_suggested_only_if_it_would_succeed(accesses):
    source = nest("affine", "%c0 to %c11", "%c0 to %c11", **accesses)
    assert "not skewed" in refusal(source, "skew-loops").message
    assert "skew" not in refusal(source, "tile-loops", "sizes=4").message
    assert "skew" not in refusal(source, "interchange-loops", "order=1,0").message


@pytest.mark.parametrize("sizes", ["1,4", "4,11"])
def test_tiles_that_keep_the_order_need_no_skewing(sizes):
    source = nest("affine", "%c0 to %c11", "%c0 to %c11", **STENCIL)
    assert_preserved(source, f"--affine-loop-tile=tile-sizes={sizes}", grid=[[0], [0]])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tile-loops", "sizes=4"),
        ("affine-loop-tile", "tile-size=4"),
        ("interchange-loops", "order=1,0"),
        ("test-loop-permutation", "permutation-map=1,0 check-validity"),
        ("affine-loop-unroll-jam", ""),
        ("affine-parallelize", ""),
        ("affine-super-vectorize", "virtual-vector-size=4"),
        ("affine-super-vectorize", "virtual-vector-size=2,4"),
        ("vectorize-loops", "width=4"),
        ("affine-data-copy-generate", ""),
    ],
)
def test_arguments_that_may_overlap_are_tested_at_run_time(name, options):
    source = nest("affine", "%c0 to %c9", "%c0 to %c9", "%a[%i, %j]", "%b[%i_1, %j_1]")
    message = refusal(source, name, options).message
    assert message.endswith(" may overlap; --assume=no-alias would allow it")
    text = assert_preserved(source, f"--{name}='{options} version'", count=8)
    assert "extract_aligned_pointer_as_index" in text


def test_a_loop_that_reads_ahead_is_vectorized_but_a_recurrence_is_not():
    ahead = nest("scf", "%c0 to %c1", "%c0 to %c11", "%a[%i, %j_1]", "%a[%i, %j]")
    assert "vector<4xi32>" in assert_preserved(ahead, "--vectorize-loops=width=4", grid=[[0], [0]])
    behind = nest("scf", "%c0 to %c1", "%c0 to %c11", "%a[%i, %j]", "%a[%i, %j_1]")
    assert "reads what (j - 1) wrote" in refusal(behind, "vectorize-loops").message


def reduction(dialect, combine, type):
    step = "" if dialect == "affine" else "step %c1"
    return f"""func.func @f(%a: memref<12x{type}>, %init: {type}, %n: index) -> {type} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %r = {dialect}.for %i = %c0 to %n {step} iter_args(%s = %init) -> {type} {{
        %x = memref.load %a[%i] : memref<12x{type}>
        %t = arith.{combine.format("%s, %x")} : {type}
        {dialect}.yield %t : {type}
      }}
      return %r : {type}
    }}"""


@pytest.mark.parametrize("combine", ["addi {}", "muli {}", "andi {}", "maxsi {}", "minui {}"])
@pytest.mark.parametrize("passes", PASSES[-3:])
def test_reductions(passes, combine):
    assert_preserved(reduction("scf", combine, "i8"), passes, grid=[[-128, -3, 5], SIZES])


def test_affine_reductions():
    source = reduction("affine", "addi {}", "i8")
    assert "'memref.load' is not affine" in refusal(source, "affine-parallelize").message
    raised = "--affine-raise-from-memref --affine-parallelize=parallel-reductions"
    assert 'reduce ("addi")' in assert_preserved(source, raised, grid=[[7], SIZES])
    for passes in "--parallelize-loops", "--vectorize-loops=tail=mask":
        assert_preserved(reduction("affine", "addi {}", "i8"), passes, grid=[[7], SIZES])
        assert_preserved(reduction("affine", "maximumf {}", "f32"), passes, grid=[SIZES])


@pytest.mark.parametrize(
    ("name", "done"), [("parallelize-loops", "parallelized"), ("vectorize-loops", "vectorized")]
)
def test_a_sum_of_floats_is_reordered_only_with_fastmath(name, done):
    assert "fastmath<reassoc>" in refusal(reduction("affine", "addf {}", "f32"), name).message
    fast = reduction("affine", "addf {} fastmath<reassoc,nsz>", "f32")
    assert remarks(fast, name)[0].message == f"loop {done}"
    assert "overflow" in refusal(reduction("scf", "addi {} overflow<nsw>", "i8"), name).message


@pytest.mark.parametrize("combine", ["maximumf", "minnumf", "mulf"])
@pytest.mark.parametrize("passes", PASSES[-3:])
def test_fastmath_makes_no_poison_of_a_neutral_or_initial_value(passes, combine):
    dialect = "scf" if combine == "minnumf" else "affine"
    source = reduction(dialect, combine + " {} fastmath<fast>", "f32")
    assert_preserved(source, passes, grid=[[0, 1, 9]])
    infinite = source.replace("= %init", "= %inf")
    infinite = infinite.replace("%c0 =", "%inf = arith.constant 0x7F800000 : f32 %c0 =")
    assert_preserved(infinite, passes, grid=[[0]])


def test_spare_lanes_do_not_divide():
    source = nest("affine", "%c0 to %c1", "%c0 to %n").replace(
        "muli %x, %three", "divui %three, %x"
    )
    text = assert_preserved(source, "--vectorize-loops='width=4 tail=mask'", grid=[[0], SIZES])
    assert "create_mask" not in text


ROW_SUMS = f"""func.func @f(%a: {M}, %m: index, %n: index) -> i32 {{
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to %m iter_args(%t = %zero) -> i32 {{
    %first = affine.load %a[0, %i] : {M}
    %sum = affine.for %j = 1 to %n iter_args(%s = %first) -> i32 {{
      %x = affine.load %a[%j, %i] : {M}
      %d = arith.subi %x, %s : i32
      affine.yield %d : i32
    }}
    affine.store %sum, %a[0, %i] : {M}
    %next = arith.addi %t, %sum : i32
    affine.yield %next : i32
  }}
  return %total : i32
}}"""


@pytest.mark.parametrize("passes", ["--affine-loop-unroll-jam", *PASSES[-2:]])
def test_an_outer_loop_around_one_that_carries_values(passes):
    assert_preserved(ROW_SUMS, passes, grid=[SIZES, [0, 5]])


def test_reductions_are_not_suggested_for_vectors_of_two_dimensions():
    found = remarks(ROW_SUMS, "affine-super-vectorize", "virtual-vector-size=2,4")
    assert found[-1].message.endswith("it carries values from each iteration to the next")


def test_unroll_and_jam_in_a_script():
    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %loops = transform.structured.match ops{["scf.for"]} in %root
          : (!transform.any_op) -> !transform.any_op
        %inner, %outer = transform.split_handle %loops
          : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
        transform.loop.unroll_and_jam %outer {factor = 8} : !transform.any_op
        transform.yield
      }
    }"""
    source = nest("scf", "%c0 to %c3", "%c0 to %n")
    after = transformed(source + script, "--transform-interpreter")
    assert_same(parse(source), after, grid=[[0], SIZES])
    text = print_op(after)
    assert (text.count("scf.for %"), text.count("memref.store")) == (1, 3)


def test_tiles_are_copied_to_buffers_of_their_size():
    passes = "--tile-loops=sizes=4 --affine-data-copy-generate=skip-non-unit-stride-loops"
    text = assert_preserved(nest("affine", *SHAPES["dynamic"]), passes, grid=[SIZES, SIZES])
    assert "memref.alloc() : memref<4x4xi32, 1>" in text


def test_only_the_cells_that_are_written_are_copied_back():
    triangle = nest("affine", "%c0 to %c9", "%c0 to %i_1")
    text = assert_preserved(triangle, "--affine-data-copy-generate", grid=[[0], [0]])
    assert text.count("= 0 to #map") == 3
    strided = nest("affine", "%c0 to %c9 step %c2", "%c0 to %c9")
    assert "gaps" in refusal(strided, "affine-data-copy-generate").message


def test_the_copy_for_an_empty_nest_ends_whatever_its_inner_bound():
    source = nest("affine", *SHAPES["dynamic"], "%a[%j, %i]", "%a[%j, %i]")
    assert_preserved(source, "--affine-data-copy-generate", grid=[[0, 3], [5, HIGH]])


def in_parallel(first, second):
    """Each thread reads its own two cells, and two that no thread writes."""
    return f"""func.func @f(%a: memref<32xi32>) {{
      affine.parallel (%p) = (0) to (4) {{
        affine.for %j = 0 to 2 {{
          %x = affine.load %a[{first}] : memref<32xi32>
          %y = affine.load %a[{second}] : memref<32xi32>
          %z = arith.addi %x, %y : i32
          affine.store %z, %a[{first}] : memref<32xi32>
        }}
      }}
      return
    }}"""


def test_no_spare_cell_is_read_while_another_thread_writes_it():
    source = in_parallel("%p * 2 + %j", "%p * 2 + %j + 16")
    for passes in "--affine-data-copy-generate", "--vectorize-loops=tail=mask":
        assert_preserved(source, passes, count=2)
    with_gaps = in_parallel("%p * 2 + %j", "%p * 2 + %j * 2 + 16")
    assert "another thread" in refusal(with_gaps, "affine-data-copy-generate").message


def test_a_memref_that_the_loop_may_not_read_is_not_copied_after_a_free():
    source = nest("affine", "%c0 to %m", "%c0 to %c9 step %c2")
    source = source.replace("affine.store %z, %a[%i, %j] : " + M, "")
    assert_preserved(source, "--affine-data-copy-generate", grid=[[0, 3], [0]])
    freed = source.replace("%three =", f"memref.dealloc %a : {M} %three =")
    assert "may have been freed" in refusal(freed, "affine-data-copy-generate").message


def test_rows_are_copied_by_dma():
    source = nest("affine", "%c1 to %c9", "%c2 to %c9")
    text = print_op(
        parse(print_op(transformed(source, "--affine-data-copy-generate=generate-dma")))
    )
    assert "affine.dma_start %arg0[%arg4, 2], %alloc[%arg4 - 1, 0]" in text
    assert "affine.dma_start %alloc[%arg4 - 1, 0], %arg0[%arg4, 2]" in text


def test_only_arithmetic_that_cannot_wrap_becomes_affine():
    source = f"""func.func @f(%a: {M}, %n: index) {{
      %c2 = arith.constant 2 : index
      affine.for %i = 0 to 4 {{
        %twice = arith.muli %i, %c2 : index
        %row = arith.addi %twice, %n : index
        %x = memref.load %a[%row, %i] : {M}
        %wraps = arith.muli %i, %n : index
        memref.store %x, %a[%wraps, %i] : {M}
      }}
      return
    }}"""
    text = assert_preserved(source, "--affine-raise-from-memref", grid=[SIZES])
    assert "affine.load %arg0[%arg2 * 2 + symbol(%arg1), %arg2]" in text
    assert "memref.store" in text


def test_an_empty_set_takes_its_branch_away():
    source = """func.func @f(%n: index) -> index {
      %r = affine.if affine_set<(d0) : (d0 * 2 - 7 == 0)>(%n) -> index {
        affine.yield %n : index
      } else {
        %q = affine.apply affine_map<(d0) -> ((d0 * 4 + 2) mod 4)>(%n)
        affine.yield %q : index
      }
      return %r : index
    }"""
    text = assert_preserved(source, "--affine-simplify-structures", grid=[[-1, 3, 4]])
    assert "affine." not in text


@pytest.mark.parametrize(
    "passes",
    [
        "--tile-loops='sizes=3 version'",
        "--affine-loop-tile='tile-size=4 separate'",
        "--interchange-loops=order=1,0",
        "--skew-loops --tile-loops=sizes=2",
        "--unroll-and-jam-loops='factor=3 version'",
        "--parallelize-loops",
        "--vectorize-loops=width=4",
        "--affine-super-vectorize='virtual-vector-size=4 vectorize-reductions'",
        "--affine-raise-from-memref --affine-data-copy-generate",
    ],
)
def test_generated_nests(passes):
    changed = 0
    for seed in range(12):
        source = generate(Random(seed))
        before, after = parse(source), transformed(source, passes)
        if print_op(after) != print_op(before):
            changed += 1
            assert_same(before, after, grid=[[0, 7, 10]])
    assert changed >= 3


def test_a_data_copy_of_more_accesses_than_are_compared():
    """The first cell comes again after twenty others, and so is copied twice."""
    rows = [
        f"""%v{n} = affine.load %a[%i, {column}] : memref<3x20xi32>
        %w{n} = arith.addi %v{n}, %x : i32
        affine.store %w{n}, %a[%i, {column}] : memref<3x20xi32>"""
        for n, column in enumerate([*range(20), 0])
    ]
    source = f"""func.func @f(%a: memref<3x20xi32>, %x: i32) {{
      affine.for %i = 0 to 3 {{ {" ".join(rows)} }}
      return
    }}"""
    assert "memref.alloc" in assert_preserved(source, "--affine-data-copy-generate", count=4)
