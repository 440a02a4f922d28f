"""`scf.for`, a counted loop that carries values from one iteration to the next.

    %sum = scf.for %i = %lb to %ub step %step iter_args(%acc = %zero) -> (f32) : i32 { ... }

It runs `n = max(0, ceil((ub - lb) / step))` times, in exact arithmetic. It is undefined if the step
is not positive or if `lb + n * step` does not fit the type.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.dialects.common.region_flow import (
    Edge,
    loop_edges,
    verify_carried,
    verify_edges,
)
from pyopt.dialects.scf.common import ENDS_IN_YIELD, CountedLoop, Range, named_arguments
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Value, types_of
from pyopt.ir.definition import assign, define
from pyopt.ir.fields import Flag, Operand, Operands, Results
from pyopt.ir.types import INDEX, Type
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref

_UNSIGNED = "unsignedCmp"


class ForOp(CountedLoop, SequentialLoop):
    lower_bound = Operand(c.SIGNLESS_INTEGER_OR_INDEX)
    upper_bound = Operand(c.SIGNLESS_INTEGER_OR_INDEX)
    step = Operand(c.SIGNLESS_INTEGER_OR_INDEX)
    init_args = Operands()
    unsigned_cmp = Flag(_UNSIGNED)
    values = Results()

    @property
    def range(self) -> Range:
        return Range(self.lower_bound, self.upper_bound, self.step, self.unsigned_cmp)

    @property
    def ranges(self) -> list[Range]:
        return [self.range]

    @property
    def loop_range(self) -> LoopRange:
        return self.range.as_loop_range()

    @property
    def inits(self) -> list[Value]:
        return self.init_args

    def set_inits(self, inits: Sequence[Value]) -> None:
        assign(self, init_args=inits)

    def edges(self) -> list[Edge]:
        return loop_edges(self, self.init_args, self.iter_args)


FOR = define(
    "scf.for",
    ForOp,
    "",
    ENDS_IN_YIELD,
    traits.all_types_match(
        "lower_bound",
        "upper_bound",
        "step",
        summary="all of {lowerBound, upperBound, step} have same type",
    ),
    traits.ALLOCATION_SCOPE,
    traits.RECURSIVE_EFFECTS,
    traits.RECURSIVELY_SPECULATABLE,
    traits.SAME_THREAD,
)

_COUNT_MISMATCH = "mismatch in number of loop-carried values and defined values"


@FOR.parser
def parse_for(p: Parser, state: OpState) -> None:
    is_unsigned = p.accept("unsigned")
    induction_var = p.new_name()
    bounds: list[Ref] = []
    for separator in ("=", "to", "step"):
        p.expect(separator)
        bounds.append(p.operand())
    names: list[Ref] = []
    inits: list[Ref] = []
    if p.accept("iter_args"):
        names, inits = p.assignments()
        p.expect("->")
        state.types = p.result_types()
    if len(names) != len(state.types):
        raise p.error(_COUNT_MISMATCH, state.at)
    type: Type = p.type() if p.accept(":") else INDEX
    state.regions = (p.region(named_arguments([induction_var, *names], [type, *state.types])),)
    # Only now, so that an operand cannot name a value of the body.
    state.operands = p.resolve_all(bounds, type) + p.resolve_each(inits, state.types)
    state.attrs = p.attr_dict()
    if is_unsigned:
        state.attrs = {**state.attrs, _UNSIGNED: UNIT}


@FOR.printer
def print_for(loop: ForOp, p: Printer) -> str:
    iv, inits = loop.induction_var, loop.init_args
    text = (
        f"{' unsigned' if loop.unsigned_cmp else ''} {p.name(iv)} = {p.name(loop.lower_bound)}"
        f" to {p.name(loop.upper_bound)} step {p.name(loop.step)} "
    )
    if inits:
        text += f"iter_args{p.assignments(loop.iter_args, inits)} -> ({p.types(types_of(inits))}) "
    if iv.type is not INDEX:
        text += f" : {p.show(iv.type)} "
    text += p.region(loop.region, args=False, terminator=bool(inits))
    return text + p.attr_dict(loop.attrs, (_UNSIGNED,))


@FOR.type_verifier
def verify_result_count(loop: ForOp) -> None:
    if len(loop.init_args) != len(loop.results):
        raise loop.error(_COUNT_MISMATCH)


@FOR.region_verifier
def verify_body(loop: ForOp) -> None:
    if not loop.body.args:
        raise loop.error("expected body to have an argument for the induction variable")
    iter_args, yielded = loop.iter_args, loop.yielded
    if loop.results or iter_args or yielded:
        verify_carried(loop, loop.init_args, iter_args, yielded)
        if not yielded:  # otherwise that has compared the ends of every edge
            verify_edges(loop)
    if loop.induction_var.type is not loop.lower_bound.type:
        raise loop.error("expected induction variable to be same type as bounds and step")


@FOR.speculatable
def has_unit_step(loop: ForOp) -> bool:
    """Any other step may be negative, or carry the induction variable past the end of its type."""
    return loop.range.number(loop.step) == 1
