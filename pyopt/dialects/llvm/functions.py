"""`llvm.func` and `llvm.return`."""

from __future__ import annotations

from pyopt.dialects.common import functions as common
from pyopt.dialects.llvm import attributes, enums, symbols
from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.parameters import parameter_fault
from pyopt.dialects.llvm.types import VOID, LLVMFunctionType, is_compatible
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Flag, OptionalAttr, OptionalOperand
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.symbols import SYMBOL
from pyopt.ir.types import I32, FunctionType
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class FuncOp(FunctionLike, symbols.GlobalValue):
    function_type = Attr(lc.FUNCTION_TYPE_ATTR)  # type: ignore[assignment]
    linkage = Attr(enums.LINKAGE, default=enums.EXTERNAL)
    sym_visibility = OptionalAttr(c.STRING_ATTR)
    cconv = Attr(enums.CALLING_CONVENTION, "CConv", enums.C_CONVENTION)
    comdat = OptionalAttr(c.SYMBOL_REF)
    personality = OptionalAttr(c.FLAT_SYMBOL_REF)
    garbage_collector = OptionalAttr(c.STRING_ATTR, "garbageCollector")
    passthrough = OptionalAttr(c.ARRAY_ATTR)
    function_entry_count = OptionalAttr(c.I64_ATTR)
    memory_effects = OptionalAttr(attributes.MEMORY_EFFECTS)
    section = OptionalAttr(c.STRING_ATTR)
    alignment = OptionalAttr(c.I64_ATTR)
    vscale_range = OptionalAttr(attributes.VSCALE_RANGE)
    frame_pointer = OptionalAttr(attributes.FRAME_POINTER)
    uwtable_kind = OptionalAttr(enums.UNWIND_TABLE_KIND)

    convergent = Flag()
    no_inline = Flag()
    always_inline = Flag()
    inline_hint = Flag()
    no_unwind = Flag()
    will_return = Flag()
    optimize_none = Flag()
    instrument_function_entry = OptionalAttr(c.STRING_ATTR)
    instrument_function_exit = OptionalAttr(c.STRING_ATTR)

    target_cpu = OptionalAttr(c.STRING_ATTR)
    tune_cpu = OptionalAttr(c.STRING_ATTR)
    target_features = OptionalAttr(attributes.TARGET_FEATURES)
    reciprocal_estimates = OptionalAttr(c.STRING_ATTR)
    prefer_vector_width = OptionalAttr(c.STRING_ATTR)
    no_infs_fp_math = OptionalAttr(c.BOOL_ATTR)
    no_nans_fp_math = OptionalAttr(c.BOOL_ATTR)
    no_signed_zeros_fp_math = OptionalAttr(c.BOOL_ATTR)
    denormal_fp_math = OptionalAttr(c.STRING_ATTR)
    denormal_fp_math_f32 = OptionalAttr(c.STRING_ATTR)
    fp_contract = OptionalAttr(c.STRING_ATTR)

    arm_streaming = Flag()
    arm_locally_streaming = Flag()
    arm_streaming_compatible = Flag()
    arm_new_za = Flag()
    arm_in_za = Flag()
    arm_out_za = Flag()
    arm_inout_za = Flag()
    arm_preserves_za = Flag()

    vec_type_hint = OptionalAttr(attributes.VEC_TYPE_HINT)
    work_group_size_hint = OptionalAttr(c.DENSE_I32_ARRAY)
    reqd_work_group_size = OptionalAttr(c.DENSE_I32_ARRAY)
    intel_reqd_sub_group_size = OptionalAttr(c.I32_ATTR)

    @property
    def signature(self) -> LLVMFunctionType:
        type = self.attrs["function_type"]
        assert isinstance(type, LLVMFunctionType)
        return type

    @property
    def is_interposable(self) -> bool:
        return self.linkage.keyword not in ("external", "internal", "private")


FUNC = define("llvm.func", FuncOp, "", t.ISOLATED, t.AFFINE_SCOPE, t.ALLOCATION_SCOPE, SYMBOL)
FUNC.symbol_verifier(symbols.verify_comdat_use)

_IN_SYNTAX = (
    "sym_name", "function_type", "linkage", "CConv", "visibility_", "unnamed_addr", "comdat",
    "vscale_range",
)  # fmt: skip


