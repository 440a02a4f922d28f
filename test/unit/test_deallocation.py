"""Deallocation frees each buffer once and not too early, and hoisting keeps buffers apart."""

import pytest
from buffer_execution import assert_same_main, remarks_of, run_counting
from execution import parse, transformed

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.output import print_op

INPUTS = [(n, c) for n in (-1, 0, 1, 3) for c in (True, False)]
PIPELINE = "--buffer-deallocation-pipeline"
WAYS = [
    f"{PIPELINE} --convert-bufferization-to-memref --optimize-allocation-liveness",
    f"{PIPELINE}=private-function-dynamic-ownership",
    "--expand-realloc=emit-deallocs=false --ownership-based-buffer-deallocation",
    "--expand-realloc=emit-deallocs=false --ownership-based-buffer-deallocation "
    "--bufferization-lower-deallocations",
]


def program(body, callees=""):
    """`body` makes `%r`. `@new` returns a new buffer that holds its argument."""
    return f"""{callees}
    func.func private @new(%x: i64) -> !M {{
      %m = memref.alloc() : !M
      linalg.fill ins(%x : i64) outs(%m : !M)
      return %m : !M
    }}
    func.func @main(%n: index, %c: i1) -> i64 {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %five = arith.constant 5 : i64
      %six = arith.constant 6 : i64
      %a = func.call @new(%five) : (i64) -> !M
      {body}
      %x = memref.load %r[%c0] : !M
      memref.store %six, %r[%c1] : !M
      %y = memref.load %a[%c1] : !M
      %sum = arith.subi %x, %y : i64
      return %sum : i64
    }}""".replace("!M", "memref<2xi64>").replace(
        "!new", "func.call @new(%six) : (i64) -> memref<2xi64>"
    )


PICK = """func.func {} @pick(%m: !M, %c: i1) -> (!M, !M) {{
  %six = arith.constant 6 : i64
  %r = scf.if %c -> !M {{ scf.yield %m : !M }} else {{ %b = !new  scf.yield %b : !M }}
  return %r, %r : !M, !M
}}"""
CALL = "%other, %r = func.call @pick(%a, %c) : (!M, i1) -> (!M, !M)"
PROGRAMS = {
    "select": program("%b = !new  %r = arith.select %c, %a, %b : !M"),
    "stack or heap": program("""
      %s = memref.alloca() : !M
      memref.copy %a, %s : !M to !M
      %r = scf.if %c -> !M { scf.yield %s : !M } else { %b = !new  scf.yield %b : !M }"""),
    "a loop that replaces and swaps its buffers": program("""
      %r, %other = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %a) -> (!M, !M) {
        %b = !new
        %next = arith.select %c, %b, %p : !M
        scf.yield %q, %next : !M, !M
      }"""),
    "an affine loop": program("""
      %r = affine.for %i = 0 to %n iter_args(%p = %a) -> !M { %b = !new  affine.yield %b : !M }"""),
    "only a view is yielded": program("""
      %v = scf.execute_region -> memref<1xi64, strided<[1], offset: 1>> {
        %b = !new
        %s = memref.subview %b[1] [1] [1] : !M to memref<1xi64, strided<[1], offset: 1>>
        scf.yield %s : memref<1xi64, strided<[1], offset: 1>>
      }
      %e = memref.load %v[%c0] : memref<1xi64, strided<[1], offset: 1>>
      %r = func.call @new(%e) : (i64) -> !M"""),
    "a switch with edges on which a buffer is dead": program("""
      %b = !new
      %k = arith.index_cast %n : index to i32
      cf.switch %k : i32, [default: ^end(%a : !M), 0: ^end(%b : !M), 1: ^more]
    ^more:
      %d = !new
      cf.cond_br %c, ^end(%d : !M), ^end(%b : !M)
    ^end(%r: !M):"""),
    "realloc": program("""
      %small = memref.alloc() : memref<1xi64>
      memref.store %six, %small[%c0] : memref<1xi64>
      %r = memref.realloc %small : memref<1xi64> to !M"""),
    "a private callee may return its argument": program(CALL, PICK.format("private")),
    "a public callee may return its argument": program(CALL, PICK.format("")),
}


