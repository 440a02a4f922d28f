"""The rewrite rules of arith, index and SPIR-V keep what a program computes, poison included."""

from itertools import product
from random import Random

import pytest
from execution import assert_preserved

I4 = range(-8, 8)
FLAGS = ["", "overflow<nsw>", "overflow<nuw>"]
SHIFTS = ["arith.addi {x}, {c}", "arith.subi {x}, {c}", "arith.subi {c}, {x}"]


def function(number, argument, result, *lines):
    body = "\n".join(lines)
    return f"func.func @f{number}(%x: {argument}) -> {result} {{ {body}\n return %r : {result} }}\n"


@pytest.mark.parametrize("flags", FLAGS)
def test_merged_constants_make_no_new_poison(flags):
    rng = Random(flags)
    pairs = [*product(SHIFTS, SHIFTS), ("arith.muli {x}, {c}",) * 2]
    source = "".join(
        function(
            number,
            "i4",
            "i4",
            f"%c = arith.constant {rng.choice(I4)} : i4",
            f"%d = arith.constant {rng.choice(I4)} : i4",
            f"%y = {inner.format(x='%x', c='%c')} {flags} : i4",
            f"%r = {outer.format(x='%y', c='%d')} {flags} : i4",
        )
        for number, (inner, outer) in enumerate(pairs * 25)
    )
    assert_preserved(source, "--canonicalize", grid=[I4])


def casts(source, target):
    if source < target:
        return [f"arith.{op} {{}} : i{source} to i{target}" for op in ("extsi", "extui")]
    return [f"arith.trunci {{}} {flags} : i{source} to i{target}" for flags in FLAGS]


def test_chains_of_casts():
    chains = [
        (first, second, last)
        for middle, last in product([1, 2, 3, 6, 7], [1, 2, 4, 5, 8])
        if middle != last
        for first, second in product(casts(4, middle), casts(middle, last))
    ]
    source = "".join(
        function(
            number, "i4", f"i{last}", f"%y = {first.format('%x')}", f"%r = {second.format('%y')}"
        )
        for number, (first, second, last) in enumerate(chains)
    )
    assert_preserved(source, "--canonicalize", grid=[I4])


def test_truncated_arithmetic_shifts():
    source = "".join(
        function(
            number,
            "i4",
            "i2",
            "%c = arith.constant 2 : i4",
            "%y = arith.shrsi %x, %c : i4",
            f"%r = arith.trunci %y {flags} : i4 to i2",
        )
        for number, flags in enumerate(FLAGS)
    )
    assert "shrsi" not in assert_preserved(source, "--canonicalize", grid=[I4])


@pytest.mark.parametrize(("cast", "float"), list(product(["sitofp", "uitofp"], ["f8E4M3", "f32"])))
def test_converted_integers_compare_as_integers(cast, float):
    """f8E4M3 has four digits, so it rounds most integers of six bits."""
    predicates = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ult", "une", "uno"]
    bounds = ["0.0", "-0.0", "0.5", "-0.5", "3.0", "-3.5", "15.0", "16.0", "-32.0", "64.0", "128.0"]
    source = "".join(
        function(
            number,
            "i6",
            "i1",
            f"%c = arith.constant {bound} : {float}",
            f"%y = arith.{cast} %x : i6 to {float}",
            f"%r = arith.cmpf {predicate}, %y, %c : {float}",
        )
        for number, (predicate, bound) in enumerate(product(predicates, bounds))
    )
    assert "arith.cmpi" in assert_preserved(source, "--canonicalize", grid=[range(-32, 32)])


def test_an_integer_is_not_spared_a_rounding():
    source = function(
        0, "i32", "f16", "%y = arith.sitofp %x : i32 to bf16", "%z = arith.extf %y : bf16 to f32",
        "%r = arith.truncf %z : f32 to f16",
    ) + function(
        1, "i32", "bf16", "%y = arith.sitofp %x : i32 to f32", "%r = arith.truncf %y : f32 to bf16"
    )  # fmt: skip
    assert_preserved(source, "--canonicalize", changes=False, grid=[[257, 2**30 + 2**22 + 1]])


def test_index_comparisons_of_differences_and_clamps():
    predicates = ["eq", "ne", "slt", "sge", "ult", "ugt"]
    source = "".join(
        function(
            number,
            "index",
            "i1",
            f"%c = index.constant {limit}",
            f"%d = index.constant {bound}",
            f"%y = index.{op} %x, %c",
            f"%r = index.cmp {predicate}(%y, %d)",
        )
        for number, (op, predicate, limit, bound) in enumerate(
            product(["sub", "mins", "maxs", "minu", "maxu"], predicates, [-4, 3], [-9, 0, 3, 7])
        )
    )
    assert_preserved(source, "--canonicalize", count=20)


def test_chained_unsigned_remainders():
    source = "".join(
        function(
            number,
            "i8",
            "i8",
            f"%m = spirv.Constant {first} : i8",
            f"%n = spirv.Constant {second} : i8",
            "%y = spirv.UMod %x, %m : i8",
            "%r = spirv.UMod %y, %n : i8",
        )
        for number, (first, second) in enumerate(product([3, 4, 12, -128, -4, -3], repeat=2))
    )
    assert_preserved(source, "--canonicalize", grid=[range(-128, 128, 7)])


@pytest.mark.parametrize(
    "op", ["add", "mul", "divs", "remu", "ceildivs", "ceildivu", "floordivs", "minu", "shrs"]
)
def test_index_to_spirv(op):
    source = f"""func.func @f(%a: index, %b: index) -> index {{
                   %r = index.{op} %a, %b
                   return %r : index
                 }}"""
    assert "index." not in assert_preserved(source, "--convert-index-to-spirv=use-64bit-index")
