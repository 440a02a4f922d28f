"""--optimize-loops gives the same bits natively, on any sizes and on arrays that overlap."""

from random import Random

import numpy as np
import optimize_programs
import pytest
from execution import assert_same, parse

import pyopt
from pyopt.dialects import scf

SIZE = 72
SMALL_MACHINE = "l1-size=1 l2-size=1 vector-bits=256"
DTYPES = {"f64": np.float64, "f32": np.float32, "i32": np.int32}


def optimized(source, options="", assume=()):
    module = parse(source)
    remarks = pyopt.run_pipeline(module, f"optimize-loops{{{options}}}", assume=assume)
    return module, " | ".join(remark.message for remark in remarks)


def assert_same_bits(before, after, calls):
    """`calls` makes a list of argument lists, and is asked once for each version."""
    outcomes = []
    for module in (before, after):
        kernel, arguments = pyopt.compile(module).kernel, calls()
        returned = [kernel(*each) for each in arguments]
        arrays = [a for each in arguments for a in each if isinstance(a, np.ndarray)]
        outcomes.append([*[np.array(r) for r in returned if r is not None], *arrays])
    for old, new in zip(*outcomes, strict=True):
        assert np.where(old == old, old, 0).tobytes() == np.where(new == new, new, 0).tobytes()


def noise(seed, dtype, *shapes):
    random = np.random.default_rng(seed)
    scale = 1 if dtype is not np.int32 else 9
    return [(random.uniform(-1, 1, shape) * scale).astype(dtype) for shape in shapes]


def generated_calls(dtype):
    def calls():
        made = []
        for n, m in [(0, 9), (3, 3), (-(2**63), 40), (7, 19), (19, 6), (35, 67), (2**63 - 1, 51)]:
            made.append([n, m, *noise(m, dtype, *[(SIZE, SIZE)] * 3, SIZE, SIZE)])
        a, b = noise(0, dtype, (SIZE + 1, SIZE), (SIZE, SIZE))
        return [*made, [40, 40, a[:-1], b, a[1:], b[5], a[7]]]

    return calls


def check_generated(seed):
    """Returns the remarks. `utils/fuzz_optimizer.py` calls this too."""
    random = Random(seed)
    element = random.choice(list(DTYPES))
    source = optimize_programs.generate(random, SIZE, element)
    after, remarks = optimized(source, random.choice(["", SMALL_MACHINE, "parallel"]))
    if "nest optimized" in remarks:
        assert_same_bits(parse(source), after, generated_calls(DTYPES[element]))
    else:
        assert pyopt.to_text(after) == pyopt.to_text(parse(source))
    return remarks


def test_generated_kernels():
    assert sum("nest optimized" in check_generated(seed) for seed in range(8)) >= 3


MATMUL = """
func.func @kernel(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
"""


def test_a_product_of_any_size():
    after, remarks = optimized(MATMUL)
    assert "packed panels, register tiles of 4 along i by 32 along j" in remarks
    assert "a test at run time" in remarks

    def calls():
        sizes = [(0, 5, 5), (5, 0, 5), (5, 5, 0), (1, 1, 1), (4, 3, 32), (5, 257, 33), (513, 2, 37)]
        made = [noise(i, np.float32, (i, k), (k, j), (i, j)) for i, k, j in sizes]
        a, b = noise(1, np.float32, (41, 40), (40, 40))
        return [*made, [a[1:], b, a[:-1]], [b, b, b]]

    assert_same_bits(parse(MATMUL), after, calls)


@pytest.mark.parametrize("columns", [1, 3])
def test_a_product_with_few_columns_has_its_rows_in_the_lanes(columns):
    narrow = f"memref<?x{columns}xf32>"
    source = f"""func.func @kernel(%a: memref<?x?xf32>, %b: {narrow}, %c: {narrow}) {{
      linalg.matmul ins(%a, %b : memref<?x?xf32>, {narrow}) outs(%c : {narrow})
      return
    }}"""
    after, remarks = optimized(source)
    assert "register tiles of 8 along i" in remarks and "vector.shuffle" in pyopt.to_text(after)

    def calls():
        sizes = [(0, 5), (5, 0), (1, 1), (8, 8), (9, 17), (37, 70)]
        return [noise(i, np.float32, (i, k), (k, columns), (i, columns)) for i, k in sizes]

    assert_same_bits(parse(source), after, calls)


def permutation(*order):
    type = f"memref<{'?x' * len(order)}f32>"
    return f"""func.func @kernel(%a: {type}, %b: {type}) {{
      linalg.transpose ins(%a : {type}) outs(%b : {type}) permutation = {list(order)}
      return
    }}"""


