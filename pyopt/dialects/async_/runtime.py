"""What tasks are lowered to: coroutines, and calls of the async runtime."""

from __future__ import annotations

from pyopt.dialects.async_.tasks import AddToGroupOp, CreateGroupOp
from pyopt.dialects.async_.types import (
    IS_ASYNC,
    IS_CORO_HANDLE,
    IS_CORO_ID,
    IS_CORO_STATE,
    IS_VALUE,
    IS_VALUE_OR_TOKEN,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand, Result, Successor
from pyopt.ir.types import I64

_TYPED = "attr-dict `:` type($operand)"
_STORAGE = "$storage attr-dict `:` custom<AsyncValue>(type($storage))"


class NullaryOp(Operation):
    result = Result()


class UnaryOp(Operation):
    operand = Operand(IS_ASYNC)


class QueryOp(UnaryOp):
    result = Result()


class WithHandleOp(UnaryOp):
    handle = Operand(IS_CORO_HANDLE)


class SuspendOp(Operation):
    state = Operand(IS_CORO_STATE)
    suspend = Successor()
    resume = Successor()
    cleanup = Successor()


class RefCountOp(UnaryOp):
    count = Attr(c.IntegerOf(I64, f"{c.I64_ATTR.summary} whose value is positive", lambda n: n > 0))


class StoreOp(Operation):
    value = Operand()
    storage = Operand(IS_VALUE)


class LoadOp(Operation):
    storage = Operand(IS_VALUE)
    result = Result()


def _is_payload(name: str) -> t.Trait:
    summary = "type of 'value' matches element type of 'storage'"
    return t.type_follows(name, "storage", lambda storage: storage.payload, summary)


define("async.coro.id", NullaryOp, "attr-dict", result=IS_CORO_ID)
define("async.coro.begin", QueryOp, "$operand attr-dict", operand=IS_CORO_ID, result=IS_CORO_HANDLE)
define("async.coro.free", WithHandleOp, "$operand `,` $handle attr-dict", operand=IS_CORO_ID)
define("async.coro.end", UnaryOp, "$operand attr-dict", operand=IS_CORO_HANDLE)
define(
    "async.coro.save", QueryOp, "$operand attr-dict", operand=IS_CORO_HANDLE, result=IS_CORO_STATE
)
define(
    "async.coro.suspend",
    SuspendOp,
    "$state `,` $suspend `,` $resume `,` $cleanup attr-dict",
    t.TERMINATOR,
)

define("async.runtime.create", NullaryOp, "attr-dict `:` type($result)", result=IS_VALUE_OR_TOKEN)
define("async.runtime.create_group", CreateGroupOp, "$size `:` type($result) attr-dict")
define("async.runtime.add_to_group", AddToGroupOp, f"$operand `,` $group {_TYPED}")
define("async.runtime.set_available", UnaryOp, f"$operand {_TYPED}", operand=IS_VALUE_OR_TOKEN)
define("async.runtime.set_error", UnaryOp, f"$operand {_TYPED}", operand=IS_VALUE_OR_TOKEN)
define("async.runtime.is_error", QueryOp, f"$operand {_TYPED}", result=c.I1)
define("async.runtime.await", UnaryOp, f"$operand {_TYPED}")
define("async.runtime.resume", UnaryOp, "$operand attr-dict", operand=IS_CORO_HANDLE)
define("async.runtime.await_and_resume", WithHandleOp, f"$operand `,` $handle {_TYPED}")
define(
    "async.runtime.store",
    StoreOp,
    f"$value `,` {_STORAGE}",
    _is_payload("value"),
)
define("async.runtime.load", LoadOp, _STORAGE, _is_payload("result"))
define("async.runtime.add_ref", RefCountOp, f"$operand {_TYPED}")
define("async.runtime.drop_ref", RefCountOp, f"$operand {_TYPED}")
define("async.runtime.num_worker_threads", NullaryOp, "attr-dict `:` type($result)", result=c.INDEX)
