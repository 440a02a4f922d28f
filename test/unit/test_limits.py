"""Input just under each limit works, and past it gets a short error."""

import re

import pytest
from fuzzing import distinct_passes

import pyopt
from pyopt.syntax import limits

DEPTH = limits.MAX_NESTING - 3  # what wraps the nest counts too
FAR = 20_000


def holding(attribute):
    return f'"test.op"() {{a = {attribute}}} : () -> ()\n'


def nested(front, core, back):
    return lambda n: holding(front * n + core + back * n)


def alias_chain(first, step, sigil="#"):
    def text(n):
        links = [f"{sigil}a{k + 1} = {step.replace('X', f'{sigil}a{k}')}\n" for k in range(n)]
        return f"{sigil}a0 = {first}\n{''.join(links)}{holding(f'{sigil}a{n}')}"

    return text


def in_map(expression):
    return holding(f"affine_map<(d) -> ({expression})>")


# The input of a given size, a size that works, and one that does not.
SHAPES = {
    "regions": (lambda n: '"test.op"() ({' * n + "}) : () -> ()" * n, DEPTH, FAR),
    "arrays": (nested("[", "", "]"), DEPTH, FAR),
    "dictionaries": (nested("{a = ", "1", "}"), DEPTH, FAR),
    "memrefs": (nested("memref<", "i1", ">"), DEPTH, FAR),
    "functions": (nested("(", "i1", ") -> ()"), DEPTH, FAR),
    "locations": (lambda n: holding("loc(" + '"a"(' * n + '"b"' + ")" * (n + 1)), DEPTH, FAR),
    "parentheses": (lambda n: in_map("(" * n + "d" + ")" * n), DEPTH, FAR),
    "negations": (lambda n: in_map("-" * n + "d"), DEPTH, FAR),
    "sums": (
        lambda n: in_map(" + ".join(f"d floordiv {k + 2}" for k in range(n))),
        limits.MAX_AFFINE_DEPTH,
        FAR,
    ),
    "width": (
        lambda n: holding(f"0x{'F' * (n // 4)} : ui{n}"),
        limits.MAX_INTEGER_WIDTH,
        limits.MAX_INTEGER_WIDTH + 1,
    ),
    "digits": (lambda n: holding("1".zfill(n)), limits.MAX_LITERAL_LENGTH, FAR),
    "rank": (lambda n: holding(f"dense<1> : tensor<{'9x' * n}i8>"), limits.MAX_RANK, FAR),
    "deep aliases": (alias_chain("unit", "[X]"), DEPTH, FAR),
    "doubling aliases": (alias_chain("unit", "[X, X]"), 12, 60),
    "doubling types": (alias_chain("i1", "tuple<X, X>", "!"), 12, 60),
    "doubling locations": (alias_chain("loc(unknown)", "loc(callsite(X at X))"), 12, 60),
    "doubling foreign types": (alias_chain("i1", "!llvm.struct<(X, X)>", "!"), 12, 60),
    "uses of an alias": (lambda n: alias_chain("1", "[X, X]")(12) + holding("[#a12]") * n, 2, FAR),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_under_a_limit(shape):
    make, size, _ = SHAPES[shape]
    printed = pyopt.to_text(pyopt.parse(make(size)))
    assert pyopt.to_text(pyopt.parse(printed)) == printed


@pytest.mark.parametrize("shape", SHAPES)
def test_past_a_limit(shape):
    make, _, size = SHAPES[shape]
    text = make(size)
    with pytest.raises(pyopt.DiagnosticError, match="limit") as failure:
        pyopt.parse(text, file="big.mlir")
    (diagnostic,) = failure.value.diagnostics
    assert len(diagnostic.render({"big.mlir": text})) < 600


@pytest.mark.parametrize("name", sorted(set(distinct_passes()) - {"transform-interpreter"}))
def test_200_nested_regions_go_through_every_pass(name):
    # Peeling a loop copies the loops in it, so only a few have a partial iteration.
    loops = [f"scf.for %j{k} = %c1 to %n step %c{1 if k % 40 else 4}" for k in range(95)]
    heads = [head for loop in loops for head in (loop, "scf.if %flag")]
    heads += [f"affine.for %i{k} = 0 to %n" for k in range(10)]
    module = pyopt.parse(f"""
        func.func @f(%n: index, %flag: i1, %out: memref<index>) {{
          %c1 = arith.constant 1 : index
          %c4 = arith.constant 4 : index
          {" { ".join(heads)} {{ memref.store %i9, %out[] : memref<index> {"}" * len(heads)}
          return
        }}""")
    pyopt.run_pipeline(module, name)
    assert re.search(r"(affine|memref|llvm)\.store", pyopt.to_text(module))


def test_a_long_use_chain_needs_no_deep_recursion():
    links = [f"%{k + 1} = arith.muli %{k}, %{k} : i32\n" for k in range(FAR)]
    module = pyopt.parse(f"func.func @f(%0: i32) {{ {''.join(links)} return }}")
    pyopt.run_pipeline(module, "canonicalize")
    assert "arith.muli" not in pyopt.to_text(module)


def test_a_huge_splat_is_folded_without_being_expanded():
    type = "vector<100000000000xi32>"
    module = pyopt.parse(f"""
        func.func @f() -> {type} {{
          %a = arith.constant dense<3> : {type}
          %b = arith.muli %a, %a : {type}
          return %b : {type}
        }}""")
    pyopt.run_pipeline(module, "canonicalize")
    assert f"dense<9> : {type}" in pyopt.to_text(module)
