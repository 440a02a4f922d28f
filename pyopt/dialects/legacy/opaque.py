"""Generic ops of gpu, async and complex as other versions of MLIR wrote them.

Such a file may have a `gpu.module_end`, or a `gpu.launch` without segment sizes. The ops of a
dialect depend on each other, so all of them are then kept as written, like those of an unknown one.
"""

from __future__ import annotations

import re
from functools import cache
from typing import Final

from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.dialects import FindOp

# All but the ops that stand alone and have never changed: ids, sizes, the barrier and constants.
_CHANGEABLE: Final = re.compile(
    r"(?:async\.|complex\.(?!constant\b)|gpu\.(?!(?:thread|block|grid|global|cluster)_|barrier\b))"
    r"[\w.]+"
)
_GENERIC_OP: Final = re.compile(rf'"{_CHANGEABLE.pattern}"\s*\(')


def has_changeable_ops(text: str) -> bool:
    return _GENERIC_OP.search(text) is not None


def keeping_opaque(find_op: FindOp) -> FindOp:
    return lambda name: _opaque_op(name) if _CHANGEABLE.fullmatch(name) else find_op(name)


@cache
def _opaque_op(name: str) -> OpDef[Operation]:
    scope = [traits.AFFINE_SCOPE] if name in ("gpu.func", "gpu.launch") else []
    return OpDef(name, Operation, given_traits=scope, is_registered=False)
