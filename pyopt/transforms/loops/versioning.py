"""Tests at run time that memrefs do not overlap, and keeps the original code for when they do.

                                if end(%a) <= start(%b) or end(%b) <= start(%a) {
for ... { %a, %b }      ->        for ... { %a, %b }  // transformed
                                } else {
                                  for ... { %a, %b }
                                }
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from math import prod
from typing import TypeVar

from pyopt.analysis.polyhedral import Dependences, isl_budget
from pyopt.analysis.polyhedral.dependences import TESTED_APART
from pyopt.analysis.polyhedral.legality import DependenceInTheWay
from pyopt.dialects import arith, memref
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.scf import IfOp
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, may_make_poison, own_effects
from pyopt.ir.fields import ALLOCATE
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.layouts import is_strided
from pyopt.ir.types import DYNAMIC, I1, FloatType, IntegralType, MemRefType, bit_width
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.convergence import require_convergence

T = TypeVar("T")
Pairs = Sequence[tuple[Value, Value]]


def with_overlap_test(
    ops: Sequence[Operation],
    rewriter: Rewriter,
    transform: Callable[[list[Operation], Rewriter], T],
) -> T:
    """Transform `ops`, or a copy behind a test if only a possible overlap is in the way."""
    try:
        return transform(list(ops), rewriter)
    except DependenceInTheWay as reason:
        if not reason.only_overlap:
            raise
    with isl_budget():
        pairs = pairs_to_test(Dependences(ops, rewriter.context))
    version = Version(ops, rewriter)
    try:
        outcome = transform(version.copies, Rewriter(rewriter.context.assuming(TESTED_APART)))
    except NotApplicable:
        version.discard()
        raise
    version.keep_if(emit_apart(pairs, rewriter.before(version.branch)))
    return outcome


class Version:
    """A copy of consecutive ops, to be changed and then either kept or discarded."""

    def __init__(self, ops: Sequence[Operation], rewriter: Rewriter) -> None:
        self.ops = ops
        self.rewriter = rewriter
        self.inside = {inner for op in ops for inner in op.walk()}
        self.results = [v for op in ops for v in op.results if not self.inside.issuperset(v.users)]
        self.placeholder = rewriter.before(ops[0]).constant(1, I1)
        types = [result.type for result in self.results]
        self.branch: IfOp = make_if(rewriter, self.placeholder, types, with_else=True)
        mapping: dict[Value, Value] = {}
        rewriter.at_end(self.branch.then_block)
        self.copies = [rewriter.clone(op, mapping) for op in ops]
        end_with(rewriter, self.branch.then_block, [mapping[value] for value in self.results])

    def discard(self) -> None:
        self.rewriter.erase(self.branch)
        self._erase_placeholder()

    def keep_if(self, condition: Value | None) -> None:
        """Run the copy if `condition` holds, and else the original. None is always."""
        rewriter, branch = self.rewriter, self.branch
        for old, new in zip(self.results, branch.results):
            rewriter.replace_uses(old, new, lambda user: user not in self.inside)
        if condition is None:
            rewriter.replace(branch, rewriter.before(branch).inline_body(branch.then_region))
            for op in reversed(self.ops):
                rewriter.erase(op)
        else:
            rewriter.update(branch, condition=condition)
            for op in self.ops:
                rewriter.at_end(branch.else_region.entry).move(op)
            end_with(rewriter, branch.else_region.entry, self.results)
        self._erase_placeholder()

    def _erase_placeholder(self) -> None:
        assert self.placeholder.op is not None
        self.rewriter.erase(self.placeholder.op)


def pairs_to_test(dependences: Dependences) -> Pairs:
    """The memrefs that may overlap. Refuses unless a test in front of the ops can tell."""
    pairs = dependences.overlapping
    for a, b in pairs:
        types = memref_type(a), memref_type(b)
        if not dependences.can_test(a, b) or not all(map(_has_addresses, types)):
            raise NotApplicable(f"a '{a.type}' and a '{b.type}' may overlap, and no test can tell")
        if types[0].space is not types[1].space:
            raise NotApplicable("memrefs in different memory spaces may overlap")
        if may_be_poison_itself(a) or may_be_poison_itself(b):
            raise NotApplicable("memrefs that may overlap may also be poison in an empty loop")
    for op in dependences.model.ops:
        require_convergence(op, [value for pair in pairs for value in pair])
    return pairs


def emit_apart(pairs: Pairs, b: Builder) -> Value | None:
    """An `i1` that says that no pair overlaps, or None if there is no pair."""
    constant = cache(b.constant)
    memrefs = dict.fromkeys(value for pair in pairs for value in pair)
    ranges = {value: _address_range(value, b, constant) for value in memrefs}

    def precedes(first: Value, second: Value) -> Value:
        return b.value(arith.CMPI, ranges[first][1], ranges[second][0], predicate="ule")

    return all_of([b.value(arith.ORI, precedes(x, y), precedes(y, x)) for x, y in pairs], b)


def all_of(conditions: Iterable[Value | None], b: Builder) -> Value | None:
    """None stands for true."""
    given = [condition for condition in conditions if condition is not None]
    return reduce(lambda x, y: b.value(arith.ANDI, x, y), given) if given else None


def may_be_poison_itself(value: Value) -> bool:
    """What a memref holds does not matter to a test of its addresses."""
    op = value.op
    if op is None or not isinstance(value.type, MemRefType):
        is_argument = op is None and value.block.is_entry
        is_argument &= isinstance(value.block.parent_op, FunctionLike)
        return not is_argument and may_be_poison(value)
    if Effect(ALLOCATE, value) in (own_effects(op) or ()):
        return False
    return may_make_poison(op) or any(map(may_be_poison_itself, op.operands))


def _has_addresses(type: MemRefType) -> bool:
    is_scalar = isinstance(type.element, (IntegralType, FloatType))
    has_plain_size = is_scalar and bit_width(type.element) in (1, 8, 16, 32, 64)
    return has_plain_size and type.has_rank and is_strided(type)


def _address_range(
    value: Value, b: Builder, constant: Callable[[int], Value]
) -> tuple[Value, Value]:
    """The address of its lowest byte, and the one after its highest. Anything, if it is empty."""
    type = memref_type(value)
    if value.op is not None and not value.op.operands and value.op.definition.has_no_effects:
        value = b.clone(value.op).results[value.index]  # a global may be named only inside
    width = (bit_width(type.element) + 7) // 8
    pointer = b.value(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX, value)
    if type.layout is None:
        size = constant(width * prod(length for length in type.shape if length != DYNAMIC))
        for position in [k for k, length in enumerate(type.shape) if length == DYNAMIC]:
            size = b.value(arith.MULI, b.value(memref.DIM, value, constant(position)), size)
        return pointer, b.value(arith.ADDI, pointer, size)
    _, low, *layout = b.create(memref.EXTRACT_STRIDED_METADATA, value).results
    high = b.value(arith.ADDI, low, constant(1))
    for length, stride in zip(layout, layout[type.rank :]):
        reach = b.value(arith.MULI, b.value(arith.SUBI, length, constant(1)), stride)
        low = b.value(arith.ADDI, low, b.value(arith.MINSI, reach, constant(0)))
        high = b.value(arith.ADDI, high, b.value(arith.MAXSI, reach, constant(0)))
    start, end = [b.value(arith.MULI, n, constant(width)) for n in (low, high)]
    return b.value(arith.ADDI, pointer, start), b.value(arith.ADDI, pointer, end)
