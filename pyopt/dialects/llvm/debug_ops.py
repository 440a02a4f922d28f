"""The ops that tell a debugger where a variable or a label is, and the scope in a location."""

from __future__ import annotations

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm import debug_info
from pyopt.dialects.llvm.records import RecordAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand
from pyopt.ir.locations import CallSiteLocation, FusedLocation, Location, NameLocation


class DebugVariableOp(Operation):
    value = Operand(lc.ANY)
    variable = Attr(debug_info.LOCAL_VARIABLE, "varInfo")
    expression = Attr(debug_info.EXPRESSION, "locationExpr", debug_info.NO_EXPRESSION)


class DebugLabelOp(Operation):
    label = Attr(debug_info.LABEL)


_VARIABLE = "$variable ($expression^)? `=` $value `:` type($value) attr-dict"
DEBUG_VALUE = define("llvm.intr.dbg.value", DebugVariableOp, _VARIABLE)
DEBUG_DECLARE = define("llvm.intr.dbg.declare", DebugVariableOp, _VARIABLE, value=lc.POINTER)
DEBUG_LABEL = define(
    "llvm.intr.dbg.label", DebugLabelOp, 'custom<Stripped>($label, "di_label") attr-dict'
)


def subprogram_in(location: Location) -> RecordAttr | None:
    """A function's debug info is fused into its location."""
    location, inner = location.resolve(), list[Location]()
    if isinstance(location, FusedLocation):
        if isinstance(location.metadata, RecordAttr) and debug_info.SUBPROGRAM.admits(
            location.metadata
        ):
            return location.metadata
        inner += location.parts
    elif isinstance(location, NameLocation):
        inner = [location.child]
    elif isinstance(location, CallSiteLocation):
        inner = [location.callee, location.caller]
    return next(filter(None, map(subprogram_in, inner)), None)
