"""Why an operand cannot be bufferized in place, with the text of each remark."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.ir.core import Operation, Value
from pyopt.transforms.bufferization.interface import Use


class ReadAfterWrite(NamedTuple):
    read: Use
    write: Use
    definition: Value

    def __str__(self) -> str:
        write, read = _name_use(self.write), _name_use(self.read)
        if self.read == self.write:
            read = "its next iteration"
        return f"{write} would overwrite {_name_value(self.definition)} before {read} reads it"


class WriteDuringWrite(NamedTuple):
    outer: Use
    inner: Use

    def __str__(self) -> str:
        return (
            f"{_name_use(self.inner)} would write to the buffer that {_name_use(self.outer)} uses"
        )


class WriteToReadOnly(NamedTuple):
    write: Use
    tensor: Value

    def __str__(self) -> str:
        return (
            f"{_name_use(self.write)} would write to {_name_value(self.tensor)}, which is read-only"
        )


class ParallelWrite(NamedTuple):
    write: Use

    def __str__(self) -> str:
        return (
            f"in {_name_use(self.write)}, all threads of a parallel loop would write to one buffer"
        )


Conflict = ReadAfterWrite | WriteDuringWrite | WriteToReadOnly | ParallelWrite


def _name_op(op: Operation) -> str:
    position = op.loc.position()
    return f"'{op.name}' on line {position.line}" if position else f"'{op.name}'"


def _name_use(use: Use) -> str:
    return f"operand #{use.position} of {_name_op(use.op)}"


def _name_value(value: Value) -> str:
    if value.op is None:
        return f"argument #{value.index} of {_name_op(value.block.region.op)}"
    which = "the result" if len(value.op.results) == 1 else f"result #{value.index}"
    return f"{which} of {_name_op(value.op)}"
