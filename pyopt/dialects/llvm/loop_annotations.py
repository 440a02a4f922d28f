"""`#llvm.loop_annotation`: hints for LLVM's loop passes, carried by a loop's back edge."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.llvm import records as r
from pyopt.dialects.llvm.records import Parameter, Record, listed, optional, stripped
from pyopt.ir.locations import FusedLocation

_FLAG: Final = optional(r.BOOL_ATTR)
_NUMBER: Final = optional(r.INTEGER_ATTR)
_FOLLOWUP: Final = optional(stripped("loop_annotation"))
_LOCATION: Final = optional(r.instance(FusedLocation))


def _hints(mnemonic: str, **parameters: Parameter) -> Parameter:
    Record(mnemonic, "", "", True, **parameters)
    return optional(stripped(mnemonic))


LOOP_ANNOTATION: Final = Record(
    "loop_annotation",
    "Attributes defining a loop annotation",
    has_alias=True,
    disableNonforced=_FLAG,
    vectorize=_hints(
        "loop_vectorize",
        disable=_FLAG,
        predicateEnable=_FLAG,
        scalableEnable=_FLAG,
        width=_NUMBER,
        followupVectorized=_FOLLOWUP,
        followupEpilogue=_FOLLOWUP,
        followupAll=_FOLLOWUP,
    ),
    interleave=_hints("loop_interleave", count=r.INTEGER_ATTR),
    unroll=_hints(
        "loop_unroll",
        disable=_FLAG,
        count=_NUMBER,
        runtimeDisable=_FLAG,
        full=_FLAG,
        followupUnrolled=_FOLLOWUP,
        followupRemainder=_FOLLOWUP,
        followupAll=_FOLLOWUP,
    ),
    unrollAndJam=_hints(
        "loop_unroll_and_jam",
        disable=_FLAG,
        count=_NUMBER,
        followupOuter=_FOLLOWUP,
        followupInner=_FOLLOWUP,
        followupRemainderOuter=_FOLLOWUP,
        followupRemainderInner=_FOLLOWUP,
        followupAll=_FOLLOWUP,
    ),
    licm=_hints("loop_licm", disable=_FLAG, versioningDisable=_FLAG),
    distribute=_hints(
        "loop_distribute",
        disable=_FLAG,
        followupCoincident=_FOLLOWUP,
        followupSequential=_FOLLOWUP,
        followupFallback=_FOLLOWUP,
        followupAll=_FOLLOWUP,
    ),
    pipeline=_hints("loop_pipeline", disable=_FLAG, initiationinterval=_NUMBER),
    peeled=_hints("loop_peeled", count=_NUMBER),
    unswitch=_hints("loop_unswitch", partialDisable=_FLAG),
    mustProgress=_FLAG,
    isVectorized=_FLAG,
    startLoc=_LOCATION,
    endLoc=_LOCATION,
    parallelAccesses=optional(listed(stripped("access_group")), ()),
)
