"""Arbitrary scalars as a function of a seed and a position, so that a huge array costs nothing."""

from __future__ import annotations

from functools import cache
from math import inf, nan
from random import Random
from typing import Final

from pyopt.execute.interpreter.values import complex_of, scalar_range, wrapped
from pyopt.ir.types import ComplexType, FloatType, Type

_CHOICES: Final = 251
ODD_MULTIPLIER: Final = 0x9E3779B97F4A7C15


def is_wild(seed: int) -> bool:
    """Most seeds give small numbers, which can serve as indices; these give extreme ones too."""
    return seed % 4 == 3


def start_of(seed: int) -> int:
    return seed << 20


def noise(seed: int, position: int, type: Type) -> int:
    mixed = (position + start_of(seed)) * ODD_MULTIPLIER
    return choices(type, is_wild(seed))[(mixed ^ mixed >> 29) % _CHOICES]


def special_scalars(type: Type) -> list[int]:
    if isinstance(type, ComplexType):
        parts = special_scalars(type.element)
        return [complex_of(real, imaginary, type) for real in parts for imaginary in parts]
    if isinstance(type, FloatType):
        format = type.format
        numbers = [format.from_float(x) for x in (0.0, -0.0, 1.0, -1.0, inf, -inf, nan)]
        return [*numbers, 1, format.largest]
    low, high = scalar_range(type)
    return [wrapped(number, type) for number in (0, 1, -1, low, low + 1, high - 1, high)]


@cache
def choices(type: Type, wild: bool) -> list[int]:
    random = Random(0)
    if isinstance(type, ComplexType):
        parts = choices(type.element, wild)
        return [complex_of(real, random.choice(parts), type) for real in parts]
    if wild:
        scalars = special_scalars(type) * 12
        return scalars + [
            random.randint(*scalar_range(type)) for _ in range(len(scalars), _CHOICES)
        ]
    if isinstance(type, FloatType):
        return [type.format.from_float(random.randint(-20, 80) / 10) for _ in range(_CHOICES)]
    return [wrapped(random.randint(0, 9), type) for _ in range(_CHOICES)]
