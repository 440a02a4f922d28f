"""`scf.forall`, whose threads each insert a slice into the tensors that they share.

%r = scf.forall (%i, %j) in (%n, 4) shared_outs(%out = %init) -> (tensor<?x4xf32>) {
  scf.forall.in_parallel {
    tensor.parallel_insert_slice %tile into %out[%i, %j] [1, 1] [1, 1] : ...
  }
}
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.scf.common import CountedLoop, Range, named_arguments
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import assign, define, segment_sizes
from pyopt.ir.diagnostics import error
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import ONE_BLOCK, OPERAND_SEGMENTS, Attr, Body, Operands, OptionalAttr, Results
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.locations import Location
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.syntax.index_lists import (
    merge_indices,
    parse_index_list,
    print_index_list,
    split_indices,
)
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref

_STATIC_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")
_PROCESSORS = ("block", "warpgroup", "warp", "thread", "lane", "memory_space")


def _is_mask(attr: Attribute) -> bool:
    return str(attr).startswith("#gpu.mask<")


def _is_device_mapping(attr: Attribute) -> bool:
    return _is_mask(attr) or any(str(attr).startswith(f"#gpu.{kind}<") for kind in _PROCESSORS)


_MAPPING = c.array_of(c.Constraint("", _is_device_mapping), "Device Mapping array attribute")


class InParallelOp(Operation):
    region = Body(ONE_BLOCK)

    @property
    def inserts(self) -> list[Operation]:
        return self.region.entry.ops


class ForallOp(CountedLoop, DestinationStyle):
    dynamic_lower_bound = Operands(c.INDEX)
    dynamic_upper_bound = Operands(c.INDEX)
    dynamic_step = Operands(c.INDEX)
    outputs = Operands(c.RANKED_TENSOR)
    static_lower_bound = Attr(c.DENSE_I64_ARRAY, "staticLowerBound")
    static_upper_bound = Attr(c.DENSE_I64_ARRAY, "staticUpperBound")
    static_step = Attr(c.DENSE_I64_ARRAY, "staticStep")
    mapping = OptionalAttr(_MAPPING)
    values = Results()

    @property
    def rank(self) -> int:
        return len(self.static_lower_bound.values)

    @property
    def bound_lists(self) -> list[tuple[list[Value], DenseArrayAttr]]:
        """The operands and numbers of the lower bounds, the upper bounds and the steps."""
        return [
            (self.dynamic_lower_bound, self.static_lower_bound),
            (self.dynamic_upper_bound, self.static_upper_bound),
            (self.dynamic_step, self.static_step),
        ]

    @property
    def ranges(self) -> list[Range]:
        lowers, uppers, steps = (merge_indices(*bounds) for bounds in self.bound_lists)
        return [Range(*bounds) for bounds in zip(lowers, uppers, steps)]

    def set_ranges(self, ranges: Sequence[Range]) -> None:
        fields: dict[str, object] = {}
        for name, bounds in [
            ("lower_bound", [range.lower for range in ranges]),
            ("upper_bound", [range.upper for range in ranges]),
            ("step", [range.step for range in ranges]),
        ]:
            fields[f"dynamic_{name}"], fields[f"static_{name}"] = split_indices(bounds)
        assign(self, **fields)

    @property
    def destinations(self) -> list[Value]:
        return self.outputs

    @property
    def shared_outs(self) -> list[Value]:
        return self.body.args[self.rank :]

    @property
    def is_mapped(self) -> bool:
        """Whether the dimensions are assigned to a device's processors."""
        return self.mapping is not None and bool(self.mapping.items)

    @property
    def in_parallel(self) -> InParallelOp:
        end = self.body.terminator
        assert isinstance(end, InParallelOp)
        return end


IN_PARALLEL = define(
    "scf.forall.in_parallel",
    InParallelOp,
    "$region attr-dict",
    traits.has_parent("scf.forall"),
    traits.SINGLE_BLOCK,
    traits.NO_TERMINATOR,
    traits.GRAPH_REGIONS,
    traits.PURE,
    traits.TERMINATOR,
)
FORALL = define(
    "scf.forall",
    ForallOp,
    "",
    traits.ImplicitTerminator(IN_PARALLEL.name),
    traits.ALLOCATION_SCOPE,
    traits.RECURSIVE_EFFECTS,
)


def empty_in_parallel(loc: Location) -> InParallelOp:
    return IN_PARALLEL.build(loc, region=Region(Block()))


