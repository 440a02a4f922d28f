"""OpenCL C kernels, as clang compiles them, go to SPIR-V and back."""

import re
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from translate_tools import (
    check_value,
    disassemble,
    khronos,
    needs,
    run,
    to_llvm,
    to_spirv,
    validate,
)

INPUTS = Path(__file__).parent.parent / "Translate" / "Inputs"
KERNELS = sorted(path.stem for path in INPUTS.glob("*.cl"))

pytestmark = needs("clang-15", "llvm-as-15", "llvm-dis-15", "lli-15", "llvm-spirv-15", "spirv-val")


@cache
def compiled(kernel, level, pointers="-no-opaque-pointers", target="spir64", *flags):
    standard = "CL2.0" if kernel == "atomics" else "CL1.2"
    options = ["-Xclang", "-finclude-default-header", "-Xclang", pointers, f"-cl-std={standard}"]
    output = ["-S", "-emit-llvm", "-o", "-"]
    source = INPUTS / f"{kernel}.cl"
    return run("clang-15", "-target", target, level, *flags, *options, *output, source).decode()


def assert_same_program(source, returned):
    run("llvm-as-15", data=returned.encode())
    kernels = [set(re.findall(r"define.* spir_kernel void (@\w+)", t)) for t in (source, returned)]
    assert kernels[0] == kernels[1] != set()
    if "@check" in source:
        assert check_value(returned) == check_value(source)


@pytest.mark.parametrize("pointers", ["-no-opaque-pointers", "-opaque-pointers"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("kernel", KERNELS)
def test_round_trip(kernel, level, pointers):
    source = compiled(kernel, level, pointers)
    binary = to_spirv(source)
    validate(binary)
    assert "spir_kernel" in disassemble(khronos("-r", data=binary))
    assert_same_program(source, to_llvm(binary))


REFUSED_BY_KHRONOS = {("nests", "-O2"), ("idioms", "-O0"), ("idioms", "-O2")}


@pytest.mark.parametrize(
    ("kernel", "level"),
    sorted(set(product(KERNELS, ["-O0", "-O2"])) - REFUSED_BY_KHRONOS),
)
def test_reads_what_khronos_writes(kernel, level):
    source = compiled(kernel, level)
    binary = khronos(data=run("llvm-as-15", data=source.encode()))
    assert_same_program(source, to_llvm(binary))


@pytest.mark.parametrize("kernel", ["workgroup", "math"])
def test_narrow_pointers_and_debug_information(kernel):
    binary = to_spirv(compiled(kernel, "-O2", "-opaque-pointers", "spir", "-g"))
    validate(binary)
    assert 'target triple = "spir-unknown-unknown"' in to_llvm(binary)


def test_reads_past_the_debug_information_that_khronos_writes():
    source = compiled("structs", "-O0", "-no-opaque-pointers", "spir64", "-g")
    binary = khronos(data=run("llvm-as-15", data=source.encode()))
    assert_same_program(source, to_llvm(binary))


def builtins(text):
    return set(re.findall(r"declare .*@(_Z\w+)", text))


def test_builtins_come_back_under_clangs_names():
    source = compiled("workgroup", "-O2", "-opaque-pointers")
    assert builtins(to_llvm(to_spirv(source))) == builtins(source)


def test_math_comes_back_but_for_what_spirv_says_without_a_call():
    source = compiled("math", "-O2", "-opaque-pointers")
    returned = builtins(to_llvm(to_spirv(source)))
    assert returned - builtins(source) == {"_Z4fminDv4_fS_"}
    assert builtins(source) - returned == {
        "_Z3clzj",
        "_Z8popcounti",
        "_Z4fminDv4_ff",
        "_Z3anyDv4_i",
        "_Z6islessDv4_fS_",
        "_Z14convert_float4Dv4_i",
    }


def test_atomics_keep_their_order_and_scope():
    returned = to_llvm(to_spirv(compiled("atomics", "-O2")))
    assert re.search(r"@_Z20atomic_load_explicit\w+\(.*, i32 2, i32 1\)", returned)
    assert re.search(r"@_Z25atomic_fetch_add_explicit\w+\(.*, i32 1, i32 5, i32 2\)", returned)
    assert re.search(
        r"@_Z25atomic_fetch_min_explicit\w+jj12\w+\(.*, i32 9, i32 0, i32 2\)", returned
    )
    assert "@_Z18work_group_barrierj12memory_scope(i32 2, i32 2)" in returned
