"""Calls of functions, and of intrinsics by name.

%r = llvm.call fastcc tail @f(%a) ["bundle"(%b : i32)] : (i32) -> i32
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.common import functions as common
from pyopt.dialects.llvm import attributes, enums
from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.arithmetic import fastmath_field
from pyopt.dialects.llvm.bundles import Bundled, parse_bundles, print_bundles, verify_bundles
from pyopt.dialects.llvm.debug_ops import subprogram_in
from pyopt.dialects.llvm.functions import FuncOp
from pyopt.dialects.llvm.memory import AnnotatedAccess
from pyopt.dialects.llvm.symbols import optional_keyword, spaced
from pyopt.dialects.llvm.types import VOID, LLVMFunctionType, is_pointer
from pyopt.ir import constraints as c
from pyopt.ir.attributes import StringAttr, SymbolRefAttr
from pyopt.ir.core import Value
from pyopt.ir.definition import define, segment_sizes
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import OPERAND_SEGMENTS, Attr, Flag, Operands, OptionalAttr, OptionalResult
from pyopt.ir.interfaces import CallLike
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.ir.symbols import SymbolTables
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

# Of a call's attributes, those that its syntax shows outside the dictionary.
IN_SYNTAX: Final = (
    "callee", "intrin", "CConv", "TailCallKind", "var_callee_type", "arg_attrs", "res_attrs",
    "op_bundle_sizes", "op_bundle_tags", OPERAND_SEGMENTS,
)  # fmt: skip


class AnyCall(Bundled):
    args = Operands(lc.ANY)  # those of an indirect call start with the function's address
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    result = OptionalResult(lc.ANY)  # type: ignore[assignment]


class FunctionCall(AnyCall, CallLike):
    callee = OptionalAttr(c.FLAT_SYMBOL_REF)
    var_callee_type = OptionalAttr(lc.FUNCTION_TYPE_ATTR)
    cconv = Attr(enums.CALLING_CONVENTION, "CConv", enums.C_CONVENTION)

    @property
    def target(self) -> SymbolRefAttr | Value:
        return self.callee or self.args[0]

    @property
    def arguments(self) -> list[Value]:
        return self.args if self.callee else self.args[1:]

    @property
    def callee_type(self) -> LLVMFunctionType:
        result = self.results[0].type if self.results else VOID
        return self.var_callee_type or LLVMFunctionType.get(
            result, [a.type for a in self.arguments]
        )


def parse_callee(p: Parser, state: OpState) -> list[int]:
    """`@f(%a)` or `%f(%a)`"""
    if p.at_operand():
        return [p.operand(), *p.operands("()")]
    state.attrs["callee"] = SymbolRefAttr.get(p.symbol_name())
    return p.operands("()")


def print_callee(op: FunctionCall, p: Printer) -> str:
    return f"{op.callee or p.name(op.args[0])}({p.names(op.arguments)})"


def parse_call_end(
    p: Parser, state: OpState, refs: list[int], *passed: list[Value], is_direct: bool
) -> None:
    """All after the arguments and successors. `passed` are the operands of the successors."""
    if p.accept("vararg"):
        p.expect("(")
        state.attrs["var_callee_type"] = p.type()
        p.expect(")")
    bundled = parse_bundles(p, state)
    state.attrs |= p.attr_dict()
    p.expect(":")
    at, address = p.pos, []
    if not is_direct:
        address = [p.type()]
        if not p.accept(","):
            raise p.error("expected indirect call to have 2 trailing types", at)
    if p.peek() != "(":
        raise p.error("expected trailing function type", at)
    inputs = common.parse_results(p)
    p.expect("->")
    type = common.split_signature(state, inputs, common.parse_results(p))
    if len(type.results) > 1:
        raise p.error("expected function with 0 or 1 result", at)
    if VOID in type.results:
        raise p.error("expected a non-void result type", at)
    args = p.resolve_each(refs, [*address, *type.inputs], p.op_start)
    groups = [args, *passed, bundled]
    state.operands = [value for group in groups for value in group]
    state.attrs[OPERAND_SEGMENTS] = segment_sizes(groups)
    state.types = list(type.results)


def print_call_end(op: AnyCall, p: Printer, arguments: Sequence[Value]) -> str:
    variadic = op.attrs.get("var_callee_type")
    text = (f" vararg({p.show(variadic)})" if variadic else "") + print_bundles(op, p)
    attrs = {key: attr for key, attr in op.attrs.items() if attr is not enums.NO_FASTMATH}
    text += f"{p.attr_dict(attrs, IN_SYNTAX)} : "
    if len(arguments) < len(op.args):
        text += f"{p.show(op.args[0].type)}, "
    inputs = common.print_types([argument.type for argument in arguments], op.arg_attrs, p)
    return f"{text}({inputs}) -> {common.print_results(op.result_types, op.res_attrs, p)}"


def verify_call_types(op: FunctionCall) -> None:
    verify_bundles(op)
    if not op.callee and not op.args:
        raise op.error("must have either a `callee` attribute or at least an operand")
    if not op.callee and not is_pointer(op.args[0].type):
        raise op.error(f"indirect call expects a pointer as callee: '{op.args[0].type}'")
    type = op.var_callee_type
    if type is None:
        return
    if not type.is_variadic:
        raise op.error("expected var_callee_type to be a variadic function type")
    if len(type.inputs) > len(op.arguments):
        raise op.error(f"expected var_callee_type to have at most {len(op.arguments)} parameters")
    for wanted, argument in zip(type.inputs, op.arguments):
        if wanted is not argument.type:
            raise op.error(
                f"var_callee_type parameter type mismatch: '{wanted}' != '{argument.type}'"
            )
    if not op.results and type.result is not VOID:
        raise op.error("expected var_callee_type to return void")
    if op.results and type.result is not op.results[0].type:
        raise op.error(
            f"var_callee_type return type mismatch: '{type.result}' != '{op.results[0].type}'"
        )


class CallOp(FunctionCall, AnnotatedAccess):
    bundle_operands = Operands(lc.ANY)
    fastmath = fastmath_field()
    tail_call_kind = Attr(enums.TAIL_CALL_KIND, "TailCallKind", enums.NO_TAIL_CALL_KIND)
    memory_effects = OptionalAttr(attributes.MEMORY_EFFECTS)
    convergent = Flag()
    no_unwind = Flag()
    will_return = Flag()
    no_inline = Flag()
    always_inline = Flag()
    inline_hint = Flag()


CALL = define("llvm.call", CallOp)
CALL.type_verifier(verify_call_types)


@CALL.parser
def parse_call(p: Parser, state: OpState) -> None:
    state.attrs["CConv"] = optional_keyword(p, enums.CALLING_CONVENTION)
    state.attrs["TailCallKind"] = optional_keyword(p, enums.TAIL_CALL_KIND)
    refs = parse_callee(p, state)
    parse_call_end(p, state, refs, is_direct="callee" in state.attrs)


@CALL.printer
def print_call(op: CallOp, p: Printer) -> str:
    keywords = [kind.keyword for kind in (op.cconv, op.tail_call_kind) if kind.value]
    return spaced(*keywords, print_callee(op, p)) + print_call_end(op, p, op.arguments)


def _type_of_callee(op: CallOp, name: SymbolRefAttr, symbols: SymbolTables) -> LLVMFunctionType:
    callee = symbols.lookup(op, name)
    if callee is None:
        raise op.error(f"'{name.value}' does not reference a symbol in the current scope")
    keys = {
        "llvm.func": "function_type",
        "llvm.mlir.ifunc": "i_func_type",
        "llvm.mlir.alias": "alias_type",
    }
    if callee.name not in keys:
        raise op.error(f"'{name.value}' does not reference a valid LLVM function, IFunc, or alias")
    type = callee.attrs.get(keys[callee.name])
    if not isinstance(type, LLVMFunctionType):
        raise op.error(f"callee does not have a functional type: '{type}'")
    return type


@CALL.symbol_verifier
def verify_callee(op: CallOp, symbols: SymbolTables) -> None:
    if op.callee is None:
        return
    type, count = _type_of_callee(op, op.callee, symbols), len(op.args)
    if type.is_variadic and op.var_callee_type is None:
        raise op.error("missing var_callee_type attribute for vararg call")
    if not type.is_variadic and count != len(type.inputs):
        raise op.error(
            f"incorrect number of operands ({count}) for callee (expecting: {len(type.inputs)})"
        )
    if count < len(type.inputs):
        raise op.error(
            f"incorrect number of operands ({count}) for varargs callee "
            f"(expecting at least: {len(type.inputs)})"
        )
    for index, (argument, wanted) in enumerate(zip(op.args, type.inputs)):
        if argument.type is not wanted:
            raise op.error(
                f"operand type mismatch for operand {index}: '{argument.type}' != '{wanted}'"
            )
    if not op.results and type.result is not VOID:
        raise op.error("expected function call to produce a value")
    if op.results and type.result is VOID:
        raise op.error("calling function with void result must not produce values")
    if op.results and op.results[0].type is not type.result:
        raise op.error(f"result type mismatch: '{op.results[0].type}' != '{type.result}'")


@CALL.symbol_verifier
def verify_call_location(op: CallOp, symbols: SymbolTables) -> None:
    if op.loc is not UNKNOWN_LOCATION or op.callee is None:
        return
    caller, callee = op.enclosing(FuncOp), symbols.lookup(op, op.callee)
    if not (caller and isinstance(callee, FuncOp)) or callee.is_external:
        return
    if subprogram_in(caller.loc) and subprogram_in(callee.loc):
        raise error(
            op.loc,
            "inlinable function call in a function with a DISubprogram location must have a "
            "debug location",
        )


class CallIntrinsicOp(AnyCall):
    bundle_operands = Operands(lc.ANY)
    intrin = Attr(c.STRING_ATTR)
    fastmath = fastmath_field()


CALL_INTRINSIC = define("llvm.call_intrinsic", CallIntrinsicOp)


@CALL_INTRINSIC.parser
def parse_intrinsic_call(p: Parser, state: OpState) -> None:
    state.attrs["intrin"] = StringAttr.get(p.string())
    parse_call_end(p, state, p.operands("()"), is_direct=True)


@CALL_INTRINSIC.printer
def print_intrinsic_call(op: CallIntrinsicOp, p: Printer) -> str:
    return f" {op.intrin}({p.names(op.args)}){print_call_end(op, p, op.args)}"


@CALL_INTRINSIC.type_verifier
def verify_intrinsic_call(op: CallIntrinsicOp) -> None:
    if not op.intrin.value.startswith("llvm."):
        raise op.error("intrinsic name must start with 'llvm.'")
    verify_bundles(op)
