"""Gives `freeze` one value, where its operand may be undefined. SPIR-V has no such instruction,
and each use of an OpUndef may see another value.

    %x = freeze i32 %v   ->   store volatile i32 %v, ptr %slot
                              %x = load volatile i32, ptr %slot
"""

from pyopt.ir.core import Block, Value
from pyopt.ir.types import I1, I8
from pyopt.translate.legalize.odd_integers import has_odd_width
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import (
    Aggregate,
    Constant,
    Function,
    Instruction,
    Undefined,
    replace,
    zero,
)
from pyopt.translate.llvm.types import ArrayType, lanes, width

_PROMISES = frozenset(["nsw", "nuw", "inbounds", "nnan", "ninf", "fast"])


def rewrite_freezes(function: Function) -> None:
    freezes = [op for op in function.instructions() if op.name == "freeze"]
    _drop_promises([op.operands[0] for op in freezes])
    for op in freezes:
        (value,) = op.operands
        if isinstance(value, Constant):
            replace(op, _defined(value))
        elif value.op is None and "noundef" in function.parameter_attributes[value.index].words:
            replace(op, value)
        else:
            replace(op, _through_memory(Builder.at(op), value, function.body.entry))


def _through_memory(b: Builder, value: Value, entry: Block) -> Value:
    type = value.type
    is_odd = has_odd_width(type) and type is not I1
    if is_odd and lanes(type):
        return b.vector([_through_memory(b, lane, entry) for lane in b.elements(value)])
    # An integer of an odd width is going to be accessed by bytes.
    held = ArrayType.get((width(type) + 7) // 8, I8) if is_odd else type
    slot = Builder(b.loc, entry, entry.first).alloca(held)
    store, load = b.add("store", (value, slot)), b.add("load", [slot], type)
    store.flags = load.flags = frozenset(["volatile"])
    return load.result


def _defined(constant: Value) -> Value:
    if isinstance(constant, Aggregate):
        return Aggregate(constant.type, list(map(_defined, constant.elements)))
    return zero(constant.type) if isinstance(constant, Undefined) else constant


def _drop_promises(pending: list[Value]) -> None:
    """From all that a frozen value is computed from. In LLVM a broken promise only makes poison,
    which `freeze` is there to stop; in SPIR-V it is undefined behaviour."""
    seen: set[Instruction] = set()
    while pending:
        op = pending.pop().op
        if isinstance(op, Instruction) and op not in seen:
            seen.add(op)
            op.flags -= _PROMISES
            pending += op.operands
