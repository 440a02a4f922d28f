"""Writes a whole module: its globals, functions, loop controls and kernels."""

from collections.abc import Iterable
from functools import cache, partial

from pyopt.ir.core import Block, Value
from pyopt.ir.types import F16
from pyopt.translate import correspondence as names
from pyopt.translate import loop_controls
from pyopt.translate.legalize.module import legalize
from pyopt.translate.legalize.odd_integers import has_odd_width
from pyopt.translate.legalize.structure import Loop
from pyopt.translate.llvm import types
from pyopt.translate.llvm.loops import accessed_array, loop_blocks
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
    zero,
)
from pyopt.translate.remarks import Report
from pyopt.translate.spirv import grammar
from pyopt.translate.spirv.stream import Stream
from pyopt.translate.target import Target
from pyopt.translate.to_spirv import kernels
from pyopt.translate.to_spirv.builtins import find_builtin
from pyopt.translate.to_spirv.call import BuiltinVariables, Call
from pyopt.translate.to_spirv.instructions import EMITTERS
from pyopt.translate.to_spirv.metadata import write_decorations, write_parameter_decorations
from pyopt.translate.to_spirv.writer import Writer

_LINK_ONCE_EXTENSION = "SPV_KHR_linkonce_odr"
_WEAK_LINKAGES = {"linkonce", "linkonce_odr", "weak", "weak_odr", "common", "extern_weak"}

IndexGroups = dict[Node, list[Instruction]]  # the accesses in each


def write_module(module: Module, target: Target, report: Report) -> Stream:
    """Translate a verified module, which is changed on the way."""
    if "llvm.dbg.cu" in module.metadata:
        report(module.loc, "dropped the debug information")
    decorated = [
        op
        for function in module.functions
        for op in function.instructions()
        if names.DECORATIONS in op.metadata
    ]
    loops = legalize(module, target, report)
    for op in decorated:
        if op.parent is None or not op.results or has_odd_width(op.result.type):
            raise op.error("does not become one SPIR-V value, so it cannot be decorated")
    return _ModuleWriter(module, loops, target, report).write()


class _ModuleWriter:
    def __init__(
        self, module: Module, loops: dict[Block, Loop], target: Target, report: Report
    ) -> None:
        self.module = module
        self.loops = loops
        self.report = report
        self.w = Writer(module, target)
        self.find_builtin = cache(partial(find_builtin, imported=target.imported_intrinsics))
        # The symbols that each symbol mentions, and the set of the one being written.
        self.references: kernels.References = {}
        self.mentioned: dict[Symbol, None] = {}
        self.variables = BuiltinVariables(self.w, lambda v: self.mentioned.setdefault(v))
        self.written: set[Value] = set()  # of the module's constants

    def write(self) -> Stream:
        module, w = self.module, self.w
        for variable in module.globals:
            self.write_global(variable)
        bodies = module.functions if w.target.imported_intrinsics else []
        called = {op.callee for f in bodies for op in f.instructions() if op.name == "call"}
        # SPIR-V wants the declarations first.
        for function in sorted(module.functions, key=lambda f: not f.is_declaration):
            is_expanded = function.intrinsic and function not in called
            if self.find_builtin(function) is None and not is_expanded:
                self.write_function(function)
        kernels.write_kernels(w, self.references)
        return w.finish()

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
                self.report(symbol.loc, f"dropped '{weak}': the linkage is {linkage}")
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
        if isinstance(initializer, Undefined):  # OpUndef is no constant, so it cannot stand here
            is_blank = variable.is_internal or space == types.LOCAL
            initializer = None if is_blank else zero(initializer.type)
        operands = [] if initializer is None else [self.constant(initializer)]
        storage_class = grammar.STORAGE_CLASS[names.STORAGE_CLASSES[space]]
        result = w.id(variable)
        w.write(w.declarations, "Variable", type, result, storage_class, *operands)
        w.name(result, variable.name)
        write_decorations(w, result, variable.metadata)
        self.link(variable, variable.initializer is not None)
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
        write_decorations(w, result, function.metadata)
        write_parameter_decorations(w, function, w.ids(function.parameters))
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
        groups = _index_groups(function.instructions() if self.loops else ())
        for block in function.body.blocks:
            w.statement("Label", w.local(block))
            w.name(w.local(block), self.module.block_names.get(block, ""))
            *ops, last = instructions(block)
            for op in ops:
                self.write_instruction(op)
            if block in self.loops:
                self.write_loop(block, groups)
            self.write_instruction(last)
        # Without Float16, a half may only be pointed to.
        if "Float16Buffer" in w.capabilities and F16 in map(types.scalar, function.value_types()):
            w.capabilities.add("Float16")

    def write_instruction(self, op: Instruction) -> None:
        w, name = self.w, op.name
        w.loc = op.loc
        for operand in op.operands:
            if isinstance(operand, (Global, Aggregate)):
                self.constant(operand)
        if op.metadata:
            write_decorations(w, w.local(op.result) if op.results else 0, op.metadata)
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

    def write_loop(self, header: Block, groups: IndexGroups) -> None:
        w, loop = self.w, self.loops[header]
        inside = loop_blocks(header, [loop.latch]) if loop.hints.index_groups else {}

        def arrays_in(group: Node) -> list[int]:
            return [w.id(accessed_array(op)) for op in groups.get(group, ()) if op.block in inside]

        controls = loop.hints.controls(arrays_in)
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
    for word, control in names.FUNCTION_CONTROLS.items():
        if word in function.attributes:
            return grammar.FUNCTION_CONTROL[control]
    return grammar.FUNCTION_CONTROL["None"]


def _index_groups(ops: Iterable[Instruction]) -> IndexGroups:
    """An access is in the one group that it names, or in each of a list of them."""
    groups: IndexGroups = {}
    for op in ops:
        node = op.metadata.get("llvm.index.group")
        if node is not None and op.name == "getelementptr":
            for group in node.operands or [node]:
                if isinstance(group, Node):
                    groups.setdefault(group, []).append(op)
    return groups
