"""The intrinsics that return two numbers. OpenCL's functions store the second through a pointer.

%pair = call {float, i32} @llvm.frexp(float %x)   ->   %m = call float @frexp(%x, ptr %slot)
                                                       %e = load i32, ptr %slot
"""

from pyopt.ir.types import I32
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Instruction, replace
from pyopt.translate.llvm.types import is_float, shaped_like

PAIRS = ("frexp", "modf", "sincos")


def return_through_pointer(op: Instruction) -> None:
    if len(op.operands) == len(op.results) == 1 and is_float(op.operands[0].type):
        (x,), b, entry = op.operands, Builder.at(op), op.block.region.entry
        second = shaped_like(x.type, I32) if op.callee.intrinsic == "frexp" else x.type
        slot = Builder(op.loc, entry, entry.first).alloca(second)
        pair = b.pair(b.call(op.callee, (x, slot), x.type).result, b.value("load", second, slot))
        if pair.type is op.result.type:
            replace(op, pair)
            return
    raise op.error(f"has the wrong signature for '{op.callee.name}'")
