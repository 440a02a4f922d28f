"""The attributes that describe a target and an interface: `#spirv.vce`, `#spirv.target_env` ...

No pass looks inside them, so each is checked as it is read and kept as its canonical text.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pyopt.dialects.spirv import enums
from pyopt.dialects.spirv.enums import parse_case
from pyopt.ir import constraints as c
from pyopt.ir.attributes import Attribute, Show, intern, quote
from pyopt.ir.enums import Enum
from pyopt.ir.types import I32
from pyopt.syntax.type_parser import DIALECT_PARSERS

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser

# Reads something, and returns the text that MLIR prints for it.
Reader = Callable[["Parser"], str]


class DescriptionAttr(Attribute):
    __slots__ = ("mnemonic", "body")

    def __init__(self, mnemonic: str, body: str) -> None:
        self.mnemonic = mnemonic
        self.body = body

    def to_text(self, show: Show) -> str:
        return f"#spirv.{self.mnemonic}<{self.body}>"


def _describe(mnemonic: str, summary: str, read: Reader) -> c.Constraint[DescriptionAttr]:
    def parse(p: Parser) -> DescriptionAttr:
        p.expect("<")
        body = read(p)
        p.expect(">")
        return intern(DescriptionAttr, mnemonic, body)

    DIALECT_PARSERS[f"#spirv.{mnemonic}"] = parse
    return c.instance(DescriptionAttr, summary, lambda attr: attr.mnemonic == mnemonic)


def parse_described(p: Parser, kind: c.Constraint[DescriptionAttr]) -> Attribute:
    at, attr = p.pos, p.attribute()
    if not kind.admits(attr):
        raise p.error(f"expected {kind.summary}", at)
    return attr


def _integer(p: Parser) -> str:
    return str(p.integer())


def _anything(p: Parser) -> str:
    return str(p.attribute())


def _case(enum: Enum) -> Reader:
    return lambda p: parse_case(p, enum).keyword


def _bracketed(enum: Enum) -> Reader:
    return lambda p: f"<{p.enum(enum).keyword}>"


def _record(defaults: dict[str, str] | None = None, /, **fields: Reader) -> Reader:
    """`key = value` in any order, printed in the order of `fields`.

    With `defaults`, every field is optional, and one that has its default is not printed.
    """

    def read_entry(p: Parser, found: dict[str, str]) -> None:
        at, key = p.pos, p.keyword()
        if key not in fields or key in found:
            raise p.error(f"duplicate or unknown struct parameter name: {key}", at)
        p.expect("=")
        found[key] = fields[key](p)

    def read(p: Parser) -> str:
        found: dict[str, str] = {}
        if p.peek() != ">":
            p.comma_separated(lambda: read_entry(p, found))
        missing = [key for key in fields if key not in found]
        if defaults is None and missing:
            raise p.error(f"struct is missing required parameter: {missing[0]}")
        shown = [key for key in fields if key in found and found[key] != (defaults or {}).get(key)]
        return ", ".join([f"{key} = {found[key]}" for key in shown])

    return read


def _read_vce(p: Parser) -> str:
    parts = [parse_case(p, enums.VERSION).keyword]
    for enum in (enums.CAPABILITY, enums.EXTENSION):
        p.expect(",")
        parts.append(f"[{', '.join(p.delimited('[]', partial(_case(enum), p)))}]")
    return ", ".join(parts)


def _read_target(p: Parser) -> str:
    """`#spirv.vce<...>, api=OpenCL, Vendor:DeviceType:id, #spirv.resource_limits<...>`"""
    parts = [str(parse_described(p, VCE))]
    p.expect(",")
    if p.accept("api"):
        p.expect("=")
        parts.append(f"api={parse_case(p, enums.CLIENT_API).keyword}")
        p.expect(",")
    if not p.at_attribute():
        device = [parse_case(p, enums.VENDOR).keyword]
        device += [read(p) for read in (_case(enums.DEVICE_TYPE), _integer) if p.accept(":")]
        known = device.index("Unknown") if "Unknown" in device else len(device)
        parts.append(":".join(device[:known]))
        p.expect(",")
    parts.append(str(parse_described(p, RESOURCE_LIMITS)))
    return ", ".join([part for part in parts if part not in ("", "api=Unknown")])


def _read_interface(p: Parser) -> str:
    """`(descriptor set, binding), storage class`"""
    p.expect("(")
    descriptor_set = p.integer()
    p.expect(",")
    text = f"({descriptor_set}, {p.integer()})"
    p.expect(")")
    return f"{text}, {parse_case(p, enums.STORAGE_CLASS).keyword}" if p.accept(",") else text


VCE = _describe("vce", "version-capability-extension attribute", _read_vce)
TARGET_ENV = _describe("target_env", "target environment attribute", _read_target)
INTERFACE_ABI = _describe("interface_var_abi", "interface variable ABI attribute", _read_interface)
ENTRY_POINT_ABI = _describe(
    "entry_point_abi",
    "entry point ABI attribute",
    _record(
        {},
        workgroup_size=lambda p: f"[{p.dense_array(I32).format_values()}]",
        subgroup_size=_integer,
        target_width=_integer,
    ),
)
LINKAGE = _describe(
    "linkage_attributes",
    "linkage attribute",
    _record(linkage_name=lambda p: quote(p.string()), linkage_type=_bracketed(enums.LINKAGE_TYPE)),
)
RESOURCE_LIMITS = _describe(
    "resource_limits",
    "resource limits attribute",
    _record(
        {
            "max_compute_shared_memory_size": "16384",
            "max_compute_workgroup_invocations": "128",
            "max_compute_workgroup_size": "[128 : i32, 128 : i32, 64 : i32]",
            "subgroup_size": "32",
        },
        max_compute_shared_memory_size=_integer,
        max_compute_workgroup_invocations=_integer,
        max_compute_workgroup_size=_anything,
        subgroup_size=_integer,
        min_subgroup_size=_integer,
        max_subgroup_size=_integer,
        cooperative_matrix_properties_khr=_anything,
        cooperative_matrix_properties_nv=_anything,
    ),
)
LOAD_CACHING = _describe(
    "cache_control_load_intel",
    "load cache control attribute",
    _record(cache_level=_integer, load_cache_control=_case(enums.LOAD_CACHE_CONTROL)),
)
STORE_CACHING = _describe(
    "cache_control_store_intel",
    "store cache control attribute",
    _record(cache_level=_integer, store_cache_control=_case(enums.STORE_CACHE_CONTROL)),
)
