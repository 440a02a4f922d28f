"""The patterns on linear indices keep their meaning, also where the first index is negative."""

import random

from execution import assert_same, parse, transformed

from pyopt import to_text


def basis(rng, count):
    """With or without the outer bound, which is never 1: MLIR lets that one be eliminated."""
    sizes = [rng.choice([2, 4]), *rng.choices([1, 2, 2, 4], k=count - 1)]
    return ", ".join(map(str, sizes[rng.randrange(2) if count > 1 else 0 :]))


def linearize(rng, indices):
    disjoint = rng.choice(["disjoint", "disjoint", ""])
    sizes = basis(rng, len(indices))
    return f"%l = affine.linearize_index {disjoint} [{', '.join(indices)}] by ({sizes}) : index"


def generate(rng):
    count = rng.randint(2, 3)
    parts, types = [f"%d#{n}" for n in range(count)], ", ".join(["index"] * count)
    split = f"%d:{count} = affine.delinearize_index SOURCE into ({basis(rng, count)}) : {types}"
    if rng.randrange(2):
        lines = [
            linearize(rng, ["%a", "%b", "%c"][: rng.randint(2, 3)]),
            split.replace("SOURCE", "%l"),
        ]
    else:
        indices = ["%b"] * rng.randrange(2) + parts[rng.randrange(count - 1) :]
        lines = [split.replace("SOURCE", "%a"), linearize(rng, indices)]
    return f"""func.func @f(%a: index, %b: index, %c: index) -> (index, {types}) {{
      {" ".join(lines)}
      return %l, {", ".join(parts)} : index, {types}
    }}"""


def test_generated_pairs_of_the_two_ops():
    rng, changed = random.Random(0), 0
    for _ in range(150):
        source = generate(rng)
        before, after = parse(source), transformed(source, "--canonicalize")
        if to_text(before) != to_text(after):
            changed += 1
            assert_same(before, after, grid=[[-9, -1, 0, 1, 3, 7], [-1, 0, 1], [0, 1]])
    assert changed > 50


def test_a_first_index_of_size_1_need_not_be_zero():
    source = """func.func @f(%a: index, %b: index) -> index {
      %l = affine.linearize_index disjoint [%a, %b] by (1, 4) : index
      return %l : index
    }"""
    assert_same(parse(source), transformed(source, "--canonicalize"), grid=[[-1, 0], [0, 3]])
