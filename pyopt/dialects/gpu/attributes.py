"""The GPU dialect's enums, and the attributes that map loops to processors."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, Show, intern
from pyopt.ir.enums import Enum
from pyopt.syntax.affine_parser import AffineParser
from pyopt.syntax.parser import Parser
from pyopt.syntax.type_parser import DIALECT_PARSERS


def bare_enum(mnemonic: str, cpp_name: str, summary: str, cases: str | Mapping[str, int]) -> Enum:
    """`#gpu<mnemonic case>`"""
    return Enum(
        f"gpu.{mnemonic}",
        summary,
        cases,
        bracketed=False,
        cpp_name=f"::mlir::gpu::{cpp_name}",
        def_name=f"GPU_{cpp_name}Attr",
    )


DIMENSION = bare_enum("dim", "Dimension", "a dimension, either 'x', 'y', or 'z'", "x y z")

_SPACES = {"global": 1, "workgroup": 2, "private": 3}
ADDRESS_SPACE = Enum(
    "gpu.address_space",
    "GPU address space",
    _SPACES,
    cpp_name="::mlir::gpu::AddressSpace",
    def_name="GPU_AddressSpaceAttr",
)
Enum("gpu.memory_space", "", _SPACES, cpp_name="::mlir::gpu::AddressSpace")

_MAPPING_IDS = "x y z " + " ".join([f"linear_dim_{axis}" for axis in range(10)])
for _processor in ("block", "warpgroup", "warp", "thread", "lane"):
    Enum(f"gpu.{_processor}", "", _MAPPING_IDS, cpp_name="::mlir::gpu::MappingId")


def parse_struct(p: Parser, parsers: Mapping[str, Callable[[], Any]]) -> dict[str, Any]:
    """`a = ..., b = ...` in any order, each read by its parser."""
    found: dict[str, Any] = {}
    while not found or p.accept(","):
        at, key = p.pos, p.keyword()
        if key in found or key not in parsers:
            raise p.error(f"duplicate or unknown struct parameter name: {key}", at)
        p.expect("=")
        found[key] = parsers[key]()
    return found


class MaskAttr(Attribute):
    """Which processors take part in a mapped loop, a bit for each."""

    __slots__ = ("mask",)

    def __init__(self, mask: int) -> None:
        self.mask = mask

    def to_text(self, show: Show) -> str:
        return f"#gpu.mask<{self.mask}>"


def _parse_mask(p: Parser) -> Attribute:
    p.expect("<")
    mask = p.unsigned(64, "expected integer value")
    p.expect(">")
    return intern(MaskAttr, mask)


class LoopDimMapAttr(Attribute):
    """The processor that runs one dimension of an `scf.parallel`."""

    __slots__ = ("processor", "map", "bound")

    def __init__(self, processor: str, map: AffineMap, bound: AffineMap) -> None:
        self.processor = processor
        self.map = map
        self.bound = bound

    def to_text(self, show: Show) -> str:
        map, bound = (str(m).removeprefix("affine_map<")[:-1] for m in (self.map, self.bound))
        return f"#gpu.loop_dim_map<processor = {self.processor}, map = {map}, bound = {bound}>"


_PROCESSORS = ("block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z", "sequential")


def _parse_loop_dim_map(p: Parser) -> Attribute:
    def processor() -> str:
        if p.peek() not in _PROCESSORS:
            raise p.error(f"expected ::mlir::gpu::Processor to be one of: {', '.join(_PROCESSORS)}")
        return p.take()

    def affine_map() -> AffineMap:
        at, map = p.pos, AffineParser(p).map_or_set()
        if not isinstance(map, AffineMap):
            raise p.syntax_error("expected AffineMap, but got IntegerSet", at)
        return map

    p.expect("<")
    parts = parse_struct(p, {"processor": processor, "map": affine_map, "bound": affine_map})
    if len(parts) < 3:
        raise p.wrong_token("expected ','")
    p.expect(">")
    return intern(LoopDimMapAttr, parts["processor"], parts["map"], parts["bound"])


DIALECT_PARSERS["#gpu.mask"] = _parse_mask
DIALECT_PARSERS["#gpu.loop_dim_map"] = _parse_loop_dim_map