@FORALL.parser
def parse_forall(p: Parser, state: OpState) -> None:
    induction_vars = p.delimited("()", lambda: p.argument(INDEX))
    bounds = _parse_bounds(p, len(induction_vars))
    groups = [p.resolve_all(refs, INDEX) for refs, _ in bounds]
    at = p.pos
    names: list[Ref] = []
    outputs: list[Ref] = []
    if p.accept("shared_outs"):
        names, outputs = p.assignments()
        state.types = p.optional_arrow_types()
    groups.append(p.resolve_each(outputs, state.types, at))
    region = p.body(induction_vars + named_arguments(names, state.types))
    last = region.blocks[-1].last
    if last is None or not last.definition.is_terminator:
        region.blocks[-1].insert(empty_in_parallel(state.loc))
    state.regions = (region,)
    state.operands = [value for group in groups for value in group]
    numbers = {key: static for key, (_, static) in zip(_STATIC_BOUNDS, bounds)}
    state.attrs = {**p.attr_dict(), **numbers, OPERAND_SEGMENTS: segment_sizes(groups)}


def _parse_bounds(p: Parser, rank: int) -> list[tuple[list[Ref], DenseArrayAttr]]:
    if p.accept("in"):
        zeros, ones = DenseArrayAttr.get([0] * rank), DenseArrayAttr.get([1] * rank)
        return [([], zeros), parse_index_list(p, "()"), ([], ones)]
    bounds = []
    for separator in ("=", "to", "step"):
        p.expect(separator)
        bounds.append(parse_index_list(p, "()"))
    return bounds


@FORALL.printer
def print_forall(loop: ForallOp, p: Printer) -> str:
    lower, upper, step = (print_index_list(loop, p, *bounds, "()") for bounds in loop.bound_lists)
    is_normalized = all(range.is_normalized for range in loop.ranges)
    text = f" ({p.names(loop.induction_vars)}) "
    text += f"in {upper} " if is_normalized else f"= {lower} to {upper} step {step} "
    if loop.outputs:
        shared = p.assignments(loop.shared_outs, loop.outputs)
        text += f"shared_outs{shared} -> ({p.types(loop.result_types)}) "
    text += p.region(loop.region, args=False, terminator=bool(loop.results))
    return text + p.attr_dict(loop.attrs, (OPERAND_SEGMENTS, *_STATIC_BOUNDS))


@FORALL.verifier
def verify_arguments(loop: ForallOp) -> None:
    outputs, args = loop.outputs, loop.body.args
    if len(loop.results) != len(outputs):
        raise loop.error(
            f"produces {len(loop.results)} results, but has only {len(outputs)} outputs"
        )
    if len(args) != loop.rank + len(outputs):
        raise loop.error(f"region expects {loop.rank} arguments")
    for index, induction_var in enumerate(args[: loop.rank]):
        if induction_var.type is not INDEX:
            raise loop.error(f"expects {index}-th block argument to be an index")
    for index, (output, shared) in enumerate(zip(outputs, loop.shared_outs)):
        if output.type is not shared.type:
            raise loop.error(
                f"type mismatch between {index}-th output and corresponding block argument"
            )


@FORALL.verifier
def verify_mapping(loop: ForallOp) -> None:
    if loop.mapping is None or not loop.is_mapped:
        return
    masks = sum(map(_is_mask, loop.mapping.items))
    if len(loop.mapping.items) - masks != loop.rank:
        raise loop.error("mapping attribute size must match op rank")
    if masks > 1:
        raise loop.error('"mapping" supports at most one device masking attribute')


@FORALL.verifier
def verify_bounds(loop: ForallOp) -> None:
    for noun, (values, static) in zip(("lower bound", "upper bound", "step"), loop.bound_lists):
        if len(static.values) != loop.rank:
            raise error(loop.loc, f"expected {loop.rank} {noun} values, got {len(static.values)}")
        holes = static.values.count(DYNAMIC)
        if len(values) != holes:
            raise error(loop.loc, f"expected {holes} dynamic {noun} values")


@FORALL.region_verifier
def verify_result_types(loop: ForallOp) -> None:
    first = len(loop.operands) - len(loop.outputs)
    for index, (output, result) in enumerate(zip(loop.outputs, loop.results), first):
        if output.type is not result.type:
            raise loop.error(
                f"expected type of operand #{index} ('{output.type}') "
                f"to match type of corresponding result ('{result.type}')"
            )


@IN_PARALLEL.verifier
def verify_inserts(op: InParallelOp) -> None:
    loop = op.parent_op
    assert isinstance(loop, ForallOp)
    shared = set(loop.shared_outs)
    for insert in op.inserts:
        # By name, so that reading a loop does not import the tensor dialect.
        if insert.name != "tensor.parallel_insert_slice":
            raise op.error("expected only ParallelCombiningOpInterface ops")
        if not shared.issuperset(insert.operands[1:2]):
            raise insert.error("may only insert into an output block argument")