@pytest.mark.parametrize("order", [(1, 0), (1, 2, 0), (2, 1, 0)], ids=str)
def test_a_transpose_of_any_size(order):
    after, remarks = optimized(permutation(*order))
    assert "tiles of 128 by 128" in remarks and "transposes of 8 by 8" in remarks

    def calls():
        sizes = [(0, 5), (1, 1), (16, 16), (17, 129), (129, 21)]
        shapes = [(m, *[3] * (len(order) - 2), n) for m, n in sizes] + [(20, 20, 20)[: len(order)]]
        made = [noise(0, np.float32, shape, [shape[k] for k in order]) for shape in shapes]
        (square,) = noise(1, np.float32, shapes[-1])
        return [*made, [square, square]]

    assert_same_bits(parse(permutation(*order)), after, calls)


def pooling(channels):
    image, window = f"memref<1x?x?x{channels}xf32>", "memref<3x3xf32>"
    return f"""func.func @kernel(%a: {image}, %w: {window}, %b: {image}) {{
      linalg.pooling_nhwc_max {{strides = dense<2> : tensor<2xi64>}}
        ins(%a, %w : {image}, {window}) outs(%b : {image})
      return
    }}"""


def test_a_short_sum_walks_memory_in_order():
    after, remarks = optimized(pooling(64))
    assert "register tiles of 64 along" in remarks and " by " not in remarks

    def calls():
        shapes = [((1, 2 * n + 1, 9, 64), (3, 3), (1, n, 4, 64)) for n in (0, 1, 5)]
        image, window = noise(1, np.float32, (1, 11, 9, 64), (3, 3))
        in_place = [image, window, image.reshape(-1)[: 5 * 4 * 64].reshape(1, 5, 4, 64)]
        return [*[noise(0, np.float32, *each) for each in shapes], in_place]

    assert_same_bits(parse(pooling(64)), after, calls)


def test_a_short_sum_that_has_no_vectors_is_left_to_llvm():
    _, remarks = optimized(pooling(1))
    assert "its loops are in their best order already" in remarks


def test_tensors_are_bufferized_first():
    source = """func.func @kernel(%a: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
      %r = linalg.matmul ins(%a, %a : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>)
        -> tensor<?x?xf32>
      return %r : tensor<?x?xf32>
    }"""
    after, remarks = optimized(source)
    assert "tensors bufferized" in remarks and "register tiles" in remarks
    assert_same_bits(parse(source), after, lambda: [noise(0, np.float32, (37, 37), (37, 37))])


def test_the_promise_removes_the_overlap_test():
    after, remarks = optimized(MATMUL, assume=["no-alias"])
    assert "nest optimized" in remarks and "extract_aligned_pointer" not in pyopt.to_text(after)


def test_parallel_iterations_pack_into_buffers_of_their_own():
    after, remarks = optimized(MATMUL, "parallel l1-size=1 vector-bits=128", ["no-alias"])
    loops = after.find(scf.ParallelOp)
    assert "parallel loops" in remarks and not any(loop.enclosing(scf.ParallelOp) for loop in loops)
    allocations = [op for op in after.walk() if op.name == "memref.alloc"]
    assert allocations and all(op.enclosing(scf.ParallelOp) for op in allocations)
    assert assert_same(parse(MATMUL), after, ["no-alias"], count=12)


def nest(body, bounds="0 to %n", results=""):
    return f"""
func.func private @log(f64)
func.func @kernel(%n: index, %a: memref<80x80xf64>, %x: memref<80xf64>) {results} {{
  %zero = arith.constant 0.0 : f64
  %s = memref.alloca() : memref<f64>
  affine.store %zero, %s[] : memref<f64>
  affine.for %i = {bounds} {{ {body} }}
  {"%last = affine.load %s[] : memref<f64>" if results else ""}
  return {"%last : f64" if results else ""}
}}"""


ROW_SUM = """
  affine.store %zero, %s[] : memref<f64>
  affine.for %j = 0 to %n {
    %sum = affine.load %s[] : memref<f64>
    %term = affine.load %a[%i, %j] : memref<80x80xf64>
    %next = arith.addf %sum, %term : f64
    affine.store %next, %s[] : memref<f64>
  }
  %total = affine.load %s[] : memref<f64>
  affine.store %total, %x[%i] : memref<80xf64>
"""
RELAX = """
  affine.for %j = 0 to %n { affine.for %k = 0 to %n {
    %first = affine.load %a[%j, %i] : memref<80x80xf64>
    %second = affine.load %a[%i, %k] : memref<80x80xf64>
    %sum = arith.addf %first, %second : f64
    %old = affine.load %a[%j, %k] : memref<80x80xf64>
    %new = arith.minimumf %old, %sum : f64
    affine.store %new, %a[%j, %k] : memref<80x80xf64>
  } }
"""
SPARSE_ROW = """
  %length = affine.load %x[%i] : memref<80xf64>
  %bits = arith.bitcast %length : f64 to i64
  %end = arith.index_cast %bits : i64 to index
  %c1 = arith.constant 1 : index
  scf.for %j = %i to %end step %c1 { memref.store %zero, %a[%j, %i] : memref<80x80xf64> }
"""
SWEEP = """
  affine.for %j = 1 to %n {
    %up = affine.load %a[%i - 1, %j] : memref<80x80xf64>
    %left = affine.load %a[%i, %j - 1] : memref<80x80xf64>
    %new = arith.subf %up, %left : f64
    affine.store %new, %a[%i, %j] : memref<80x80xf64>
  }
"""

