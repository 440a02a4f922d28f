"""A function's blocks. Block arguments become phis.

llvm.br ^next(%a : i32)              br label %3
^next(%b: i32):                ->    3:
                                       %4 = phi i32 [ %0, %2 ]
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from pyopt.dialects import llvm
from pyopt.dialects.llvm.debug_info import LOCAL_SCOPES
from pyopt.dialects.llvm.debug_ops import subprogram_in
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.dominance import reverse_post_order
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.interfaces import BranchLike
from pyopt.translate.export.calls import call
from pyopt.translate.export.constants import scalar
from pyopt.translate.export.instructions import instruction
from pyopt.translate.export.loops import ARRAY, index_group, loop_node
from pyopt.translate.export.metadata import string
from pyopt.translate.export.types import Untranslatable
from pyopt.translate.export.writer import Writer, cannot_translate, is_constant, tag_label


def _alias_of(op: Operation) -> Value | None:
    """The operand that an op only hands on, where LLVM has no instruction for doing so."""
    if isinstance(op, (llvm.ExtractValueOp, llvm.InsertValueOp)) and not op.position.values:
        return op.operands[-1]
    is_cast = isinstance(op, llvm.CastOp) and op.definition is not llvm.FREEZE
    return op.operands[0] if is_cast and op.operands[0].type is op.result.type else None


def _is_debug(op: Operation) -> bool:
    return isinstance(op, (llvm.DebugVariableOp, llvm.DebugLabelOp))


class BodyWriter:
    def __init__(self, function: llvm.FuncOp, writer: Writer) -> None:
        self.function = function
        self.w = writer
        self.scope = subprogram_in(function.loc)
        arguments = function.body.entry.args
        self.names_arrays = any(ARRAY in function.attrs_of_argument(a.index) for a in arguments)
        reached = reverse_post_order(function.body)
        # The address of a block may be taken though no branch leads to it.
        self.tags = {marker.block: marker.tag for marker in function.find(llvm.BlockTagOp)}
        kept = set(reached)
        self.unreached = [block for block in self.tags if block not in kept]
        self.blocks = [block for block in function.body.blocks if block in kept]
        self.incoming: dict[Block, list[tuple[str, list[Value]]]] = {b: [] for b in self.blocks}
        self.targets: dict[Operation, list[str]] = {}
        self.detours: list[str] = []
        self._name_values()
        for op in [op for block in reached for op in block.ops]:
            if alias := _alias_of(op):
                writer.names[op.result] = writer.value(alias)
        for block in self.blocks:
            self._add_edges(block)

    def _name_values(self) -> None:
        names, numbers = self.w.names, (f"%{number}" for number in count())
        for block in self.blocks:
            names.update(zip(block.args if block.is_entry else (), numbers))
            names[block] = tag_label(self.tags[block]) if block in self.tags else next(numbers)
            names.update(zip(() if block.is_entry else block.args, numbers))
            for op in block.ops:
                if op.results and not is_constant(op) and not _alias_of(op):
                    names.update(zip(op.results, numbers))

    def _add_edges(self, block: Block) -> None:
        """A phi has one value for a predecessor, so a second edge from it takes a detour."""
        branch, first = block.terminator, dict[Block, list[Value]]()
        if not isinstance(branch, BranchLike):
            return
        targets = self.targets[branch] = []
        for successor, passed in zip(branch.successors, branch.edge_operands()):
            source, target = self.w.names[block], self.w.names[successor]
            if first.setdefault(successor, passed) != passed:
                source = f"%edge.{len(self.detours)}"
                self.detours += ["", f"{source[1:]}:", f"  br label {target}"]
                target = source
            self.incoming[successor].append((source, passed))
            targets.append(f"label {target}")

    def lines(self) -> Iterator[str]:
        w = self.w
        for block in self.blocks:
            if not block.is_entry or block in self.tags:
                yield from ["", f"{w.names[block][1:]}:"]
            for argument in () if block.is_entry else block.args:
                values = [
                    f"[ {w.value(passed[argument.index])}, {source} ]"
                    for source, passed in self.incoming[block]
                ]
                yield f"  {w.names[argument]} = phi {w.type(argument.type)} {', '.join(values)}"
            for op in block.ops:
                if not (is_constant(op) or _alias_of(op) or isinstance(op, llvm.BlockTagOp)):
                    try:
                        yield from self._debug_record(op) if _is_debug(op) else [self._line(op)]
                    except Untranslatable as reason:
                        raise cannot_translate(op, reason) from None
        yield from self.detours
        for block in self.unreached:
            yield from ["", f"{tag_label(self.tags[block])[1:]}:", "  unreachable"]

    def _debug_record(self, op: Operation) -> Iterator[str]:
        """One that has no location, or is outside any function's scope, is dropped."""
        debug = self.w.debug
        if isinstance(op, llvm.DebugVariableOp):
            parts = [self.w.typed(op.value), debug.node(op.variable), debug.node(op.expression)]
            scope = op.variable["scope"]
        else:
            assert isinstance(op, llvm.DebugLabelOp)
            parts, scope = [debug.node(op.label)], op.label["scope"]
        if self.scope and scope.record.mnemonic in LOCAL_SCOPES:
            location = debug.location(op.loc, self.scope)
            if location:
                yield f"    #dbg_{op.name.rpartition('.')[2]}({', '.join([*parts, location])})"

    def _line(self, op: Operation) -> str:
        w = self.w
        text = instruction(op, w) or self._terminator(op) or call(op, w)
        if text is None:
            raise Untranslatable(not_lowered(op))
        attachments = w.metadata.of_access(op) if op.attrs else {}
        if self.scope and (location := w.debug.location(op.loc, self.scope)):
            attachments["dbg"] = location
        if self.names_arrays and isinstance(op, llvm.GEPOp) and (group := index_group(op, w)):
            attachments["llvm.index.group"] = group
        if op.successors and (loop := loop_node(op, w)):
            attachments["llvm.loop"] = loop
        if isinstance(weights := op.attrs.get("branch_weights"), DenseArrayAttr) and weights.values:
            numbers = [f"i32 {weight}" for weight in weights.values]
            attachments["prof"] = w.metadata.node(string("branch_weights"), *numbers)
        text += "".join([f", !{kind} {node}" for kind, node in attachments.items()])
        return f"  {w.names[op.results[0]]} = {text}" if op.results else f"  {text}"

    def _terminator(self, op: Operation) -> str | None:
        w, targets = self.w, self.targets.get(op, [])
        if isinstance(op, llvm.BranchOp):
            return f"br {targets[0]}"
        if isinstance(op, llvm.CondBranchOp):
            return f"br {w.typed(op.condition)}, {', '.join(targets)}"
        if isinstance(op, llvm.ReturnOp):
            return f"ret {w.listed(op.operands) or 'void'}"
        if isinstance(op, llvm.SwitchOp):
            type = op.flag.type
            cases = [
                f"    {w.type(type)} {scalar(case.value, type)}, {target}\n"
                for case, target in zip(op.cases, targets[1:])
            ]
            return f"switch {w.typed(op.flag)}, {targets[0]} [\n{''.join(cases)}  ]"
        if isinstance(op, llvm.IndirectBranchOp):
            return f"indirectbr {w.typed(op.addr)}, [{', '.join(targets)}]"
        if isinstance(op, llvm.InvokeOp):
            return f"{call(op, w)} to {targets[0]} unwind {targets[1]}"
        return None


def not_lowered(op: Operation) -> str:
    if op.definition.dialect == "llvm":
        return "LLVM has no instruction for it here"
    return "it is not in the llvm dialect; `pyopt --lower-to-llvm` takes it there"
