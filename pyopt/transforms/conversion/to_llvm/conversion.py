"""Applies the patterns of some dialects. Each dialect's are imported only if it is asked for."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import Final

from pyopt.ir.attributes import OpaqueAttr
from pyopt.ir.core import Operation
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.transforms.conversion.to_llvm.types import LLVMTypes, Options

# For each dialect, the modules beside this one and the sets of patterns in them.
DIALECTS: Final = {
    "arith": ["scalars.ARITH"],
    "cf": ["branches.CF"],
    "complex": ["complex_numbers.COMPLEX"],
    "func": ["functions.FUNC"],
    "index": ["scalars.INDEX"],
    "math": ["math_ops.MATH"],
    "memref": ["memory.MEMORY", "atomics.ATOMICS", "views.VIEWS"],
    "ub": ["scalars.UB"],
    "vector": ["vectors.VECTORS", "vector_memory.VECTOR_MEMORY", "printing.PRINTING"],
}


def dialects_in(root: Operation) -> set[str]:
    return {op.definition.dialect for op in root.walk()}


def convert_to_llvm(
    root: Operation,
    context: Context,
    dialects: Iterable[str],
    options: Options,
    must_convert: bool = False,
) -> None:
    """An op that cannot be converted is an error if it `must_convert`, and else has a remark."""
    if not options.index_bitwidth:
        options = options._replace(index_bitwidth=_stated_index_width(root))
    patterns = PatternSet()
    for dialect in dialects:
        for place in DIALECTS[dialect]:
            module, name = place.split(".")
            patterns |= getattr(import_module(f"{__package__}.{module}"), name)
    apply_conversion(root, context, patterns, LLVMTypes(options), lambda op: must_convert)


def _stated_index_width(root: Operation) -> int:
    """By the data layout of the modules around; 0 if there is none."""
    scopes = [op for op in [root, *root.ancestors()] if "dlti.dl_spec" in op.attrs]
    if not scopes:
        return 0
    for scope in scopes:
        spec = scope.attrs["dlti.dl_spec"]
        if isinstance(spec, OpaqueAttr) and "index" in spec.text:
            raise scope.error(
                "has a data layout that is not MLIR 22's, and sets the width of index"
            )
    from pyopt.dialects.dlti import data_layout

    width = data_layout(root).get(INDEX)
    return width.value if isinstance(width, IntegerAttr) else 0
