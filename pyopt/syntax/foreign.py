"""Types and attributes of dialects whose syntax pyopt does not know. They are kept as written."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Final

from pyopt.ir.attributes import HOLE, Attribute, OpaqueAttr
from pyopt.ir.types import OpaqueType

# The dialects of mlir-opt, whose types and attributes need no flag to pass through.
UPSTREAM_DIALECTS: Final = frozenset(
    """acc amdgpu amx arm_neon arm_sme arm_sve async bufferization complex dlti emitc gpu irdl
    linalg llvm ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl shape shard smt test
    sparse_tensor spirv tosa transform wasmssa x86vector xegpu xevm""".split()  # noqa: SIM905
)
# Few files need these, so they are compiled at first use.
_PARTS: Final = r"(?s)([!#])([^.<]*)(?:\.(.*)|<(.*)>)"
_PRETTY_BODY: Final = r"(?as)[A-Za-z][\w.]*(?:<.*>)?"
_STRING_OR_NAME: Final = r'(?a)"(?:[^"\\]|\\.)*"|[!#][\w$.]+<?'


def foreign_symbol(text: str, aliases: Mapping[str, Attribute]) -> Attribute:
    """What `!d.name<...>` or `#d<...>` stands for.

    The output has aliases of its own, so those that the text mentions become parts of the result.
    MLIR does not look into the text of an unregistered dialect, and neither does this.
    """
    match = re.fullmatch(_PARTS, text)
    assert match is not None
    sigil, dialect, body = match[1], match[2], match[3] or match[4] or ""
    parts: list[Attribute] = []

    def cut_out(mention: re.Match[str]) -> str:
        if mention[0] not in aliases:
            return mention[0]
        parts.append(aliases[mention[0]])
        return HOLE

    if dialect in UPSTREAM_DIALECTS:
        body = re.sub(_STRING_OR_NAME, cut_out, body)
    text = sigil + dialect + (f".{body}" if re.fullmatch(_PRETTY_BODY, body) else f"<{body}>")
    return OpaqueType.get(text, parts) if sigil == "!" else OpaqueAttr.get(text, None, parts)


def is_upstream(attr: Attribute) -> bool:
    """Whether this is a foreign type or attribute that mlir-opt knows, and so may well admit."""
    match = re.match(_PARTS, attr.text) if isinstance(attr, (OpaqueAttr, OpaqueType)) else None
    return match is not None and match[2] in UPSTREAM_DIALECTS