CHAIN = """
  affine.for %j = affine_map<(i) -> (80 - i)>(%i) to %n {
    %own = affine.load %a[79 - %i, %j] : memref<80x80xf64>
    %before = affine.load %a[79 - %i, %j - 1] : memref<80x80xf64>
    %mean = arith.subf %own, %before : f64
    affine.store %mean, %a[79 - %i, %j] : memref<80x80xf64>
    affine.for %k = affine_map<(i) -> (80 - i)>(%i) to affine_map<(j) -> (j)>(%j) {
      %old = affine.load %a[79 - %i, %j] : memref<80x80xf64>
      %left = affine.load %a[79 - %i, %k] : memref<80x80xf64>
      %below = affine.load %a[%k + 1, %j] : memref<80x80xf64>
      %sum = arith.addf %left, %below : f64
      %new = arith.maximumf %old, %sum : f64
      affine.store %new, %a[79 - %i, %j] : memref<80x80xf64>
    }
  }
"""


@pytest.mark.parametrize(
    ("source", "remark"),
    [
        (nest(ROW_SUM), "register tiles of 8 along i, vectors of 8 along i, private scalars"),
        (nest(ROW_SUM, results="-> f64"), "private scalars"),
        (
            nest("%t = memref.alloca() : memref<f64>" + ROW_SUM.replace("%s[", "%t[")),
            "register tiles",
        ),
        (nest(RELAX), "index set splitting along k"),
        (nest(SWEEP, "1 to %n"), "unroll-and-jam by 8 as a wavefront"),
    ],
    ids=["row sums", "a scalar read afterwards", "a scalar of its own", "a pivot", "a recurrence"],
)
def test_each_kind_of_schedule(source, remark):
    source = source.replace("func.func private @log(f64)", "")
    after, remarks = optimized(source)
    assert remark in remarks
    sizes = [-1, 0, 1, 8, 9, 17, 80]
    assert_same_bits(
        parse(source), after, lambda: [[n, *noise(1, np.float64, (80, 80), 80)] for n in sizes]
    )


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (nest(ROW_SUM + "func.call @log(%total) : (f64) -> ()"), "it holds a 'func.call'"),
        (nest(ROW_SUM.replace("to %n", "to 4"), "0 to 4"), "it has too few iterations to benefit"),
        (nest(SPARSE_ROW), "a bound or a condition in it is not affine"),
        (nest(ROW_SUM, f"{2**63 - 90} to {2**63 - 10}"), "its bounds are so large"),
        (nest(SWEEP.rstrip() + " {pyopt.loop_hints = {ii.count = 2}}"), "a loop in it has hints"),
        (nest("affine.store %zero, %x[%i] : memref<80xf64>"), "it is a single loop"),
        (
            nest("affine.for %j = 0 to %n { affine.store %zero, %a[%i, %j] : memref<80x80xf64> }"),
            "its loops are in their best order already",
        ),
    ],
)
def test_a_nest_that_is_left_alone_is_unchanged_and_says_why(source, reason):
    after, remarks = optimized(source)
    assert f"not optimized: {reason}" in remarks
    assert pyopt.to_text(after) == pyopt.to_text(parse(source))


def test_a_chain_that_reads_its_own_array_sums_in_a_register():
    text = assert_optimized_to_the_same_bits(nest(CHAIN, "0 to 80"), "panels of 64")
    assert text.count("iter_args") == 1


def by_columns(body):
    """`body` makes `%new` of `%old`, in a nest that is interchanged and vectorized."""
    return nest(f"""affine.for %j = 0 to %n {{
      %old = affine.load %a[%j, %i] : memref<80x80xf64>
      {body}
      affine.store %new, %a[%j, %i] : memref<80x80xf64>
    }}""")


