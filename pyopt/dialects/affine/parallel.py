"""`affine.parallel`, a loop over several induction variables whose iterations may run in any order.

    %sum = affine.parallel (%i, %j) = (0, 0) to (min(%n, 8), 4) reduce ("addf") -> (f32) { ... }

One map holds all lower bounds and one all upper bounds; `groups` say how many results each
induction variable takes the greatest or the least of.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Final

from pyopt.dialects.affine.common import MappedOp, divides_safely, parse_attribute
from pyopt.dialects.affine.control import NESTS
from pyopt.dialects.affine.scope import verify_roles
from pyopt.dialects.arith import ATOMIC_RMW_KIND
from pyopt.dialects.common.loops import BoundedLoop, LoopRange
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_expr import AffineExpr, constant_value, dim, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, StringAttr
from pyopt.ir.core import Value
from pyopt.ir.definition import assign, define
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.fields import ONE_BLOCK, Attr, Body, Operands, Results
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I32, INDEX, FloatType, IntegerType, TensorType, Type
from pyopt.syntax.affine_parser import AffineParser
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref

_GROUPS: Final = c.instance(
    DenseElementsAttr,
    "32-bit signless integer elements attribute",
    lambda attr: attr.type.element is I32,
    lambda sizes: DenseElementsAttr.of_scalars(TensorType.get([len(sizes)], I32), sizes),
)


class ParallelOp(MappedOp, BoundedLoop):
    map_operands = Operands(c.INDEX)
    reductions = Attr(c.array_of(ATOMIC_RMW_KIND, "Reduction ops"))
    lower_bounds_map = Attr(c.AFFINE_MAP, "lowerBoundsMap")
    lower_bounds_groups = Attr(_GROUPS, "lowerBoundsGroups")
    upper_bounds_map = Attr(c.AFFINE_MAP, "upperBoundsMap")
    upper_bounds_groups = Attr(_GROUPS, "upperBoundsGroups")
    steps = Attr(c.I64_ARRAY)
    values = Results()
    region = Body(ONE_BLOCK)

    @property
    def maps(self) -> list[ValueMap]:
        split = self.lower_bounds_map.num_inputs
        return [
            ValueMap(self.lower_bounds_map, self.operands[:split]),
            ValueMap(self.upper_bounds_map, self.operands[split:]),
        ]

    def set_maps(self, maps: Sequence[ValueMap]) -> None:
        lower, upper = maps
        operands = lower.operands + upper.operands
        assign(self, lower_bounds_map=lower.map, upper_bounds_map=upper.map, map_operands=operands)

    @property
    def lower_bounds(self) -> list[ValueMap]:
        return _group(self.maps[0], self.lower_bounds_groups)

    @property
    def upper_bounds(self) -> list[ValueMap]:
        return _group(self.maps[1], self.upper_bounds_groups)

    @property
    def step_values(self) -> list[int]:
        return c.integers_in(self.steps)

    @property
    def reduction_kinds(self) -> list[str]:
        return [ATOMIC_RMW_KIND.keywords.to_text(kind) for kind in c.integers_in(self.reductions)]

    @property
    def loop_ranges(self) -> list[LoopRange]:
        return list(map(LoopRange, self.lower_bounds, self.upper_bounds, self.step_values))

    @property
    def induction_vars(self) -> list[Value]:
        return self.body.args


def _sizes(groups: DenseElementsAttr) -> list[int]:
    return [size.value for size in groups.elements() if isinstance(size, IntegerAttr)]


def _group(bounds: ValueMap, groups: DenseElementsAttr) -> list[ValueMap]:
    results = iter(bounds.map.results)
    return [bounds.with_results(list(islice(results, size))) for size in _sizes(groups)]


PARALLEL = define("affine.parallel", ParallelOp, "", *NESTS, traits.ALLOCATION_SCOPE)


@PARALLEL.speculatable
def surely_ends(loop: ParallelOp) -> bool:
    return all(step == 1 for step in loop.step_values) and divides_safely(loop)


@PARALLEL.parser
def parse_parallel(p: Parser, state: OpState) -> None:
    induction_vars = p.delimited("()", lambda: p.argument(INDEX), " in argument list")
    p.expect("=")
    _parse_bounds(p, state, "lower", "max")
    p.expect("to")
    _parse_bounds(p, state, "upper", "min")
    steps: list[int | None] = [1] * len(induction_vars)
    if p.accept("step"):
        steps = [constant_value(step) for step in p.affine_map_of_values("()")[0].results]
    if None in steps:
        raise p.error("steps must be constant integers", state.at)
    kinds = p.delimited("()", lambda: _parse_reduction(p)) if p.accept("reduce") else []
    state.types = p.optional_arrow_types()
    state.regions = (p.body(induction_vars),)
    state.attrs["steps"] = c.to_attribute(steps, c.I64_ARRAY)
    state.attrs["reductions"] = ArrayAttr.get(kinds)
    state.attrs.update(p.attr_dict())


def _parse_bounds(p: Parser, state: OpState, side: str, prefix: str) -> None:
    dims: list[Value] = []
    symbols: list[Value] = []

    def number(refs: list[Ref], known: list[Value]) -> list[int]:
        values = p.resolve_all(refs, INDEX)
        known += [value for value in dict.fromkeys(values) if value not in known]
        return [known.index(value) for value in values]

    def group() -> list[AffineExpr]:
        # Each group has names of its own: a value may be a dimension in one, a symbol in another.
        names = AffineParser(p, of_values=True)
        is_list = p.accept(prefix)
        exprs = p.delimited("()", names.expression) if is_list else [names.expression()]
        own_dims = [dim(position) for position in number(names.dims, dims)]
        own_symbols = [symbol(position) for position in number(names.symbols, symbols)]
        return [expr.substitute(own_dims, own_symbols) for expr in exprs]

    groups = p.delimited("()", group)
    results = [expr for exprs in groups for expr in exprs]
    state.operands += dims + symbols
    state.attrs[f"{side}BoundsMap"] = AffineMap.get(len(dims), len(symbols), results)
    state.attrs[f"{side}BoundsGroups"] = c.to_attribute([len(exprs) for exprs in groups], _GROUPS)


def _parse_reduction(p: Parser) -> IntegerAttr:
    at, name = p.pos, parse_attribute(p, StringAttr)
    if name.value not in ATOMIC_RMW_KIND.keywords.numbers:
        raise p.error(f"invalid reduction value: {name}", at)
    return ATOMIC_RMW_KIND.get(name.value)


@PARALLEL.printer
def print_parallel(loop: ParallelOp, p: Printer) -> str:
    text = (
        f" ({p.names(loop.induction_vars)}) = ({_print_bounds(p, loop.lower_bounds, 'max')})"
        f" to ({_print_bounds(p, loop.upper_bounds, 'min')})"
    )
    if any(step != 1 for step in loop.step_values):
        text += f" step ({', '.join([str(step) for step in loop.step_values])})"
    if loop.results:
        kinds = ", ".join([f'"{kind}"' for kind in loop.reduction_kinds])
        text += f" reduce ({kinds}) -> ({p.types(loop.result_types)})"
    body = p.region(loop.region, args=False, terminator=bool(loop.results))
    return f"{text} {body}{p.attr_dict(loop.attrs, PARALLEL.schema.inherent)}"


def _print_bounds(p: Printer, bounds: list[ValueMap], prefix: str) -> str:
    texts = [(p.affine_map_of_values(*bound), len(bound.map.results)) for bound in bounds]
    return ", ".join([text if count == 1 else f"{prefix}({text})" for text, count in texts])


@PARALLEL.verifier
def verify_parallel(loop: ParallelOp) -> None:
    lower, upper = loop.lower_bounds_groups, loop.upper_bounds_groups
    rank, num_steps = len(loop.body.args), len(loop.steps.items)
    if not rank == lower.type.size == upper.type.size == num_steps:
        raise loop.error(
            f"the number of region arguments ({rank}) and the number of map groups for lower "
            f"({lower.type.size}) and upper bound ({upper.type.size}), and the number of steps "
            f"({num_steps}) must all match"
        )
    for side, sizes, bounds in zip(("lower", "upper"), map(_sizes, (lower, upper)), loop.maps):
        if any(size <= 0 for size in sizes):
            raise loop.error(f"expected {side} bound map to have at least one result")
        if sum(sizes) != len(bounds.map.results):
            raise loop.error(f"expected {side} bounds map to have {sum(sizes)} results")
    if len(loop.reductions.items) != len(loop.results):
        raise loop.error("a reduction must be specified for each output")
    if not all(map(_can_reduce, loop.reduction_kinds, loop.result_types)):
        raise loop.error("result type cannot match reduction attribute")
    for bounds in loop.maps:
        if len(bounds.operands) != bounds.map.num_inputs:
            raise loop.error("operand count and affine map dimension and symbol count must match")
        verify_roles(loop, bounds)


def _can_reduce(kind: str, type: Type) -> bool:
    if kind in ("addf", "mulf", "maximumf", "minimumf"):
        return isinstance(type, FloatType)
    if kind in ("addi", "muli", "andi", "ori"):
        return isinstance(type, IntegerType)
    if kind in ("maxs", "mins", "maxu", "minu"):
        return isinstance(type, IntegerType) and type.signedness == kind[-1]
    return kind == "assign"
