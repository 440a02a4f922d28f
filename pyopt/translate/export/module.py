"""A module's symbols, and what it says about itself."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from pyopt.dialects import llvm
from pyopt.dialects.llvm import enums
from pyopt.dialects.llvm.attributes import PROFILE_FORMATS
from pyopt.dialects.llvm.debug_ops import subprogram_in
from pyopt.dialects.llvm.symbols import is_module, unnamed_addr_keyword
from pyopt.ir.attributes import Attribute, StringAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.symbols import symbol_name
from pyopt.translate.export import attributes
from pyopt.translate.export.attributes import parameter_attributes, words
from pyopt.translate.export.body import BodyWriter, not_lowered
from pyopt.translate.export.constants import constant, symbol
from pyopt.translate.export.data_layout import layout_string
from pyopt.translate.export.initializers import initial_value
from pyopt.translate.export.metadata import records_in, string
from pyopt.translate.export.types import Untranslatable, address_space
from pyopt.translate.export.writer import Writer, cannot_translate
from pyopt.translate.llvm.types import format_name, format_string

_STRUCTOR: Final = "{ i32, ptr, ptr }"
_PROFILE_COUNTS: Final = {
    "TotalCount": "total_count",
    "MaxCount": "max_count",
    "MaxInternalCount": "max_internal_count",
    "MaxFunctionCount": "max_function_count",
    "NumCounts": "num_counts",
    "NumFunctions": "num_functions",
    "IsPartialProfile": "is_partial_profile",
}


def to_llvm_ir(module: Operation) -> str:
    """The text of a verified module of the llvm dialect, which stays as it is.

    Raises a `DiagnosticError` at the first op that LLVM IR cannot say.
    """
    return _ModuleWriter(module).text()


class _ModuleWriter:
    def __init__(self, module: Operation) -> None:
        self.module = module
        self.w = Writer()
        self.structors: dict[str, list[str]] = {}

    def text(self) -> str:
        w, variables, functions = self.w, [], []
        ops = self.module.children()
        for op in [self.module, *ops]:
            try:
                if op is self.module:
                    header = list(self._header())
                elif isinstance(op, llvm.FuncOp):
                    functions += ["", *self._function(op)]
                else:
                    variables += self._other(op)
            except Untranslatable as reason:
                raise cannot_translate(op, reason) from None
        for name, entries in self.structors.items():
            listed = f"[{', '.join(entries)}]" if entries else "zeroinitializer"
            variables.append(f"@{name} = appending global [{len(entries)} x {_STRUCTOR}] {listed}")
        flags = [
            flag
            for op in ops
            if isinstance(op, llvm.ModuleFlagsOp)
            for flag in records_in(op.flags)
        ]
        w.debug.finish(has_version=any(flag["key"] == "Debug Info Version" for flag in flags))
        defined = {symbol(op.sym_name.value) for op in ops if isinstance(op, llvm.GlobalValue)}
        declared = [line for name, line in w.declarations.items() if name not in defined]
        parts = [header, w.type.definitions, variables, functions[1:], declared, w.metadata.lines()]
        return "\n\n".join(["\n".join(lines) for lines in parts if lines]) + "\n"

    def _header(self) -> Iterator[str]:
        attrs, metadata = self.module.attrs, self.w.metadata
        strings = {key: a.value for key, a in attrs.items() if isinstance(a, StringAttr)}
        yield 'source_filename = "LLVMDialectModule"'
        if layout := layout_string(self.module):
            yield f"target datalayout = {format_string(layout)}"
        if "llvm.target_triple" in strings:
            yield f"target triple = {format_string(strings['llvm.target_triple'])}"
        for line in getattr(attrs.get("llvm.module_asm"), "items", ()):
            if not isinstance(line, StringAttr):
                raise Untranslatable("'llvm.module_asm' must be an array of strings")
            yield f"module asm {format_string(line.value)}"
        for key in ("llvm.ident", "llvm.commandline"):
            if key in strings:
                metadata.add_named(key, string(strings[key]))
        if isinstance(libraries := attrs.get("llvm.dependent_libraries"), llvm.RecordAttr):
            for name in libraries.values.get("names", ()):
                metadata.add_named("llvm.dependent-libraries", string(name))

    def _other(self, op: Operation) -> list[str]:
        w = self.w
        if isinstance(op, llvm.GlobalOp):
            return [self._variable(op)]
        if isinstance(op, llvm.AliasOp):
            pointer = op.initializer.entry.terminator.operands[0].type
            target = f"{w.type(pointer)} {initial_value(op.initializer, w)}"
            if target.endswith(")"):  # LLVM takes the type of an expression from the expression
                target = target.removeprefix(f"{w.type(pointer)} ")
            return [f"{_definition(op)} alias {w.type(op.alias_type)}, {target}"]
        if isinstance(op, llvm.IFuncOp):
            resolver = f"{w.type(op.resolver_type)} {symbol(op.resolver.value)}"
            return [f"{_definition(op)} ifunc {w.type(op.i_func_type)}, {resolver}"]
        if isinstance(op, llvm.ComdatOp):
            return [
                f"${format_name(s.sym_name.value)} = comdat {enums.COMDAT_KIND.keyword(s.comdat)}"
                for s in op.find(llvm.ComdatSelectorOp)
            ]
        if isinstance(op, llvm.StructorsOp):
            self._add_structors(op)
        elif isinstance(op, llvm.LinkerOptionsOp):
            options = [string(o.value) for o in op.options.items if isinstance(o, StringAttr)]
            w.metadata.add_named("llvm.linker.options", *options)
        elif isinstance(op, llvm.ModuleFlagsOp):
            for flag in records_in(op.flags):
                operands = f"i32 {flag['behavior']}", string(flag["key"]), self._flag(flag["value"])
                w.metadata.add_named("llvm.module.flags", *operands)
        elif not is_module(op):  # a nested module, such as a transform script, is left behind
            raise Untranslatable(not_lowered(op))
        return []

    def _add_structors(self, op: llvm.StructorsOp) -> None:
        entries = self.structors.setdefault(f"llvm.global_{op.name[-5:]}", [])
        for priority, *pointers in zip(op.priorities.items, op.functions.items, op.data.items):
            parts = [f"ptr {constant(pointer, llvm.PTR, self.w.type)}" for pointer in pointers]
            assert isinstance(priority, IntegerAttr)
            entries.append(f"{_STRUCTOR} {{ i32 {priority.value}, {', '.join(parts)} }}")

    def _flag(self, value: Attribute) -> str:
        node = self.w.metadata.node
        if isinstance(value, IntegerAttr):
            return f"i32 {value.value}"
        if isinstance(value, StringAttr):
            return string(value.value)
        if isinstance(value, llvm.RecordAttr):
            return self._profile(value)

        def function(name: SymbolRefAttr | None) -> str:
            is_there = name and any(symbol_name(op) == name.value for op in self.module.children())
            return f"ptr {symbol(name.value)}" if name and is_there else "null"

        edges = records_in(value)
        return node(
            *[node(function(e["from"]), function(e["to"]), f"i64 {e['count']}") for e in edges]
        )

    def _profile(self, summary: llvm.RecordAttr) -> str:
        node = self.w.metadata.node
        entries = {"ProfileFormat": string(PROFILE_FORMATS.words[summary["format"]])}
        for name, key in _PROFILE_COUNTS.items():
            if summary[key] is not None:
                entries[name] = f"i64 {summary[key]}"
        if ratio := summary["partial_profile_ratio"]:
            entries["PartialProfileRatio"] = f"double {constant(ratio, ratio.type, self.w.type)}"
        rows = [[f"i64 {n}" for n in row.values.values()] for row in summary["detailed_summary"]]
        entries["DetailedSummary"] = node(*[node(*row) for row in rows])
        return node(*[node(string(name), value) for name, value in entries.items()])

    def _variable(self, op: llvm.GlobalOp) -> str:
        w, is_declaration = self.w, False
        if op.value:
            value = constant(op.value, op.global_type, w.type)
        elif op.initializer.blocks:
            value = initial_value(op.initializer, w)
        else:
            is_declaration = op.linkage.keyword in ("external", "extern_weak")
            value = (
                ""
                if is_declaration
                else "zeroinitializer"
                if op.linkage.keyword == "common"
                else "undef"
            )
        line = words(
            _definition(op, is_declaration) + address_space(op.addr_space.value),
            "externally_initialized" * op.externally_initialized,
            "constant" if op.constant else "global",
            w.type(op.global_type),
            "" if op.linkage.keyword == "extern_weak" else value,
        )
        variables = [f"!dbg {w.debug.global_variable(e)}" for e in records_in(op.dbg_exprs)]
        line = ", ".join([line, *_placement(op), *variables])
        return words(line, *attributes.passed_through(op.target_specific_attrs))

    def _function(self, op: llvm.FuncOp) -> list[str]:
        w, type = self.w, op.signature
        body = None if op.is_external else BodyWriter(op, w)
        names = [w.names[a] for a in op.body.entry.args] if body else [""] * len(type.inputs)
        parameters = [
            words(w.type(input), parameter_attributes(op, "arg_attrs", index, w.type), names[index])
            for index, input in enumerate(type.inputs)
        ]
        attachments = [f"!{kind} {node}" for kind, node in self._attachments(op).items()]
        header = words(
            *_linkage(op),
            attributes.calling_convention(op.cconv),
            parameter_attributes(op, "res_attrs", 0, w.type),
            w.type(type.result),
            f"{symbol(op.sym_name.value)}({', '.join(parameters + ['...'] * type.is_variadic)})",
            unnamed_addr_keyword(op),
            *attributes.function_attributes(op),
            *_placement(op),
            f"gc {format_string(op.garbage_collector.value)}" if op.garbage_collector else "",
            f"personality ptr {symbol(op.personality.value)}" if op.personality and body else "",
        )
        if body is None:
            return [words("declare", *attachments, header)]
        return [words("define", header, *attachments, "{"), *body.lines(), "}"]

    def _attachments(self, op: llvm.FuncOp) -> dict[str, str]:
        node, found = self.w.metadata.node, {}
        if subprogram := subprogram_in(op.loc):
            found["dbg"] = self.w.debug.node(subprogram)
        if op.function_entry_count and not op.is_external:
            count = op.function_entry_count.value
            found["prof"] = node(string("function_entry_count"), f"i64 {count}")
        if hint := op.vec_type_hint:
            found["vec_type_hint"] = node(
                f"{self.w.type(hint['hint'])} undef", f"i32 {int(hint['is_signed'])}"
            )
        for key in ("work_group_size_hint", "reqd_work_group_size"):
            if sizes := getattr(op, key):
                found[key] = node(*[f"i32 {size}" for size in sizes.values])
        if op.intel_reqd_sub_group_size:
            found["intel_reqd_sub_group_size"] = node(f"i32 {op.intel_reqd_sub_group_size.value}")
        return found


def _linkage(op: llvm.GlobalValue) -> list[str]:
    linkage = op.linkage.keyword
    is_local = linkage in ("private", "internal")
    return [
        "" if linkage == "external" else linkage,
        "dso_local" * op.dso_local,
        "" if is_local else enums.VISIBILITY.keyword(op.visibility),
    ]


def _definition(op: llvm.GlobalValue, is_declaration: bool = False) -> str:
    return words(
        f"{symbol(op.sym_name.value)} =",
        "external" if is_declaration and op.linkage is enums.EXTERNAL else "",
        *_linkage(op),
        "thread_local" * ("thread_local_" in op.attrs),
        unnamed_addr_keyword(op),
    )


def _placement(op: llvm.GlobalOp | llvm.FuncOp) -> Iterator[str]:
    if op.section:
        yield f"section {format_string(op.section.value)}"
    if op.comdat:
        yield f"comdat(${format_name(op.comdat.value)})"
    if op.alignment and op.alignment.value:
        yield f"align {op.alignment.value}"
