"""The order in which the analysis visits ops. Of two that conflict, the later one gets the copy."""

from __future__ import annotations

from random import Random

from pyopt.ir.core import Operation
from pyopt.transforms.bufferization.interface import tensors_in
from pyopt.transforms.bufferization.options import Options
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.use_def import UseDefChains


def analysis_order(scope: Scope, chains: UseDefChains, options: Options) -> list[Operation]:
    ops = list(scope.post_order)
    match options.analysis_heuristic:
        case "bottom-up":
            ops.reverse()
        case "fuzzer":
            Random(options.analysis_fuzzer_seed).shuffle(ops)
        case "bottom-up-from-terminators":
            ops = list(dict.fromkeys([*_from_terminators(ops, chains), *scope.pre_order[::-1]]))
    return ops


def _from_terminators(ops: list[Operation], chains: UseDefChains) -> list[Operation]:
    """Each terminator, and then the ops of its region whose buffers it may yield."""
    found: dict[Operation, None] = {}
    for end in ops:
        if not end.definition.is_terminator or end.successors or end in found:
            continue
        found[end] = None
        pending = tensors_in(end.operands)
        while pending:
            value = pending.pop()
            if value.op is not None and value.op not in found:
                found[value.op] = None
                if end.block.region.contains(value.block):
                    pending += [use.value for use, _ in chains.sources(value)]
    return list(found)
