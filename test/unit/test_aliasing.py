"""The alias analysis, asked about small functions."""

import pytest

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects.common.loading import load
from pyopt.ir.interfaces import FunctionLike
from pyopt.rewrite.context import NO_ALIAS, Context
from pyopt.syntax.lexer import Source

ROOTS = ["p", "q", "own", "u", "v", "g", "h"]
PRELUDE = """
!m = memref<8xf32>
memref.global @g : !m
memref.global @h : !m
func.func private @external(!m) -> !m
func.func private @tick()
func.func @second(%x: !m, %y: !m) -> !m { return %y : !m }
func.func @make() -> (!m, !m) {
  %x = memref.alloc() : !m
  return %x, %x : !m, !m
}
func.func @make_and_publish() -> !m {
  %x = memref.alloc() : !m
  call @external(%x) : (!m) -> !m
  return %x : !m
}
func.func @copy(%from: !m, %to: !m) {
  memref.copy %from, %to : !m to !m
  return
}
func.func @back_up(%from: !m) {
  %to = memref.get_global @g : !m
  call @copy(%from, %to) : (!m, !m) -> ()
  return
}
func.func @swap_forever(%x: !m, %y: !m) -> !m {
  %r = call @swap_forever(%y, %x) : (!m, !m) -> !m
  return %r : !m
}
func.func @main(%p: !m, %q: !m, %own: !m {llvm.noalias}, %c: i1, %i: index, %box: memref<!m>) {
  %u = memref.alloc() : !m
  %v = memref.alloca() : !m
  %g = memref.get_global @g : !m
  %h = memref.get_global @h : !m
"""


class Function:
    """`body` continues the prelude's `@main`. The op to ask about is the last one in it."""

    def __init__(self, body, *assumptions):
        source = Source(f"{PRELUDE}{body}\n  return\n}}", "test.mlir")
        main = load(source, allow_unregistered=True).op.find(FunctionLike)[-1]
        blocks = [block for op in main.walk() for r in op.regions for block in r.blocks]
        values = [arg for block in blocks for arg in block.args]
        values += [result for op in main.walk() for result in op.results]
        self.values = {value.name[1:]: value for value in values if value.name}
        self.last = main.body.blocks[-1].terminator.prev
        self.aliasing = Aliasing(Context(assumptions))

    def among_roots(self, holds):
        return " ".join(name for name in ROOTS if holds(self.values[name]))

    def aliases_of(self, name):
        value = self.values[name]
        found = self.among_roots(lambda other: self.aliasing.may_alias(value, other))
        assert found == self.among_roots(lambda other: self.aliasing.may_alias(other, value))
        return found

    def may_alias(self, a, b):
        return self.aliasing.may_alias(self.values[a], self.values[b])

    def read(self):
        return self.among_roots(lambda memref: self.aliasing.may_read(self.last, memref))

    def written(self):
        return self.among_roots(lambda memref: self.aliasing.may_write(self.last, memref))


@pytest.mark.parametrize(
    ("name", "by_default", "assuming"),
    [("p", "p q g h", "p g h"), ("own", "own", "own"), ("u", "u", "u"), ("g", "p q g", "p q g")],
)
def test_origins(name, by_default, assuming):
    assert Function("").aliases_of(name) == by_default
    assert Function("", NO_ALIAS).aliases_of(name) == assuming


