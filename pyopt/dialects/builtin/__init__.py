"""The builtin dialect: modules, and casts that a conversion has yet to resolve."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import ONE_BLOCK, Body, Operands, OptionalAttr, Results
from pyopt.ir.symbols import SYMBOL, SYMBOL_TABLE


class ModuleOp(Operation):
    sym_name = OptionalAttr(c.SYMBOL_NAME)
    sym_visibility = OptionalAttr(c.STRING_ATTR)
    body = Body(ONE_BLOCK, label="bodyRegion")


MODULE = define(
    "builtin.module",
    ModuleOp,
    "($sym_name^)? attr-dict-with-keyword $body",
    t.ISOLATED,
    t.AFFINE_SCOPE,
    t.NO_REGION_ARGUMENTS,
    t.NO_TERMINATOR,
    t.SINGLE_BLOCK,
    t.GRAPH_REGIONS,
    t.DefaultDialect("builtin"),
    SYMBOL,
    SYMBOL_TABLE,
)


@MODULE.type_verifier
def verify_module(op: ModuleOp) -> None:
    for name in sorted(op.discardable_attrs()):
        if "." not in name:
            raise op.error(
                f"can only contain attributes with dialect-prefixed names, found: '{name}'"
            )


class UnrealizedCastOp(Operation):
    inputs = Operands()
    outputs = Results()


UNREALIZED_CONVERSION_CAST = define(
    "builtin.unrealized_conversion_cast",
    UnrealizedCastOp,
    "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
    t.PURE,
)


@UNREALIZED_CONVERSION_CAST.type_verifier
def verify_cast(op: UnrealizedCastOp) -> None:
    if not op.outputs:
        raise op.error("expected at least one result for cast operation")
