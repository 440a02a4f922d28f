"""What threads do together: barriers, reductions, and exchanges between lanes."""

from __future__ import annotations

from pyopt.dialects.gpu.attributes import bare_enum
from pyopt.dialects.gpu.types import INTEGER_OR_FLOAT
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import Effect
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import (
    READ,
    WRITE,
    Attr,
    Body,
    Flag,
    Operand,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Result,
)
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I32, FloatType, VectorType, element_type
from pyopt.syntax.cursor import is_word
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser

REDUCTION = bare_enum(
    "all_reduce_op",
    "AllReduceOperation",
    "built-in reduction operations supported by gpu.allreduce.",
    "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf",
)
SHUFFLE_MODE = bare_enum(
    "shuffle_mode",
    "ShuffleMode",
    "Indexing modes supported by gpu.shuffle.",
    {"xor": 0, "up": 2, "down": 1, "idx": 3},
)
BROADCAST_TYPE = bare_enum(
    "broadcast", "BroadcastType", "a lane to broadcast from", "first_active_lane specific_lane"
)
_LANE_VALUE = c.any_of(
    INTEGER_OR_FLOAT,
    c.shaped(
        VectorType,
        "fixed-length vector",
        INTEGER_OR_FLOAT,
        lambda vector: vector.rank == 1 and not vector.is_scalable,
        " of ranks 1",
    ),
)

BARRIER = define("gpu.barrier", Operation, "attr-dict", t.CONVERGENT)
BARRIER.effects(lambda op: [Effect(READ), Effect(WRITE)])  # those of the other threads


class YieldOp(Operation):
    values = Operands()


YIELD = define(
    "gpu.yield", YieldOp, "attr-dict ($values^ `:` type($values))?", t.PURE, t.RETURN_LIKE
)

# Reductions


def _parse_reduction(p: Parser) -> Attribute | None:
    if not is_word(p.peek()):
        return None
    if p.peek() not in REDUCTION.keywords.numbers:
        raise p.error("invalid op kind", p.pos + 1)
    return REDUCTION.get(p.take())


DIRECTIVES["AllReduceOperation"] = Directive(
    _parse_reduction, lambda op, p, kind: f" {kind.keyword}" if kind else ""
)


def _verify_kind(op: Operation, kind: EnumAttr) -> None:
    type = op.result.type
    wants_floats = kind.keyword.endswith("f")
    takes_both = kind.keyword in ("add", "mul")
    if not takes_both and wants_floats != isinstance(element_type(type), FloatType):
        message = f"`{kind.keyword}` reduction operation is not compatible with type '{type}'"
        raise error(op.loc, message)


class AllReduceOp(Operation):
    """Across the workgroup, by `kind` or else by the body."""

    value = Operand(INTEGER_OR_FLOAT)
    kind = OptionalAttr(REDUCTION, "op")
    uniform = Flag()
    result = Result(INTEGER_OR_FLOAT)
    body = Body()


_REDUCE = "custom<AllReduceOperation>($kind) $value (`uniform` $uniform^)?"
_TYPES = "attr-dict `:` functional-type(operands, results)"
ALL_REDUCE = define(
    "gpu.all_reduce",
    AllReduceOp,
    f"{_REDUCE} $body {_TYPES}",
    t.SAME_TYPE,
    t.ISOLATED,
    t.CONVERGENT,
)


@ALL_REDUCE.region_verifier
def verify_all_reduce(op: AllReduceOp) -> None:
    if bool(op.body.blocks) == bool(op.kind):
        raise error(op.loc, "expected either an op attribute or a non-empty body")
    if op.kind:
        _verify_kind(op, op.kind)
        return
    type = op.result.type
    if len(op.body.entry.args) != 2:
        raise error(op.loc, "expected two region arguments")
    if op.body.entry.arg_types != [type, type]:
        raise error(op.loc, "incorrect region argument type")
    yields = [block.terminator for block in op.body.blocks if isinstance(block.last, YieldOp)]
    for end in yields:
        if len(end.operands) != 1:
            raise error(op.loc, "expected one gpu.yield operand")
        if end.operand_types != [type]:
            raise error(op.loc, "incorrect gpu.yield type")
    if not yields:
        raise error(op.loc, "expected gpu.yield op in region")


