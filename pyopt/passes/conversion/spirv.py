"""The pass that takes index computations to SPIR-V."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.conversion.index_to_spirv import convert_index_to_spirv


def convert_index(op: Operation, context: Context, *, use_64bit_index: bool = False) -> None:
    """Convert the index dialect's ops to SPIR-V.

    use-64bit-index: make `index` a 64-bit integer instead of a 32-bit one
    """
    convert_index_to_spirv(op, context, 64 if use_64bit_index else 32)
