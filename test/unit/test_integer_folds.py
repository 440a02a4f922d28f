"""Every integer op folds, on edge values at widths 1 to 64, to what `mlir-runner-22` computes."""

import shutil
from random import Random
from typing import NamedTuple

import pytest
from execution import transformed
from test_against_runner import compiled

from pyopt.ir.constants import constant_int
from pyopt.ir.twos_complement import to_signed

SAMPLES = 2  # for each op and width
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
# Each arith op, and the index and SPIR-V ops that mean the same.
BINARY = {
    "addi": ("add", "IAdd"),
    "subi": ("sub", "ISub"),
    "muli": ("mul", "IMul"),
    "divsi": ("divs", "SDiv"),
    "divui": ("divu", "UDiv"),
    "ceildivsi": ("ceildivs", None),
    "ceildivui": ("ceildivu", None),
    "floordivsi": ("floordivs", None),
    "remsi": ("rems", "SRem"),
    "remui": ("remu", "UMod"),
    "andi": ("and", "BitwiseAnd"),
    "ori": ("or", "BitwiseOr"),
    "xori": ("xor", "BitwiseXor"),
    "shli": ("shl", "ShiftLeftLogical"),
    "shrsi": ("shrs", "ShiftRightArithmetic"),
    "shrui": ("shru", "ShiftRightLogical"),
    "maxsi": ("maxs", None),
    "maxui": ("maxu", None),
    "minsi": ("mins", None),
    "minui": ("minu", None),
}
SPIRV_COMPARISONS = {"eq": "IEqual", "ne": "INotEqual"} | {
    sign + order: sign.upper() + name
    for sign in "su"
    for order, name in [
        ("lt", "LessThan"),
        ("le", "LessThanEqual"),
        ("gt", "GreaterThan"),
        ("ge", "GreaterThanEqual"),
    ]
}


class Row(NamedTuple):
    """`text` computes `%r` from `%a` and `%b`; `reference` does the same for the runner."""

    type: str
    a: int
    b: int
    result: str
    text: str
    reference: str


