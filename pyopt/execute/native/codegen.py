"""Turns LLVM IR into machine code for this machine's processor, and loads it."""

from __future__ import annotations

import ctypes
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any, Final, NamedTuple

from llvmlite import binding

from pyopt.execute.native.wrappers import Signature, wrapper_name, write_wrapper

_LIBRARY_NUMBERS: Final = count()
# With these, LLVM rounds to bf16 by an x86 instruction that turns subnormal numbers into zero.
_FLUSHES_BF16: Final = ("avx512bf16", "avxneconvert")


class MachineCode(NamedTuple):
    object_file: bytes
    signatures: dict[str, Signature]  # of the functions that have a wrapper
    sizes: dict[str, int]  # in bytes, of the globals that can be looked up
    undefined: list[str]


@cache
def host_machine(level: int) -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()  # for inline assembly
    features = binding.get_host_cpu_features()
    features.update({name: False for name in _FLUSHES_BF16 if name in features})
    return binding.Target.from_triple(binding.get_process_triple()).create_target_machine(
        binding.get_host_cpu_name(), features.flatten(), level, jit=True
    )


def compile_entries(
    text: str, entries: Collection[str], variables: Collection[str], level: int
) -> MachineCode:
    """Only the wrappers of the `entries`, and the globals in `variables`, are exported."""
    plain = binding.parse_assembly(text, binding.create_context())
    wrappers = {name: write_wrapper(plain.get_function(name)) for name in entries}
    module = _parse(text + "".join([wrapper for wrapper, _ in wrappers.values()]), level)
    exported = {wrapper_name(name) for name in entries}.union(variables)
    undefined: list[str] = []
    for symbol in [*module.functions, *module.global_variables]:
        if symbol.name.startswith("llvm."):
            continue
        if not symbol.is_declaration:
            symbol.linkage = "external" if symbol.name in exported else "internal"
        elif symbol.linkage != binding.Linkage.external_weak:
            undefined.append(symbol.name)
    layout = host_machine(level).target_data
    sizes = {
        name: layout.get_abi_size(module.get_global_variable(name).global_value_type)
        for name in variables
    }
    signatures = {name: signature for name, (_, signature) in wrappers.items()}
    return MachineCode(_emit(module, level), signatures, sizes, undefined)


def compile_text(text: str, level: int) -> bytes:
    return _emit(_parse(text, level), level)


def _parse(text: str, level: int) -> Any:
    module, machine = binding.parse_assembly(text, binding.create_context()), host_machine(level)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    return module


def _emit(module: Any, level: int) -> bytes:
    options = binding.create_pipeline_tuning_options(speed_level=level)
    options.loop_vectorization = options.slp_vectorization = level > 1
    builder = binding.create_pass_builder(host_machine(level), options)
    builder.getModulePassManager().run(module, builder)
    return bytes(host_machine(level).emit_object(module))


@cache
def _jit() -> Any:
    with suppress(OSError):  # elsewhere, the C library itself has `__divti3` and its like
        ctypes.CDLL("libgcc_s.so.1", ctypes.RTLD_GLOBAL)
    return binding.create_lljit_compiler(host_machine(0), suppress_errors=True)


def link(object_file: bytes, imports: Mapping[str, int], exports: Iterable[str]) -> Any:
    """Loads the code. The result maps `exports` to addresses, and keeps the code loaded.

    A symbol that is not among the `imports` is looked for in this process.
    """
    builder = binding.JITLibraryBuilder().add_object_img(object_file).add_current_process()
    for name, address in imports.items():
        builder.import_symbol(name, address)
    for name in exports:
        builder.export_symbol(name)
    return builder.link(_jit(), f"pyopt{next(_LIBRARY_NUMBERS)}")
