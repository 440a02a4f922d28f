"""Ops that multiply and accumulate: `vector.contract`, `vector.outerproduct` and `vector.fma`."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.vector.common import (
    ADD,
    COMBINING_KIND,
    ND_VECTOR,
    Dim,
    MaskableOp,
    can_combine,
    dims_of,
    mask_type_of,
    rank_of,
    same_element,
    vector_of,
    vector_type,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.enums import Enum, EnumAttr
from pyopt.ir.fields import Attr, Operand, OptionalOperand, Result
from pyopt.ir.types import I1, IntegerType, VectorType, element_type
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

ITERATOR_TYPE: Final = Enum(
    "vector.iterator_type",
    "Iterator type",
    "parallel reduction",
    cpp_name="::mlir::vector::IteratorType",
    def_name="Vector_IteratorTypeEnum",
)
_FLOAT_VECTOR: Final = c.shaped(VectorType, "vector", c.FLOAT)


class ContractionOp(MaskableOp):
    """A loop nest: each indexing map says which loops index the operand."""

    lhs = Operand(ND_VECTOR)
    rhs = Operand(ND_VECTOR)
    acc = Operand()
    indexing_maps = Attr(c.ARRAY_ATTR)
    iterator_types = Attr(c.array_of(ITERATOR_TYPE, "Iterator type should be an enum."))
    kind = Attr(COMBINING_KIND, default=ADD)
    result = Result()

    @property
    def maps(self) -> list[AffineMap]:
        return [map for map in self.indexing_maps.items if isinstance(map, AffineMap)]

    @property
    def iterators(self) -> list[str]:
        return [item.keyword for item in self.iterator_types.items if isinstance(item, EnumAttr)]

    def loops_of(self, operand: int) -> list[int]:
        """The loop along each dimension of `lhs` (0), `rhs` (1) or `acc` (2)."""
        return [loop for loop in self.maps[operand].dim_positions() if loop is not None]

    def loop_dims(self, operand: int) -> dict[int, Dim]:
        return dict(zip(self.loops_of(operand), dims_of(self.operands[operand].type)))

    def iteration_space(self) -> dict[int, Dim]:
        return self.loop_dims(1) | self.loop_dims(0)

    def expected_mask_type(self) -> VectorType:
        return vector_of([dim for _, dim in sorted(self.iteration_space().items())], I1)


class OuterProductOp(MaskableOp):
    lhs = Operand(ND_VECTOR)
    rhs = Operand()
    acc = OptionalOperand(ND_VECTOR)
    kind = Attr(COMBINING_KIND, default=ADD)
    result = Result(ND_VECTOR)

    def expected_mask_type(self) -> VectorType:
        return mask_type_of(self.result)


class FMAOp(Operation):
    lhs = Operand(_FLOAT_VECTOR)
    rhs = Operand(_FLOAT_VECTOR)
    acc = Operand(_FLOAT_VECTOR)
    result = Result(_FLOAT_VECTOR)


CONTRACT = define(
    "vector.contract",
    ContractionOp,
    "",
    traits.PURE,
    same_element("lhs", "rhs", "lhs and rhs"),
    same_element("acc", "result", "third operand acc and result"),
)
OUTERPRODUCT = define(
    "vector.outerproduct",
    OuterProductOp,
    "",
    traits.TOTAL,
    same_element("lhs", "result", "lhs operand and result"),
    same_element("rhs", "result", "rhs operand and result"),
)
FMA = define(
    "vector.fma",
    FMAOp,
    "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
    traits.TOTAL,
    traits.all_types_match("lhs", "rhs", "acc", "result"),
    traits.ELEMENTWISE,
)


@CONTRACT.parser
def parse_contract(p: Parser, state: OpState) -> None:
    at = p.pos
    description = p.attribute()
    if not isinstance(description, DictionaryAttr):
        raise p.error("invalid kind of attribute specified", at)
    refs = [p.operand()]
    for _ in range(2):
        p.expect(",")
        refs.append(p.operand())
    if p.peek() == ",":
        raise p.error("expected zero or exactly 2 vector mask operands", state.at)
    state.attrs = p.attr_dict() | description.entries
    types = [p.colon_type()]
    p.expect(",")
    types += p.types()[:1]  # MLIR lets the accumulator's type follow, and ignores it
    p.expect("into")
    state.types = [p.type()]
    state.operands = p.resolve_each(refs, types + state.types)

    words = state.attrs.get("iterator_types")
    if not isinstance(words, ArrayAttr):
        raise p.error('expected "iterator_types" array attribute', at)
    state.attrs["iterator_types"] = ArrayAttr.get([_iterator(p, word, at) for word in words.items])


def _iterator(p: Parser, word: Attribute, at: int) -> EnumAttr:
    text = word.value if isinstance(word, StringAttr) else str(word)
    if text not in ITERATOR_TYPE.keywords.numbers:
        raise p.error(f"unexpected iterator_type ({text})", at)
    return ITERATOR_TYPE.get(text)


@CONTRACT.printer
def print_contract(op: ContractionOp, p: Printer) -> str:
    description: dict[str, Attribute] = {
        "indexing_maps": op.indexing_maps,
        "iterator_types": ArrayAttr.get([StringAttr.get(word) for word in op.iterators]),
        "kind": op.kind,
    }
    return (
        f"{p.attr_dict(description)} {p.names(op.operands)}{p.attr_dict(op.attrs, description)}"
        f" : {p.show(op.lhs.type)}, {p.show(op.rhs.type)} into {p.show(op.result.type)}"
    )


@CONTRACT.type_verifier
def verify_contract(op: ContractionOp) -> None:
    element = element_type(op.lhs.type)
    if isinstance(element, IntegerType) and element.signedness:
        raise op.error("only supports signless integer types")
    _verify_indexing_maps(op)
    lhs, rhs = op.loop_dims(0), op.loop_dims(1)
    shared = lhs.keys() & rhs.keys()
    contracted = {loop for loop in shared if op.iterators[loop] == "reduction"}
    if not contracted:
        raise op.error("expected at least one contracting dimension pair")
    for loops, role in ((contracted, "contracting"), (shared - contracted, "batch")):
        if any(lhs[loop][0] != rhs[loop][0] for loop in loops):
            raise op.error(f"invalid {role} dimension map")
    _verify_accumulator(op, is_vector=contracted != lhs.keys() | rhs.keys())
    if not can_combine(op.kind, element_type(op.result.type)):
        raise op.error("unsupported contraction type")
    if len(op.iteration_space()) != len(op.iterators):
        joined = op.maps[0].with_results([result for map in op.maps for result in map.results])
        raise op.error(f"invalid indexing maps are non-invertible: ({joined.format_body()})")


def _verify_indexing_maps(op: ContractionOp) -> None:
    if not len(op.maps) == len(op.indexing_maps.items) == 3:
        raise op.error("expected an indexing map for each vector operand")
    for index, (map, operand) in enumerate(zip(op.maps, op.operands)):
        expected = f"expected indexing map {index} to"
        if map.num_symbols:
            raise op.error(f"{expected} have no symbols")
        if map.num_dims != len(op.iterators):
            raise op.error(f"{expected} have {len(op.iterators)} number of inputs")
        if len(map.results) != rank_of(operand.type):
            raise op.error(f"{expected} have {rank_of(operand.type)} number of outputs")
        if not map.is_projected_permutation:
            raise op.error(f"{expected} be a projected permutation of its inputs")


def _verify_accumulator(op: ContractionOp, is_vector: bool) -> None:
    types = (op.acc.type, op.result.type)
    if any(isinstance(type, VectorType) != is_vector for type in types):
        raise op.error("invalid accumulator/result vector shape")
    if not is_vector:
        return
    space, result = op.iteration_space(), vector_type(op.result)
    if len(space) != len(op.iterators):
        raise op.error("expected all dimensions to be either a LHS or a RHS dimension")
    shape = [space[loop][0] for loop in op.loops_of(2)]
    scalable = result.scalable if result.rank == len(shape) else ()
    expected = VectorType.get(shape, result.element, scalable)
    if types != (expected, expected):
        raise op.error(f"invalid accumulator/result vector shape, expected: '{expected}'")


@OUTERPRODUCT.parser
def parse_outerproduct(p: Parser, state: OpState) -> None:
    refs = p.operands()
    state.attrs = p.attr_dict()
    lhs = p.colon_type()
    p.expect(",")
    rhs = p.type()
    if len(refs) < 2:
        raise p.error("expected at least 2 operands", state.at)
    if not isinstance(lhs, VectorType):
        raise p.error("expected vector type for operand #1", state.at)
    result = vector_of(dims_of(lhs)[:1] + dims_of(rhs)[:1], lhs.element)
    state.operands = p.resolve_each(refs, [lhs, rhs, result][: len(refs)])
    state.types = [result]


@OUTERPRODUCT.printer
def print_outerproduct(op: OuterProductOp, p: Printer) -> str:
    # The kind is about the accumulator, and MLIR prints no attributes without one.
    attrs = p.attr_dict(op.attrs) if op.acc else ""
    return f" {p.names(op.operands)}{attrs} : {p.show(op.lhs.type)}, {p.show(op.rhs.type)}"


@OUTERPRODUCT.type_verifier
def verify_outerproduct(op: OuterProductOp) -> None:
    lhs, rhs, result = vector_type(op.lhs), op.rhs.type, vector_type(op.result)
    factors = [lhs, rhs] if isinstance(rhs, VectorType) else [lhs]
    for number, factor in enumerate(factors, 1):
        if factor.rank != 1:
            raise op.error(f"expected 1-d vector for operand #{number}")
    if result.rank != len(factors):
        raise op.error(f"expected {len(factors)}-d vector result")
    for number, (factor, size) in enumerate(zip(factors, result.shape), 1):
        if factor.size != size:
            raise op.error(f"expected #{number} operand dim to match result dim #{number}")
    if lhs.is_scalable and not factors[-1].is_scalable:
        raise op.error("expected either both or only #2 operand dim to be scalable")
    if op.acc and op.acc.type is not result:
        raise op.error("expected operand #3 of same type as result type")
    if not can_combine(op.kind, result.element):
        raise op.error("unsupported outerproduct type")
