"""The ops in the body of `transform.apply_patterns`, each of which names a set of patterns."""

from __future__ import annotations

from typing import Any

from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.traits import Trait

PATTERN_SET = Trait()


def define_pattern_set(
    name: str, kind: type[Operation] = Operation, format: str = "attr-dict"
) -> OpDef[Any]:
    """Defines `transform.apply_patterns.<name>`. The fields of `kind` are the set's options."""
    return define(f"transform.apply_patterns.{name}", kind, format, PATTERN_SET)
