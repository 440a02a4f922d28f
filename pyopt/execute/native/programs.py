"""Runs a function natively on the interpreter's `Inputs`, and gives the interpreter's `Outcome`.

    native = NativeProgram(program)             # compiles once
    outcome = native.run(inputs, seconds=2)     # each run has a process of its own

Native code has no poison, and most undefined behaviour goes unnoticed in it.
"""

from __future__ import annotations

from contextlib import nullcontext
from math import inf
from tempfile import TemporaryFile

from pyopt.execute.arrays import storage_size
from pyopt.execute.interpreter.inputs import Inputs, Window
from pyopt.execute.interpreter.memory import OUTSIDE, Allocation, Lifetime, Store, View, blank_store
from pyopt.execute.interpreter.outcomes import PRINT, Event, Outcome, Typed
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.stops import Stop, Unsupported
from pyopt.execute.interpreter.values import POISON, Datum, Grid, scalar_range
from pyopt.execute.native import support
from pyopt.execute.native.invocation import Invocation, Report, Returned
from pyopt.execute.native.library import Library, Options
from pyopt.execute.native.process import in_child
from pyopt.execute.native.runtime import Runtime
from pyopt.execute.native.stores import NativeStore, element_size, to_bytes
from pyopt.ir.attributes import format_symbol
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import MemRefType, OpaqueType, ShapedType, Type


class NativeProgram:
    """With `options`, it runs for the user: it may call external code, prints directly, and
    IR that cannot be compiled is a `DiagnosticError`.

    Without, it runs for the checker: its output becomes one event of the trace, and both
    external calls and IR that cannot be compiled are `Unsupported`.
    """

    def __init__(self, program: Program, options: Options | None = None) -> None:
        self.program = program
        self.is_observed = options is None
        self.times: list[float] = []  # of the last run that was timed
        function = program.function
        try:
            self._check()
            runtime = Runtime(shows_nan_signs=False)
            overrides = self._overrides()
            self.library = Library(
                program.reached, [function], options or Options(), runtime, overrides
            )
        except Unsupported as stop:
            if self.is_observed:
                raise stop.at(function) from None
            raise stop.at(function).as_error() from None
        except DiagnosticError as failure:
            if not self.is_observed:
                raise
            raise Unsupported(f"this natively: {failure.diagnostics[0].message}").at(
                function
            ) from None
        names = [name for op in program.reached if (name := symbol_name(op)) is not None]
        places = {format_symbol(name): self.library.bytes_of(name) for name in names}
        known = program.scope.globals
        self.globals = {n: place for n, place in places.items() if place is not None and n in known}

    def _check(self) -> None:
        type = self.program.signature
        for passed in [*type.inputs, *type.results]:
            _check_passed(passed)
        for op in self.program.reached:
            if self.is_observed and isinstance(op, FunctionLike) and op.is_external:
                raise Unsupported(f"a call of {format_symbol(op.sym_name.value)} natively").at(op)
        for variable in self.program.scope.variables.values():
            element_size(variable.type)

    def _overrides(self) -> dict[str, int]:
        """Replaces `free`, so that the outcome can say which arguments are freed."""
        has_memrefs = any(isinstance(type, MemRefType) for type in self.program.signature.inputs)
        return {"free": support.address_of(support.TRACKING_FREE)} if has_memrefs else {}

    def run(self, inputs: Inputs, seconds: float = inf, is_timed: bool = False) -> Outcome:
        """`seconds` limits the CPU time. A `process.Crash` is the outcome's `stop`."""
        function, scope = self.program.function, self.program.scope
        stores = dict(inputs.buffers)
        stores |= {n: scope.initial_store(n) for n in scope.variables if n not in stores}
        stores = {name: _without_poison(store, name) for name, store in stores.items()}
        used = {a.buffer for a in inputs.arguments if isinstance(a, Window)}.union(self.globals)
        before = {name: to_bytes(store) for name, store in stores.items() if name in used}
        invocation = Invocation(self.library, self.program, inputs.arguments, before, self.globals)
        outcome = Outcome(dict(stores))
        outcome.initial = stores
        with TemporaryFile() if self.is_observed else nullcontext() as output:
            try:
                self._read(
                    in_child(lambda: invocation.run(is_timed), seconds, output), before, outcome
                )
            except Stop as stop:
                outcome.stop = self.library.locate(stop, function)
            if output is not None:
                output.seek(0)
                text = output.read().decode("utf-8", "surrogateescape")
                outcome.trace = [Event(function, PRINT + text, [], {})] if text else []
        return outcome

    def _read(self, report: Report, before: dict[str, bytes], outcome: Outcome) -> None:
        self.times, outcome.freed = report.times, report.freed
        for name, data in before.items():
            outcome.memory[name] = NativeStore(
                outcome.initial[name], data, report.memory.get(name, data)
            )
        for datum, type in zip(report.results, self.program.signature.results):
            outcome.results.append(Typed(self._datum(datum, type, report, outcome), type))

    def _datum(
        self, datum: int | Grid | Returned, type: Type, report: Report, outcome: Outcome
    ) -> Datum:
        if not isinstance(datum, Returned):
            return datum
        assert isinstance(type, MemRefType)
        window, name = datum.window, datum.window.buffer
        if name not in outcome.memory and name not in self.globals:
            data = report.memory[name]
            is_whole = window.is_whole and window.end * element_size(type) == len(data)
            blank = blank_store(
                type, window.sizes if is_whole else [len(data) // element_size(type)]
            )
            outcome.memory[name] = NativeStore(_without_poison(blank, name), bytes(len(data)), data)
            outcome.escapes += 1
        store = outcome.memory.get(name)
        store = store or _without_poison(self.program.scope.initial_store(name), name)
        start = datum.start // storage_size(store.element)
        allocation = Allocation(store, start, store.size - start, Lifetime(OUTSIDE))
        return View(allocation, type.element, window.offset, window.sizes, window.strides)


def _check_passed(type: Type) -> None:
    if isinstance(type, OpaqueType):
        raise Unsupported(f"values of type '{type}' natively")
    if isinstance(type, ShapedType):
        element_size(type)
    else:
        scalar_range(type)


def _without_poison(store: Store, name: str) -> Store:
    default = 0 if store.default is POISON else store.default
    named = Store(store.element, store.shape, store.cells, default, store.seed)
    named.name = name
    return named
