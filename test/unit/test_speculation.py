"""What an empty loop never looked at may be poison or undefined, and must stay harmless."""

import pytest
from execution import assert_preserved

LICM = "--loop-invariant-code-motion"
GRID = [[-3, -1, 0, 1, 2], [-1, 0, 1, 7, 2**62]]


def function(body, prelude=""):
    return f"""func.func private @use(index)
    func.func @f(%n: index, %k: index, %t: tensor<?xindex>, %cell: memref<index>) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %v = arith.constant dense<[1, 2]> : vector<2xindex>
      %runs = arith.cmpi sgt, %n, %c0 : index
      {prelude}
      {body}
      return
    }}"""


def repeated(body):
    return f"scf.for %i = %c0 to %n step %c1 {{ {body} }}"


TENSOR = "tensor<?xindex>"
PADDING = f"{{ ^bb0(%at: index): tensor.yield %k : index }} : {TENSOR} to {TENSOR}"


@pytest.mark.parametrize(
    ("made", "moves"),
    [
        (f"tensor.empty(%n) : {TENSOR}", True),
        (f"tensor.reshape %t(%shape) : ({TENSOR}, tensor<1xindex>) -> {TENSOR}", True),
        (f"tensor.splat %k[%k] : {TENSOR}", False),
        (f"tensor.pad %t low[0] high[%k] {PADDING}", False),
        (f"tensor.pad %t low[0] high[2] {PADDING}", True),
    ],
)
def test_a_tensor_leaves_a_loop_only_if_any_size_is_harmless(made, moves):
    body = f"""%made = {made}
        %filled = tensor.insert %i into %made[%i] : {TENSOR}
        %x = tensor.extract %filled[%i] : {TENSOR}
        func.call @use(%x) : (index) -> ()"""
    source = function(repeated(body), "%shape = tensor.from_elements %n : tensor<1xindex>")
    text = assert_preserved(source, LICM, grid=GRID, changes=moves)
    assert (text.index(made.split("(")[0].split()[0]) < text.index("scf.for")) == moves


VECTOR = "vector<2xindex>"
READ = f"{TENSOR}, {VECTOR}"


@pytest.mark.parametrize(
    ("made", "type", "moves"),
    [
        (f"arith.addi %t, %t : {TENSOR}", TENSOR, True),
        (f"arith.addi %t, %sized : {TENSOR}", TENSOR, False),
        (f"vector.transfer_read %t[%c1], %n : {READ}", VECTOR, True),
        (f"vector.transfer_read %sized[%c1], %n : {READ}", VECTOR, True),
        (f"vector.transfer_read %t[%k], %n : {READ}", VECTOR, False),
        (f"vector.transfer_read %t[%c1], %n, %mask : {READ}", VECTOR, False),
        (f"vector.transfer_write %v, %sized[%c1] : {VECTOR}, {TENSOR}", TENSOR, True),
        (f"vector.transfer_write %v, %t[%k] : {VECTOR}, {TENSOR}", TENSOR, False),
    ],
)
def test_an_op_on_tensors_leaves_a_loop_only_if_it_stays_inside_them(made, type, moves):
    prelude = f"""%sized = tensor.empty(%n) : {TENSOR}
        %square = arith.muli %k, %k overflow<nsw> : index
        %mask = vector.create_mask %square : vector<2xi1>"""
    body = f"""%made = {made}
        "other.use"(%made) : ({type}) -> ()"""
    text = assert_preserved(function(repeated(body), prelude), LICM, grid=GRID, changes=moves)
    assert (text.index(made.split()[0]) < text.index("scf.for")) == moves


POISON_IF_EMPTY = [
    "%p = vector.extract %v[%k] : index from vector<2xindex>",
    "%p = arith.muli %k, %k overflow<nsw> : index",
    """%own = memref.alloca() : memref<index>
       scf.if %runs { memref.store %n, %own[] : memref<index> }
       %p = memref.load %own[] : memref<index>""",
    """%square = arith.muli %k, %k overflow<nsw> : index
       memref.store %square, %cell[] : memref<index>
       %p = memref.load %cell[] : memref<index>""",
    """%sized = memref.alloc(%c1) : memref<?xindex>
       %cast = memref.cast %sized : memref<?xindex> to memref<4xindex>
       %size = memref.dim %cast, %c0 : memref<4xindex>
       %p = arith.select %runs, %n, %size : index""",
    """%wide = arith.index_cast %k : index to i64
       %shifted = spirv.ShiftLeftLogical %wide, %wide : i64, i64
       %p = arith.index_cast %shifted : i64 to index""",
]
USE = "func.call @use(%j) : (index) -> ()"
CLIPPED = "min affine_map<()[s0] -> (s0, 4)>()"
BRANCH = """%is_one = arith.cmpi eq, %p, %c1 : index
    %j = scf.if %is_one -> index { scf.yield %n : index } else { scf.yield %k : index }"""


@pytest.mark.parametrize("poison", POISON_IF_EMPTY)
@pytest.mark.parametrize(
    ("passes", "body"),
    [
        (LICM, repeated(f"{BRANCH} {USE}")),
        ("--coalesce-loops", repeated(f"scf.for %j = %c0 to %p step %c1 {{ {USE} }}")),
        (
            "--coalesce-loops",
            f"""affine.for %i = 0 to {CLIPPED}[%n] {{
                  affine.for %j = 0 to {CLIPPED}[%p] {{ {USE} }} }}""",
        ),
        (
            "--canonicalize",
            f"""scf.parallel (%i) = (%c0) to (%n) step (%c1) {{
                  scf.parallel (%j) = (%c0) to (%p) step (%c1) {{ {USE} }} }}""",
        ),
    ],
)
def test_control_does_not_come_to_depend_on_poison(passes, body, poison):
    assert_preserved(function(body, poison), passes, grid=GRID, changes=False)


@pytest.mark.parametrize(
    "division",
    [
        "%q = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%p)[%n]",
        "%q:2 = affine.delinearize_index %p into (%n) : index, index",
    ],
)
def test_dividing_poison_by_zero_is_undefined_before_lowering_as_after(division):
    source = function(division, POISON_IF_EMPTY[0])
    assert_preserved(source, "--lower-affine", grid=GRID)


def test_a_step_that_is_never_reached_is_not_merged_into_a_parallel_loop():
    body = f"""scf.parallel (%i) = (%c0) to (%n) step (%c1) {{
        scf.parallel (%j) = (%c0) to (%n) step (%k) {{ {USE} }} }}"""
    assert_preserved(function(body), "--canonicalize", grid=GRID, changes=False)
