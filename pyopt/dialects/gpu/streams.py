"""What the host asks of a device, perhaps without waiting: `%t = gpu.memcpy async [%u] ...`."""

from __future__ import annotations

from typing import Any, TypeVar

from pyopt.dialects.common.shapes import check_dynamic_sizes, memref_type
from pyopt.dialects.gpu.types import IS_TOKEN, TOKEN
from pyopt.dialects.memref.allocation import symbol_count
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef, define
from pyopt.ir.effects import Effect
from pyopt.ir.fields import (
    ALLOCATE,
    FREE,
    READ,
    WRITE,
    Flag,
    Operand,
    Operands,
    OptionalResult,
    Result,
)
from pyopt.ir.types import MemRefType, Type, compatible_shapes, element_type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref


class AsyncOp(Operation):
    """Starts once its dependencies are done. With a token, its last result, the host goes on."""

    dependencies = Operands(IS_TOKEN)


O = TypeVar("O", bound=AsyncOp)  # noqa: E741


def parse_dependencies(p: Parser) -> tuple[list[Type], list[Ref]]:
    """`async [%a, %b]`, of which both parts are optional."""
    if p.peek() == "async" and p.tokens[p.op_start - 1] != "=":
        raise p.error("needs to be named when marked 'async'")
    token = [TOKEN] if p.accept("async") else []
    return token, p.operands("[]") if p.peek() == "[" else []


def print_dependencies(op: Operation, p: Printer, token: Any, dependencies: list[Value]) -> str:
    parts = ["async"] * bool(token) + [f"[{p.names(dependencies)}]"] * bool(dependencies)
    return " ".join(parts)


DIRECTIVES["AsyncDependencies"] = Directive(parse_dependencies, print_dependencies)


def async_op(
    name: str, kind: type[O], format: str, *traits: t.Trait, **refined: c.Constraint[Any]
) -> OpDef[O]:
    prefix = "custom<AsyncDependencies>(type($token), $dependencies)"
    return define(f"gpu.{name}", kind, f"{prefix} {format}", t.SYNCHRONIZES, *traits, **refined)


class WaitOp(AsyncOp):
    token = OptionalResult(IS_TOKEN)


WAIT = async_op("wait", WaitOp, "attr-dict")


class AllocOp(AsyncOp):
    dynamic_sizes = Operands(c.INDEX)
    symbol_operands = Operands(c.INDEX)
    host_shared = Flag("hostShared")
    memref = Result(c.MEMREF, ALLOCATE)
    token = OptionalResult(IS_TOKEN)


ALLOC = async_op(
    "alloc",
    AllocOp,
    "(` ` `host_shared` $host_shared^)? ` ` `(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)? "
    "attr-dict `:` type($memref)",
    t.Named("memref", "asyncToken"),
)


@ALLOC.type_verifier
def verify_alloc(op: AllocOp) -> None:
    check_dynamic_sizes(op, op.dynamic_sizes)
    if len(op.symbol_operands) != symbol_count(memref_type(op.memref)):
        raise op.error("symbol operand count does not equal memref symbol count")


class DeallocOp(AsyncOp):
    memref = Operand(c.MEMREF, FREE)
    token = OptionalResult(IS_TOKEN)


DEALLOC = async_op("dealloc", DeallocOp, "$memref attr-dict `:` type($memref)")


class MemcpyOp(AsyncOp):
    dst = Operand(c.MEMREF, WRITE)
    src = Operand(c.MEMREF, READ)
    token = OptionalResult(IS_TOKEN)


MEMCPY = async_op("memcpy", MemcpyOp, "$dst `,` $src `:` type($dst) `,` type($src) attr-dict")


@MEMCPY.type_verifier
def verify_memcpy(op: MemcpyOp) -> None:
    if element_type(op.src.type) is not element_type(op.dst.type):
        raise op.error("arguments have incompatible element type")
    if not compatible_shapes(op.src.type, op.dst.type):
        raise op.error("arguments have incompatible shape")


class MemsetOp(AsyncOp):
    dst = Operand(c.MEMREF, WRITE)
    value = Operand()
    token = OptionalResult(IS_TOKEN)


MEMSET = async_op(
    "memset",
    MemsetOp,
    "$dst `,` $value `:` type($dst) `,` type($value) attr-dict",
    t.holds(
        lambda op: element_type(op.dst.type) is element_type(op.value.type),
        "all of {dst, value} have same element type",
    ),
)


class HostRegisterOp(Operation):
    value = Operand(c.shaped(MemRefType, "unranked.memref", c.ANY, lambda m: not m.has_rank))


HOST_REGISTER, HOST_UNREGISTER = (
    define(f"gpu.{name}", HostRegisterOp, "$value attr-dict `:` type($value)")
    for name in ("host_register", "host_unregister")
)


class SetDefaultDeviceOp(Operation):
    device = Operand(c.I32)


SET_DEFAULT_DEVICE = define("gpu.set_default_device", SetDefaultDeviceOp, "attr-dict $device")
SET_DEFAULT_DEVICE.effects(lambda op: [Effect(WRITE)])
