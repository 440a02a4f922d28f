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

from pyopt.dialects.llvm import LOOP_ANNOTATION, ExtractValueOp, FuncOp, GEPOp, RecordAttr
from pyopt.dialects.llvm.aggregates import origin_of
from pyopt.ir.attributes import UNIT, Attribute, DictionaryAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I1
from pyopt.translate.export.metadata import string, tuple_of
from pyopt.translate.export.types import Untranslatable
from pyopt.translate.export.writer import Writer

HINTS: Final = "pyopt.loop_hints"
ARRAY: Final = "pyopt.array"  # on an argument, the name by which a hint means it
_ARRAYS: Final = "parallel_access_indices"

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
    if not (annotation or hints):
        return None
    return _loop(annotation, w, *(_fpga(hints, branch, w) if hints else ()))


def _loop(annotation: Attribute | None, w: Writer, *hints: tuple[str, ...]) -> str:
    def body(name: str) -> str:
        nodes, operands = [name], list[tuple[str, ...]]()
        if isinstance(annotation, RecordAttr):
            ends = [annotation[key] for key in ("startLoc", "endLoc") if annotation[key]]
            nodes += filter(None, [w.debug.location(end, None) for end in ends])
            operands += _standard(annotation, w)
        operands += hints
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
                yield name, _loop(value, w)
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


def _fpga(hints: Attribute, branch: Operation, w: Writer) -> Iterator[tuple[str, ...]]:
    from pyopt.translate.loop_controls import number_widths

    widths = number_widths()
    if not isinstance(hints, DictionaryAttr):
        raise Untranslatable(f"'{HINTS}' must be a dictionary, such as {{ii.count = 2}}")
    for hint, value in hints.entries.items():
        if hint == _ARRAYS:
            yield from _safe_lengths(value, branch, w)
        elif hint in widths:
            yield f"llvm.loop.{hint}", *_operands(hint, value, widths[hint])
        else:
            known = ", ".join(sorted([*widths, _ARRAYS]))
            raise Untranslatable(f"'{HINTS}' has no hint '{hint}'; it has {known}")


def _operands(hint: str, value: Attribute, width: int) -> list[str]:
    if width == 0 and value is UNIT:
        return []
    if width and isinstance(value, IntegerAttr) and 0 <= _number(value) < 2**width:
        return [f"i{width} {_number(value)}"]
    wanted = f"an integer from 0 to {2**width - 1}" if width else "no value"
    raise Untranslatable(f"the loop hint '{hint}' takes {wanted}")


def _safe_lengths(arrays: Attribute, branch: Operation, w: Writer) -> Iterator[tuple[str, ...]]:
    """`{a, b = 4}`: no two iterations depend through `a`, and none nearer than 4 through `b`."""
    function = branch.enclosing(FuncOp)
    assert function is not None
    if not isinstance(arrays, DictionaryAttr):
        raise Untranslatable(f"the loop hint '{_ARRAYS}' takes a dictionary, such as {{a = 4}}")
    named = [function.attrs_of_argument(a.index).get(ARRAY) for a in function.body.entry.args]
    for name, length in arrays.entries.items():
        if StringAttr.get(name) not in named:
            raise Untranslatable(f'no argument has the attribute {{{ARRAY} = "{name}"}}')
        group = _index_group(function, StringAttr.get(name), w)
        yield f"llvm.loop.{_ARRAYS}", group, *_operands(_ARRAYS, length, 32 * (length is not UNIT))


def _index_group(function: Operation, name: Attribute, w: Writer) -> str:
    return w.metadata.once((function, name), lambda _: "distinct !{}")


def index_group(address: GEPOp, w: Writer) -> str | None:
    """The group of the accesses to a named array, if the address is one of them."""
    base = address.base
    while isinstance(base.op, (GEPOp, ExtractValueOp)):
        base, position = (base.op.base, ()) if isinstance(base.op, GEPOp) else origin_of(base.op)
        if position:
            return None
    function = base.block.parent_op
    if base.op or not base.block.is_entry or not isinstance(function, FuncOp):
        return None
    name = function.attrs_of_argument(base.index).get(ARRAY)
    return _index_group(function, name, w) if name else None
