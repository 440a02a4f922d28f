"""Makes a module of the llvm dialect out of some functions and all that they need."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Final

from pyopt.dialects import builtin, cf, llvm
from pyopt.execute.interpreter.values import VSCALE
from pyopt.execute.native.assertions import HANDLER
from pyopt.ir.attributes import StringAttr, SymbolRefAttr
from pyopt.ir.constraints import integers_in
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.locations import UNKNOWN_LOCATION, Location
from pyopt.ir.symbols import SymbolTables, references_in, symbol_name
from pyopt.rewrite.context import Context
from pyopt.transforms.cleanup.symbol_dce import erase_dead_symbols
from pyopt.transforms.conversion.to_llvm.c_interface import EMIT_C_INTERFACE
from pyopt.transforms.conversion.to_llvm.everything import lower_to_llvm
from pyopt.transforms.conversion.to_llvm.fixed_vectors import fix_vector_lengths
from pyopt.transforms.conversion.to_llvm.types import Options

# The program's own `exp` or `free` must not take the place of C's, which its lowering may call.
_PREFIX: Final = "pyopt.own."


class Prepared:
    """`module` is a lowered copy, in which a symbol goes by its `linked_name`."""

    def __init__(
        self,
        ops: Iterable[Operation],
        entries: Collection[FunctionLike],
        optimizes_loops: bool,
        context: Context,
    ) -> None:
        names = [entry.sym_name.value for entry in entries]
        loc = next((entry.loc for entry in entries), UNKNOWN_LOCATION)
        self.module = module = _copy(ops, names, loc)
        if optimizes_loops:
            _optimize(module, context)
        self._renamed = _rename_definitions(module)
        if not any(op.definition.dialect == "llvm" for op in module.children()):
            fix_vector_lengths(module, VSCALE)
        # The place of each assertion, by its message.
        self.assertions = {op.msg.value: op.loc for op in module.find(cf.AssertOp)[::-1]}
        lower_to_llvm(module, context, Options(assertion_handler=HANDLER))
        self.constructors = _structors(module, "ctors")
        self.destructors = _structors(module, "dtors")[::-1]
        self.entries = {*map(self.linked_name, names), *self.constructors, *self.destructors}
        # Whether each global is constant.
        self.globals = {
            op.sym_name.value: op.constant
            for op in module.children()
            if isinstance(op, llvm.GlobalOp) and _has_own_memory(op)
        }

    def linked_name(self, name: str) -> str:
        return self._renamed.get(name, name)

    def location_of(self, name: str) -> Location:
        return SymbolTables().members(self.module).get(name, self.module).loc


def _copy(ops: Iterable[Operation], entries: Collection[str], loc: Location) -> Operation:
    """Copies only what the entries need: the rest may be impossible to lower."""
    body = Block()
    for op in ops:
        name = symbol_name(op)
        if name is None and op.definition.dialect != "llvm":
            continue
        body.insert(copy := op.clone())
        # Data stays where mlir-runner has it, for the programs that read past the end of a global.
        is_kept = name in entries or (isinstance(op, llvm.GlobalOp) and op.value is not None)
        if name is not None and not isinstance(op, llvm.ComdatOp):
            copy.set_attr("sym_visibility", None if is_kept else StringAttr.get("private"))
    module = builtin.MODULE.create(loc, regions=[Region(body)])
    erase_dead_symbols(module)
    return module


def _optimize(module: Operation, context: Context) -> None:
    """The loops on tensors are known only after bufferization."""
    from pyopt.transforms.bufferization.pipeline import bufferize_module
    from pyopt.transforms.optimize.nests import optimize_loops
    from pyopt.transforms.optimize.target import Target

    bufferize_module(module, context)
    optimize_loops(module, context, Target())


def _rename_definitions(module: Operation) -> dict[str, str]:
    """Skips llvm dialect symbols and those with a C interface, whose names C code may use."""
    renamed: dict[str, str] = {}
    for op in module.children():
        name = symbol_name(op)
        is_defined = (
            not op.is_external if isinstance(op, FunctionLike) else "initial_value" in op.attrs
        )
        if (
            name
            and is_defined
            and op.definition.dialect != "llvm"
            and EMIT_C_INTERFACE not in op.attrs
        ):
            renamed[name] = _PREFIX + name
            op.set_attr("sym_name", StringAttr.get(renamed[name]))
    for op in module.walk():
        for key, attr in op.attrs.items():
            if isinstance(attr, SymbolRefAttr) and attr.path[0] in renamed:
                op.set_attr(key, SymbolRefAttr.get(renamed[attr.path[0]], *attr.path[1:]))
    return renamed


def _structors(module: Operation, kind: str) -> list[str]:
    """The global ctors or dtors by priority. Their op is erased: the JIT would not run them."""
    found: list[tuple[int, str]] = []
    for op in module.find(llvm.StructorsOp):
        if op.name.endswith(kind):
            names = [reference.value for reference in references_in(op.functions)]
            found += zip(integers_in(op.priorities), names)
            op.erase()
    return [name for _, name in sorted(found, key=lambda pair: pair[0])]


def _has_own_memory(op: llvm.GlobalOp) -> bool:
    is_declaration = op.linkage.keyword.startswith("extern") and not (
        op.value or op.initializer.blocks
    )
    return not (is_declaration or op.thread_local or op.sym_name.value.startswith("llvm."))