class SubgroupReduceOp(Operation):
    value = Operand(_LANE_VALUE)
    kind = Attr(REDUCTION, "op")
    uniform = Flag()
    cluster_size = OptionalAttr(c.I32_ATTR)
    cluster_stride = Attr(c.I32_ATTR, default=IntegerAttr.get(1, I32))
    result = Result(_LANE_VALUE)


SUBGROUP_REDUCE = define(
    "gpu.subgroup_reduce",
    SubgroupReduceOp,
    f"{_REDUCE} (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)?"
    + _TYPES,
    t.SAME_TYPE,
    t.CONVERGENT,
)


@SUBGROUP_REDUCE.type_verifier
def verify_subgroup_reduce(op: SubgroupReduceOp) -> None:
    _verify_kind(op, op.kind)
    size, stride = op.cluster_size, op.cluster_stride.unsigned
    if size and size.unsigned.bit_count() != 1:
        raise op.error(f"cluster size {size.unsigned} is not a power of two")
    if stride != 1 and not size:
        raise op.error("cluster stride can only be specified if cluster size is specified")
    if stride.bit_count() != 1:
        raise op.error(f"cluster stride {stride} is not a power of two")


# Exchanges between lanes


class ShuffleOp(Operation):
    value = Operand(_LANE_VALUE)
    offset = Operand(c.I32)
    width = Operand(c.I32)
    mode = Attr(SHUFFLE_MODE)
    received = Result(_LANE_VALUE)
    valid = Result(c.I1)


SHUFFLE = define(
    "gpu.shuffle",
    ShuffleOp,
    "$mode $value `,` $offset `,` $width attr-dict `:` type($value)",
    t.all_types_match("value", "received", summary="all of {value, shuffleResult} have same type"),
    t.CONVERGENT,
    t.Named("shuffleResult", "valid"),
)

_I32_ATTR = c.I32_ATTR.summary


class RotateOp(Operation):
    value = Operand(_LANE_VALUE)
    offset = Attr(c.IntegerOf(I32, f"{_I32_ATTR} whose minimum value is 0", lambda n: n >= 0))
    width = Attr(
        c.IntegerOf(
            I32,
            f"{_I32_ATTR} whose value is a power of two > 0",
            lambda n: n > 0 and n.bit_count() == 1,
        )
    )
    received = Result(_LANE_VALUE)
    valid = Result(c.I1)


ROTATE = define(
    "gpu.rotate",
    RotateOp,
    "$value `,` $offset `,` $width attr-dict `:` type($value)",
    t.all_types_match("value", "received", summary="all of {value, rotateResult} have same type"),
    t.CONVERGENT,
    t.Named("rotateResult", "valid"),
)


@ROTATE.type_verifier
def verify_rotate(op: RotateOp) -> None:
    if op.offset.value >= op.width.value:
        raise op.error(f"offset must be in the range [0, {op.width.value})")


class SubgroupBroadcastOp(Operation):
    src = Operand()
    lane = OptionalOperand(c.I32)
    broadcast_type = Attr(BROADCAST_TYPE)
    result = Result()


SUBGROUP_BROADCAST = define(
    "gpu.subgroup_broadcast",
    SubgroupBroadcastOp,
    "$src `,` $broadcast_type ($lane^)? attr-dict `:` type($result)",
    t.all_types_match("result", "src"),
    t.CONVERGENT,
)


@SHUFFLE.effects
@ROTATE.effects
@SUBGROUP_BROADCAST.effects
def read_other_lanes(op: Operation) -> list[Effect]:
    """MLIR gives these no effects, which lets them move to where other lanes are active."""
    return [Effect(READ)]


@SUBGROUP_BROADCAST.type_verifier
def verify_broadcast(op: SubgroupBroadcastOp) -> None:
    if bool(op.lane) != (op.broadcast_type.keyword == "specific_lane"):
        rule = "can only be" if op.lane else "must be"
        raise op.error(f"lane {rule} specified for `specific_lane` broadcast")
