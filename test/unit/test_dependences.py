"""The dependence analysis: exact where a nest is affine, and never too bold where it is not."""

import pytest
from execution import parse

from pyopt.analysis.polyhedral import Dependences, isl_budget
from pyopt.analysis.polyhedral.legality import require_parallel
from pyopt.dialects import scf
from pyopt.rewrite.context import Context, NotApplicable

A = "memref<?xf32>"
VIEW = "memref<4xf32, strided<[1], offset: ?>>"


def loop_of(body, step=1):
    source = f"""
    memref.global "private" @g : memref<64xf32>
    func.func private @unknown()
    func.func @f(%n: index, %k: index, %a: {A}, %b: {A}, %at: memref<?xindex>, %x: f32,
                 %v: vector<4xf32>, %c: i1) {{
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %huge = arith.constant {2**62} : index
      %step = arith.constant {step} : index
      scf.for %i = %c0 to %n step %step {{ {body} }}
      return
    }}"""
    return parse(source).find(scf.ForOp)[0]


def carried(body, step=1):
    """The kind, cause and distance of each dependence between iterations."""
    with isl_budget():
        found = [each.carried_at(0) for each in Dependences([loop_of(body, step)], Context()).all]
        return {(d.kind, d.cause.name, d.distance_vector[0]) for d in found if d}


def store(index="%i", memref="%a", type=A):
    return f"memref.store %x, {memref}[{index}] : {type}\n"


ANY_LATER = (1, None)
CASES = {
    "own cell": (store(), 1, set()),
    "a wrapping offset": ("%j = arith.addi %i, %k : index\n" + store("%j"), 1, set()),
    "a product that may wrap round": (
        "%j = arith.muli %i, %huge : index\n" + store("%j"),
        1,
        {("output", "NOT_AFFINE", ANY_LATER)},
    ),
    "two back": (
        f"%j = arith.subi %i, %c2 : index\n%y = memref.load %a[%j] : {A}\n" + store(),
        1,
        {("flow", "EXACT", (2, 2))},
    ),
    "vectors that abut": (f"vector.store %v, %a[%i] : {A}, vector<4xf32>", 4, set()),
    "vectors that overlap": (
        f"vector.store %v, %a[%i] : {A}, vector<4xf32>",
        3,
        {("output", "EXACT", (3, 3))},
    ),
    "a view": (
        f"%w = memref.subview %a[%i] [4] [1] : {A} to {VIEW}\n"
        + store("%c2", "%w", VIEW)
        + store(),
        1,
        {("output", "EXACT", (2, 2))},
    ),
    "a buffer of its own": (
        "%t = memref.alloca() : memref<f32>\n" + store("", "%t", "memref<f32>"),
        1,
        set(),
    ),
    "a global named twice": (
        "%p = memref.get_global @g : memref<64xf32>\n%q = memref.get_global @g : memref<64xf32>\n"
        + store("%i", "%p", "memref<64xf32>")
        + store("%i", "%q", "memref<64xf32>"),
        1,
        set(),
    ),
    "a memref chosen in the loop": (
        f"%odd = arith.index_cast %i : index to i1\n%w = arith.select %odd, %a, %b : {A}\n"
        + store("%i", "%w"),
        1,
        {("output", "NOT_AFFINE", ANY_LATER)},
    ),
    "one iteration's store": (
        "%is = arith.cmpi eq, %i, %c2 : index\nscf.if %is {" + store("%c0") + "}",
        1,
        set(),
    ),
    "a condition on data": (
        "scf.if %c {" + store("%c0") + "}",
        1,
        {("output", "NOT_AFFINE", ANY_LATER)},
    ),
    "an indirect subscript": (
        "%j = memref.load %at[%i] : memref<?xindex>\n" + store("%j"),
        1,
        {
            ("output", "NOT_AFFINE", ANY_LATER),
            *[(k, "OVERLAP", ANY_LATER) for k in ("flow", "anti")],
        },
    ),
    "two arguments": (store() + store("%i", "%b"), 1, {("output", "OVERLAP", ANY_LATER)}),
    "a call": ("func.call @unknown() : () -> ()", 1, {("order", "OPAQUE", ANY_LATER)}),
}


@pytest.mark.parametrize("name", CASES)
def test_what_a_loop_carries(name):
    body, step, expected = CASES[name]
    assert carried(body, step) == expected


def test_a_refusal_names_the_dependence_and_both_accesses():
    with pytest.raises(
        NotApplicable, match=r"iteration \(i\) reads what \(i - 2\) wrote"
    ) as caught:
        require_parallel(loop_of(CASES["two back"][0]), Context())
    assert [note.message for note in caught.value.notes] == [
        "the earlier write is here",
        "the later read is here",
    ]


def test_a_spent_budget_is_a_refusal_and_isl_works_again():
    loop = loop_of(CASES["a view"][0])
    for operations in (10, 100, 1000):
        with pytest.raises(NotApplicable, match="too complex"), isl_budget(operations):
            assert Dependences([loop], Context()).all
    assert carried(store()) == set()
