"""Runs hoisted loops beside the originals, with aliases, masks, padding and empty loops."""

from itertools import product
from random import Random

import pytest
from execution import assert_preserved, parse
from fuzzing import run_step
from loop_programs import write_program

from pyopt.analysis.accesses import disjoint
from pyopt.execute import Effort
from pyopt.passes.loops.hoisting import hoist_vector_transfers
from pyopt.passes.pipeline import Step
from pyopt.rewrite.context import Context

TRANSFERS, BROADCASTS = "--hoist-vector-transfers", "--hoist-vector-broadcasts"
MEMORY, VECTOR = "memref<?xi32>", "vector<2xi32>"
INSIDE = "{in_bounds = [true]}"
QUICK = Effort(timeout=0.5, samples=24, iterations=0)
MIN, MAX = -(2**63), 2**63 - 1

LOOPS = {
    "signed": "scf.for %i = %lower to %upper step %c2",
    "unsigned": "scf.for unsigned %i = %lower to %upper step %c2",
    "affine": "affine.for %i = %lower to min affine_map<()[u] -> (u, 7)>()[%upper] step 2",
}
BOUNDS = [MIN, MIN + 3, -3, 0, 1, 4, MAX - 3, MAX - 1]


def read(name="%old", place="%a[%at]", options=INSIDE):
    return f"{name} = vector.transfer_read {place}, %pad {options} : {MEMORY}, {VECTOR}\n"


def write(name="%new", place="%a[%at]", options=INSIDE):
    return f"vector.transfer_write {name}, {place} {options} : {VECTOR}, {MEMORY}\n"


def change(old="%old", new="%new"):
    """Every lane of the result depends on every lane of `old`."""
    return f"""
    {new}_turned = vector.shuffle {old}, {old} [1, 0] : {VECTOR}, {VECTOR}
    {new}_twice = arith.addi {old}, {old} : {VECTOR}
    {new} = arith.subi {new}_turned, {new}_twice : {VECTOR}
    """


def update(name, place, options=INSIDE):
    old, new = f"%{name}_old", f"%{name}_new"
    return read(old, place, options) + change(old, new) + write(new, place, options)


def kernel(body, loop="affine.for %i = 0 to 3", arguments="%at: index", attribute=""):
    return f"""
    memref.global @shared : memref<8xi32> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>
    func.func private @external()
    func.func @f(%a: {MEMORY} {attribute}, %b: {MEMORY}, {arguments}) {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %pad = arith.constant 77 : i32
      %mask = vector.constant_mask [1] : vector<2xi1>
      {loop} {{ {body} }}
      return
    }}"""


def is_hoisted(source, assume=()):
    text = assert_preserved(source, TRANSFERS, assume, changes=False, count=60)
    return "iter_args" in text


@pytest.mark.parametrize("loop", LOOPS)
def test_an_empty_loop_touches_no_memory(loop):
    arguments = "%at: index, %lower: index, %upper: index"
    source = kernel(update("x", "%a[%at]"), LOOPS[loop], arguments)
    text = assert_preserved(source, TRANSFERS, grid=[[0, 2**40], BOUNDS, BOUNDS])
    assert "iter_args" in text and "scf.if" in text


def test_guards_leave_a_nest():
    inner = f"scf.for %j = %c0 to %columns step %c1 {{ {update('x', '%a[%at]')} }}"
    arguments = "%at: index, %rows: index, %columns: index"
    source = kernel(inner, "scf.for %i = %c0 to %rows step %c1", arguments)
    text = assert_preserved(source, TRANSFERS, grid=[[0, 2**40], range(-1, 3), range(-1, 3)])
    assert text.count("iter_args") == 2


def test_a_guard_that_may_be_poison_stays_inside():
    inner = f"""
    %end = arith.addi %columns, %c1 overflow<nsw> : index
    scf.for %j = %c0 to %end step %c1 {{ {update("x", "%a[%c0]")} }}"""
    source = kernel(inner, "scf.for %i = %c0 to %rows step %c1", "%rows: index, %columns: index")
    assert_preserved(source, TRANSFERS, grid=[[0, 2], [1, MAX]])


PAIR = read() + change()
STORE = f"memref.store %pad, %b[%c0] : {MEMORY}\n"
CALL = "func.call @external() : () -> ()\n"
GLOBAL = "%g = memref.get_global @shared : memref<8xi32> memref.store %pad, %g[%c1] : memref<8xi32>"
SELECTED = f"""
    %is_first = arith.cmpi eq, %i, %c0 : index
    %either = arith.select %is_first, %a, %b : {MEMORY}
    memref.store %pad, %either[%at] : {MEMORY}"""


def beside(distance):
    return f"""
    %distance = arith.constant {distance} : index
    %beside = arith.addi %at, %distance : index
    {update("y", "%a[%beside]")}"""


def through_view(offset):
    view = "memref<1xi32, strided<[1], offset: ?>>"
    return f"""
    %offset = affine.apply affine_map<()[at] -> (at + {offset})>()[%at]
    %view = memref.subview %a[%offset] [1] [1] : {MEMORY} to {view}
    memref.store %pad, %view[%c0] : {view}"""


