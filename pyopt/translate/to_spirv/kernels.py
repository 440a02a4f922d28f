"""Writes the entry points of kernels, their execution modes, and the source language."""

from collections.abc import Iterator
from functools import cache

from pyopt.ir.core import Value
from pyopt.translate import correspondence as names
from pyopt.translate.llvm.module import Function, Global, Node, Symbol, SymbolName
from pyopt.translate.llvm.types import VOID, format_type, lanes, scalar
from pyopt.translate.spirv.grammar import EXECUTION_MODE, EXECUTION_MODEL, SOURCE_LANGUAGE
from pyopt.translate.spirv.stream import WORD_MASK, string_words
from pyopt.translate.to_spirv.metadata import entries, read_entry, write_parameter_decorations
from pyopt.translate.to_spirv.writer import Writer

References = dict[Symbol, dict[Symbol, None]]
Mode = tuple[str, list[int]]  # its name and its operands

_FOR_EACH_WIDTH = ("Denorm", "RoundingMode", "SignedZeroInfNan", "FloatingPointMode")


def is_entry_point(function: Function) -> bool:
    """An entry point cannot be called, so a kernel that is called gets a wrapper for one."""
    return function.is_kernel and not function.is_declaration and not function.is_called


def write_kernels(w: Writer, references: References) -> None:
    kernels = [f for f in w.module.functions if f.is_kernel and not f.is_declaration]
    given_modes = _modes_in_metadata(w, kernels)
    entry_points = {}
    forbids_contraction = cache(_forbids_contraction)
    for kernel in kernels:
        w.loc = kernel.loc
        if kernel.result is not VOID:
            raise w.error("a kernel must return void")
        entry = w.id(kernel) if is_entry_point(kernel) else _write_wrapper(w, kernel)
        reached = _reached_from(kernel, references)
        entry_points[kernel] = entry, reached
        modes = [*_modes_of(w, kernel), *given_modes[kernel.name]]
        functions = [symbol for symbol in reached if isinstance(symbol, Function)]
        contract = w.target.fp_contract
        if contract == "off" or (contract == "on" and any(map(forbids_contraction, functions))):
            modes.append(("ContractionOff", []))
        _write_modes(w, entry, modes)
        _write_argument_strings(w, kernel)

    # The version is final only now. Since 1.4, an interface lists more than the builtin inputs.
    variables = set(w.module.globals)
    for kernel, (entry, reached) in entry_points.items():
        interface = [
            w.id(symbol)
            for symbol in reached
            if isinstance(symbol, Global) and (w.version >= (1, 4) or symbol not in variables)
        ]
        operands = EXECUTION_MODEL["Kernel"], entry, *string_words(kernel.name), *interface
        w.write(w.entry_points, "EntryPoint", *operands)
    w.write(w.sources, "Source", *_source_language(w.module.metadata))


def _reached_from(kernel: Function, references: References) -> list[Symbol]:
    reached: list[Symbol] = [kernel]
    seen = set(reached)
    for symbol in reached:
        fresh = [other for other in references.get(symbol, ()) if other not in seen]
        reached += fresh
        seen.update(fresh)
    return reached


def _write_wrapper(w: Writer, kernel: Function) -> int:
    wrapper = w.new_id()
    w.begin_function(wrapper, kernel, 0)
    arguments = [w.compute("FunctionParameter", value.type) for value in kernel.parameters]
    write_parameter_decorations(w, kernel, arguments)
    for argument, attributes in zip(arguments, kernel.parameter_attributes):
        w.decorate_parameter(argument, attributes)
    w.statement("Label", w.new_id())
    w.compute("FunctionCall", VOID, w.id(kernel), *arguments)
    w.statement("Return")
    w.statement("FunctionEnd")
    return wrapper


def _modes_in_metadata(w: Writer, kernels: list[Function]) -> dict[str, list[Mode]]:
    w.loc = w.module.loc
    modes: dict[str, list[Mode]] = {kernel.name: [] for kernel in kernels}
    for node in entries(w, w.module.metadata.get(names.EXECUTION_MODES, Node())):
        kernel, *entry = node.operands or [None]
        if not isinstance(kernel, SymbolName) or kernel.name not in modes:
            raise w.error(f"each node of '!{names.EXECUTION_MODES}' must start with a kernel")
        modes[kernel.name].append(read_entry(w, EXECUTION_MODE, entry))
    return modes


def _write_modes(w: Writer, entry: int, modes: list[Mode]) -> None:
    written: dict[tuple[object, ...], list[int]] = {}
    for name, words in modes:
        key = (name, *words[:1]) if name.startswith(_FOR_EACH_WIDTH) else (name,)
        if key not in written:
            w.write(w.modes, "ExecutionMode", entry, EXECUTION_MODE[name], *words)
        if written.setdefault(key, words) != words:
            raise w.error(f"the kernel has two different values of {name}")


def _modes_of(w: Writer, kernel: Function) -> Iterator[Mode]:
    for kind, mode in names.SIZE_MODES.items():
        if kind not in kernel.metadata:
            continue
        count = EXECUTION_MODE.fewest_operands(mode)
        sizes = [*kernel.metadata[kind].integers(), *[1] * count][:count]
        if max(sizes) > WORD_MASK:
            raise w.error(f"'{kind}' is too large")
        if mode == "SubgroupSize":
            w.require_version((1, 1), f"'{kind}'")
            w.capabilities.add("SubgroupDispatch")
        yield mode, sizes
    for example in kernel.metadata.get("vec_type_hint", Node()).operands[:1]:
        if (
            not isinstance(example, Value)
            or format_type(scalar(example.type)) not in names.HINTED_TYPES
        ):
            raise w.error("'vec_type_hint' must name a number or a vector")
        code = lanes(example.type) << 16 | names.HINTED_TYPES.index(
            format_type(scalar(example.type))
        )
        yield "VecTypeHint", [code]


def _forbids_contraction(function: Function) -> bool:
    """SPIR-V lets a driver fuse `a * b + c` unless told not to; LLVM only when told to.

    A product can reach a sum through memory or a call, and imported code may hold either.
    """
    return function.is_declaration or any(
        op.name in ("fadd", "fsub", "fmul", "fdiv") and op.flags.isdisjoint(("contract", "fast"))
        for op in function.instructions()
    )


def _write_argument_strings(w: Writer, kernel: Function) -> None:
    for kind in names.ARGUMENT_STRINGS:
        texts = kernel.metadata.get(kind, Node()).operands
        if any(texts):
            listed = "".join(f"{text}," for text in texts if isinstance(text, str))
            w.write(
                w.sources, "String", w.new_id(), *string_words(f"{kind}.{kernel.name}.{listed}")
            )


def _source_language(metadata: dict[str, Node]) -> list[int]:
    def pair(name: str) -> list[int]:
        nodes = metadata.get(name, Node()).operands[:1]
        numbers = nodes[0].integers() if nodes and isinstance(nodes[0], Node) else []
        return numbers if len(numbers) == 2 and max(numbers) <= WORD_MASK else []

    if source := pair("spirv.Source"):
        return source
    if version := pair("opencl.ocl.version"):
        major, minor = version
        return [SOURCE_LANGUAGE["OpenCL_C"], (100 * major + minor) * 1000 & WORD_MASK]
    return [SOURCE_LANGUAGE["Unknown"], 0]
