"""The hints on a loop's back edge, as an `!llvm.loop` node.

llvm.br ^head {loop_annotation = #llvm.loop_annotation<unroll = <count = 4 : i32>>,
               pyopt.loop_hints = {ii.count = 2}}

br label %head, !llvm.loop !0
!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.unroll.count", i32 4}
!2 = !{!"llvm.loop.ii.count", i32 2}
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from pyopt.dialects.llvm import LOOP_ANNOTATION, RecordAttr
from pyopt.ir.attributes import UNIT, Attribute, DictionaryAttr
from pyopt.ir.core import Operation
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I1
from pyopt.translate.export.metadata import string, tuple_of
from pyopt.translate.export.types import Untranslatable
from pyopt.translate.export.writer import Writer

HINTS: Final = "pyopt.loop_hints"

# How each parameter of an annotation is written, by the prefix of its hints in LLVM. The kinds are
# `flag` (there if true), `bool`, `negated`, `i32`, `switch` (`enable` or `disable`) and `loop`.
_PARAMETERS: Final = {
    "": "disableNonforced:flag:disable_nonforced mustProgress:flag:mustprogress "
    "isVectorized:i32:isvectorized",
    "vectorize": "disable:negated:enable predicateEnable:bool:predicate.enable "
    "scalableEnable:bool:scalable.enable width:i32:width "
    "followupVectorized:loop:followup_vectorized followupEpilogue:loop:followup_epilogue",
    "interleave": "count:i32:count",
    "unroll": "disable:switch: count:i32:count runtimeDisable:bool:runtime.disable full:flag:full "
    "followupUnrolled:loop:followup_unrolled followupRemainder:loop:followup_remainder",
    "unrollAndJam": "disable:switch: count:i32:count followupOuter:loop:followup_outer "
    "followupInner:loop:followup_inner followupRemainderOuter:loop:followup_remainder_outer "
    "followupRemainderInner:loop:followup_remainder_inner",
    "licm": "disable:flag:licm.disable versioningDisable:flag:loop.licm_versioning.disable",
    "distribute": "disable:negated:enable followupCoincident:loop:followup_coincident "
    "followupSequential:loop:followup_sequential followupFallback:loop:followup_fallback",
    "pipeline": "disable:bool:disable initiationinterval:i32:initiationinterval",
    "peeled": "count:i32:count",
    "unswitch": "partialDisable:flag:partial.disable",
}
_PREFIXES: Final = {"": "llvm.loop.", "licm": "llvm.", "unrollAndJam": "llvm.loop.unroll_and_jam."}


def loop_node(branch: Operation, w: Writer) -> str | None:
    """The annotation may still have the name that it had on the structured loop."""
    annotations = [attr for attr in branch.attrs.values() if LOOP_ANNOTATION.admits(attr)]
    annotation, hints = annotations[0] if annotations else None, branch.attrs.get(HINTS)
    return _loop(annotation, hints, w) if annotation or hints else None


def _loop(annotation: Attribute | None, hints: Attribute | None, w: Writer) -> str:
    def body(name: str) -> str:
        nodes, operands = [name], list[tuple[str, ...]]()
        if isinstance(annotation, RecordAttr):
            ends = [annotation[key] for key in ("startLoc", "endLoc") if annotation[key]]
            nodes += filter(None, [w.debug.location(end, None) for end in ends])
            operands += _standard(annotation, w)
        operands += _fpga(hints) if hints else []
        nodes += [w.metadata.node(string(hint), *values) for hint, *values in operands]
        return f"distinct {tuple_of(nodes)}"

    return w.metadata.once(("loop", annotation, hints), body)


def _standard(annotation: RecordAttr, w: Writer) -> Iterator[tuple[str, ...]]:
    for group, rows in _PARAMETERS.items():
        options = annotation[group] if group else annotation
        prefix = _PREFIXES.get(group, f"llvm.loop.{group}.")
        for row in [*rows.split(), "followupAll:loop:followup_all"]:
            parameter, kind, suffix = row.split(":")
            value, name = options.values.get(parameter) if options else None, prefix + suffix
            if value is None:
                continue
            if kind == "loop":
                yield name, _loop(value, None, w)
            elif kind == "i32":
                yield name, f"i32 {_number(value)}"
            elif kind == "switch":
                yield (name + ("disable" if value.value else "enable"),)
            elif kind != "flag":
                yield name, f"i1 {str(bool(value.value) == (kind == 'bool')).lower()}"
            elif value.value:
                yield (name,)
    if groups := annotation["parallelAccesses"]:
        yield "llvm.loop.parallel_accesses", *map(w.metadata.access_group, groups)


def _number(attr: IntegerAttr) -> int:
    return attr.unsigned if attr.type is I1 else attr.value


def _fpga(hints: Attribute) -> Iterator[tuple[str, ...]]:
    from pyopt.translate.loop_controls import number_widths

    widths = number_widths()
    if not isinstance(hints, DictionaryAttr):
        raise Untranslatable(f"'{HINTS}' must be a dictionary, such as {{ii.count = 2}}")
    for hint, value in hints.entries.items():
        name, width = f"llvm.loop.{hint}", widths.get(hint)
        if width is None:
            raise Untranslatable(f"'{HINTS}' has no hint '{hint}'; it has {', '.join(widths)}")
        if width == 0 and value is UNIT:
            yield (name,)
        elif width and isinstance(value, IntegerAttr) and 0 <= _number(value) < 2**width:
            yield name, f"i{width} {_number(value)}"
        else:
            wanted = f"an integer from 0 to {2**width - 1}" if width else "no value"
            raise Untranslatable(f"the loop hint '{hint}' takes {wanted}")