def edges(width):
    low, high = -(1 << width - 1), (1 << width - 1) - 1
    numbers = [0, 1, -1, 2, -2, 3, -7, low, low + 1, high, high - 1, high // 3, width - 1]
    return sorted({to_signed(number, width) for number in numbers})


def is_defined(op, a, b, width):
    if op.startswith("sh"):
        return 0 <= b < width
    if "div" in op or "rem" in op:
        return b != 0 and not (op.endswith("si") and (a, b) == (-(1 << width - 1), -1))
    return True


def forms(width, rng):
    """(op, result type, text) for arith and math."""
    type = f"i{width}"
    for op in BINARY:
        yield op, type, f"%r = arith.{op} %a, %b : {type}"
    for predicate in PREDICATES:
        yield predicate, "i1", f"%r = arith.cmpi {predicate}, %a, %b : {type}"
    for op in ("mulsi_extended", "mului_extended"):
        yield op, type, f"%low, %r = arith.{op} %a, %b : {type}"
    yield "carry", "i1", f"%sum, %r = arith.addui_extended %a, %b : {type}, i1"
    for op in ("absi", "ctlz", "cttz", "ctpop"):
        yield op, type, f"%r = math.{op} %a : {type}"
    other = rng.choice([n for n in range(1, 65) if n != width])
    for op in ("extsi", "extui") if other > width else ("trunci",):
        yield op, f"i{other}", f"%r = arith.{op} %a : {type} to i{other}"
    for op in ("index_cast", "index_castui"):
        yield op, "index", f"%r = arith.{op} %a : {type} to index"


def spirv_form(op, type):
    name = SPIRV_COMPARISONS.get(op) or BINARY.get(op, (None, None))[1]
    types = f"{type}, {type}" if op.startswith("sh") else type
    return name and f"%r = spirv.{name} %a, %b : {types}"


def rows(widths):
    rng = Random(widths.start)
    for width in widths:
        type, pairs = f"i{width}", [(a, b) for a in edges(width) for b in edges(width)]
        for op, result, text in forms(width, rng):
            defined = [pair for pair in pairs if is_defined(op, *pair, width)]
            for a, b in rng.choices(defined, k=SAMPLES):
                yield Row(type, a, b, result, text, text)
            if width in (8, 16, 32, 64) and spirv_form(op, type):
                for a, b in rng.choices(defined, k=4 * SAMPLES):
                    yield Row(type, a, b, result, spirv_form(op, type), text)


def index_rows():
    """Small operands, on which a 32-bit `index` would mostly agree."""
    rng = Random(0)
    pairs = [(a, b) for a in edges(16) for b in edges(5)]
    for op, (name, _) in BINARY.items():
        for a, b in rng.sample([pair for pair in pairs if is_defined(op, *pair, 64)], 12):
            text, reference = f"%r = index.{name} %a, %b", f"%r = arith.{op} %a, %b : index"
            yield Row("index", a, b, "index", text, reference)


def folded(rows):
    """What each row folds to, or None."""
    functions = [
        f"""func.func @f{number}() -> {row.result} {{
              %a = arith.constant {row.a} : {row.type}
              %b = arith.constant {row.b} : {row.type}
              {row.text}
              return %r : {row.result}
            }}"""
        for number, row in enumerate(rows)
    ]
    module = transformed("\n".join(functions), "--canonicalize")
    returns = [op for op in module.walk() if op.name == "func.return"]
    return [constant_int(op.operands[0]) for op in returns]


def resized(name, value, source, target):
    if source == target:
        return f"{name} = arith.addi {value}, %zero : {source}"
    op = "index_cast" if "index" in (source, target) else "extsi" if target == "i64" else "trunci"
    return f"{name} = arith.{op} {value} : {source} to {target}"


def executed(rows):
    """Operands arrive as arguments, out of reach of MLIR's own folder."""
    kernels = {row._replace(a=0, b=0, text=""): None for row in rows}
    names = {kernel: f"@kernel{number}" for number, kernel in enumerate(kernels)}
    text = "".join(
        f"""func.func {name}(%x: i64, %y: i64) {{
              %zero = arith.constant 0 : i64
              {resized("%a", "%x", "i64", row.type)}
              {resized("%b", "%y", "i64", row.type)}
              {row.reference}
              {resized("%wide", "%r", row.result, "i64")}
              vector.print %wide : i64
              return
            }}\n"""
        for row, name in names.items()
    )
    calls = "".join(
        f"""%a{number} = arith.constant {row.a} : i64
            %b{number} = arith.constant {row.b} : i64
            call {names[row._replace(a=0, b=0, text="")]}(%a{number}, %b{number})
              : (i64, i64) -> ()\n"""
        for number, row in enumerate(rows)
    )
    return [int(line) for line in compiled(f"{text}func.func @main() {{ {calls} return }}")]


needs_runner = pytest.mark.skipif(not shutil.which("mlir-runner-22"), reason="needs mlir-runner-22")


@needs_runner
@pytest.mark.parametrize("first", range(1, 65, 16))
def test_folds_agree_with_the_runner(first):
    table = list(rows(range(first, first + 16)))
    results = zip(table, folded(table), executed(table), strict=True)
    assert [(row, ours, theirs) for row, ours, theirs in results if ours != theirs] == []


@needs_runner
def test_index_folds_agree_with_the_runner():
    table = list(index_rows())
    results = [
        result for result in zip(table, folded(table), executed(table)) if result[1] is not None
    ]
    assert len(results) > len(table) * 3 // 4
    assert [(row, ours, theirs) for row, ours, theirs in results if ours != theirs] == []


@pytest.mark.parametrize("width", [2, 8, 33, 64])
def test_nothing_undefined_is_folded(width):
    type = f"i{width}"
    table = [
        Row(type, a, b, type, f"%r = arith.{op} %a, %b : {type}", "")
        for op in BINARY
        for a in edges(width)
        for b in edges(width)
        if not is_defined(op, a, b, width)
    ]
    assert set(folded(table)) == {None}