def assert_optimized_to_the_same_bits(source, remark):
    """Through the text, which must be valid as well. Returns that."""
    source = source.replace("func.func private @log(f64)", "")
    after, remarks = optimized(source)
    assert "nest optimized" in remarks and remark in remarks
    text, sizes = pyopt.to_text(after), [0, 1, 9, 41, 80]
    assert_same_bits(
        parse(source),
        parse(text),
        lambda: [[n, *noise(1, np.float64, (80, 80), 80)] for n in sizes],
    )
    return text


@pytest.mark.parametrize(
    "body",
    [
        "%new = llvm.fadd %old, %old : f64",
        """%z = complex.create %old, %old : complex<f64>
        %square = complex.mul %z, %z : complex<f64>
        %new = complex.im %square : complex<f64>""",
    ],
    ids=["llvm", "complex"],
)
def test_an_op_without_a_vector_form_runs_lane_by_lane(body):
    assert_optimized_to_the_same_bits(by_columns(body), "vectors of 8 along i")


@pytest.mark.parametrize("subscript", ["%j mod symbol(%n)", "%j floordiv symbol(%n)"])
def test_a_semi_affine_subscript_keeps_its_symbol(subscript):
    body = f"""%term = affine.load %x[{subscript}] : memref<80xf64>
      %new = arith.addf %old, %term : f64"""
    assert_optimized_to_the_same_bits(by_columns(body), "")


def test_an_expanded_scalar_is_no_larger_than_an_array_of_the_nest():
    body = """affine.for %j = 0 to %n {
      %force = affine.for %k = 0 to %n iter_args(%sum = %zero) -> f64 {
        %term = affine.load %a[%k, %j] : memref<80x80xf64>
        %next = arith.addf %sum, %term : f64
        affine.yield %next : f64
      }
      %here = affine.load %x[%j] : memref<80xf64>
      %more = arith.addf %here, %force : f64
      affine.store %more, %x[%j] : memref<80xf64>
      %there = affine.load %x[%i] : memref<80xf64>
      %less = arith.subf %there, %force : f64
      affine.store %less, %x[%i] : memref<80xf64>
    }"""
    text = assert_optimized_to_the_same_bits(nest(body), "private scalars")
    assert "memref<?xf64>" in text and "memref<?x?xf64>" not in text


def test_a_subscript_that_uses_its_values_twice_is_copied_once():
    doubled = "\n".join(f"%t{k + 1} = arith.addi %t{k}, %t{k} : index" for k in range(40))
    body = ROW_SUM.replace(
        "affine.store %total, %x[%i]",
        f"""%t0 = arith.constant 0 : index
        {doubled}
        %at = arith.addi %t40, %i : index
        memref.store %total, %x[%at]""",
    )
    assert_optimized_to_the_same_bits(nest(body), "private scalars")


def test_a_loop_that_stays_scalar_is_not_said_to_have_vectors():
    source = """func.func @kernel(%n: i32, %a: memref<80x80xi32>) {
      %c0 = arith.constant 0 : i32
      %c3 = arith.constant 3 : i32
      scf.for %i = %c0 to %n step %c3 : i32 {
        %column = arith.index_cast %i : i32 to index
        affine.for %j = 0 to 80 { memref.store %i, %a[%j, %column] : memref<80x80xi32> }
      }
      return
    }"""
    after, remarks = optimized(source)
    assert "i innermost" in remarks
    assert "vectors" not in remarks and "vector<" not in pyopt.to_text(after)


def test_a_global_that_is_named_inside_the_nest_is_tested_for_overlap():
    source = """memref.global "private" @table : memref<40x40xi32> = dense<3>
    func.func @kernel(%a: memref<40x40xi32>) {
      affine.for %i = 0 to 40 { affine.for %j = 0 to 40 {
        %table = memref.get_global @table : memref<40x40xi32>
        %above = affine.load %table[%j, %i] : memref<40x40xi32>
        %own = affine.load %a[%j, 39 - %i] : memref<40x40xi32>
        %sum = arith.addi %above, %own : i32
        affine.store %sum, %table[%j, %i] : memref<40x40xi32>
      } }
      return
    }"""
    after, remarks = optimized(source)
    assert "a test at run time" in remarks
    assert pyopt.check(parse(source), after, timeout=3)[0].kind in ("proved", "bounded", "sampled")


def test_a_parallel_nest_stays_parallel():
    module = parse(MATMUL)
    pyopt.run_pipeline(module, "convert-linalg-to-parallel-loops")
    _, remarks = optimized(pyopt.to_text(module), assume=["no-alias"])
    assert "register tiles" in remarks and "parallel loops" in remarks


def test_bad_options_are_errors():
    for options in ("vector-bits=100", "l1-size=0"):
        with pytest.raises(pyopt.DiagnosticError, match="must be"):
            optimized(MATMUL, options)
