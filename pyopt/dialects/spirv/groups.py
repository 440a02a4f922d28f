"""Ops through which invocations cooperate: atomics, barriers and group operations."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.enums import GROUP_OPERATION, MEMORY_SEMANTICS, SCOPE
from pyopt.dialects.spirv.types import pointee_of
from pyopt.ir.constants import constant_int
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand, OptionalOperand, Result
from pyopt.ir.traits import NO_EFFECTS, Trait, all_types_match, holds, type_follows


def _named(prefix: str, suffixes: str) -> str:
    return " ".join([prefix + suffix for suffix in suffixes.split()])


# Atomics


class AtomicOp(Operation):
    pointer = Operand(s.POINTER)
    memory_scope = Attr(SCOPE)
    semantics = Attr(MEMORY_SEMANTICS)
    result = Result(s.INTEGER)


class AtomicUpdateOp(AtomicOp):
    value = Operand(s.INTEGER)


class AtomicCompareExchangeOp(AtomicUpdateOp):
    comparator = Operand(s.INTEGER)
    semantics = Attr(MEMORY_SEMANTICS, "equal_semantics")
    unequal_semantics = Attr(MEMORY_SEMANTICS)


def _verify_ordering(op: AtomicOp | MemoryBarrierOp) -> None:
    orderings = ("Acquire", "Release", "AcquireRelease", "SequentiallyConsistent")
    if sum(map(op.semantics.has, orderings)) > 1:
        raise op.error(
            "expected at most one of these four memory constraints to be set: "
            "`Acquire`, `Release`,`AcquireRelease` or `SequentiallyConsistent`"
        )


_ONE_ORDERING = Trait(check_types=_verify_ordering)


def _atomics(names: str, kind: type[AtomicOp], *values: str, type: Constraint[Any]) -> None:
    pointees = [
        type_follows(
            name, "pointer", pointee_of, f"`{name}` type matches pointee type of `pointer`"
        )
        for name in (*values, "result")
    ]
    unequal = "$unequal_semantics" if kind is AtomicCompareExchangeOp else ""
    operands = " `,` ".join([f"${name}" for name in ("pointer", *values)])
    format = f"$memory_scope $semantics {unequal} {operands} attr-dict `:` type($pointer)"
    types = dict.fromkeys([*values, "result"], type)
    for name in names.split():
        define(f"spirv.{name}", kind, format, *pointees, _ONE_ORDERING, **types)


_atomics("AtomicIIncrement AtomicIDecrement", AtomicOp, type=s.INTEGER)
_atomics(
    _named("Atomic", "IAdd ISub And Or Xor SMax SMin UMax UMin"),
    AtomicUpdateOp,
    "value",
    type=s.INTEGER,
)
_atomics("AtomicExchange", AtomicUpdateOp, "value", type=s.NUMBER)
_atomics("EXT.AtomicFAdd", AtomicUpdateOp, "value", type=s.FLOAT)
_atomics(
    "AtomicCompareExchange AtomicCompareExchangeWeak",
    AtomicCompareExchangeOp,
    "value",
    "comparator",
    type=s.INTEGER,
)


# Barriers


class MemoryBarrierOp(Operation):
    memory_scope = Attr(SCOPE)
    semantics = Attr(MEMORY_SEMANTICS, "memory_semantics")


class ControlBarrierOp(MemoryBarrierOp):
    execution_scope = Attr(SCOPE)


MEMORY_BARRIER = define(
    "spirv.MemoryBarrier", MemoryBarrierOp, "$memory_scope `,` $semantics attr-dict", _ONE_ORDERING
)
CONTROL_BARRIER = define(
    "spirv.ControlBarrier",
    ControlBarrierOp,
    "$execution_scope `,` $memory_scope `,` $semantics attr-dict",
    _ONE_ORDERING,
)
BARRIER_ARRIVE, BARRIER_WAIT = (
    define(name, ControlBarrierOp, "$execution_scope $memory_scope $semantics attr-dict")
    for name in ("spirv.INTEL.ControlBarrierArrive", "spirv.INTEL.ControlBarrierWait")
)


# Groups. None may be moved to where other invocations would take part, so none is speculatable.


class GroupOp(Operation):
    execution_scope = Attr(SCOPE)
    result = Result(s.BOOL)


class GroupValueOp(GroupOp):
    value = Operand(s.BOOL)


class GroupExchangeOp(GroupValueOp):
    partner = Operand(s.INTEGER)  # an invocation's id, or how to find it


class GroupRotateOp(GroupExchangeOp):
    cluster_size = OptionalOperand(s.UNSIGNED)


class GroupReduceOp(GroupValueOp):
    group_operation = Attr(GROUP_OPERATION)


class ClusteredReduceOp(GroupReduceOp):
    cluster_size = OptionalOperand(s.INTEGER)


def _verify_scope(op: GroupOp) -> None:
    if op.execution_scope.keyword not in ("Workgroup", "Subgroup"):
        raise op.error("execution scope must be 'Workgroup' or 'Subgroup'")


def _verify_cluster(op: ClusteredReduceOp | GroupRotateOp) -> None:
    if op.cluster_size is None:
        if isinstance(op, ClusteredReduceOp) and op.group_operation.keyword == "ClusteredReduce":
            raise op.error(
                "cluster size operand must be provided for 'ClusteredReduce' group operation"
            )
        return
    size = constant_int(op.cluster_size)
    if size is None:
        raise op.error("cluster size operand must come from a constant op")
    if size <= 0 or size.bit_count() != 1:
        raise op.error("cluster size operand must be a power of two")


_CLUSTERED = Trait(check=_verify_cluster)
_KEEPS_TYPE = all_types_match("value", "result")
_SUBGROUP = holds(
    lambda op: op.execution_scope.keyword == "Subgroup",
    "execution_scope must be Scope of value Subgroup",
)
_BALLOT = s.vector_of(s.UNSIGNED, [4])


def _group(
    names: str, kind: type[GroupOp], format: str, *traits: Trait, **types: Constraint[Any]
) -> None:
    checks = (*traits, Trait(check_types=_verify_scope))
    for name in names.split():
        define(f"spirv.{name}", kind, f"$execution_scope {format}", *checks, **types)


for names, lanes in [
    ("GroupFAdd GroupFMax GroupFMin KHR.GroupFMul", s.FLOATS),
    ("GroupIAdd GroupSMax GroupSMin GroupUMax GroupUMin KHR.GroupIMul", s.INTEGERS),
]:
    format = "$group_operation $value attr-dict `:` type($value)"
    _group(names, GroupReduceOp, format, NO_EFFECTS, _KEEPS_TYPE, value=lanes, result=lanes)

for suffixes, lanes in [
    ("FAdd FMul FMax FMin", s.FLOATS),
    ("IAdd IMul SMax SMin UMax UMin BitwiseAnd BitwiseOr BitwiseXor", s.INTEGERS),
    ("LogicalAnd LogicalOr LogicalXor", s.BOOLS),
]:
    _group(
        _named("GroupNonUniform", suffixes),
        ClusteredReduceOp,
        "$group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict "
        "`:` type($value) (`,` type($cluster_size)^)? `->` type($result)",
        _CLUSTERED,
        value=lanes,
        result=lanes,
    )

for names, lanes, partner in [
    ("GroupBroadcast", s.ANY, s.INTEGERS),
    ("GroupNonUniformBroadcast", s.ANY, s.INTEGER),
    (
        _named("GroupNonUniform", "Shuffle ShuffleDown ShuffleUp ShuffleXor"),
        s.SCALAR_OR_VECTOR,
        s.UNSIGNED,
    ),
]:
    format = "$value `,` $partner attr-dict `:` type($value) `,` type($partner)"
    types = {"value": lanes, "result": lanes, "partner": partner}
    _group(names, GroupExchangeOp, format, NO_EFFECTS, _KEEPS_TYPE, **types)

_EXCHANGED = {"value": s.SCALAR_OR_VECTOR, "result": s.SCALAR_OR_VECTOR, "partner": s.UNSIGNED}
_group(
    "GroupNonUniformRotateKHR",
    GroupRotateOp,
    "$value `,` $partner (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict "
    "`:` type($value) `,` type($partner) (`,` type($cluster_size)^)? `->` type($result)",
    NO_EFFECTS,
    _KEEPS_TYPE,
    _CLUSTERED,
    **_EXCHANGED,
)
_group(
    "GroupNonUniformQuadSwap",
    GroupExchangeOp,
    "$value $partner attr-dict `:` type($value) `,` type($partner)",
    _SUBGROUP,
    _KEEPS_TYPE,
    **_EXCHANGED,
)

_VOTE = "$value attr-dict `:` type($result)"
_QUERY = "$value attr-dict `:` type($value) `,` type($result)"

_group("GroupNonUniformElect", GroupOp, "attr-dict `:` type($result)")
_group("GroupNonUniformAll GroupNonUniformAny", GroupValueOp, _VOTE, _SUBGROUP)
_group("GroupNonUniformAllEqual", GroupValueOp, _QUERY, _SUBGROUP, value=s.SCALAR_OR_VECTOR)
_group("GroupNonUniformBallot", GroupValueOp, _VOTE, result=_BALLOT)
_group(
    "GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB",
    GroupValueOp,
    _QUERY,
    value=_BALLOT,
    result=s.UNSIGNED,
)
_group(
    "GroupNonUniformBallotBitCount",
    GroupReduceOp,
    "$group_operation $value attr-dict `:` type($value) `->` type($result)",
    _SUBGROUP,
    value=_BALLOT,
    result=s.UNSIGNED,
)


class SubgroupBallotOp(Operation):
    value = Operand(s.BOOL)
    result = Result(s.vector_of(s.INTEGER, [4]))


SUBGROUP_BALLOT = define("spirv.KHR.SubgroupBallot", SubgroupBallotOp, _VOTE)
