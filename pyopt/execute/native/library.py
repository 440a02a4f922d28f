"""Functions that have been lowered, compiled and linked, and can be called on plain numbers."""

from __future__ import annotations

import ctypes
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Final, NamedTuple

from pyopt.execute.interpreter.stops import Abort, InputError, Stop, Unsupported
from pyopt.execute.native import assertions, codegen, support
from pyopt.execute.native.preparation import Prepared
from pyopt.execute.native.process import LIBC, Crash, Exit, in_child
from pyopt.execute.native.runtime import Runtime
from pyopt.execute.native.wrappers import Signature, cell_size, pack, unpack, wrapper_name
from pyopt.ir.attributes import format_symbol, quote
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.interfaces import FunctionLike
from pyopt.rewrite.context import Context
from pyopt.translate.export import to_llvm_ir

_WRAPPER: Final = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p)
_GENERIC_PREFIX: Final = "_mlir_memref_to_llvm_"  # of `use-generic-functions`
_GENERIC: Final = {"alloc": "malloc", "aligned_alloc": "aligned_alloc", "free": "free"}


class Options(NamedTuple):
    """`level` is LLVM's, from 0 to 3. With `optimizes_loops`, that pass runs first."""

    level: int = 3
    shared_libraries: Sequence[str] = ()
    optimizes_loops: bool = False
    context: Context = Context()


class FailedAssertion(Abort):
    """Its one argument is the message."""

    def __str__(self) -> str:
        return f"the assertion {quote(self.args[0])} fails"


class Call:
    """A function with its arguments. They are packed in advance, so calls can be timed."""

    def __init__(self, wrapper: Any, signature: Signature, scalars: Sequence[int]) -> None:
        self._wrapper = wrapper
        self._widths = signature.results
        self._arguments = pack(scalars, signature.arguments)
        self._results = ctypes.create_string_buffer(sum(map(cell_size, signature.results)))

    def __call__(self) -> None:
        if (message := self._wrapper(self._arguments, self._results)) is not None:
            raise FailedAssertion(message.decode("utf-8", "surrogateescape"))

    def results(self) -> list[int]:
        """The scalars of the results, unsigned."""
        return unpack(self._results.raw, self._widths)


class Library:
    """The `entries`, and as much of the `ops` around them as they need. The IR is not changed.

    A symbol that they do not define comes from `overrides`, a shared library, pyopt's runtime or
    this process, in that order.
    """

    def __init__(
        self,
        ops: Iterable[Operation],
        entries: Collection[FunctionLike],
        options: Options,
        runtime: Runtime,
        overrides: Mapping[str, int] | None = None,
    ) -> None:
        self._runtime = runtime
        self._shared = [_open(path) for path in options.shared_libraries]
        self._prepared = prepared = Prepared(ops, entries, options.optimizes_loops, options.context)
        self._code = code = _compile(prepared, options.level)
        imports = {
            n: support.address_of(n) for n in support.HELPERS if n.encode() in code.object_file
        }
        imports |= self._resolve(code.undefined, overrides or {})
        exports = [*map(wrapper_name, code.signatures), *code.sizes]
        try:
            self._addresses = codegen.link(code.object_file, imports, exports)
        except RuntimeError as failure:
            raise error(prepared.module.loc, f"cannot link: {str(failure).strip()}") from None

    def prepare_call(self, function: str, scalars: Sequence[int]) -> Call:
        name = self._prepared.linked_name(function)
        if len(scalars) != len(self._code.signatures[name].arguments):
            raise Unsupported("a function whose arguments are not those of its signature")
        address, may_fail = (
            self._addresses[wrapper_name(name)],
            assertions.HANDLER in self._code.undefined,
        )
        wrapper = assertions.guarded(address) if may_fail else _WRAPPER(address)
        return Call(wrapper, self._code.signatures[name], scalars)

    def locate(self, stop: Stop, function: Operation) -> Stop:
        """Locates `stop` at the assertion that failed, or else at the function."""
        if isinstance(stop, FailedAssertion):
            stop.loc = self._prepared.assertions.get(stop.args[0], stop.loc)
        return stop.at(function)

    def construct(self) -> None:
        """Run the module's global constructors."""
        for function in self._prepared.constructors:
            self.prepare_call(function, ())()

    def destruct(self) -> None:
        for function in self._prepared.destructors:
            self.prepare_call(function, ())()

    def bytes_of(self, variable: str) -> range | None:
        """The addresses of a global; None if the code has no use for it."""
        name = self._prepared.linked_name(variable)
        return self._bytes_of(name) if name in self._code.sizes else None

    def mutable_memory(self) -> list[range]:
        globals = self._prepared.globals.items()
        return [self._bytes_of(name) for name, is_constant in globals if not is_constant]

    def _bytes_of(self, name: str) -> range:
        return range(self._addresses[name], self._addresses[name] + self._code.sizes[name])

    def _resolve(self, names: Sequence[str], overrides: Mapping[str, int]) -> dict[str, int]:
        found = {name: overrides.get(name) or self._address_of(name) for name in names}
        missing = [self._undefined(name) for name, address in found.items() if not address]
        if missing:
            raise DiagnosticError(*[d for failure in missing for d in failure.diagnostics])
        return {name: address for name, address in found.items() if address}

    def _address_of(self, name: str) -> int | None:
        if address := _look_up(name, self._shared) or self._runtime.address_of(name):
            return address
        if name == assertions.HANDLER:
            return assertions.handler_address()
        if name == support.MEMREF_COPY:
            return support.address_of(name)
        if name.startswith(_GENERIC_PREFIX):
            name = _GENERIC.get(name.removeprefix(_GENERIC_PREFIX), name)
        return _look_up(name, [LIBC])

    def _undefined(self, name: str) -> DiagnosticError:
        return error(
            self._prepared.location_of(name),
            f"undefined symbol {format_symbol(name)}: it is in no shared library that was given",
        )


def _compile(prepared: Prepared, level: int) -> codegen.MachineCode:
    """Compiles in a child process, since LLVM aborts when instruction selection fails."""
    text, module = to_llvm_ir(prepared.module), prepared.module
    codegen.host_machine(level)
    try:
        return in_child(
            lambda: codegen.compile_entries(text, prepared.entries, prepared.globals, level)
        )
    except (Crash, Exit):
        raise error(module.loc, "LLVM cannot compile this for the host") from None
    except RuntimeError as failure:
        raise error(module.loc, f"LLVM refuses the module: {str(failure).strip()}") from None


def _open(path: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(path, ctypes.RTLD_GLOBAL)  # a later one may need it
    except OSError as failure:
        raise InputError(f"cannot load a shared library: {failure}") from None


def _look_up(name: str, libraries: Sequence[ctypes.CDLL]) -> int | None:
    for library in libraries:
        with suppress(AttributeError, ValueError):
            return ctypes.cast(library[name], ctypes.c_void_p).value
    return None
