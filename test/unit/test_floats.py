"""Float formats and their text: against the machine's floats, themselves and mlir-opt."""

import random
import shutil
import struct
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyopt
from pyopt.ir.float_formats import FORMATS


def sample_bits(format):
    """Every bit pattern of a small format; the edges and a sample of a large one."""
    if format.width <= 8:
        return list(range(1 << format.width))
    rng = random.Random(format.width)
    edges = [0, 1, format.sign_bit, format.largest, format.infinity, format.nan]
    return edges + [rng.getrandbits(format.width) | format.stored_one for _ in range(100)]


def module_of(literals, name):
    return "\n".join(f'"test.op"() {{a = {literal} : {name}}} : () -> ()' for literal in literals)


@settings(derandomize=True, deadline=None)
@given(st.floats(-65504, 65504))
@pytest.mark.parametrize(("name", "code"), [("f16", "<e"), ("f32", "<f"), ("f64", "<d")])
def test_rounding_is_the_machines(name, code, value):
    packed = struct.pack(code, value)
    bits = FORMATS[name].from_float(value)
    assert bits == int.from_bytes(packed, "little")
    assert FORMATS[name].to_float(bits) == struct.unpack(code, packed)[0]


@pytest.mark.parametrize(
    ("name", "value", "bits"),
    [
        ("f16", 2049.0, 0x6800),  # a tie goes to the even neighbour
        ("f16", 2051.0, 0x6802),
        ("f16", 65519.9, 0x7BFF),
        ("f16", 65520.0, 0x7C00),  # infinity
        ("f8E4M3FN", 1e9, 0x7F),  # NaN, for want of an infinity
        ("f4E2M1FN", -1e9, 0xF),  # the largest number, for want of both
        ("f8E5M2FNUZ", -0.0, 0),
    ],
)
def test_rounding_at_the_edges(name, value, bits):
    assert FORMATS[name].from_float(value) == bits


@pytest.mark.parametrize("name", FORMATS)
def test_printed_floats_read_back_bit_for_bit(name):
    patterns = sample_bits(FORMATS[name])
    printed = pyopt.to_text(pyopt.parse(module_of(map(hex, patterns), name)))
    assert [op.attrs["a"].bits for op in pyopt.parse(printed).walk()[1:]] == patterns


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")
def test_floats_are_read_and_printed_as_by_mlir_opt():
    rng = random.Random(0)
    modules = []
    for name, format in FORMATS.items():
        if format.width > 64:  # mlir-opt reads these through f64
            doubles = [format.from_float(rng.uniform(1, 10) * 10.0**n) for n in range(-25, 25)]
            modules.append(module_of(map(hex, doubles), name))
            continue
        decimals = [f"{rng.uniform(1, 10):.{n % 17 + 1}f}e{rng.randint(-9, 9)}" for n in range(50)]
        modules.append(module_of([*map(hex, sample_bits(format)), *decimals], name))
    text = "\n".join(modules).replace("test.op", "x.op")
    command = ["mlir-opt-22", "--allow-unregistered-dialect"]
    expected = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    printed = pyopt.to_text(pyopt.parse(text, allow_unregistered=True))
    assert printed.split("\n") == expected.stdout.split("\n")[:-1]
