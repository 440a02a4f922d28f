"""Ownership-based buffer deallocation: each block frees what it owns and does not pass on.

    %r = scf.if %c {                   %r, %owned = scf.if %c {
      %a = memref.alloc()                %a = memref.alloc()
      scf.yield %a                       %kept = bufferization.dealloc (%a) if (%true) retain (%a)
    } else {                     ->      scf.yield %a, %kept
      scf.yield %arg                   } else {
    }                                    scf.yield %arg, %false
                                       }
                                       bufferization.dealloc (%r) if (%owned)

An `i1` ownership flag is passed with each memref along branches and out of regions. A region never
owns a buffer from outside it, and a function never owns its arguments.
"""

from __future__ import annotations

from pyopt.analysis.memref_flow import memrefs_in
from pyopt.dialects import bufferization, cf, func, memref, scf
from pyopt.dialects.common.region_flow import RegionBranch, exits
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import assign
from pyopt.ir.interfaces import BranchLike
from pyopt.ir.layouts import is_strided
from pyopt.ir.types import I1, INDEX, FunctionType, MemRefType
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.deallocation.liveness import defined_in, live_at_entry
from pyopt.transforms.bufferization.deallocation.owners import Owners, find_owners, managed_results
from pyopt.transforms.bufferization.scope import blocks_in_order


def insert_deallocations(root: Operation, context: Context, flag_all_private: bool = False) -> None:
    """With `flag_all_private`, every private function returns a flag with each memref."""
    rewriter = Rewriter(context)
    owners = find_owners(root, flag_all_private, rewriter)
    for value, op in owners.escaping.items():
        context.remark(value.loc, f"buffer not deallocated: '{op.name}' may keep it or free it")
    _Inserter(owners, rewriter).run(root)


