"""The exact float operations agree with the host's hardware, bit for bit."""

import math
import operator
import random
import struct

import pytest

from pyopt.dialects.common.semantics import Poison, floats
from pyopt.ir.float_formats import FORMATS

CODES = {"f16": ("<e", "<H"), "f32": ("<f", "<I"), "f64": ("<d", "<Q")}
F16, F32, F64 = (FORMATS[name] for name in CODES)


def decode(bits, name):
    return struct.unpack(CODES[name][0], struct.pack(CODES[name][1], bits))[0]


def encode(value, name):
    try:
        return struct.unpack(CODES[name][1], struct.pack(CODES[name][0], value))[0]
    except OverflowError:
        return encode(math.copysign(math.inf, value), name)


def samples(name):
    format = FORMATS[name]
    rng = random.Random(name)
    edges = [0, 1, format.largest, format.infinity, format.nan, 1 << format.fraction_bits]
    edges += [encode(x, name) for x in (0.5, 1.0, 1.5, 2.5, 3.0, 0.1)]
    edges += [rng.getrandbits(format.width - 1) for _ in range(8)]
    return edges + [bits | format.sign_bit for bits in edges]


def agrees(bits, value, name):
    return FORMATS[name].is_nan(bits) if math.isnan(value) else bits == encode(value, name)


def host_div(x, y):
    return x / y if y else x * math.copysign(math.inf, y)


def host_rem(x, y):
    return math.nan if math.isinf(x) or y == 0 else math.fmod(x, y)


@pytest.mark.parametrize("name", CODES)
@pytest.mark.parametrize(
    ("exact", "host"),
    [
        (floats.add, operator.add),
        (floats.sub, operator.sub),
        (floats.mul, operator.mul),
        (floats.div, host_div),
        (floats.rem, host_rem),
    ],
)
def test_arithmetic(name, exact, host):
    values = samples(name)
    for a in values:
        for b in values:
            expected = host(decode(a, name), decode(b, name))
            assert agrees(exact(a, b, FORMATS[name]), expected, name), (hex(a), hex(b))


@pytest.mark.parametrize("name", CODES)
def test_sqrt_order_and_conversion(name):
    format, values = FORMATS[name], samples(name)
    for a in values:
        x = decode(a, name)
        assert agrees(floats.sqrt(a, format), math.nan if x < 0 else math.sqrt(x), name)
        for other in CODES:
            assert agrees(floats.convert(a, format, FORMATS[other]), x, other)
        for b in values:
            assert floats.compare("olt", a, b, format) == (x < decode(b, name))
            assert floats.compare("une", a, b, format) == (x != decode(b, name))


def test_fma_rounds_once():
    a, c = encode(1 + 2**-12, "f32"), encode(-(1 + 2**-11), "f32")
    assert decode(floats.fma(a, a, c, F32), "f32") == 2**-24


@pytest.mark.parametrize(
    ("rounding", "expected"),
    [
        (floats.NEAREST_EVEN, [2048, -2048, math.inf]),
        (floats.NEAREST_AWAY, [2050, -2050, math.inf]),
        (floats.UPWARD, [2050, -2048, math.inf]),
        (floats.DOWNWARD, [2048, -2050, 65504]),
        (floats.TOWARD_ZERO, [2048, -2048, 65504]),
    ],
)
def test_directed_rounding(rounding, expected):
    narrowed = [floats.convert(encode(x, "f32"), F32, F16, rounding) for x in (2049, -2049, 1e9)]
    assert [decode(bits, "f16") for bits in narrowed] == expected


def test_a_float_out_of_range_is_poison():
    assert floats.to_signed_integer(encode(-128.9, "f64"), F64, 8) == -128
    assert floats.to_unsigned_integer(encode(-0.9, "f64"), F64, 8) == 0
    with pytest.raises(Poison):
        floats.to_signed_integer(encode(128.0, "f64"), F64, 8)
