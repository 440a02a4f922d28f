"""Turns a failed `cf.assert` into an exception, so that it does not end the process.

The call is made under `setjmp`, and the assertion jumps back with its message.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any, Final

from pyopt.execute.native import codegen
from pyopt.execute.native.process import LIBC

HANDLER: Final = "pyopt.assertion_failed"

# Under `@key`, each thread has the address of its {message, jmp_buf}.
_SOURCE: Final = """
@key = global i64 0

declare i32 @pthread_setspecific(i64, ptr)
declare ptr @pthread_getspecific(i64)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn

define ptr @guard(ptr %wrapper, ptr %arguments, ptr %results) {
  %message = alloca [1024 x i8], align 16
  %state = getelementptr i8, ptr %message, i64 16
  %key = load i64, ptr @key
  call i32 @pthread_setspecific(i64 %key, ptr %message)
  %jumps = call i32 @_setjmp(ptr %state) returns_twice
  %has_failed = icmp ne i32 %jumps, 0
  br i1 %has_failed, label %failed, label %run
run:
  call void %wrapper(ptr %arguments, ptr %results)
  ret ptr null
failed:
  %text = load volatile ptr, ptr %message
  ret ptr %text
}

define void @pyopt.assertion_failed(ptr %text) {
  %key = load i64, ptr @key
  %message = call ptr @pthread_getspecific(i64 %key)
  %state = getelementptr i8, ptr %message, i64 16
  store ptr %text, ptr %message
  call void @_longjmp(ptr %state, i32 1)
  unreachable
}
"""


@cache
def _loaded() -> Any:
    addresses = codegen.link(codegen.compile_text(_SOURCE, 0), {}, ["key", "guard", HANDLER])
    LIBC.pthread_key_create(ctypes.c_void_p(addresses["key"]), None)
    return addresses


def handler_address() -> int:
    return int(_loaded()[HANDLER])


def guarded(wrapper: int) -> Callable[[Any, Any], bytes | None]:
    """Like the wrapper at that address, but it returns the message of an assertion that fails."""
    text = ctypes.c_char_p
    guard = ctypes.CFUNCTYPE(text, ctypes.c_void_p, text, text)(_loaded()["guard"])
    return lambda arguments, results: guard(wrapper, arguments, results)
