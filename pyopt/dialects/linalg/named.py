"""The ops whose name fixes their loops, maps and body, a table row each.

A row writes loops and subscripts with a letter for each loop. A capital runs over a window:
where there is a loop `H`, the first operand's subscript `h` stands for `h * stride + H * dilation`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeVar

from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.bodies import Formula
from pyopt.dialects.linalg.structured import VariadicOp, define_structured, scalar_type, shape_of
from pyopt.dialects.linalg.syntax import parse_named, print_named
from pyopt.ir import constraints as c
from pyopt.ir.affine_expr import AffineExpr, dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import error
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.fields import Attr, OptionalAttr
from pyopt.ir.types import I64

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser

# MLIR caches the maps in this attribute, where its generic form shows them.
_MEMOIZED_MAPS: Final = "linalg.memoized_indexing_maps"

# The words in op names that are not the names of their functions in `bodies`.
_FUNCTIONS: Final = {"sum": "add", "max": "max_signed", "min": "min_signed"}

V = TypeVar("V", bound=VariadicOp)


class Nest(NamedTuple):
    """A matrix product is `Nest("mnk", ["mk", "kn", "mn"])`."""

    loops: str
    subscripts: Sequence[str]  # for each operand

    @property
    def windows(self) -> list[str]:
        return [loop.lower() for loop in self.loops if loop.isupper()]

    def maps(
        self, strides: Attribute | None = None, dilations: Attribute | None = None
    ) -> list[AffineMap]:
        dims = {loop: dim(position) for position, loop in enumerate(self.loops)}
        sliding: dict[str, AffineExpr] = dict(dims)
        for axis, loop in enumerate(self.windows):
            stride, dilation = _factor(strides, axis), _factor(dilations, axis)
            sliding[loop] = dims[loop] * stride + dims[loop.upper()] * dilation
        return [
            AffineMap.get(len(dims), 0, [(dims if index else sliding)[loop] for loop in subscript])
            for index, subscript in enumerate(self.subscripts)
        ]


def _factor(factors: Attribute | None, axis: int) -> int:
    if not isinstance(factors, DenseElementsAttr):
        return 1
    return factors.scalars()[0 if factors.is_splat else axis]


NESTS: Final[dict[OpDef[Any], Nest]] = {}


class NestOp(VariadicOp):
    def maps(self) -> list[AffineMap]:
        return NESTS[self.definition].maps()


class WindowOp(VariadicOp):
    """A convolution or a pooling."""

    strides = OptionalAttr(c.ANY_ATTR)
    dilations = OptionalAttr(c.ANY_ATTR)

    def maps(self) -> list[AffineMap]:
        return NESTS[self.definition].maps(self.strides, self.dilations)


class PointwiseOp(VariadicOp):
    """One loop for each dimension of the output. An operand without dimensions is broadcast."""

    def maps(self) -> list[AffineMap]:
        rank = len(shape_of(self.outputs[0])) if self.outputs else 0
        return [AffineMap.selecting(rank, range(rank if shape_of(v) else 0)) for v in self.operands]


class CopyOp(PointwiseOp):
    cast = Attr(bodies.TYPE_FN, fallback=bodies.TYPE_FN.get("cast_signed"))


class FillOp(PointwiseOp):
    @property
    def value(self) -> Value:
        return self.inputs[0]

    @property
    def dest(self) -> Value:
        return self.outputs[0]


def _named(name: str, kind: type[V], formula: Formula, **refined: Constraint[Any]) -> OpDef[V]:
    definition = define_structured(name, kind, **refined)
    definition.printer(lambda op, p: print_named(op, p, [_MEMOIZED_MAPS]))

    @definition.parser
    def parse(p: Parser, state: OpState) -> None:
        parse_named(p, state, formula)
        if definition in NESTS:
            _memoize_maps(state, NESTS[definition], refined)

    return definition


def _memoize_maps(state: OpState, nest: Nest, factors: Mapping[str, Constraint[Any]]) -> None:
    """Unless the strides or dilations are malformed, which the verifier will report."""
    given = {key: state.attrs[key] for key in factors if key in state.attrs}
    if all(factors[key].admits(attr) for key, attr in given.items()):
        state.attrs[_MEMOIZED_MAPS] = ArrayAttr.get(nest.maps(**given))


def _nest(name: str, nest: Nest, formula: Formula, is_strided: bool = False) -> OpDef[Any]:
    rank = len(nest.windows)
    factors = c.instance(
        DenseElementsAttr,
        f"64-bit signless int elements attribute of shape [{rank}]",
        lambda attr: attr.type.element is I64 and attr.type.shape == (rank,),
    )
    refined = {"strides": factors, "dilations": factors} if is_strided else {}
    definition = _named(name, WindowOp if is_strided else NestOp, formula, **refined)
    NESTS[definition] = nest
    return definition


def _product(name: str, loops: str, lhs: str, rhs: str, out: str, is_strided: bool = False) -> None:
    """A quantized product also takes the zero point of each factor."""
    if name.startswith("quantized") or name.endswith("_q"):
        nest, formula = Nest(loops, [lhs, rhs, "", "", out]), bodies.QUANTIZED_MULTIPLY_ADD
    else:
        nest, formula = Nest(loops, [lhs, rhs, out]), bodies.MULTIPLY_ADD
    definition = _nest(name, nest, formula, is_strided)
    if formula is bodies.MULTIPLY_ADD and not nest.windows:
        definition.region_verifier(verify_contraction)


def verify_contraction(op: VariadicOp) -> None:
    if len(op.inputs) != 2 or len(op.outputs) != 1:
        raise error(op.loc, "expected op with 2 inputs and 1 output")
    if not all(map.is_projected_permutation for map in op.maps()):
        raise error(op.loc, "expected indexing maps to be projected permutations")
    if not bodies.is_multiply_add(op.region.entry):
        raise error(op.loc, "expected add/mul op in the body")


def _convolution(name: str, loops: str, out: str) -> None:
    """The name ends in the layouts of the image and the filter."""
    *_, image, filter = name.removesuffix("_q").split("_")
    window = filter.translate(str.maketrans("dhw", "DHW"))
    _product(name, loops, image, window, out, is_strided=True)


def _pooling(layout: str, *reductions: str) -> None:
    window = layout.replace("n", "").replace("c", "").upper()
    for reduction in reductions:
        formula = bodies.pooling(_FUNCTIONS.get(reduction, reduction))
        nest = Nest(layout + window, [layout, window, layout])
        _nest(f"pooling_{layout}_{reduction}", nest, formula, is_strided=True)


COPY = _named("copy", CopyOp, bodies.CONVERT)
FILL = _named("fill", FillOp, bodies.FORWARD)
FILL_RNG_2D = _nest("fill_rng_2d", Nest("mn", ["", "", "", "mn"]), bodies.RANDOM)

for _name in f"{bodies.UNARY} add sub mul div div_unsigned max min powf select".split():
    _named(_name, PointwiseOp, bodies.elementwise(_FUNCTIONS.get(_name, _name)))

_product("dot", "k", "k", "k", "")
_product("matvec", "mk", "mk", "k", "m")
_product("vecmat", "nk", "k", "kn", "n")
_product("batch_matvec", "bmk", "bmk", "bk", "bm")
_product("batch_vecmat", "bnk", "bk", "bkn", "bn")
_product("quantized_matmul", "mnk", "mk", "kn", "mn")
_product("quantized_batch_matmul", "bmnk", "bmk", "bkn", "bmn")
_product("mmt4d", "mnkxyz", "mkxz", "nkyz", "mnxy")
_product("batch_mmt4d", "bmnkxyz", "bmkxz", "bnkyz", "bmnxy")
_product("conv_1d", "wW", "w", "W", "w")
_product("conv_2d", "hwHW", "hw", "HW", "hw")
_product("conv_3d", "dhwDHW", "dhw", "DHW", "dhw")

_convolution("conv_1d_nwc_wcf", "nwfWc", "nwf")
_convolution("conv_1d_ncw_fcw", "nfwcW", "nfw")
_convolution("conv_2d_ngchw_fgchw", "ngfhwcHW", "ngfhw")
_convolution("conv_3d_ncdhw_fcdhw", "nfdhwcDHW", "nfdhw")
_convolution("depthwise_conv_1d_nwc_wc", "nwcW", "nwc")
_convolution("depthwise_conv_1d_ncw_cw", "nwcW", "ncw")
_convolution("depthwise_conv_1d_nwc_wcm", "nwcmW", "nwcm")
_convolution("depthwise_conv_2d_nchw_chw", "nhwcHW", "nchw")
_convolution("depthwise_conv_3d_ndhwc_dhwc", "ndhwDHWc", "ndhwc")
_convolution("depthwise_conv_3d_ncdhw_cdhw", "ndhwDHWc", "ncdhw")
_convolution("depthwise_conv_3d_ndhwc_dhwcm", "ndhwmDHWc", "ndhwcm")
for _q in ("", "_q"):
    _convolution(f"conv_2d_nhwc_hwcf{_q}", "nhwfHWc", "nhwf")
    _convolution(f"conv_2d_nhwc_fhwc{_q}", "nhwfHWc", "nhwf")
    _convolution(f"conv_2d_nchw_fchw{_q}", "nfhwcHW", "nfhw")
    _convolution(f"conv_2d_ngchw_gfchw{_q}", "ngfhwcHW", "ngfhw")
    _convolution(f"conv_2d_nhwgc_gfhwc{_q}", "nhwgfHWc", "nhwgf")
    _convolution(f"conv_3d_ndhwc_dhwcf{_q}", "ndhwfDHWc", "ndhwf")
    _convolution(f"depthwise_conv_2d_nhwc_hwc{_q}", "nhwcHW", "nhwc")
    _convolution(f"depthwise_conv_2d_nhwc_hwcm{_q}", "nhwcmHW", "nhwcm")

_pooling("nwc", "sum", "max", "min", "max_unsigned", "min_unsigned")
_pooling("nhwc", "sum", "max", "min", "max_unsigned", "min_unsigned")
_pooling("ndhwc", "sum", "max", "min")
_pooling("ncw", "sum", "max")
_pooling("nchw", "sum", "max")


@FILL.verifier
def verify_fill(op: FillOp) -> None:
    if len(op.inputs) != 1 or len(op.outputs) != 1:
        raise error(op.loc, "expected op with 1 input and 1 output")
    value, element = op.value.type, scalar_type(op.dest)
    if value is not scalar_type(op.value):
        raise error(op.loc, "expected op with scalar input")
    if value is not element:
        raise op.error(
            f"expected fill value type ('{value}') to match output element type ('{element}')"
        )
