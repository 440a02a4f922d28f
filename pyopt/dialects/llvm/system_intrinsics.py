"""The intrinsics for memory, the stack, hints to the optimizer, traps and coroutines."""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.attributes import ALIAS_SCOPE
from pyopt.dialects.llvm.bundles import Bundled, parse_bundles, print_bundles, verify_bundles
from pyopt.dialects.llvm.intrinsics import RESULT, IntrinsicOp, flag, intrinsic, intrinsics
from pyopt.dialects.llvm.memory import AnnotatedAccess
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.definition import define
from pyopt.ir.effects import Effect
from pyopt.ir.fields import READ, WRITE, Attr, Operand, Operands, OptionalAttr, Result
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import F64, I8
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

_POINTER: Final = Operand(lc.POINTER)
_POINTER_RESULT: Final = Result(lc.POINTER)
_INTEGER: Final = Operand(c.SIGNLESS_INTEGER)
_I32: Final = Operand(c.I32)
_I1: Final = Operand(c.I1)
_TOKEN: Final = Operand(lc.TOKEN)
_ON_POINTER: Final = "$ptr attr-dict `:` type($ptr)"
_NULLARY: Final = "attr-dict `:` type($result)"
_PLAIN: Final = "operands attr-dict `:` functional-type(operands, results)"


class MemoryIntrinsicOp(AnnotatedAccess):
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)


def _effects(op: Any) -> list[Effect] | None:
    if op.is_volatile.value:
        return None
    return [Effect(WRITE, op.dst), *([Effect(READ, op.src)] if hasattr(op, "src") else [])]


def _fills(names: str, overloaded: str, **fields: Any) -> None:
    fields = {"dst": _POINTER, **fields, "is_volatile": flag("isVolatile")}
    intrinsics(names, overloaded, "", base_class=MemoryIntrinsicOp, **fields)
    for name in names.split():
        intrinsic(name).effects(_effects)


_CONSTANT_LENGTH: Final = Attr(c.instance(IntegerAttr, "arbitrary integer attribute"))
_fills("memcpy memmove", "dst src len", src=_POINTER, len=_INTEGER)
_fills("memcpy.inline", "dst src len", src=_POINTER, len=_CONSTANT_LENGTH)
_fills("memset", "dst len", val=Operand(c.I8), len=_INTEGER)
_fills("memset.inline", "dst len", val=Operand(c.I8), len=_CONSTANT_LENGTH)

_NUMBER: Final = Attr(c.I32_ATTR)
intrinsics("prefetch", "addr", "", addr=_POINTER, rw=_NUMBER, hint=_NUMBER, cache=_NUMBER)
intrinsics(
    "ptrmask",
    "ptr mask",
    _PLAIN,
    t.PURE,
    t.all_types_match("ptr", "result", summary="all of {ptr, res} have same type"),
    ptr=Operand(lc.POINTERS),
    mask=Operand(lc.scalar_or_vector(c.INTEGER)),
    result=Result(lc.POINTERS),
)
intrinsics("threadlocal.address", "ptr", "", t.PURE, ptr=_POINTER, result=RESULT)
intrinsics(
    "lifetime.start lifetime.end stackrestore vastart vaend", "ptr", _ON_POINTER, ptr=_POINTER
)
intrinsics("stacksave", "result", _NULLARY, result=RESULT)
intrinsics(
    "vacopy",
    "dest",
    "$source `to` $dest attr-dict `:` type(operands)",
    dest=_POINTER,
    source=_POINTER,
)
intrinsics("eh.typeid.for", "ptr", _PLAIN, ptr=_POINTER, result=RESULT)

# Promises and hints