class _Inserter:
    def __init__(self, owners: Owners, rewriter: Rewriter) -> None:
        self.owners = owners
        self.rewriter = rewriter
        # The buffers that their defining block may own, each with its flag; None means always.
        self.acquired: dict[Value, Value | None] = dict.fromkeys(owners.managed)
        # The memrefs with which a terminator passes a flag to the op around it.
        self.passed: dict[Operation, list[Value]] = {}

    def run(self, root: Operation) -> None:
        owners = self.owners
        returned = {end: managed_results(f) for f in owners.graph.calls for end in exits(f.body)}
        borrowed = {
            end: [index for index in positions if not owners.is_always_owned(end.operands[index])]
            for end, positions in returned.items()
        }
        allocating = {op for value in owners.managed if value.op for op in value.op.ancestors()}
        ops = root.walk()
        for op in ops:
            if isinstance(op, func.FuncOp) and op in owners.flagged:
                self._add_result_flags(op)
            elif isinstance(op, RegionBranch) and op in allocating:
                self._add_edge_flags(op)
        for op in ops:
            if op in allocating or isinstance(op, func.FuncOp):
                for region in op.regions:
                    self._run_on_region(region, borrowed)

    # Adding results and arguments for the flags

    def _add_result_flags(self, function: func.FuncOp) -> None:
        positions, type = managed_results(function), function.function_type
        for end in exits(function.body):
            self.passed[end] = [end.operands[index] for index in positions]
        results = [*type.results, *[I1] * len(positions)]
        self.rewriter.update(function, function_type=FunctionType.get(type.inputs, results))
        for op in [function, *self.owners.graph.calls[function]]:
            if isinstance(attrs := op.attrs.get("res_attrs"), ArrayAttr):
                padding = [DictionaryAttr.get({})] * len(positions)
                op.set_attr("res_attrs", ArrayAttr.get([*attrs.items, *padding]))
        for call in self.owners.graph.calls[function]:
            for result in [call.results[index] for index in positions]:
                flag = call.add_result(I1)
                if result in self.acquired:
                    self.acquired[result] = flag
            self.rewriter.notify_modified(call)

    def _add_edge_flags(self, op: RegionBranch) -> None:
        edges = op.edges()
        if not any(input in self.owners.may_be_owned for edge in edges for input in edge.inputs):
            return
        inputs = {edge.target: memrefs_in(edge.inputs) for edge in edges}
        operands = {edge.source: memrefs_in(edge.operands) for edge in edges}
        for target, values in inputs.items():
            for value in values:
                flag = target.entry.add_argument(I1, value.loc) if target else op.add_result(I1)
                if value in self.owners.may_be_owned:
                    self.acquired[value] = flag
        if inits := operands.pop(op, None):
            self._append_operands(op, [self.rewriter.before(op).constant(0, I1)] * len(inits))
        self.passed.update(operands)

    def _append_operands(self, op: Operation, flags: list[Value]) -> None:
        if flags:
            last = op.definition.schema.operands[-1]
            assign(op, **{last.name: last.values(op) + flags})
            self.rewriter.notify_modified(op)

    def _split_critical_edges(self, region: Region) -> None:
        """What is live along only one of a branch's edges is freed on the others."""
        for branch in [block.last for block in region.blocks]:
            if not isinstance(branch, BranchLike) or len(branch.successors) < 2:
                continue
            successors, edges = list(branch.successors), branch.edge_operands()
            for index, block in enumerate(branch.successors):
                if len(block.incoming()) > 1:
                    successors[index] = region.insert(Block(), block)
                    self.rewriter.before(branch).at_end(successors[index])
                    self.rewriter.create(cf.BR, edges[index], dest=block)
                    edges[index] = []
            branch.set_successors(successors)
            branch.set_edge_operands(edges)
            self.rewriter.notify_modified(branch)

    # Freeing

    def _run_on_region(self, region: Region, borrowed: dict[Operation, list[int]]) -> None:
        wanted = self.owners.may_be_owned
        if len(region.blocks) > 1 and any(
            v in wanted for b in region.blocks for v in defined_in(b)
        ):
            self._split_critical_edges(region)
        live = live_at_entry(region, wanted)
        carried = {
            block: [arg for arg in block.args if arg in wanted] for block in region.blocks[1:]
        }
        for block, arguments in carried.items():
            self.acquired.update({arg: block.add_argument(I1, arg.loc) for arg in arguments})

        # Whether a value's buffer is owned does not change for as long as the value is live.
        owned: dict[Value, Value] = {}
        retained: dict[Block, list[Value]] = {}
        for block in blocks_in_order(region):
            if (end := block.last) is None:
                continue
            predecessors = [branch.block for branch, _ in block.incoming()]
            inherited = retained.get(predecessors[0], []) if len(predecessors) == 1 else live[block]
            held: dict[Value, Value | None] = {v: owned[v] for v in inherited if v in owned}
            held |= {
                value: self.acquired[value] for value in defined_in(block) if value in self.acquired
            }
            needed = [*end.operands, *[v for successor in end.successors for v in live[successor]]]
            retained[block] = [value for value in dict.fromkeys(needed) if value in wanted]
            flags = self._deallocate(held, retained[block], end)
            owned |= {value: flag for value, flag in flags.items() if value.block is block}
            if end in self.passed:
                self._append_operands(end, self._flags_of(self.passed[end], flags))
            elif end in borrowed:
                self._clone_borrowed(end, borrowed[end], flags)
            elif isinstance(end, BranchLike) and any(carried[to] for to in end.successors):
                self._pass_flags(end, carried, flags)

    def _deallocate(
        self, held: dict[Value, Value | None], retained: list[Value], end: Operation
    ) -> dict[Value, Value]:
        """Free what is `held` before `end`. Returns the flags of what is `retained`."""
        rewriter = self.rewriter.before(end)
        if not held:
            return {}
        true = rewriter.constant(1, I1) if None in held.values() else None
        bases = [self._base_buffer(value) for value in held]
        conditions = [flag or true for flag in held.values()]
        dealloc = rewriter.create(bufferization.DEALLOC, bases, conditions, retained)
        return dict(zip(retained, dealloc.results))

    def _base_buffer(self, value: Value) -> Value:
        """Only a whole allocation can be freed, and `value` may be a view."""
        type, rewriter = memref_type(value), self.rewriter
        if isinstance(value.op, memref.AllocOp) or (type.has_rank and not is_strided(type)):
            return value
        base = MemRefType.get((), type.element, None, type.space)
        if not type.has_rank:
            origin = Slice([0], [], []).fields()
            return rewriter.value(memref.REINTERPRET_CAST, value, result=base, **origin)
        types = [base, *[INDEX] * (1 + 2 * type.rank)]
        parts = memref.EXTRACT_STRIDED_METADATA.create(rewriter.loc, [value], types)
        return rewriter.insert(parts).base_buffer

    def _flags_of(self, values: list[Value], flags: dict[Value, Value]) -> list[Value]:
        return [flags.get(value) or self.rewriter.constant(0, I1) for value in values]

    def _pass_flags(
        self, branch: BranchLike, carried: dict[Block, list[Value]], flags: dict[Value, Value]
    ) -> None:
        edges = [
            operands + self._flags_of([operands[arg.index] for arg in carried[block]], flags)
            for block, operands in zip(branch.successors, branch.edge_operands())
        ]
        branch.set_edge_operands(edges)
        self.rewriter.notify_modified(branch)

    def _clone_borrowed(
        self, end: Operation, positions: list[int], flags: dict[Value, Value]
    ) -> None:
        rewriter = self.rewriter
        for position in positions:
            value = end.operands[position]
            reason = "the caller will free it, and this function may not own it"
            rewriter.context.remark(end.loc, f"operand #{position} is cloned: {reason}")
            rewriter.before(end)
            if value in flags:
                choice = make_if(rewriter, flags[value], [value.type])
                end_with(rewriter, choice.then_block, [value])
                rewriter.at_end(choice.else_region.entry)
                rewriter.create(scf.YIELD, [self._clone(value)])
                end.set_operand(position, choice.result)
            else:
                end.set_operand(position, self._clone(value))
            rewriter.notify_modified(end)

    def _clone(self, value: Value) -> Value:
        return self.rewriter.value(bufferization.CLONE, value, output=value.type)