# The rest of a body that reads and changes a slice, and what must be assumed to hoist that.
ENDINGS = {
    "plain": (write(), []),
    "other argument": (write() + STORE, ["no-alias"]),
    "global": (write() + GLOBAL, None),
    "external call": (write() + CALL, None),
    "unknown op": (write() + '"outside.unknown"() : () -> ()', ["no-alias"]),
    "selected": (write() + SELECTED, None),
    "next slice": (write() + beside(2), []),
    "previous slice": (write() + beside(-2), []),
    "overlapping slice": (write() + beside(1), None),
    "view past the slice": (write() + through_view(2), []),
    "view into the slice": (write() + through_view(1), None),
    "load": (
        f'%x = memref.load %a[%at] : {MEMORY} "outside.use"(%x) : (i32) -> ()' + write(),
        None,
    ),
    "masked write": (write(options=f", %mask {INSIDE}"), None),
    "conditional write": (f"%is = arith.cmpi eq, %i, %c1 : index scf.if %is {{{write()}}}", None),
    "two writes": (write() + write("%old"), None),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_what_else_the_loop_does(name):
    ending, needs = ENDINGS[name]
    assert is_hoisted(kernel(PAIR + ending)) == (needs == [])
    assert is_hoisted(kernel(PAIR + ending), ["no-alias"]) == (needs is not None)


@pytest.mark.parametrize("rival", [STORE, GLOBAL, CALL])
def test_nothing_else_reaches_a_noalias_argument(rival):
    assert is_hoisted(kernel(PAIR + write() + rival, attribute="{llvm.noalias}"))


def test_padding_is_not_carried():
    source = kernel(update("x", "%a[%at]", options=""))
    assert not is_hoisted(source)
    assert is_hoisted(source, ["in-bounds"])


def test_a_masked_read_is_not_carried():
    assert not is_hoisted(kernel(read(options=f", %mask {INSIDE}") + change() + write()))


@pytest.mark.parametrize("options", ["", ", %mask", INSIDE])
def test_a_lone_read_takes_its_mask_and_padding_along(options):
    body = read(options=options) + write("%old", "%b[%i]", "")
    source = kernel(body, "scf.for %i = %c0 to %n step %c1", "%at: index, %n: index")
    text = assert_preserved(source, TRANSFERS, ["no-alias"], count=100)
    assert text.index("transfer_read") < text.index("scf.for")


def test_an_unrolled_tile_is_not_compared_pair_by_pair(monkeypatch):
    comparisons, compare = [], disjoint.are_disjoint
    monkeypatch.setattr(disjoint, "are_disjoint", lambda *a: comparisons.append(a) or compare(*a))
    starts = [*range(0, 200, 2), 101]  # the last one overlaps two others
    body = "".join(
        f"%at{k} = arith.constant {k} : index " + update(f"x{k}", f"%a[%at{k}]") for k in starts
    )
    source = kernel(body).replace(MEMORY, "memref<200xi32>")
    text = assert_preserved(source, TRANSFERS, grid=[[0]])
    assert text[text.index("affine.for") :].count("transfer_read") == 3
    assert len(comparisons) < 10 * len(starts)


def test_generated_programs_that_hoisting_has_a_word_on():
    remarks, guards = [], 0
    for seed in range(300):
        source, before = write_program(Random(seed)), len(remarks)
        hoist_vector_transfers(parse(source), Context((), remarks.append, wants_remarks=True))
        if len(remarks) > before:
            text, _ = run_step(source, Step(TRANSFERS[2:]), (), QUICK)
            guards += text.count("scf.if") > source.count("scf.if")
    assert guards
    for topic in ["read hoisted", "read and write hoisted", "mask", "padding", "no-alias"]:
        assert any(topic in remark.message for remark in remarks), topic


@pytest.mark.parametrize(("loop", "position"), list(product(LOOPS, ["1", "%row"])))
def test_broadcasts_keep_the_result_of_an_empty_loop(loop, position):
    whole = "vector<3x2xi32>"
    source = f"""
    func.func @f(%v: {whole}, %w: {VECTOR}, %row: index, %lower: index, %upper: index)
        -> ({whole}, {VECTOR}) {{
      %c2 = arith.constant 2 : index
      %r:2 = {LOOPS[loop]} iter_args(%x = %v, %y = %w) -> ({whole}, {VECTOR}) {{
        %old = vector.extract %x[{position}] : {VECTOR} from {whole}
        {change()}
        %lane = vector.extract %y[1] : i32 from {VECTOR}
        %square = arith.muli %lane, %lane : i32
        %next_x = vector.broadcast %new : {VECTOR} to {whole}
        %next_y = vector.broadcast %square : i32 to {VECTOR}
        {"affine" if loop == "affine" else "scf"}.yield %next_x, %next_y : {whole}, {VECTOR}
      }}
      return %r#0, %r#1 : {whole}, {VECTOR}
    }}"""
    text = assert_preserved(source, BROADCASTS, grid=[[0, 2], BOUNDS, BOUNDS])
    assert f"-> ({VECTOR}, i32)" in text


def test_a_broadcast_that_stretches_stays():
    source = """
    func.func @f(%v: vector<2x2xi32>) -> vector<2x2xi32> {
      %r = affine.for %i = 0 to 2 iter_args(%x = %v) -> vector<2x2xi32> {
        %row = vector.extract %x[1] : vector<2xi32> from vector<2x2xi32>
        %column = vector.shape_cast %row : vector<2xi32> to vector<2x1xi32>
        %next = vector.broadcast %column : vector<2x1xi32> to vector<2x2xi32>
        affine.yield %next : vector<2x2xi32>
      }
      return %r : vector<2x2xi32>
    }"""
    text = assert_preserved(source, BROADCASTS, changes=False, count=5)
    assert text.index("affine.for") < text.index("vector.extract")