@FUNC.parser
def parse_function(p: Parser, state: OpState) -> None:
    state.attrs = symbols.parse_linkage(p)
    state.attrs["unnamed_addr"] = symbols.optional_keyword(p, enums.UNNAMED_ADDR)
    state.attrs["CConv"] = symbols.optional_keyword(p, enums.CALLING_CONVENTION)
    at = p.pos
    arguments, is_variadic = common.parse_variadic_signature(p, state)
    type = state.attrs["function_type"]
    assert isinstance(type, FunctionType)
    if len(type.results) > 1:
        raise p.error("failed to construct function type: expected zero or one function result", at)
    if not all(map(is_compatible, type.inputs)):
        raise p.error(
            "failed to construct function type: expected LLVM type for function arguments", at
        )
    result = type.results[0] if type.results else VOID
    if not is_compatible(result):
        raise p.error(
            f"failed to construct function type: expected LLVM type for function results'{result}'",
            at,
        )
    state.attrs["function_type"] = LLVMFunctionType.get(result, type.inputs, is_variadic)
    if p.accept("vscale_range"):
        state.attrs["vscale_range"] = _parse_vscale_range(p)
    state.attrs |= symbols.parse_comdat(p)
    common.parse_function_body(p, state, arguments, ())


def _parse_vscale_range(p: Parser) -> Attribute:
    p.expect("(")
    least = IntegerAttr.get(p.integer(), I32)
    p.expect(",")
    most = IntegerAttr.get(p.integer(), I32)
    p.expect(")")
    return attributes.VSCALE_RANGE.get(minRange=least, maxRange=most)


@FUNC.printer
def print_function(op: FuncOp, p: Printer) -> str:
    range = op.vscale_range
    text = symbols.spaced(
        op.linkage.keyword if op.linkage is not enums.EXTERNAL else "",
        enums.VISIBILITY.keyword(op.visibility),
        symbols.unnamed_addr_keyword(op),
        op.cconv.keyword if op.cconv is not enums.C_CONVENTION else "",
        common.print_signature(op, p, op.signature.is_variadic),
        f"vscale_range({range['minRange'].value}, {range['maxRange'].value})" if range else "",
        f"comdat({op.comdat})" if op.comdat else "",
    )
    return text + common.print_function_body(op, p, _IN_SYNTAX)


@FUNC.verifier
def verify_function(op: FuncOp) -> None:
    common.verify_function(op)
    _verify_parameters(op)
    linkage = op.linkage.keyword
    if linkage == "common":
        raise op.error("functions cannot have 'common' linkage")
    if op.is_external:
        if linkage not in ("external", "extern_weak"):
            raise op.error("external functions must have 'external' or 'extern_weak' linkage")
        return
    if op.no_inline and op.always_inline:
        raise error(op.loc, "no_inline and always_inline attributes are incompatible")
    if op.optimize_none and not op.no_inline:
        raise op.error("with optimize_none must also be no_inline")
    for index, argument in enumerate(op.body.entry.args):
        if not is_compatible(argument.type):
            raise op.error(f"entry block argument #{index} is not of LLVM type")


def _verify_parameters(op: FuncOp) -> None:
    lists = [(op.signature.inputs, op.arg_attrs, False), (op.signature.results, op.res_attrs, True)]
    for types, dictionaries, is_result in lists:
        for type, attrs in zip(types, common.entries_of(dictionaries, len(types))):
            if fault := parameter_fault(attrs, type, is_result):
                raise error(op.loc, fault)


class ReturnOp(Operation):
    arg = OptionalOperand(lc.ANY)


RETURN = define("llvm.return", ReturnOp, "attr-dict ($arg^ `:` type($arg))?", t.PURE, t.RETURN_LIKE)


@RETURN.verifier
def verify_return(op: ReturnOp) -> None:
    function = op.enclosing(FuncOp)
    if function is None or tuple(op.operand_types) == function.signature.results:
        return
    if function.signature.result is VOID:
        fault = "expected no operands"
    else:
        fault = "mismatching result types" if op.arg else "expected 1 operand"
    raise op.error(fault).note(function.loc, "when returning from function")
