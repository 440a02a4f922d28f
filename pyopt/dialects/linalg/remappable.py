"""The named ops whose maps may be given, to transpose or broadcast an operand.

linalg.matmul indexing_maps = [#km, #kn, #mn] ins(...) outs(...)
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.named import Nest, verify_contraction
from pyopt.dialects.linalg.structured import VariadicOp, define_structured, maps_in, shape_of
from pyopt.dialects.linalg.syntax import parse_named, print_named
from pyopt.ir import constraints as c
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import error
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import Attr, OptionalAttr
from pyopt.ir.types import ShapedType, Type

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer


class RemappableOp(VariadicOp):
    indexing_maps = OptionalAttr(c.AFFINE_MAP_ARRAY)

    def default_maps(self) -> list[AffineMap]:
        raise NotImplementedError

    def maps(self) -> list[AffineMap]:
        return maps_in(self.indexing_maps) if self.indexing_maps else self.default_maps()


def _parse_maps(p: Parser, state: OpState) -> None:
    if p.accept("indexing_maps"):
        p.expect("=")
        at, maps = p.pos, p.attribute()
        if not isinstance(maps, ArrayAttr):
            raise p.error("invalid kind of attribute specified", at)
        if not c.AFFINE_MAP_ARRAY.admits(maps):
            raise p.error("element of indexing_maps array is not an affine_map")
        state.attrs["indexing_maps"] = maps


def _print_remappable(op: RemappableOp, p: Printer, head: str = "") -> str | None:
    maps = op.maps()
    text = f" indexing_maps = {p.show(ArrayAttr.get(maps))}" if maps != op.default_maps() else ""
    return print_named(op, p, ["indexing_maps", "kind"], head + text)


# Elementwise

ELEMENTWISE_KIND: Final = bodies.enum(
    "elementwise_kind", "ElementwiseKind", " ".join([bodies.UNARY, *bodies.BINARY, "select"])
)


class ElementwiseOp(RemappableOp):
    kind = Attr(ELEMENTWISE_KIND)

    def default_maps(self) -> list[AffineMap]:
        return _identities(self.operands)


def _identities(operands: list[Value]) -> list[AffineMap]:
    return [AffineMap.identity(len(shape_of(operands[-1]))) for _ in operands]


ELEMENTWISE = define_structured("elementwise", ElementwiseOp)


@ELEMENTWISE.parser
def parse_elementwise(p: Parser, state: OpState) -> None:
    p.expect("kind")
    p.expect("=")
    kind = state.attrs["kind"] = p.attribute()
    if not isinstance(kind, EnumAttr) or kind.enum is not ELEMENTWISE_KIND:
        raise p.error("expected ElementwiseKind attribute")
    _parse_maps(p, state)
    parse_named(p, state, bodies.elementwise(kind.keyword))
    state.attrs.setdefault("indexing_maps", ArrayAttr.get(_identities(state.operands)))


@ELEMENTWISE.printer
def print_elementwise(op: ElementwiseOp, p: Printer) -> str | None:
    return _print_remappable(op, p, f" kind={p.show(op.kind)}")


# Contractions

_DEFAULT_MAPS: Final[dict[OpDef[Any], list[AffineMap]]] = {}


class ContractionOp(RemappableOp):
    cast = Attr(bodies.TYPE_FN, fallback=bodies.TYPE_FN.get("cast_signed"))

    def default_maps(self) -> list[AffineMap]:
        return _DEFAULT_MAPS[self.definition]


def _contraction(name: str, nest: Nest) -> OpDef[ContractionOp]:
    definition = define_structured(name, ContractionOp)
    defaults = _DEFAULT_MAPS[definition] = nest.maps()
    definition.printer(_print_remappable)
    definition.region_verifier(verify_contraction)

    @definition.parser
    def parse(p: Parser, state: OpState) -> None:
        state.attrs["indexing_maps"] = ArrayAttr.get(defaults)
        if not defaults and p.peek() != "indexing_maps":
            raise p.error("expected 'indexing_maps' attribute")
        _parse_maps(p, state)
        parse_named(p, state, bodies.MULTIPLY_ADD)

    return definition


MATMUL = _contraction("matmul", Nest("mnk", ["mk", "kn", "mn"]))
BATCH_MATMUL = _contraction("batch_matmul", Nest("bmnk", ["bmk", "bkn", "bmn"]))
BATCH_REDUCE_MATMUL = _contraction("batch_reduce_matmul", Nest("bmnk", ["bmk", "bkn", "mn"]))
CONTRACT = _contraction("contract", Nest("", []))  # it has no default maps


@MATMUL.verifier
def verify_matmul(op: ContractionOp) -> None:
    for map, default in zip(op.maps(), op.default_maps()[:2]):
        if not set(map.results) <= set(default.results):
            raise op.error("Unexpected dim expression in map result.")
        if len(map.results) < 2 and map.dim_positions() != [2]:
            raise op.error("Invalid broadcast requested, should be (d2).")


# The subscripts that each factor may be cut down to, as positions in (batch, m, n, k).
_BATCH_BROADCASTS: Final = ([[3], [0, 3], [1, 3]], [[3], [0, 3], [3, 2]])


@BATCH_MATMUL.verifier
@BATCH_REDUCE_MATMUL.verifier
def verify_batch_matmul(op: ContractionOp) -> None:
    maps, defaults = op.maps(), op.default_maps()
    if len(maps) != 3:
        raise op.error("Indexing_map attribute must have 3 affine maps.")
    for map, default, broadcasts in zip(maps, defaults, _BATCH_BROADCASTS):
        loops = map.dim_positions()
        if not set(map.results) <= set(default.results):
            raise op.error(
                "Unexpected result dim expression (outside the set of default result dims)."
            )
        if len(loops) > 3:
            raise op.error("no. of result dim expressions exceeds 3.")
        if len(loops) < 3 and loops not in broadcasts:
            raise op.error("Invalid broadcast requested.")
        if len(loops) == 3 and loops[0] != 0:
            raise op.error("Invalid batch dimension expression.")
    found, wanted = maps[2].results, defaults[2].results
    if len(found) != len(wanted):
        raise op.error(f"expects {len(wanted)} dims, but got ({len(found)}).")
    if found != wanted:
        raise op.error("Invalid output map result dimension.")


@CONTRACT.verifier
def verify_contract(op: ContractionOp) -> None:
    if op.indexing_maps is None:
        raise op.error("requires attribute 'indexing_maps'")
    maps = op.maps()
    for map, type in zip(maps, op.operand_types):
        if fault := _fault_of_map(map, type, maps[0].num_dims):
            raise error(op.loc, fault)
    contracts = False
    for loop in range(op.num_loops()):
        is_used = [loop in map.dim_positions() for map in maps]
        ins, outs = sum(is_used[:2]), sum(is_used[2:3])
        contracts = contracts or (ins, outs) == (2, 0)
        if not outs and ins < 2:
            neither = "is neither a contracting dim nor of parallel iteration type"
            fault = neither if ins else "not used to access any operand"
            raise error(op.loc, f"iteration space dim at index {loop} {fault}")
    if not contracts:
        raise error(op.loc, "'indexing_maps' do not specify a contracting dimension")


def _fault_of_map(map: AffineMap, type: Type, loops: int) -> str:
    if not map.is_projected_permutation:
        return "provided affine_map is not a projected permutation"
    if isinstance(type, ShapedType) and len(map.results) != type.rank:
        return "ranks of shaped operand and results of corresponding affine_map differ"
    if not isinstance(type, ShapedType) and map.results:
        return "affine_map specifies shaped access while operand has non-shaped type"
    return "iteration spaces of provided affine_maps differ" if map.num_dims != loops else ""
