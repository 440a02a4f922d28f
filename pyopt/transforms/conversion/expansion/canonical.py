"""The canonicalization patterns of a few ops, for a lowering to apply to its own output."""

from __future__ import annotations

from typing import Any

from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.folding import load_rules


def canonical_patterns(*definitions: OpDef[Any]) -> PatternSet:
    patterns = PatternSet()
    for definition in definitions:
        load_rules(definition)
        patterns[definition] = list(definition.patterns)
    return patterns