intrinsics(
    "invariant.start",
    "ptr",
    f"$size `,` {_ON_POINTER}",
    size=Attr(c.I64_ATTR),
    ptr=_POINTER,
    result=Result(lc.DEFAULT_POINTER),
)
intrinsics(
    "invariant.end",
    "ptr",
    f"$start `,` $size `,` {_ON_POINTER}",
    start=Operand(lc.DEFAULT_POINTER),
    size=Attr(c.I64_ATTR),
    ptr=_POINTER,
)
intrinsics(
    "launder.invariant.group strip.invariant.group",
    "ptr",
    _ON_POINTER,
    t.SAME_TYPE,
    ptr=_POINTER,
    result=_POINTER_RESULT,
)
intrinsics(
    "experimental.noalias.scope.decl",
    "",
    'custom<Stripped>($scope, "alias_scope") attr-dict',
    scope=Attr(ALIAS_SCOPE),
)
intrinsics(
    "ssa.copy", "a", "$a attr-dict `:` type($a)", t.PURE, t.SAME_TYPE, a=Operand(), result=RESULT
)
intrinsics("is.constant", "a", "", t.PURE, a=Operand(lc.ANY), result=Result(c.I1))
intrinsics(
    "expect",
    "val",
    "$val `,` $expected attr-dict `:` type($val)",
    t.PURE,
    t.SAME_TYPE,
    val=_INTEGER,
    expected=_INTEGER,
    result=RESULT,
)
DIRECTIVES["Probability"] = Directive(
    lambda p: p.attribute(F64), lambda op, p, value: p.show(value).removesuffix(" : f64")
)
intrinsics(
    "expect.with.probability",
    "val",
    "$val `,` $expected `,` custom<Probability>($prob) attr-dict `:` type($val)",
    t.PURE,
    t.all_types_match(
        "val", "expected", "result", summary="all of {val, expected, res} have same type"
    ),
    val=_INTEGER,
    expected=_INTEGER,
    prob=Attr(c.instance(FloatAttr, "64-bit float attribute", lambda attr: attr.type is F64)),
    result=RESULT,
)


class AssumeOp(IntrinsicOp, Bundled):
    cond = Operand(c.I1)
    bundle_operands = Operands(lc.ANY)


ASSUME = define("llvm.intr.assume", AssumeOp)
ASSUME.type_verifier(verify_bundles)


@ASSUME.parser
def parse_assume(p: Parser, state: OpState) -> None:
    condition, bundled = p.operand(), parse_bundles(p, state)
    state.operands = [p.resolve(condition, p.colon_type()), *bundled]
    state.attrs |= p.attr_dict()


@ASSUME.printer
def print_assume(op: AssumeOp, p: Printer) -> str:
    return f" {p.name(op.cond)}{print_bundles(op, p)} : i1{p.attr_dict(op.discardable_attrs())}"


_SOURCE: Final[dict[str, Any]] = {"annotation": _POINTER, "fileName": _POINTER, "line": _I32}
_SAME_STRINGS: Final = t.all_types_match("annotation", "fileName", "attr")
intrinsics(
    "var.annotation", "val annotation", "", _SAME_STRINGS, val=_POINTER, **_SOURCE, attr=_POINTER
)
intrinsics(
    "ptr.annotation",
    "result annotation",
    "",
    t.all_types_match("result", "ptr", summary="all of {res, ptr} have same type"),
    _SAME_STRINGS,
    ptr=_POINTER,
    **_SOURCE,
    attr=_POINTER,
    result=_POINTER_RESULT,
)
intrinsics(
    "annotation",
    "result annotation",
    "",
    t.all_types_match("result", "integer", summary="all of {res, integer} have same type"),
    t.all_types_match("annotation", "fileName"),
    integer=_INTEGER,
    **_SOURCE,
    result=Result(c.SIGNLESS_INTEGER),
)

# Traps


def _parse_failure_kind(p: Parser) -> Any:
    p.expect("<")
    kind = p.attr_dict().get("failureKind")
    p.expect(">")
    return kind


DIRECTIVES["FailureKind"] = Directive(
    _parse_failure_kind,
    lambda op, p, kind: f"<{p.show(DictionaryAttr.get({'failureKind': kind}))}>",
)
intrinsics("trap debugtrap", "", "attr-dict")
intrinsics(
    "ubsantrap",
    "",
    "custom<FailureKind>($failure_kind) attr-dict",
    failure_kind=Attr(c.IntegerOf(I8, "8-bit signless integer attribute"), "failureKind"),
)

# Coroutines

intrinsics(
    "coro.id",
    "",
    _PLAIN,
    align=_I32,
    promise=_POINTER,
    code=_POINTER,
    parts=_POINTER,
    result=RESULT,
)
intrinsics("coro.begin coro.free", "", _PLAIN, id=_TOKEN, ptr=_POINTER, result=RESULT)
intrinsics("coro.size coro.align", "result", _NULLARY, result=RESULT)
intrinsics("coro.save", "", _PLAIN, ptr=_POINTER, result=RESULT)
intrinsics(
    "coro.suspend", "", f"$save `,` $final {_NULLARY}", save=_TOKEN, final=_I1, result=RESULT
)
intrinsics("coro.end", "", _PLAIN, ptr=_POINTER, unwind=_I1, returned=_TOKEN, result=RESULT)
intrinsics("coro.resume", "", _ON_POINTER, ptr=_POINTER)
intrinsics(
    "coro.promise", "", _PLAIN, ptr=_POINTER, align=_I32, is_from=_I1, result=_POINTER_RESULT
)
