"""Every row of the table of named linalg ops gives mlir-opt's maps and body."""

import shutil
import subprocess

import pytest

from pyopt.dialects.common.loading import load
from pyopt.dialects.linalg import named
from pyopt.syntax.lexer import Source
from pyopt.syntax.output import Style, print_op

pytestmark = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")


def function(name, types, attrs=""):
    values = [f"%v{index}" for index in range(len(types))]
    arguments = ", ".join(f"{value}: {type}" for value, type in zip(values, types))
    return f"""func.func @"{name}"({arguments}) {{
      {name} {attrs} ins({", ".join(values[:-1])} : {", ".join(types[:-1])})
          outs({values[-1]} : {types[-1]})
      return
    }}"""


def assert_same_generic_form(functions):
    text = "\n".join(functions)
    command = ["mlir-opt-22", "--mlir-print-op-generic", "--mlir-print-local-scope"]
    theirs = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    ours = print_op(load(Source(text)).op, Style(generic=True, local_scope=True))
    assert ours.strip().splitlines() == theirs.strip().splitlines()


@pytest.mark.parametrize(("narrow", "wide"), [("i8", "i32"), ("f16", "f32"), ("f32", "i64")])
def test_nests(narrow, wide):
    functions = []
    for definition, nest in named.NESTS.items():
        if definition is named.FILL_RNG_2D:
            types = ["f64", "f64", "i32", f"memref<?x?x{wide}>"]
        elif "unsigned" not in definition.name or wide[0] == "i":
            types = [f"memref<{'?x' * len(axes)}{narrow}>" for axes in nest.subscripts[:-1]]
            types.append(f"memref<{'?x' * len(nest.subscripts[-1])}{wide}>")
        else:
            continue
        attrs = ""
        if definition.kind is named.WindowOp:
            rank = len(nest.windows)
            strides, dilations = [2, 3, 4][:rank], [5, 1, 7][:rank]
            type = f"tensor<{rank}xi64>"
            attrs = (
                f"{{strides = dense<{strides}> : {type}, dilations = dense<{dilations}> : {type}}}"
            )
        functions.append(function(definition.name, types, attrs))
    assert len(functions) > 50
    assert_same_generic_form(functions)


@pytest.mark.parametrize(
    ("element", "arity", "names"),
    [
        ("f32", 1, "copy exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"),
        ("f32", 2, "add sub mul div max min powf"),
        ("i16", 2, "add sub mul div div_unsigned max min"),
        ("i1", 2, "add mul max min"),
        ("i1", 3, "select"),
        ("complex<f32>", 2, "add sub mul div"),
    ],
)
def test_pointwise(element, arity, names):
    types = [f"memref<4x{element}>"] * (arity + 1)
    assert_same_generic_form([function(f"linalg.{name}", types) for name in names.split()])
