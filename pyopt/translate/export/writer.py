"""What the parts of one translation share: the text of each value, and the module's tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from pyopt.dialects import llvm
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.translate.export import constants
from pyopt.translate.export.debug_info import DebugInfo
from pyopt.translate.export.metadata import Metadata
from pyopt.translate.export.types import TypeWriter, Untranslatable

_KEYWORDS: Final = {llvm.UNDEF: "undef", llvm.POISON: "poison", llvm.NONE: "none"}


def is_constant(op: Operation) -> bool:
    """Whether the op is no instruction in LLVM, but written out at each use."""
    definition = op.definition
    return definition.dialect == "llvm" and (definition.is_constant or definition is llvm.NONE)


def tag_label(tag: llvm.RecordAttr) -> str:
    return f"%tag.{tag['id']}"


def cannot_translate(op: Operation, reason: Untranslatable | str) -> DiagnosticError:
    return op.error(f"cannot be translated to LLVM IR: {reason}")


class Writer:
    def __init__(self) -> None:
        self.type = TypeWriter()
        self.metadata = Metadata()
        self.debug = DebugInfo(self.metadata)
        self.declarations: dict[str, str] = {}  # of intrinsics, by name
        self.names: dict[Value | Block, str] = {}

    def value(self, value: Value) -> str:
        text = self.names.get(value)
        if text is None:
            assert value.op is not None
            try:
                text = self.names[value] = self._constant(value.op)
            except Untranslatable as reason:
                raise cannot_translate(value.op, reason) from None
        return text

    def typed(self, value: Value) -> str:
        return f"{self.type(value.type)} {self.value(value)}"

    def listed(self, values: Iterable[Value]) -> str:
        return ", ".join([self.typed(value) for value in values])

    def _constant(self, op: Operation) -> str:
        if isinstance(op, llvm.ConstantOp):
            return constants.constant(op.value, op.result.type, self.type)
        if isinstance(op, llvm.AddressOfOp):
            return constants.symbol(op.global_name.value)
        if isinstance(op, llvm.DSOLocalEquivalentOp):
            return f"dso_local_equivalent {constants.symbol(op.function_name.value)}"
        if isinstance(op, llvm.BlockAddressOp):
            function = constants.symbol(op.block_addr["function"].value)
            return f"blockaddress({function}, {tag_label(op.block_addr['tag'])})"
        if op.definition is llvm.ZERO:
            return constants.zero(op.result.type)
        if op.definition not in _KEYWORDS:
            raise Untranslatable("its block is never reached, yet its result is used")
        return _KEYWORDS[op.definition]
