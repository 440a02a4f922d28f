"""A file that is run or checked is read without its transform script."""

import pytest

import pyopt
from pyopt.execute.payload import load_payload
from pyopt.syntax.lexer import Source

PROGRAM = """func.func @main() -> tensor<1xi32> {  // transform.sequence {
  %c = arith.constant dense_resource<seven> : tensor<1xi32>
  return %c : tensor<1xi32>
}
"""
RESOURCES = '\n{-# dialect_resources: {builtin: {seven: "0x0400000007000000"}} #-}'
SCRIPTS = {
    "wrapped lines": """module attributes {transform.with_named_sequence} {
      transform.named_sequence private @declared(!transform.any_op {transform.readonly})
      transform.named_sequence
          @__transform_main(%root: !transform.any_op {transform.readonly})
      {
        transform.vendor.promote %root [1 -> 2] {name = "}"} : !vendor.handle  // }
      }
    }""",
    "a result": """%r = transform.sequence ->
        !transform.any_op
        failures(propagate) {
    ^bb0(%root: !transform.any_op):
      transform.vendor.finish %root
    }""",
}


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
@pytest.mark.parametrize("is_first", [False, True])
def test_ops_that_pyopt_lacks_are_skipped(script, is_first):
    text = f"{script}\n{PROGRAM}" if is_first else PROGRAM + script
    assert pyopt.run(load_payload(Source(text + RESOURCES)), "main") == [[7]]


def test_the_data_of_a_resource_is_compared():
    before, after = [pyopt.parse(PROGRAM + r) for r in (RESOURCES, RESOURCES.replace("07", "08"))]
    assert [verdict.kind for verdict in pyopt.check(before, after)] == ["counterexample"]
    with pytest.raises(pyopt.DiagnosticError, match="data is missing"):
        pyopt.run(pyopt.parse(PROGRAM), "main")
