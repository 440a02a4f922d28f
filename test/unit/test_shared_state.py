"""One use of the library leaves no trace on another, in any thread."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

import pyopt
from pyopt.ir.attributes import UNIT

TWINS = """func.func @f(%x: i32) -> i32 {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  return %b : i32
}"""


def test_an_attribute_set_in_place_changes_one_op():
    module = pyopt.parse(TWINS)
    first = module.walk()[2]
    copy = first.clone()
    first.attrs["x"] = UNIT
    assert pyopt.to_text(module).count("{x}") == 1
    assert "x" not in copy.attrs
    assert "{x}" not in pyopt.to_text(pyopt.parse(TWINS))


def test_the_verifier_sees_an_attribute_set_in_place():
    module = pyopt.parse(TWINS)
    module.walk()[2].attrs["overflowFlags"] = UNIT
    with pytest.raises(pyopt.DiagnosticError, match="overflowFlags"):
        pyopt.verify(module)


@pytest.mark.parametrize("generic", [False, True])
def test_a_constant_is_freed_with_its_module(generic):
    module = pyopt.parse(f"""func.func @f() -> tensor<500xi32> {{
      %c = arith.constant dense<{list(range(500))}> : tensor<500xi32>
      %d = arith.addi %c, %c : tensor<500xi32>
      return %d : tensor<500xi32>
    }}""")
    constants = [weakref.ref(module.walk()[2].attrs["value"])]
    pyopt.run_pipeline(module, "canonicalize,cse")
    constants.append(weakref.ref(module.walk()[2].attrs["value"]))
    pyopt.to_text(module, generic=generic)
    del module
    gc.collect()
    assert [constant() for constant in constants] == [None, None]


def test_threads_that_start_together_get_what_one_thread_does():
    """In a new process, where dialects and their rules are still to be imported."""
    script = """if True:
        import sys
        from concurrent.futures import ThreadPoolExecutor
        import pyopt
        sys.setswitchinterval(1e-5)
        def optimized(file):
            module = pyopt.parse(open(file).read())
            pyopt.run_pipeline(module, "peel-loops,canonicalize,cse")
            return pyopt.to_text(module)
        files = sys.argv[1:] * 4
        assert list(ThreadPoolExecutor(8).map(optimized, files)) == list(map(optimized, files))
    """
    examples = Path(__file__).parents[2] / "docs" / "examples"
    files = [examples / f"{name}.mlir" for name in ("sum", "matmul", "tiles")]
    subprocess.run([sys.executable, "-c", script, *files], check=True, timeout=120)
