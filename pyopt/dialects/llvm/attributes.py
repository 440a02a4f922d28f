"""The attributes of the llvm dialect, but for enums, loop annotations and debug info."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyopt.dialects.llvm import records as r
from pyopt.dialects.llvm.enums import numbered
from pyopt.dialects.llvm.records import Record, RecordAttr, listed, optional, stripped
from pyopt.ir import constraints as c
from pyopt.ir.attributes import (
    ArrayAttr,
    Attribute,
    DistinctAttr,
    Show,
    StringAttr,
)
from pyopt.ir.enums import Keywords
from pyopt.ir.numbers import FloatAttr, IntegerAttr, wrap
from pyopt.ir.types import IntegerType, Type

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser

_SYMBOL: Final = r.attribute(c.FLAT_SYMBOL_REF.admits)
_TYPE: Final = r.instance(Type)
_FLAG: Final = optional(r.BOOL, False)

# Constants

UNDEF_ATTR: Final = Record("undef").get()
POISON_ATTR: Final = Record("poison").get()
ZERO_ATTR: Final = Record("zero").get()
BLOCK_TAG: Final = Record("blocktag", id=r.U32)
BLOCK_ADDRESS: Final = Record("blockaddress", function=_SYMBOL, tag=stripped("blocktag"))

# What memory accesses may alias

ACCESS_GROUP: Final = Record(
    "access_group",
    "LLVM dialect access group metadata",
    has_alias=True,
    id=r.instance(DistinctAttr),
)
ALIAS_SCOPE_DOMAIN: Final = Record(
    "alias_scope_domain", has_alias=True, id=r.ANY_ATTR, description=optional(r.STRING_ATTR)
)
ALIAS_SCOPE: Final = Record(
    "alias_scope",
    "LLVM dialect alias scope",
    has_alias=True,
    id=r.ANY_ATTR,
    domain=stripped("alias_scope_domain"),
    description=optional(r.STRING_ATTR),
)


@ALIAS_SCOPE.verifier
def _verify_scope(scope: RecordAttr) -> str | None:
    if isinstance(scope["id"], (StringAttr, DistinctAttr)):
        return None
    return "id of an alias scope must be a StringAttr or a DistrinctAttr"


TBAA_ROOT: Final = Record("tbaa_root", has_alias=True, id=optional(r.STRING_ATTR))
TBAA_ROOT.may_be_bare = True
Record("tbaa_member", syntax="<$, $>", type=r.one_of("tbaa_root", "tbaa_type_desc"), offset=r.I64)
TBAA_TYPE: Final = Record(
    "tbaa_type_desc", has_alias=True, id=r.STRING, members=listed(stripped("tbaa_member"), "{}")
)
TBAA_TAG: Final = Record(
    "tbaa_tag",
    "LLVM dialect TBAA tag metadata",
    has_alias=True,
    base_type=stripped("tbaa_type_desc"),
    access_type=stripped("tbaa_type_desc"),
    offset=r.I64,
    constant=_FLAG,
)
ACCESS_GROUPS: Final = c.array_of(ACCESS_GROUP, f"{ACCESS_GROUP.summary} array")
ALIAS_SCOPES: Final = c.array_of(ALIAS_SCOPE, f"{ALIAS_SCOPE.summary} array")
TBAA_TAGS: Final = c.array_of(TBAA_TAG, f"{TBAA_TAG.summary} array")
MMRA_TAG: Final = Record(
    "mmra_tag", syntax="<$:$>", has_alias=True, prefix=r.STRING, suffix=r.STRING
)
DEREFERENCEABLE: Final = Record(
    "dereferenceable", "LLVM dereferenceable attribute", bytes=r.U64, mayBeNull=_FLAG
)
Record("address_space", syntax="<$>", space=r.U32)

# Of functions and their arguments

MOD_REF: Final = Keywords("none read write readwrite")
MEMORY_EFFECTS: Final = Record(
    "memory_effects",
    "",
    "",
    False,
    **dict.fromkeys(
        ["other", "argMem", "inaccessibleMem", "errnoMem", "targetMem0", "targetMem1"],
        r.keyword(MOD_REF, "LLVM ModRefInfo"),
    ),
)
FRAME_POINTER_KINDS: Final = Keywords("none non-leaf all reserved non-leaf-no-reserve")
FRAME_POINTER: Final = Record(
    "framePointerKind",
    syntax="<$>",
    kind=r.keyword(FRAME_POINTER_KINDS, "LLVM FramePointerKind"),
)
VSCALE_RANGE: Final = Record("vscale_range", minRange=r.INTEGER_ATTR, maxRange=r.INTEGER_ATTR)
VEC_TYPE_HINT: Final = Record(
    "vec_type_hint", "Explicit vectorization compiler hint", hint=_TYPE, is_signed=_FLAG
)
TARGET_FEATURES: Final = Record(
    "target_features",
    "LLVM target features attribute",
    syntax="<$>",
    features=listed(r.STRING, "[]"),
)


@TARGET_FEATURES.verifier
def _verify_features(attr: RecordAttr) -> str | None:
    for feature in attr["features"]:
        if not feature:
            return "target features can not be null or empty"
        if feature[0] not in "+-":
            return "target features must start with '+' or '-'"
        if "," in feature:
            return "target features can not contain ','"
    return None


Record(
    "target",
    triple=r.STRING_ATTR,
    chip=r.STRING_ATTR,
    features=optional(stripped("target_features")),
)
Record("mlir.workgroup_attribution", syntax="<$, $>", size=r.INTEGER_ATTR, element=_TYPE)


def _parse_range(p: Parser) -> tuple[IntegerType, int, int]:
    type = p.type_of_kind(IntegerType)
    bounds = []
    for _ in range(2):
        p.expect(",")
        bounds.append(wrap(-p.natural() if p.accept("-") else p.natural(), type))
    return type, bounds[0], bounds[1]


def _print_range(range: tuple[IntegerType, int, int], show: Show) -> str:
    return ", ".join(map(str, range))


CONSTANT_RANGE: Final = Record(
    "constant_range", syntax="<$>", range=r.Parameter(_parse_range, _print_range)
)

# Of modules

DEPENDENT_LIBRARIES: Final = Record("dependent_libraries", syntax="<$>", names=listed(r.STRING))
CALL_GRAPH_EDGE: Final = Record(
    "cgprofile_entry", from_=optional(_SYMBOL), to=optional(_SYMBOL), count=r.U64
)
PROFILE_FORMATS: Final = Keywords("SampleProfile InstrProf CSInstrProf")
Record("profile_summary_detailed", cut_off=r.U32, min_count=r.U64, num_counts=r.U32)
PROFILE_SUMMARY: Final = Record(
    "profile_summary",
    format=r.keyword(PROFILE_FORMATS, "LLVM ProfileSummary format kinds"),
    total_count=r.U64,
    max_count=r.U64,
    max_internal_count=r.U64,
    max_function_count=r.U64,
    num_counts=r.U64,
    num_functions=r.U64,
    is_partial_profile=optional(r.U64),
    partial_profile_ratio=optional(r.instance(FloatAttr)),
    detailed_summary=listed(stripped("profile_summary_detailed")),
)
_BEHAVIORS: Final = Keywords(
    numbered("error warning require override append append_unique max min", 1)
)
MODULE_FLAG: Final = Record(
    "mlir.module_flag",
    syntax="<$, $, $>",
    behavior=r.keyword(_BEHAVIORS, "LLVM Module Flag Behavior"),
    key=r.STRING,
    value=r.ANY_ATTR,
)


@MODULE_FLAG.verifier
def _verify_flag(flag: RecordAttr) -> str | None:
    key: str = flag["key"]
    value: Attribute = flag["value"]
    if key == "CG Profile":
        if isinstance(value, ArrayAttr) and all(map(CALL_GRAPH_EDGE.admits, value.items)):
            return None
        return "'CG Profile' key expects an array of '#llvm.cgprofile_entry'"
    if key == "ProfileSummary":
        if PROFILE_SUMMARY.admits(value):
            return None
        return "'ProfileSummary' key expects a '#llvm.profile_summary' attribute"
    if isinstance(value, (IntegerAttr, StringAttr)):
        return None
    return f"only integer and string values are currently supported for unknown key '\"{key}\"'"
