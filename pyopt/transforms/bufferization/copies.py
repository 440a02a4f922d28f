"""Resolves the conflicts that the analysis has found, by giving operands buffers of their own.

    %b = tensor.insert %x into %a[%i]    ->    %copy = bufferization.alloc_tensor() copy(%a)
                                               %b = tensor.insert %x into %copy[%i]

After this, every operand is bufferized in place.
"""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.common.shapes import tensor_type
from pyopt.ir.core import Value
from pyopt.ir.diagnostics import error
from pyopt.transforms.bufferization.analysis import Analysis
from pyopt.transforms.bufferization.interface import Copy, Use, tensor_uses
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State


def copies_for_conflicts(analysis: Analysis) -> list[Copy]:
    state, chains = analysis.state, analysis.chains
    copies: list[Copy] = []
    for op in analysis.scope.post_order:
        model = state.model(op)
        for use in tensor_uses(op):
            if analysis.is_in_place(use) or not model.can_be_copied(use.position):
                continue
            keeps_contents = state.needs_contents(use) and bool(chains.definitions(use.value))
            reason = str(analysis.conflicts[use])
            copies.append(Copy(use, reason, keeps_contents, _only_view(use, analysis)))
        copies += model.further_copies(analysis)
    return _checked(copies)


def copies_before_writes(scope: Scope, state: State) -> list[Copy]:
    """Without an analysis, nothing is written in place."""
    return _checked(
        [
            Copy(use, "it is written, and no analysis has run", state.reads(use))
            for op in scope.post_order
            for use in tensor_uses(op)
            if state.writes(use) and state.model(op).can_be_copied(use.position)
        ]
    )


def insert_copy(copy: Copy, rewriter: BufferRewriter) -> None:
    use, view = copy.use, copy.view
    outcome = "is copied" if copy.keeps_contents else "gets a new buffer"
    rewriter.context.remark(use.op.loc, f"operand #{use.position} {outcome}: {copy.reason}")
    if view is None:
        new = rewriter.in_front_of(use.op).alloc_tensor_like(use.value, copy.keeps_contents)
        use.op.set_operand(use.position, new)
        rewriter.notify_modified(use.op)
        return
    users = {user for user in view.users if not isinstance(user, tensor.DimOp)}
    new = rewriter.after(use.op).alloc_tensor_like(view, copy.keeps_contents)
    rewriter.replace_uses(view, new, users.__contains__)


def _only_view(use: Use, analysis: Analysis) -> Value | None:
    aliases = analysis.state.aliases(use)
    if len(aliases) != 1 or analysis.state.writes(use):
        return None
    view = aliases[0].value
    is_alone = view.op is use.op and len(analysis.chains.sources(view)) == 1
    return view if is_alone and tensor_type(view).has_rank else None


def _checked(copies: list[Copy]) -> list[Copy]:
    for copy in copies:
        if not tensor_type(copy.view or copy.use.value).has_rank:
            raise error(copy.use.op.loc, "copying of unranked tensors is not implemented")
    return copies
