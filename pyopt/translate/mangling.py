"""The Itanium name mangling of OpenCL's overloaded builtins.

    atomic_add(volatile global uint *, uint)  <->  _Z10atomic_addPU3AS1Vjj

A parameter is a tuple of layers from the outside in, here ("P", "U3AS1V", "j") and ("j",).
"""

import re
from collections.abc import Sequence

Parameter = tuple[str, ...]

_NAME_LENGTH = re.compile(r"_Z([1-9][0-9]?)")
_FIRST_SCALAR = re.compile(r"(?:[PVKr]|U3AS[0-9]|U7_Atomic|Dv[0-9]+_)*(.?)")
_UNSIGNED_CODES = frozenset("htjm")


def demangle(symbol: str) -> tuple[str, bool] | None:
    """The function's name, and whether its first parameter is built on a signed type."""
    length = _NAME_LENGTH.match(symbol)
    if length is None:
        return None
    end = length.end() + int(length[1])
    scalar = _FIRST_SCALAR.match(symbol, end)
    assert scalar is not None
    return symbol[length.end() : end], scalar[1] not in _UNSIGNED_CODES


def mangle(name: str, parameters: Sequence[Parameter]) -> str:
    seen: list[Parameter] = []

    def encode(layers: Parameter) -> str:
        if len(layers) == 1 and not layers[0][0].isdigit():
            return layers[0]
        if layers in seen:
            index = seen.index(layers)
            return f"S{index - 1:X}_" if index else "S_"
        text = layers[0] + (encode(layers[1:]) if layers[1:] else "")
        seen.append(layers)
        return text

    return f"_Z{len(name)}{name}{''.join(map(encode, parameters)) or 'v'}"
