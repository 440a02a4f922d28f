"""Runs an entry point as mlir-runner does: it takes no arguments, and one number may come back."""

from __future__ import annotations

from typing import Final

from pyopt.execute.interpreter.stops import InputError
from pyopt.execute.interpreter.values import wrapped
from pyopt.execute.native.library import FailedAssertion, Library, Options
from pyopt.execute.native.process import Crash, in_child
from pyopt.execute.native.runtime import Runtime
from pyopt.execute.native.timing import Timer
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import F32

VOID: Final = "void"
RESULT_TYPES: Final = ("f32", "i32", "i64", VOID)


def result_type(function: FunctionLike) -> str | None:
    """As `-entry-point-result` names it; None if mlir-runner could not call the function."""
    type = function.function_type
    name = " ".join(map(str, type.results)) or VOID
    return name if name in RESULT_TYPES and not type.inputs else None


def require_entry_point(function: FunctionLike, result: str) -> None:
    if function.function_type.inputs:
        raise InputError("JIT can't invoke a main function expecting arguments")
    if result_type(function) != result:
        single = f"only single {result} function result supported"
        raise InputError("expected void function" if result == VOID else single)


def run_entry_point(
    function: FunctionLike, options: Options, is_timed: bool = False
) -> tuple[str, list[float]]:
    """What follows the program's own output, and the times. Raises `Exit` if the program does."""
    table = function.parent_op
    ops = table.children() if table else [function]
    library = Library(ops, [function], options, Runtime(shows_nan_signs=True))
    call = library.prepare_call(function.sym_name.value, ())

    def run() -> tuple[list[int], list[float]]:
        library.construct()
        timer = Timer(library.mutable_memory()) if is_timed else None
        call()
        results = call.results()
        if timer is None:
            library.destruct()
        return results, timer.repeat(call) if timer else []

    try:
        results, times = in_child(run)
    except (Crash, FailedAssertion) as stop:
        raise library.locate(stop, function).as_error() from None
    lines = [
        f"{F32.format.to_float(raw):e}\n" if type is F32 else f"{wrapped(raw, type)}\n"
        for raw, type in zip(results, function.function_type.results)
    ]
    return "".join(lines), times
