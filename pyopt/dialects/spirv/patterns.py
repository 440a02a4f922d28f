"""Canonicalization patterns of the SPIR-V ops."""

from __future__ import annotations

from functools import partial

from pyopt.dialects import spirv
from pyopt.dialects.common.identities import equals
from pyopt.dialects.common.lanewise import evaluate, filled
from pyopt.dialects.spirv import AccessChainOp, BinaryOp, SelectionOp, StoreOp, UnaryOp
from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.meanings import HALVES
from pyopt.ir.constants import uniform_int
from pyopt.ir.core import Block
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import bit_width
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@spirv.ACCESS_CHAIN.pattern
def join_chains(op: AccessChainOp, rewriter: Rewriter) -> PatternResult:
    """p[i][j] -> p[i, j]"""
    inner = op.base_ptr.defined_by(spirv.ACCESS_CHAIN)
    if inner is None:
        return None
    indices = inner.indices + op.indices
    return rewriter.value(spirv.ACCESS_CHAIN, inner.base_ptr, indices, result=op.result.type)


@spirv.I_ADD_CARRY.pattern
@spirv.S_MUL_EXTENDED.pattern
@spirv.U_MUL_EXTENDED.pattern
def extend_trivially(op: BinaryOp, rewriter: Rewriter) -> PatternResult:
    """x + 0 and, unsigned, x * 1 -> (x, 0); x * 0 -> (0, 0)"""
    x, known = op.operands
    if equals(known, 0):
        halves = [x, known] if op.definition is spirv.I_ADD_CARRY else [known, known]
    elif op.definition is spirv.U_MUL_EXTENDED and equals(known, 1):
        halves = [x, rewriter.value(spirv.CONSTANT, value=filled(x.type, 0), result=x.type)]
    else:
        return None
    return rewriter.value(spirv.COMPOSITE_CONSTRUCT, halves, result=op.result.type)


@spirv.I_ADD_CARRY.pattern
@spirv.S_MUL_EXTENDED.pattern
@spirv.U_MUL_EXTENDED.pattern
def extend_constants(op: BinaryOp, rewriter: Rewriter) -> PatternResult:
    """No constant has a struct type, so the halves are inserted into an undefined one."""
    type = op.operand1.type
    functions = [partial(half, width=bit_width(type)) for half in HALVES[op.definition]]
    halves = evaluate(functions, op.operands, [type, type])
    if halves is None:
        return None
    constants = [rewriter.value(spirv.CONSTANT, value=half, result=type) for half in halves]
    struct = rewriter.value(spirv.UNDEF, result=op.result.type)
    for position, constant in enumerate(constants):
        struct = rewriter.value(spirv.COMPOSITE_INSERT, constant, struct, indices=[position])
    return struct


@spirv.U_MOD.pattern
def reduce_once(op: BinaryOp, rewriter: Rewriter) -> PatternResult:
    """(x % m) % n -> x % n, if n divides m"""
    inner = op.operand1.defined_by(spirv.U_MOD)
    if inner is None:
        return None
    first, second = uniform_int(inner.operand2), uniform_int(op.operand2)
    width = bit_width(op.result.type)
    if not first or not second or to_unsigned(first, width) % to_unsigned(second, width):
        return None
    return rewriter.value(spirv.U_MOD, inner.operand1, op.operand2)


_OPPOSITES = {
    spirv.INTEGER_COMPARISONS["eq"]: spirv.INTEGER_COMPARISONS["ne"],
    spirv.LOGICAL_EQUAL: spirv.LOGICAL_NOT_EQUAL,
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}


@spirv.LOGICAL_NOT.pattern
def invert_equality(op: UnaryOp, rewriter: Rewriter) -> PatternResult:
    """not (a == b) -> a != b"""
    compare = op.operand.op
    if compare is None or compare.definition not in _OPPOSITES:
        return None
    return rewriter.value(_OPPOSITES[compare.definition], *compare.operands)


def _lone_store(block: Block, merge: Block) -> StoreOp | None:
    """The store, if all that `block` does is store and go on to `merge`."""
    store = block.first
    if store is None or store.definition is not spirv.STORE or store.next is not block.last:
        return None
    assert isinstance(store, StoreOp)
    return store if block.successors == (merge,) and not block.args else None


@spirv.SELECTION.pattern
def select_stored_value(op: SelectionOp, rewriter: Rewriter) -> PatternResult:
    """if (c) *p = a; else *p = b;  ->  *p = c ? a : b"""
    blocks = op.body.blocks
    branch = blocks[0].first if len(blocks) == 4 and not op.results else None
    if not isinstance(branch, spirv.BranchConditionalOp):
        return None
    if_true, if_false = (_lone_store(block, blocks[-1]) for block in branch.successors)
    if if_true is None or if_false is None:
        return None
    is_same_access = if_true.ptr is if_false.ptr and if_true.attrs == if_false.attrs
    if not is_same_access or not s.SCALAR_OR_VECTOR.admits(if_true.value.type):
        return None
    chosen = rewriter.value(spirv.SELECT, branch.condition, if_true.value, if_false.value)
    return rewriter.insert(spirv.STORE.create(op.loc, [if_true.ptr, chosen], attrs=if_true.attrs))
