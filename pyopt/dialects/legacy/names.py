"""Finds the op that a name stood for: one of this package's, or today's under its new name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar

from pyopt.ir import dialects
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.traits import Trait
from pyopt.rewrite.builder import Builder

# `(op, builder)` inserts and returns the op that takes the place of `op`, if any does.
Upgrade = Callable[[Any, Builder], Operation | None]

O = TypeVar("O", bound=Operation)  # noqa: E741
U = TypeVar("U", bound=Upgrade)

# The standard dialect's ops by the dialect that took them, as `name` or `old:new`.
_STANDARD: Final = {
    "arith": """addf addi bitcast cmpf cmpi divf index_cast mulf muli negf remf select subf subi
        and:andi or:ori xor:xori divi_signed:divsi divi_unsigned:divui remi_signed:remsi
        remi_unsigned:remui ceildivi_signed:ceildivsi floordivi_signed:floordivsi shift_left:shli
        shift_right_signed:shrsi shift_right_unsigned:shrui maxsi maxui minsi minui maxf:maximumf
        minf:minimumf fptosi fptoui sitofp uitofp trunci fpext:extf fptrunc:truncf sexti:extsi
        zexti:extui""",
    "builtin": "module unrealized_conversion_cast",
    "cf": "assert br cond_br switch",
    "func": "call call_indirect return",
    "math": """absf atan atan2 copysign cos exp exp2 log log10 log2 powf rsqrt sin sqrt tanh
        ceilf:ceil floorf:floor fmaf:fma""",
    "memref": """alloc alloca assume_alignment atomic_rmw atomic_yield dealloc dma_start dma_wait
        generic_atomic_rmw load prefetch store subview transpose view memref_cast:cast
        memref_reinterpret_cast:reinterpret_cast memref_reshape:reshape global_memref:global
        get_global_memref:get_global""",
    "tensor": """yield tensor_cast:cast extract_element:extract subtensor:extract_slice
        subtensor_insert:insert_slice tensor_from_elements:from_elements
        dynamic_tensor_from_elements:generate""",
}

_RENAMED: Final = {
    "affine.terminator": "affine.yield",
    "arith.maxf": "arith.maximumf",
    "arith.minf": "arith.minimumf",
    "linalg.pad_tensor": "tensor.pad",
    "linalg.tensor_collapse_shape": "tensor.collapse_shape",
    "math.abs": "math.absf",
    "memref.clone": "bufferization.clone",
    **{
        f"std.{entry.partition(':')[0]}": f"{dialect}.{entry.rpartition(':')[2]}"
        for dialect, entries in _STANDARD.items()
        for entry in entries.split()
    },
}

# What a name may start with, where that differs from its key in the tables. The parser puts the
# default dialect, which may be none, before a bare name.
_PREFIXES: Final = {"": "std", "builtin": "std", "loop": "scf"}

_OWN: Final[dict[str, OpDef[Any]]] = {}
UPGRADES: Final[dict[OpDef[Any], Upgrade]] = {}


def define_old(
    names: str, kind: type[O], format: str = "", *traits: Trait, **refined: Constraint[Any]
) -> OpDef[O]:
    """Like `define`, for an op known only here, under each of `names`."""
    definition = OpDef(names.split()[0], kind, format, traits, refined)
    _OWN.update(dict.fromkeys(map(_key, names.split()), definition))
    return definition


def upgrades(*definitions: OpDef[Any]) -> Callable[[U], U]:
    """Decorator for the function that makes today's op of these."""

    def register(upgrade: U) -> U:
        UPGRADES.update(dict.fromkeys(definitions, upgrade))
        return upgrade

    return register


def _key(name: str) -> str:
    dialect, dot, rest = name.partition(".")
    return f"{_PREFIXES.get(dialect, dialect)}.{rest}" if dot else f"std.{name}"


def find_old_op(name: str) -> OpDef[Any] | None:
    key = _key(name)
    return _OWN.get(key) or dialects.find_op(_RENAMED.get(key, key))
