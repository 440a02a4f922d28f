"""Of MLIR's test dialect, the ops that do not behave as unknown ones would in other tests."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import NUMBERED, define
from pyopt.ir.fields import Attr, Operand, Result, Results


class ConstantOp(Operation):
    value = Attr(c.ANY_ATTR)
    result = Result()


CONSTANT = define("test.constant", ConstantOp, "", traits.CONSTANT)


class NormRetOp(Operation):
    source = Operand(c.MEMREF)
    y = Result(c.MEMREF)
    z = Result(c.MEMREF)


OP_NORM_RET = define("test.op_norm_ret", NormRetOp, "", traits.Named("Y", "Z"))


class AsmInterfaceOp(Operation):
    first = Result()
    middle_results = Results()
    last = Result()


ASM_INTERFACE_OP = define("test.asm_interface_op", AsmInterfaceOp, "")


@ASM_INTERFACE_OP.result_names
def name_groups(op: AsmInterfaceOp) -> list[str]:
    middle = ["" if index else "middle_results" for index in range(len(op.middle_results))]
    return ["first", *middle, NUMBERED]
