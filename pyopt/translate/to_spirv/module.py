"""Writes a whole module: its globals, functions, loop controls and kernels."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from pyopt.ir.core import Value
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.locations import Location
from pyopt.ir.types import F16, Type
from pyopt.translate import correspondence as names
from pyopt.translate import loop_controls
from pyopt.translate.llvm import types
from pyopt.translate.llvm.loops import accessed_array
from pyopt.translate.llvm.module import (
    Aggregate,
    Function,
    Global,
    Instruction,
    Module,
    Node,
    Symbol,
    Undefined,
    constant_expression,
    instructions,
)
from pyopt.translate.spirv import grammar
from pyopt.translate.spirv.stream import Stream
from pyopt.translate.target import Target
from pyopt.translate.to_spirv import kernels, layout
from pyopt.translate.to_spirv.builtins import find_builtin
from pyopt.translate.to_spirv.call import BuiltinVariables, Call
from pyopt.translate.to_spirv.instructions import EMITTERS
from pyopt.translate.to_spirv.lowering import Lowering
from pyopt.translate.to_spirv.odd_vectors import is_odd_vector, split_odd_vectors
from pyopt.translate.to_spirv.structure import Loop, structure_loops
from pyopt.translate.to_spirv.wide_integers import is_wide, split_wide_integers
from pyopt.translate.to_spirv.writer import Writer

_LINK_ONCE_EXTENSION = "SPV_KHR_linkonce_odr"
_WEAK_LINKAGES = {"linkonce", "linkonce_odr", "weak", "weak_odr", "common", "extern_weak"}


def write_module(module: Module, target: Target, remarks: list[Diagnostic]) -> Stream:
    """Translate a verified module, which is changed on the way."""
    return _ModuleWriter(module, target, remarks).write()


class _ModuleWriter:
    def __init__(self, module: Module, target: Target, remarks: list[Diagnostic]) -> None:
        self.module = module
        self.remarks = remarks
        self.w = Writer(module, target)
        self.find_builtin = cache(find_builtin)
        # The symbols that each symbol mentions, and the set of the one being written.
        self.references: kernels.References = {}
        self.mentioned: dict[Symbol, None] = {}
        self.variables = BuiltinVariables(self.w, lambda v: self.mentioned.setdefault(v))
        self.written: set[Value] = set()  # of the module's constants

    def remark(self, loc: Location, message: str) -> None:
        self.remarks.append(Diagnostic("remark", loc, message))

    def write(self) -> Stream:
        module, w = self.module, self.w
        if "llvm.dbg.cu" in module.metadata:
            self.remark(module.loc, "dropped the debug information")
        self.prepare()
        for variable in module.globals:
            self.write_global(variable)
        # SPIR-V wants the declarations first.
        for function in sorted(module.functions, key=lambda f: not f.is_declaration):
            if self.find_builtin(function) is None:
                self.write_function(function)
        kernels.write_kernels(w, self.references)
        return w.finish()

    def prepare(self) -> None:
        module = self.module
        definitions = [function for function in module.functions if not function.is_declaration]
        for function in definitions:
            for branch in layout.remove_unreachable(function.body):
                if "llvm.loop" in branch.metadata:
                    self.remark(branch.loc, "dropped an unreachable loop, with its hints")
        for variable in filter(layout.is_private_constant, module.globals):
            layout.copy_into_users(variable)
        module.globals = [v for v in module.globals if not layout.is_private_constant(v)]
        lowering = Lowering(module)
        for function in definitions:
            used = _value_types(function)
            lowering.run(function)
            if any(map(is_odd_vector, used)):
                split_odd_vectors(function)
            if any(is_wide(types.scalar(type)) for type in used):
                split_wide_integers(function)
            if F16 in map(types.scalar, used):
                self.w.capabilities.add("Float16")
            layout.hoist_variables(function)

    # Symbols

    def link(self, symbol: Symbol, is_defined: bool) -> None:
        w, linkage = self.w, "Export" if is_defined else "Import"
        if symbol.is_internal:
            return
        if "linkonce_odr" in symbol.attributes and _LINK_ONCE_EXTENSION in w.target.extensions:
            w.extensions.add(_LINK_ONCE_EXTENSION)
            linkage = "LinkOnceODR"
        else:
            for weak in symbol.attributes & _WEAK_LINKAGES:
                self.remark(symbol.loc, f"dropped '{weak}': the linkage is {linkage}")
        w.link(w.id(symbol), symbol.name, linkage)

    def write_global(self, variable: Global) -> None:
        if variable in self.written:
            return
        w, initializer, space = self.w, variable.initializer, variable.pointer.space
        w.loc = variable.loc
        if variable in self.references:
            raise w.error(f"the initializer of '{variable.name}' refers to itself")
        if space in (types.PRIVATE, types.GENERIC) or variable.name.startswith("__spirv_"):
            raise w.error(f"unsupported global '{variable.name}' in address space {space}")
        outer, self.mentioned = self.mentioned, self.references.setdefault(variable, {})
        type = w.type(variable.type)
        is_blank = isinstance(initializer, Undefined) and variable.is_internal
        operands = [] if initializer is None or is_blank else [self.constant(initializer)]
        storage_class = grammar.STORAGE_CLASS[names.STORAGE_CLASSES[space]]
        result = w.id(variable)
        w.write(w.declarations, "Variable", type, result, storage_class, *operands)
        w.name(result, variable.name)
        self.link(variable, initializer is not None)
        if "constant" in variable.attributes:
            w.decorate(result, "Constant")
        if variable.align:
            w.decorate(result, "Alignment", variable.align)
        self.written.add(variable)
        self.mentioned = outer

    def constant(self, value: Value) -> int:
        """Declare all that a constant is made of, and note the globals in it."""
        w, expression = self.w, constant_expression(value)
        if isinstance(value, Global):
            self.write_global(value)
            self.mentioned[value] = None
        elif isinstance(value, Aggregate):
            for element in value.elements:
                self.constant(element)
        elif expression is not None and value not in self.written:
            self.written.add(value)
            for operand in expression.operands:
                self.constant(operand)
            code, w.code = w.code, w.declarations
            EMITTERS[expression.name](w, expression)
            w.code = code
        return w.id(value)

    # Functions

    def write_function(self, function: Function) -> None:
        w = self.w
        w.loc = function.loc
        self.mentioned = self.references[function] = {}
        if function.is_variadic:
            raise w.error(f"unsupported variadic function '{function.name}'")
        result = w.id(function)
        w.name(result, function.name)
        w.begin_function(result, function, _function_control(function))
        w.decorate_parameter(result, function.result_attributes)
        for parameter, attributes in zip(function.parameters, function.parameter_attributes):
            w.compute("FunctionParameter", parameter.type, result=w.id(parameter))
            w.name(w.id(parameter), parameter.name)
            w.decorate_parameter(w.id(parameter), attributes)
        if not kernels.is_entry_point(function):
            self.link(function, not function.is_declaration)
        if not function.is_declaration:
            self.write_body(function)
        w.statement("FunctionEnd")

    def write_body(self, function: Function) -> None:
        w = self.w
        loops = structure_loops(function, w.target, self.remark)
        layout.sort_by_dominance(function.body)
        arrays = _arrays_by_index_group(function.instructions() if loops else ())
        for block in function.body.blocks:
            w.statement("Label", w.local(block))
            w.name(w.local(block), self.module.block_names.get(block, ""))
            *ops, last = instructions(block)
            for op in ops:
                self.write_instruction(op)
            if block in loops:
                self.write_loop(loops[block], lambda group: w.ids(list(arrays.get(group, ()))))
            self.write_instruction(last)

    def write_instruction(self, op: Instruction) -> None:
        w, name = self.w, op.name
        w.loc = op.loc
        for operand in op.operands:
            if isinstance(operand, (Global, Aggregate)):
                self.constant(operand)
        if name != "call":
            EMITTERS[name](w, op)
        elif builtin := self.find_builtin(op.callee):
            builtin(Call(w, op, self.variables))
        else:
            self.mentioned[op.callee] = None
            w.define(op, "FunctionCall", w.id(op.callee), *w.ids(op.operands))
        for result in op.results:
            if result.name:
                w.name(w.local(result), result.name)

    def write_loop(self, loop: Loop, arrays_in: Callable[[Node], Sequence[int]]) -> None:
        w, controls = self.w, loop.hints.controls(arrays_in)
        if not controls:
            return
        for bit in controls:
            w.require_version(loop_controls.version_for(bit), "a loop control")
            if loop_controls.needs_fpga_extension(bit):
                w.extensions.add(loop_controls.FPGA_EXTENSION)
                w.capabilities.add("FPGALoopControlsINTEL")
        words = loop_controls.control_words(controls)
        if loop.merge is None:
            w.extensions.add(loop_controls.UNSTRUCTURED_EXTENSION)
            w.capabilities.add("UnstructuredLoopControlsINTEL")
            w.statement("LoopControlINTEL", *words)
        else:
            w.statement("LoopMerge", w.local(loop.merge), w.local(loop.latch), *words)


def _function_control(function: Function) -> int:
    controls = [c for word, c in names.FUNCTION_CONTROLS.items() if word in function.attributes]
    return sum(grammar.FUNCTION_CONTROL[control] for control in controls[-1:])


def _value_types(function: Function) -> set[Type]:
    return {value.type for op in function.instructions() for value in op.operands + op.results}


def _arrays_by_index_group(ops: Iterable[Instruction]) -> dict[Node, dict[Value, None]]:
    """An access is in the one group that it names, or in each of a list of them."""
    arrays: dict[Node, dict[Value, None]] = {}
    for op in ops:
        node = op.metadata.get("llvm.index.group")
        if node is not None and op.name == "getelementptr":
            for group in node.operands or [node]:
                if isinstance(group, Node):
                    arrays.setdefault(group, {})[accessed_array(op)] = None
    return arrays
