"""Lowering to branches, and simplifying them, keeps what a program does."""

import random

import pytest
from execution import assert_preserved

LOWER = "--convert-scf-to-cf"
CLEAN = "--canonicalize=region-simplify=aggressive --cse"


@pytest.mark.parametrize("passes", [LOWER, f"{LOWER} {CLEAN}"])
@pytest.mark.parametrize("sign", ["", "unsigned"])
@pytest.mark.parametrize("type", ["i8", "index"])
def test_counted_loop(passes, sign, type):
    source = f"""
    func.func @f(%lb: {type}, %ub: {type}, %step: {type}) -> ({type}, {type}) {{
      %r:2 = scf.for {sign} %i = %lb to %ub step %step iter_args(%a = %lb, %b = %ub)
          -> ({type}, {type}) : {type} {{
        %sum = arith.addi %a, %i : {type}
        scf.yield %b, %sum : {type}, {type}
      }}
      return %r#0, %r#1 : {type}, {type}
    }}"""
    assert "scf." not in assert_preserved(source, passes, count=100)


STRUCTURED = {
    "parallel": """
      %c2 = arith.constant 2 : index
      %r = scf.parallel (%i, %j) = (%a, %a) to (%b, %b) step (%c2, %c2) init (%a) -> index {
        %v = arith.xori %i, %j : index
        scf.reduce(%v : index) {
        ^bb0(%x: index, %y: index):
          %less = arith.cmpi slt, %x, %y : index
          %max = scf.if %less -> index { scf.yield %y : index } else { scf.yield %x : index }
          scf.reduce.return %max : index
        }
      }""",
    "while": """
      %c1 = arith.constant 1 : index
      %s:2 = scf.while (%x = %a, %y = %b) : (index, index) -> (index, index) {
        %more = arith.cmpi ugt, %x, %c1 : index
        scf.condition(%more) %y, %x : index, index
      } do {
      ^bb0(%p: index, %q: index):
        %half = arith.shrui %q, %c1 : index
        scf.yield %p, %half : index, index
      }
      %r = arith.subi %s#0, %s#1 : index""",
    "index_switch": """
      %r = scf.index_switch %a -> index
      case 0 { scf.yield %b : index }
      case -1 { %n = arith.muli %b, %b : index  scf.yield %n : index }
      case 4294967298 { %n = arith.addi %b, %b : index  scf.yield %n : index }
      default { scf.yield %a : index }""",
    "execute_region": """
      %r = scf.execute_region -> index {
        %less = arith.cmpi slt, %a, %b : index
        cf.cond_br %less, ^low, ^high
      ^low:
        scf.yield %a : index
      ^high:
        scf.yield %b : index
      }""",
}


@pytest.mark.parametrize("body", STRUCTURED.values(), ids=STRUCTURED)
def test_structured_op(body):
    source = f"func.func @f(%a: index, %b: index) -> index {{ {body}\n return %r : index }}"
    values = [-(2**63), -1, 0, 2, 9, 2**32, 2**32 + 2, 2**63 - 1]
    assert "scf." not in assert_preserved(source, LOWER, grid=[values, values])


def test_a_repeated_case_stays_hidden():
    source = """
    func.func @f(%key: i8, %a: i8) -> i8 {
      cf.switch %key : i8, [default: ^end(%a : i8), 1: ^end(%a : i8), 1: ^end(%key : i8)]
    ^end(%r: i8):
      return %r : i8
    }"""
    assert_preserved(source, "--canonicalize", changes=False, grid=[[0, 1], [5]])


def random_graph(rng, size=6):
    """Blocks of few kinds, so that many are alike. Only a block that asks `@more` branches back."""
    lines = []
    for block in range(size):
        values = ["%a", "%b", "%one"] + ([f"%x{block}"] if block else [])
        if block:
            lines.append(f"^bb{block}(%x{block}: i8):")

        def edge(first=block + 1, values=values):
            return f"^bb{rng.randint(first, size)}({rng.choice(values)} : i8)"

        if rng.random() < 0.4:
            lines.append(f"%y{block} = arith.addi {rng.choice(values)}, %b : i8")
            values.append(f"%y{block}")
        if rng.random() < 0.4:
            lines.append(f"func.call @use({rng.choice(values)}) : (i8) -> ()")
        endings = [
            f"cf.br {edge()}",
            f"cf.cond_br %c, {edge()}, {edge()}",
            f"cf.switch {rng.choice(values)} : i8, [default: {edge()}, 1: {edge()}, 2: {edge()}]",
            f"%m{block} = func.call @more() : () -> i1\ncf.cond_br %m{block}, {edge(1)}, {edge()}",
            f"return {rng.choice(values)} : i8",
        ]
        lines.append(rng.choices(endings, [3, 3, 2, 1, 1])[0])
    body = "\n".join(lines)
    return f"""
    func.func private @use(i8)
    func.func private @more() -> i1
    func.func @f(%c: i1, %a: i8, %b: i8) -> i8 {{
      %one = arith.constant 1 : i8
      {body}
    ^bb{size}(%r: i8):
      return %r : i8
    }}"""


@pytest.mark.parametrize("seed", range(60))
def test_random_branches(seed):
    grid = [[0, -1], [0, 1, 2], [1, 2]]
    assert_preserved(random_graph(random.Random(seed)), CLEAN, changes=False, grid=grid)
