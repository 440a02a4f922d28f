"""Ops that change the payload: loop transforms, and the clean-up after them."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    CONSUMES,
    HANDLE,
    WITH_FUNCTION_TYPE,
    WITH_TYPE,
    MappingOp,
    SpreadingOp,
    TargetOp,
)
from pyopt.dialects.transform.pattern_sets import PATTERN_SET, define_pattern_set
from pyopt.dialects.transform.selection import POSITIVE
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.definition import define
from pyopt.ir.fields import AT_MOST_ONE_BLOCK, Attr, Body, Flag, Result
from pyopt.ir.numbers import FALSE, IntegerAttr


class ApplyPatternsOp(TargetOp):
    apply_cse = Flag()
    max_iterations = Attr(c.I64_ATTR, default=IntegerAttr.get(-1))
    max_num_rewrites = Attr(c.I64_ATTR, default=IntegerAttr.get(-1))
    patterns = Body(AT_MOST_ONE_BLOCK)


APPLY_PATTERNS = define(
    "transform.apply_patterns",
    ApplyPatternsOp,
    "`to` $target $patterns attr-dict `:` type($target)",
    t.NO_TERMINATOR,
    t.SINGLE_BLOCK,
)
CANONICALIZATION = define_pattern_set("canonicalization")
LOOP_CANONICALIZATION = define_pattern_set("scf.for_loop_canonicalization")


@APPLY_PATTERNS.verifier
def verify_apply_patterns(op: ApplyPatternsOp) -> None:
    for child in op.children():
        if child.definition.is_registered and not child.has(PATTERN_SET):
            raise op.error("expected children ops to implement PatternDescriptorOpInterface").note(
                child.loc, "op without interface"
            )


APPLY_CSE = define("transform.apply_cse", TargetOp, f"`to` {WITH_TYPE}")
APPLY_DCE = define("transform.apply_dce", TargetOp, f"`to` {WITH_TYPE}")
APPLY_LICM = define("transform.apply_licm", TargetOp, f"`to` {WITH_TYPE}")


class PeelOp(TargetOp):
    peel_front = Attr(c.BOOL_ATTR, default=FALSE)
    fail_if_already_divisible = Attr(c.BOOL_ATTR, default=FALSE)
    peeled_loop = Result(HANDLE)
    remainder_loop = Result(HANDLE)


class UnrollOp(TargetOp):
    factor = Attr(POSITIVE)


class HoistTransfersOp(MappingOp):
    verify_non_zero_trip = Flag()


PEEL = define(
    "transform.loop.peel",
    PeelOp,
    WITH_FUNCTION_TYPE,
    CONSUMES,
    t.Named("peeled_loop", "remainder_loop"),
)
UNROLL = define("transform.loop.unroll", UnrollOp, WITH_TYPE, CONSUMES)
UNROLL_AND_JAM = define("transform.loop.unroll_and_jam", UnrollOp, WITH_TYPE, CONSUMES)
COALESCE = define("transform.loop.coalesce", MappingOp, WITH_FUNCTION_TYPE, CONSUMES)
PROMOTE = define("transform.loop.promote_if_one_iteration", TargetOp, WITH_TYPE, CONSUMES)
FORALL_TO_FOR = define("transform.loop.forall_to_for", SpreadingOp, WITH_FUNCTION_TYPE, CONSUMES)
FORALL_TO_PARALLEL = define(
    "transform.loop.forall_to_parallel", SpreadingOp, WITH_FUNCTION_TYPE, CONSUMES
)
PARALLEL_TO_FORS = define(
    "transform.loop.parallel_for_to_nested_fors", SpreadingOp, WITH_FUNCTION_TYPE, CONSUMES
)
HOIST_TRANSFERS = define(
    "transform.structured.hoist_redundant_vector_transfers",
    HoistTransfersOp,
    WITH_FUNCTION_TYPE,
    CONSUMES,
)
HOIST_BROADCASTS = define(
    "transform.structured.hoist_redundant_vector_broadcasts",
    MappingOp,
    WITH_FUNCTION_TYPE,
    CONSUMES,
)
