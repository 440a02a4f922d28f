"""`affine.for`, `affine.if` and `affine.yield`.

A loop starts at the greatest result of its lower map and ends before the least of its upper map.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.affine.common import (
    MappedOp,
    divides_safely,
    parse_attribute,
    parse_map_operands,
    print_map_operands,
)
from pyopt.dialects.affine.scope import verify_roles
from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.dialects.common.region_flow import (
    REGION_BRANCH,
    Edge,
    RegionBranch,
    loop_edges,
    verify_carried,
    verify_edges,
)
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_expr import constant_value, symbol
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.definition import assign, define, segment_sizes
from pyopt.ir.fields import ONE_BLOCK, OPERAND_SEGMENTS, Attr, Body, Operands, Results
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Argument, Ref


class YieldOp(Operation):
    values = Operands()


YIELD = define(
    "affine.yield",
    YieldOp,
    "attr-dict ($values^ `:` type($values))?",
    traits.PURE,
    traits.RETURN_LIKE,
)

# The traits of an affine op with regions.
NESTS: Final = (
    traits.ImplicitTerminator(YIELD.name),
    traits.RECURSIVE_EFFECTS,
    traits.RECURSIVELY_SPECULATABLE,
)


@YIELD.verifier
def verify_yield(op: YieldOp) -> None:
    parent = op.parent_op
    if not isinstance(parent, MappedOp):
        raise op.error("only terminates affine.if/for/parallel regions")
    if len(parent.results) != len(op.operands):
        raise op.error("parent of yield must have same number of results as the yield operands")
    if parent.result_types != op.operand_types:
        raise op.error("types mismatch between yield op and its parent")


class ForOp(MappedOp, SequentialLoop):
    lower_bound_operands = Operands(c.INDEX)
    upper_bound_operands = Operands(c.INDEX)
    inits = Operands()
    lower_bound_map = Attr(c.AFFINE_MAP, "lowerBoundMap")
    upper_bound_map = Attr(c.AFFINE_MAP, "upperBoundMap")
    step = Attr(c.INDEX_ATTR)
    values = Results()
    region = Body(ONE_BLOCK)

    @property
    def lower_bound(self) -> ValueMap:
        return ValueMap(self.lower_bound_map, self.lower_bound_operands)

    @property
    def upper_bound(self) -> ValueMap:
        return ValueMap(self.upper_bound_map, self.upper_bound_operands)

    @property
    def maps(self) -> list[ValueMap]:
        return [self.lower_bound, self.upper_bound]

    def set_maps(self, maps: Sequence[ValueMap]) -> None:
        lower, upper = maps
        assign(
            self,
            lower_bound_map=lower.map,
            lower_bound_operands=lower.operands,
            upper_bound_map=upper.map,
            upper_bound_operands=upper.operands,
        )

    @property
    def loop_range(self) -> LoopRange:
        return LoopRange(self.lower_bound, self.upper_bound, self.step.value)

    def set_inits(self, inits: Sequence[Value]) -> None:
        assign(self, inits=inits)

    @property
    def induction_vars(self) -> list[Value]:
        return self.body.args[:1]

    def edges(self) -> list[Edge]:
        return loop_edges(self, self.inits, self.iter_args)


FOR = define("affine.for", ForOp, "", *NESTS, traits.ALLOCATION_SCOPE, traits.SAME_THREAD)

_COUNT_MISMATCH: Final = "mismatch between the number of loop-carried values and results"


@FOR.parser
def parse_for(p: Parser, state: OpState) -> None:
    induction_var = p.argument(INDEX)
    p.expect("=")
    lower = _parse_bound(p, state, "lower", "max")
    p.expect("to", " between bounds")
    upper = _parse_bound(p, state, "upper", "min")
    step = _parse_step(p) if p.accept("step") else IntegerAttr.get(1, INDEX)
    names: list[Ref] = []
    refs: list[Ref] = []
    if p.accept("iter_args"):
        names, refs = p.assignments()
        p.expect("->")
        state.types = p.result_types()
    if len(names) != len(state.types):
        raise p.error(_COUNT_MISMATCH, state.at)
    groups = [lower.operands, upper.operands, p.resolve_each(refs, state.types)]
    state.operands = [value for group in groups for value in group]
    state.regions = (p.region([induction_var, *map(Argument, names, state.types)]),)
    state.attrs = {
        "lowerBoundMap": lower.map,
        "upperBoundMap": upper.map,
        "step": step,
        OPERAND_SEGMENTS: segment_sizes(groups),
        **p.attr_dict(),
    }


def _parse_bound(p: Parser, state: OpState, side: str, prefix: str) -> ValueMap:
    has_prefix = p.accept(prefix)
    if p.at_operand():
        ref, *others = p.operands()
        if others:
            raise p.error("expected only one loop bound operand", state.at)
        return ValueMap.of(p.resolve(ref, INDEX))
    at, bound = p.pos, p.attribute(INDEX)
    if isinstance(bound, IntegerAttr):
        return ValueMap.of(bound.value)
    if not isinstance(bound, AffineMap):
        raise p.error("expected valid affine map representation for loop bounds", state.at)
    operands = _parse_exact_operands(p, state, bound, "affine map")
    if len(bound.results) > 1 and not has_prefix:
        raise p.error(
            f"{side} loop bound affine map with multiple results requires '{prefix}' prefix", at
        )
    return ValueMap(bound, operands)


def _parse_exact_operands(p: Parser, state: OpState, map: AffineMap, noun: str) -> list[Value]:
    dims, symbols = parse_map_operands(p)
    if len(dims) != map.num_dims:
        raise p.error(f"dim operand count and {noun} dim count must match", state.at)
    if len(symbols) != map.num_symbols:
        raise p.error(f"symbol operand count and {noun} symbol count must match", state.at)
    return dims + symbols


def _parse_step(p: Parser) -> IntegerAttr:
    at, step = p.pos, p.attribute(INDEX)
    if not isinstance(step, IntegerAttr):
        raise p.error("invalid kind of attribute specified", at)
    if step.value < 0:
        raise p.error("expected step to be representable as a positive signed integer", at)
    return step


@FOR.printer
def print_for(loop: ForOp, p: Printer) -> str:
    text = (
        f" {p.argument(loop.induction_var, with_type=False)}"
        f" = {_print_bound(p, loop.lower_bound, 'max')}"
        f" to {_print_bound(p, loop.upper_bound, 'min')}"
    )
    if loop.step.value != 1:
        text += f" step {loop.step.value}"
    if inits := loop.inits:
        text += f" iter_args{p.assignments(loop.iter_args, inits)}"
        text += f" -> ({p.types(loop.result_types)})"
    body = p.region(loop.region, args=False, terminator=bool(inits))
    return f"{text} {body}{p.attr_dict(loop.attrs, FOR.schema.inherent)}"


def _print_bound(p: Printer, bound: ValueMap, prefix: str) -> str:
    map = bound.map
    if len(map.results) != 1:
        return f"{prefix} {p.show(map)}{print_map_operands(p, bound)}"
    if not map.num_inputs and constant_value(map.results[0]) is not None:
        return str(constant_value(map.results[0]))
    if map.num_inputs == 1 and map.results[0] is symbol(0):
        return p.name(bound.operands[0])
    return p.show(map) + print_map_operands(p, bound)


@FOR.type_verifier
def verify_bound_operands(loop: ForOp) -> None:
    if any(len(bound.operands) != bound.map.num_inputs for bound in loop.maps):
        raise loop.error("operand count and affine map dimension and symbol count must match")


@FOR.region_verifier
def verify_for(loop: ForOp) -> None:
    verify_carried(loop, loop.inits, loop.iter_args, loop.yielded)
    verify_edges(loop)
    if loop.body.arg_types[:1] != [INDEX]:
        raise loop.error("expected body to have a single index argument for the induction variable")
    for bound in loop.maps:
        verify_roles(loop, bound)
    for side, bound in zip(("lower", "upper"), loop.maps):
        if not bound.map.results:
            raise loop.error(f"expected {side} bound map to have at least one result")


@FOR.speculatable
def surely_ends(loop: ForOp) -> bool:
    """A larger step may carry the induction variable past the end of its type."""
    return loop.step.value == 1 and divides_safely(loop)


class IfOp(MappedOp, RegionBranch):
    map_operands = Operands()
    condition = Attr(c.INTEGER_SET)
    values = Results()
    then_region = Body(ONE_BLOCK, "thenRegion")
    else_region = Body()

    @property
    def constraints(self) -> ValueMap:
        """What `condition` compares with zero."""
        return ValueMap(self.condition.map, self.operands)

    @property
    def maps(self) -> list[ValueMap]:
        return [self.constraints]

    def set_maps(self, maps: Sequence[ValueMap]) -> None:
        self.set_attr("condition", IntegerSet.get(maps[0].map, self.condition.is_equality))
        self.set_operands(maps[0].operands)

    def edges(self) -> list[Edge]:
        skipped = [] if self.else_region.blocks else [Edge(self, [], None, self.results)]
        return skipped + super().edges()


IF = define(
    "affine.if", IfOp, "", *NESTS, traits.NO_REGION_ARGUMENTS, REGION_BRANCH, traits.SAME_THREAD
)
IF.speculatable(divides_safely)


@IF.parser
def parse_if(p: Parser, state: OpState) -> None:
    condition = parse_attribute(p, IntegerSet)
    state.operands = _parse_exact_operands(p, state, condition.map, "integer set")
    state.types = p.optional_arrow_types()
    state.regions = (p.body(), p.body() if p.accept("else") else Region())
    state.attrs = {"condition": condition, **p.attr_dict()}


@IF.printer
def print_if(op: IfOp, p: Printer) -> str:
    text = f" {p.show(op.condition)}{print_map_operands(p, op.constraints)}"
    text += p.optional_arrow_types(op.result_types)
    bodies = [p.region(r, args=False, terminator=bool(op.results)) for r in op.regions if r.blocks]
    return f"{text} {' else '.join(bodies)}{p.attr_dict(op.attrs, ('condition',))}"


@IF.verifier
def verify_if(op: IfOp) -> None:
    if len(op.operands) != op.condition.map.num_inputs:
        raise op.error(
            "operand count and condition integer set dimension and symbol count must match"
        )
    verify_roles(op, op.constraints)
