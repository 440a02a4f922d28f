"""The affine ops that compute indices: apply, min, max, and the two for a mixed-radix index."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

from pyopt.dialects.affine.common import (
    MappedOp,
    divides_safely,
    parse_attribute,
    parse_map_operands,
    print_map_operands,
)
from pyopt.dialects.affine.scope import is_top_level, verified_roles
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import UNIT
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Flag, Operand, Operands, Result, Results
from pyopt.ir.numbers import FALSE
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.syntax.index_lists import Index, merge_indices
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class EvaluationOp(MappedOp):
    """Its result is the one result of its map, or the least or the greatest of them."""

    map = Attr(c.AFFINE_MAP)
    map_operands = Operands(c.INDEX)
    result = Result(c.INDEX)

    @property
    def applied(self) -> ValueMap:
        return ValueMap(self.map, self.operands)

    @property
    def maps(self) -> list[ValueMap]:
        return [self.applied]

    def set_maps(self, maps: Sequence[ValueMap]) -> None:
        self.set_attr("map", maps[0].map)
        self.set_operands(maps[0].operands)


class ApplyOp(EvaluationOp):
    pass


class MinOp(EvaluationOp):
    pass


class MaxOp(EvaluationOp):
    pass


APPLY = define(
    "affine.apply", ApplyOp, "", traits.NO_EFFECTS, traits.NO_POISON, traits.KEEPS_AFFINE_DIMS
)
MIN = define(
    "affine.min", MinOp, "", traits.NO_EFFECTS, traits.NO_POISON, traits.KEEPS_AFFINE_SYMBOLS
)
MAX = define(
    "affine.max", MaxOp, "", traits.NO_EFFECTS, traits.NO_POISON, traits.KEEPS_AFFINE_SYMBOLS
)

for _definition in (APPLY, MIN, MAX):
    _definition.speculatable(divides_safely)


@APPLY.parser
def parse_apply(p: Parser, state: OpState) -> None:
    map = parse_attribute(p, AffineMap)
    dims, symbols = parse_map_operands(p)
    state.attrs = {"map": map, **p.attr_dict()}
    if len(dims) != map.num_dims or len(symbols) != map.num_symbols:
        raise p.error("dimension or symbol index mismatch", state.at)
    state.operands = dims + symbols
    state.types = [INDEX] * len(map.results)


@MIN.parser
@MAX.parser
def parse_extremum(p: Parser, state: OpState) -> None:
    map = parse_attribute(p, AffineMap)
    dims, symbols = parse_map_operands(p)
    state.attrs = {"map": map, **p.attr_dict()}
    state.operands = dims + symbols
    state.types = [INDEX]


@APPLY.printer
@MIN.printer
@MAX.printer
def print_evaluation(op: EvaluationOp, p: Printer) -> str:
    return f" {p.show(op.map)}{print_map_operands(p, op.applied)}{p.attr_dict(op.attrs, ('map',))}"


@APPLY.type_verifier
@MIN.type_verifier
@MAX.type_verifier
def verify_map(op: EvaluationOp) -> None:
    if len(op.operands) != op.map.num_inputs:
        raise op.error("operand count and affine map dimension and symbol count must match")
    if op.definition is APPLY and len(op.map.results) != 1:
        raise op.error("mapping must produce one value")
    if not op.map.results:
        raise op.error("affine map expect at least one result")


@APPLY.verifier
def verify_symbols(op: ApplyOp) -> None:
    """Values that are neither dimensions nor symbols, as in an `scf.for`, may be either."""
    for value in op.operands[op.map.num_dims :]:
        if not is_top_level(value) and verified_roles(op).is_only_dim(value):
            raise error(op.loc, "dimensional operand cannot be used as a symbol")


class MixedRadixOp(Operation):
    """Converts between a linear index and a multi-index. The outermost size may be left out."""

    static_basis = Attr(c.DENSE_I64_ARRAY)

    @property
    def basis(self) -> list[Index]:
        sizes = self.definition.schema.value_group("dynamic_basis").values(self)
        return merge_indices(sizes, self.static_basis)

    @property
    def num_components(self) -> int:
        return len(self.definition.schema.value_group("multi_index").values(self))

    num_digits = num_components  # its name in the first release

    @property
    def has_outer_bound(self) -> bool:
        return self.num_components == len(self.static_basis.values)

    @property
    def radices(self) -> list[Index]:
        """The size of each component but the first, which is all that the result depends on."""
        return self.basis[self.has_outer_bound :]

    @property
    def padded_basis(self) -> list[Index | None]:
        """One size for each component; the first is None if it is not given."""
        return [*self.basis] if self.has_outer_bound else [None, *self.basis]


class DelinearizeIndexOp(MixedRadixOp):
    linear_index = Operand(c.INDEX)
    dynamic_basis = Operands(c.INDEX)
    multi_index = Results(c.INDEX)


class _UnitProperty(Flag):
    """A flag that the generic form prints as `false` when it is not set."""

    def __init__(self) -> None:
        super().__init__()
        self.constraint = c.Constraint(
            "unit property", lambda attr: attr in (UNIT, FALSE), convert=c.UNIT_ATTR.convert
        )
        self.default, self.stores_default = FALSE, True

    def __get__(self, op: Operation, owner: object = None) -> bool:
        return op.attrs[self.key] is UNIT


class LinearizeIndexOp(MixedRadixOp):
    multi_index = Operands(c.INDEX)
    dynamic_basis = Operands(c.INDEX)
    disjoint = _UnitProperty()
    linear_index = Result(c.INDEX)


_BASIS: Final = 'custom<DynamicIndexList>($dynamic_basis, $static_basis, "()")'

DELINEARIZE_INDEX = define(
    "affine.delinearize_index",
    DelinearizeIndexOp,
    f"$linear_index `into` {_BASIS} attr-dict `:` type($multi_index)",
    traits.KEEPS_AFFINE_DIMS,
    traits.NO_EFFECTS,
)
LINEARIZE_INDEX = define(
    "affine.linearize_index",
    LinearizeIndexOp,
    f"(`disjoint` $disjoint^)? ` ` `[` $multi_index `]` `by` {_BASIS} attr-dict"
    " `:` type($linear_index)",
    traits.KEEPS_AFFINE_DIMS,
    traits.PURE,
)


@DELINEARIZE_INDEX.type_verifier
def verify_delinearize(op: DelinearizeIndexOp) -> None:
    complaint = "should return an index for each basis element and up to one extra index"
    _verify_basis(op, len(op.dynamic_basis), complaint)
    if any(DYNAMIC < size <= 0 for size in op.static_basis.values):
        raise op.error("no basis element may be statically non-positive")


@LINEARIZE_INDEX.type_verifier
def verify_linearize(op: LinearizeIndexOp) -> None:
    complaint = "should be passed a basis element for each index except possibly the first"
    _verify_basis(op, len(op.dynamic_basis), complaint)


def _verify_basis(op: MixedRadixOp, num_dynamic: int, complaint: str) -> None:
    sizes = op.static_basis.values
    if op.num_components - len(sizes) not in (0, 1):
        raise op.error(complaint)
    if sizes.count(DYNAMIC) != num_dynamic:
        raise op.error(
            "mismatch between dynamic and static basis (kDynamic marker but no corresponding "
            "dynamic basis entry) -- this can only happen due to an incorrect fold/rewrite"
        )


@DELINEARIZE_INDEX.speculatable
def has_sound_radices(op: DelinearizeIndexOp) -> bool:
    sizes = [constant_int(size) or 0 for size in op.radices]
    return all(size > 0 for size in sizes) and prod(sizes) < 2**63
