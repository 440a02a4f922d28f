"""Unstructured control flow: branches between blocks, and run-time assertions."""

from pyopt.dialects.cf.ops import ASSERT, BR, COND_BR, AssertOp, BranchOp, CondBranchOp
from pyopt.dialects.cf.switch import SWITCH, Case, SwitchOp, switch_fields

__all__ = [
    "ASSERT",
    "BR",
    "COND_BR",
    "SWITCH",
    "AssertOp",
    "BranchOp",
    "Case",
    "CondBranchOp",
    "SwitchOp",
    "switch_fields",
]