@pytest.mark.parametrize(
    ("body", "aliases"),
    [
        ("%r = memref.subview %u[0][4][1] : !m to memref<4xf32, strided<[1]>>", "u"),
        ("%r = memref.cast %u : !m to memref<*xf32>", "u"),
        ("%r = memref.expand_shape %u [[0, 1]] output_shape [2, 4] : !m into memref<2x4xf32>", "u"),
        ("%r = memref.transpose %u (d) -> (d) : !m to !m", "u"),
        ("%r = memref.assume_alignment %own, 16 : !m", "own"),
        ("%r = vector.type_cast %u : !m to memref<vector<8xf32>>", "u"),
        ("%r = memref.get_global @h : !m", "p q h"),
        ("%r = arith.select %c, %u, %own : !m", "own u"),
        ("%r = scf.if %c -> !m { scf.yield %u : !m } else { scf.yield %v : !m }", "u v"),
        ("%r = memref.alloca_scope -> !m { memref.alloca_scope.return %u : !m }", "u"),
        (
            """%x, %y = scf.for %k = %i to %i step %i iter_args(%r = %u, %s = %v) -> (!m, !m) {
                 scf.yield %s, %r : !m, !m
               }""",
            "u v",
        ),
        ("%r = affine.for %k = 0 to 4 iter_args(%s = %u) -> !m { affine.yield %v : !m }", "u v"),
        ("cf.cond_br %c, ^next(%u : !m), ^next(%v : !m)\n^next(%r: !m):", "u v"),
        ("%r = call @second(%u, %v) : (!m, !m) -> !m", "v"),
        ("%r, %s = call @make() : () -> (!m, !m)", ""),
        ("%r = call @make_and_publish() : () -> !m", "p q g h"),
        ("%r = call @external(%u) : (!m) -> !m", "p q u g h"),
        ("%r = call @swap_forever(%u, %v) : (!m, !m) -> !m", "p q u v g h"),
        ("%r = memref.load %box[] : memref<!m>", "p q g h"),
        (
            "memref.store %own, %box[] : memref<!m>\n%r = memref.load %box[] : memref<!m>",
            "p q own g h",
        ),
        ("%r = builtin.unrealized_conversion_cast %v : !m to memref<8xi32>", "p q v g h"),
    ],
)
def test_traces_a_memref_to_its_origins(body, aliases):
    assert Function(body).aliases_of("r") == aliases


def test_results_of_one_call_may_be_one_allocation():
    call = "call @make() : () -> (!m, !m)"
    function = Function(f"%a, %b = {call}\n%x, %y = {call}")
    assert function.may_alias("a", "b")
    assert not function.may_alias("a", "x")


def test_distinct_objects_holds_only_between_its_results():
    function = Function("""
      %a, %b = memref.distinct_objects %p, %q : !m, !m
      %view = memref.cast %a : !m to memref<?xf32>""")
    assert not function.may_alias("view", "b")
    assert function.may_alias("view", "a")
    assert function.may_alias("view", "q")


def test_distinct_objects_does_not_hold_across_iterations():
    function = Function("""
      %first = memref.alloc() : !m
      %x = scf.for %k = %i to %i step %i iter_args(%earlier_b = %first) -> !m {
        %flip = "some.choice"() : () -> i1
        %r = arith.select %flip, %u, %v : !m
        %s = arith.select %flip, %v, %u : !m
        %a, %b = memref.distinct_objects %r, %s : !m, !m
        scf.yield %b : !m
      }""")
    assert not function.may_alias("a", "b")
    assert function.may_alias("a", "earlier_b")


@pytest.mark.parametrize(
    ("body", "read", "written"),
    [
        ("%n = memref.dim %u, %i : !m", "", ""),
        ("%x = memref.load %p[%i] : !m", "p q g h", ""),
        ("scf.if %c { memref.copy %u, %v : !m to !m }", "u", "v"),
        ("memref.dealloc %u : !m", "u", "u"),
        ("call @copy(%u, %own) : (!m, !m) -> ()", "u", "own"),
        ("call @back_up(%u) : (!m) -> ()", "u", "p q g"),
        ("call @tick() : () -> ()", "p q g h", "p q g h"),
        ("call @back_up(%u) : (!m) -> ()\ncall @tick() : () -> ()", "p q g h", "p q g h"),
        ("call @external(%u) : (!m) -> !m\ncall @tick() : () -> ()", "p q u g h", "p q u g h"),
        ('"some.op"(%v) : (!m) -> ()', "p q v g h", "p q v g h"),
        ("gpu.barrier", "p q own u v g h", "p q own u v g h"),
    ],
)
def test_finds_what_an_op_touches(body, read, written):
    function = Function(body)
    assert (function.read(), function.written()) == (read, written)


def test_no_alias_confines_an_unregistered_op_but_not_a_call():
    region = '"some.op"(%v) ({ memref.copy %u, %own : !m to !m }) : (!m) -> ()'
    assert Function(region, NO_ALIAS).written() == "own v"
    assert Function("call @tick() : () -> ()", NO_ALIAS).written() == "p q g h"


def test_a_long_chain_of_views_needs_no_recursion():
    views = [f"%a{n + 1} = memref.cast %a{n} : !m to !m" for n in range(3000)]
    body = "\n".join(["%a0 = memref.cast %u : !m to !m", *views, "call @tick() : () -> ()"])
    function = Function(body)
    assert function.aliases_of("a3000") == "u"
    assert function.written() == "p q g h"