@pytest.mark.parametrize("passes", WAYS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_nothing_leaks_and_nothing_is_freed_twice(name, passes):
    assert_same_main(PROGRAMS[name], passes, INPUTS, leaks=0)


def test_the_count_sees_a_leak_and_a_second_free():
    assert run_counting(parse(PROGRAMS["select"]), 0, True)[1] == 2
    twice = program("%b = !new  memref.dealloc %b : !M  memref.dealloc %b : !M  %r = !new")
    with pytest.raises(DiagnosticError, match="freed twice"):
        run_counting(parse(twice), 0, True)


def test_buffers_that_cannot_alias_are_freed_without_tests():
    text = assert_same_main(program("%b = !new  %r = !new"), PIPELINE, INPUTS, leaks=0)
    assert text.count("memref.dealloc") == 3 and "scf.if" not in text


@pytest.mark.parametrize("type", ["memref<?xi64>", "memref<?xi64, strided<[?], offset: ?>>"])
def test_a_caller_from_outside_gets_a_clone_of_its_own_buffer(type):
    source = f"func.func @main(%m: {type}) -> {type} {{ return %m : {type} }}"
    module = transformed(source, f"{PIPELINE} --convert-bufferization-to-memref")
    assert run_counting(module, [1, 2, 3]) == ([[1, 2, 3]], 1)
    assert "is cloned" in remarks_of(source, PIPELINE)[0]


def test_a_buffer_that_the_program_frees_or_a_callee_keeps_is_left_alone():
    callees = """func.func private @keep(%slot: memref<memref<2xi64>>, %m: !M) {
      memref.store %m, %slot[] : memref<memref<2xi64>>  return }"""
    source = program(
        """%slot = memref.alloca() : memref<memref<2xi64>>
        scf.execute_region {
          %b = !new
          func.call @keep(%slot, %b) : (memref<memref<2xi64>>, !M) -> ()
          scf.yield
        }
        %own = !new
        memref.dealloc %own : !M
        %r = memref.load %slot[] : memref<memref<2xi64>>""",
        callees,
    )
    passes = "--ownership-based-buffer-deallocation"
    assert_same_main(source, passes, INPUTS, leaks=1)
    assert remarks_of(source, passes) == [
        f"buffer not deallocated: '{name}' may keep it or free it"
        for name in ("memref.store", "memref.dealloc")
    ]


def test_a_buffer_is_freed_after_its_last_use():
    source = program("""
      %b = memref.alloc() : !M
      %view = memref.cast %b : !M to memref<?xi64>
      memref.copy %a, %b : !M to !M
      %e = memref.load %view[%c0] : memref<?xi64>
      %r = func.call @new(%e) : (i64) -> !M
      memref.dealloc %b : !M""")
    text = assert_same_main(source, "--optimize-allocation-liveness", INPUTS)
    assert text.index("memref.load") < text.index("memref.dealloc") < text.rindex("call @new")


SCRATCH = """
  scf.for %i = %c0 to %n step %c1 {{
    %b = memref.alloc(%n) : memref<?xi64>
    memref.store %six, %b[%i] : memref<?xi64>
    %e = memref.load %b[%i] : memref<?xi64>
    memref.store %e, %a[%c1] : !M
    {}
  }}
  %r = !new"""


@pytest.mark.parametrize("free", ["", "memref.dealloc %b : memref<?xi64>"])
def test_a_hoisted_allocation_survives_an_empty_loop_and_a_negative_size(free):
    source = program(SCRATCH.format(free))
    text = assert_same_main(source, "--buffer-loop-hoisting", INPUTS, leaks=2 if free else 3)
    assert text.rindex("memref.alloc") < text.index("scf.for")


@pytest.mark.parametrize(
    ("loop", "reason"),
    [
        (
            "%r = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a) -> !M "
            "{ %b = memref.alloc() : !M  scf.yield %b : !M }",
            "the loop yields it",
        ),
        (
            "scf.forall (%i) in (%n) { %b = memref.alloc() : !M }  %r = !new",
            "the iterations of its loop may run at once",
        ),
        (
            "scf.for %i = %c0 to %n step %c1 { %b = memref.alloc(%i) : memref<?xi8> }  %r = !new",
            "its size is computed in the loop",
        ),
    ],
)
def test_why_an_allocation_stays_in_its_loop(loop, reason):
    source = program(loop)
    assert remarks_of(source, "--buffer-loop-hoisting") == [f"allocation not hoisted: {reason}"]
    assert print_op(transformed(source, "--buffer-loop-hoisting")) == print_op(parse(source))


def test_an_allocation_moves_to_the_block_that_dominates_its_aliases():
    source = program("""
      %r = scf.if %c -> !M { scf.yield %a : !M } else {
        %b = memref.alloc() : !M
        memref.copy %a, %b : !M to !M
        scf.yield %b : !M
      }""")
    text = assert_same_main(source, "--buffer-hoisting", INPUTS)
    assert text.rindex("memref.alloc") < text.index("scf.if")


def test_a_returned_argument_is_dropped_from_private_functions_only():
    same = """func.func {} @same(%m: !M) -> memref<?xi64> {{
      %v = memref.cast %m : !M to memref<?xi64>  return %v : memref<?xi64> }}"""
    body = """%v = func.call @same(%a) : (!M) -> memref<?xi64>
      %r = memref.cast %v : memref<?xi64> to !M"""
    flag = "--drop-equivalent-buffer-results"
    text = assert_same_main(program(body, same.format("private")), flag, INPUTS)
    assert "@same(%arg0: memref<2xi64>) {" in text
    public = program(body, same.format(""))
    assert print_op(transformed(public, flag)) == print_op(parse(public))
