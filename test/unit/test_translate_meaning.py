"""Whatever changes a program's meaning is translated or refused."""

import math
import re
import shutil
import struct
from itertools import product
from pathlib import Path

import pytest
from translate_tools import TRIPLE, check_value, needs, run, to_llvm, to_spirv, validate

from pyopt import DiagnosticError
from pyopt.translate.legalize.bit_fields import BUILTIN_EXPANSIONS
from pyopt.translate.llvm.module import Function
from pyopt.translate.target import Target
from pyopt.translate.to_spirv.builtins import find_builtin

pytestmark = needs("lli-15", "spirv-val", "spirv-dis", "spirv-as")

INTEGERS = [0, 1, -1, 7, -9, 2**31 - 1, -(2**31)]
FLOATS = [math.nan, -math.inf, -1.5, -1e-40, -0.0, 0.0, 1e-40, 2.5, math.inf]


def listing(text, **options):
    binary = to_spirv(TRIPLE + text, **options)
    validate(binary)
    return run("spirv-dis", "-", data=binary).decode()


def literal(value):
    if isinstance(value, int):
        return f"i32 {value}"
    (single,) = struct.unpack("f", struct.pack("f", value))
    return f"float 0x{struct.pack('>d', single).hex()}"


def assert_computes(callee, cases, result="i32"):
    """`cases` maps arguments to what the call returns after the round trip."""
    arguments = [", ".join(map(literal, case)) for case, _ in cases]
    types = ", ".join(argument.split()[0] for argument in arguments[0].split(", "))
    lines = [
        TRIPLE,
        f"declare {result} @{callee}({types})",
        "define i32 @check() { %f0 = or i32 0, 0",
    ]
    for n, (given, (_, expected)) in enumerate(zip(arguments, cases)):
        lines += [
            f"%r{n} = call {result} @{callee}({given})",
            f"%ok{n} = icmp eq {result} %r{n}, {int(expected)}",
            f"%f{n + 1} = select i1 %ok{n}, i32 %f{n}, i32 {n + 1}",
        ]
    binary = to_spirv("\n".join([*lines, f"ret i32 %f{len(cases)} }}"]))
    validate(binary)
    failed = check_value(to_llvm(binary))
    assert not failed, cases[failed - 1]


def signed(number):
    return (number + 2**31) % 2**32 - 2**31


@pytest.mark.parametrize("sign", "su")
def test_three_way_comparison(sign):
    key = signed if sign == "s" else lambda n: n % 2**32
    pairs = product(INTEGERS, repeat=2)
    cases = [((x, y), (key(x) > key(y)) - (key(x) < key(y))) for x, y in pairs]
    assert_computes(f"llvm.{sign}cmp.i8.i32", cases, "i8")


def test_float_classes():
    cases = [((x, 1 << bit), bit == own) for own, x in enumerate(FLOATS, 1) for bit in range(10)]
    assert_computes("llvm.is.fpclass.f32", [*cases, ((2.5, 264), 1), ((0.0, 264), 0)], "i1")


@pytest.mark.parametrize(("sign", "low", "high"), [("s", -128, 127), ("u", 0, 255)])
def test_saturating_conversion(sign, low, high):
    inputs = [*FLOATS, 127.5, 128.0, -128.5, -129.0, 255.5, 256.0]
    cases = [((x,), 0 if math.isnan(x) else int(min(max(x, low), high))) for x in inputs]
    assert_computes(f"llvm.fpto{sign}i.sat.i8.f32", cases, "i8")


def test_saturating_shift():
    pairs = list(product(INTEGERS, [0, 1, 30, 31]))
    assert_computes(
        "llvm.sshl.sat.i32", [((x, n), min(max(x << n, -(2**31)), 2**31 - 1)) for x, n in pairs]
    )
    assert_computes(
        "llvm.ushl.sat.i32", [((x, n), min(x % 2**32 << n, 2**32 - 1)) for x, n in pairs]
    )


def test_bit_fields():
    fields = list(product([0x12345678, -9], [(0, 0), (0, 32), (4, 3), (31, 1), (32, 0), (8, 24)]))

    def field(x, offset, count):
        return x >> offset & (1 << count) - 1

    unsigned = [((x, *at), field(x, *at)) for x, at in fields]
    assert_computes("_Z25bitfield_extract_unsignedijj", unsigned)
    extended = [(case, n - (n << 1 & 1 << case[2])) for case, n in unsigned]
    assert_computes("_Z23bitfield_extract_signedijj", extended)
    inserted = [
        ((x, 0x55, offset, count), x ^ (field(x, offset, count) ^ field(0x55, 0, count)) << offset)
        for x, (offset, count) in fields
    ]
    assert_computes("_Z15bitfield_insertiijj", inserted)
    assert_computes("_Z11bit_reversei", [((6,), 0x60000000), ((-2,), 0x7FFFFFFF)])


@pytest.mark.parametrize(
    ("type", "made"),
    [
        ("i32", "freeze i32 poison"),
        ("i32", "freeze i32 %lane"),
        ("i32", "freeze i32 %merged"),
        ("i32", "freeze i32 %shifted"),
        ("i3", "freeze i3 %narrow"),
        ("i32", "trunc i65 %frozen to i32"),
    ],
)
def test_a_frozen_value_is_one_value(type, made):
    text = f"""{TRIPLE} define i32 @check() {{
    entry:
      br label %next
    next:
      %merged = phi i32 [undef, %entry]
      %lane = extractelement <2 x i32> <i32 undef, i32 1>, i32 0
      %shifted = shl i32 1, 40
      %narrow = trunc i32 %merged to i3
      %wide = zext i32 %merged to i65
      %frozen = freeze i65 %wide
      %x = {made}
      %is_same = icmp eq {type} %x, %x
      %r = select i1 %is_same, i32 9, i32 0
      ret i32 %r
    }}"""
    binary = to_spirv(text)
    validate(binary)
    optimized = run("opt-15", "-S", "-O1", data=to_llvm(binary).encode()).decode()
    assert "ret i32 9" in optimized


def test_an_overflow_that_is_frozen_is_not_undefined():
    text = """define i32 @f(i32 %x, <4 x i1> %v) {
      %sum = add nsw i32 %x, 1
      %twice = mul nuw i32 %sum, 2
      %frozen = freeze i32 %twice
      %lanes = freeze <4 x i1> %v
      ret i32 %frozen
    }"""
    assert "Wrap" not in listing(text)


KERNEL = "define spir_kernel void @k(float addrspace(1)* %p, float %x) {}{{ {} ret void }}"
STORE = "store float %y, float addrspace(1)* %p"


def kernel(body="", attachments=""):
    return KERNEL.format(attachments, body) + "\n"


@pytest.mark.parametrize(
    ("body", "contract", "is_off"),
    [
        ("%y = fmul float %x, %x", "on", True),
        ("%y = call float @imported(float %x)", "on", True),
        ("%m = fmul contract float %x, %x  %y = fadd fast float %m, %x", "on", False),
        ("%m = fmul float %x, %x  %y = fadd contract float %m, %x", "on", True),
        ("%y = fmul float %x, %x", "fast", False),
        ("%y = fmul fast float %x, %x", "off", True),
    ],
)
def test_contraction_is_off_unless_all_arithmetic_allows_it(body, contract, is_off):
    text = "declare float @imported(float)" + kernel(f"{body} {STORE}")
    assert ("ContractionOff" in listing(text, target=Target(fp_contract=contract))) == is_off


def with_modes(*modes, attachments=""):
    nodes = [f"!{{void (float addrspace(1)*, float)* @k, {mode}}}" for mode in modes]
    return kernel("", attachments) + f"!spirv.ExecutionMode = !{{{', '.join(nodes)}}}"


def test_execution_modes_make_the_round_trip():
    modes = ["i32 4459, i32 32", "i32 4459, i32 64", "i32 35, i32 8", "i32 17, i32 4, i32 1, i32 1"]
    text = with_modes(*modes, attachments="!reqd_work_group_size !{i32 4, i32 1, i32 1}")
    again = to_llvm(to_spirv(TRIPLE + text))
    run("llvm-as-15", "-o", "/dev/null", data=again.encode())
    for module in (text, again):
        found = re.findall(r"OpExecutionMode %\w+ (.*)", listing(module))
        expected = ["DenormPreserve 32", "DenormPreserve 64", "LocalSize 4 1 1", "SubgroupSize 8"]
        assert sorted(found) == expected


def test_decorations_make_the_round_trip():
    variable = "@g = addrspace(1) global float 0.0, !spirv.Decorations !{!{i32 21}}\n"
    text = variable + kernel(
        "%i = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 2}, !{i32 28}}"
        "%y = load float, float addrspace(1)* @g",
        '!spirv.ParameterDecorations !{!{!{i32 19}, !{i32 5635, !"note"}}, !{}}',
    )
    again = to_llvm(to_spirv(TRIPLE + text))
    run("llvm-as-15", "-o", "/dev/null", data=again.encode())
    assert "load volatile" in again
    for module in (text, again):
        found = set(re.findall(r"OpDecorate %\w+ (.*)", listing(module)))
        assert {"Volatile", "Restrict", 'UserSemantic "note"', "FPRoundingMode RTP"} <= found


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_modes("i32 7"), "ExecutionMode OriginUpperLeft is unsupported"),
        (with_modes("i32 5620, i32 32"), "unsupported without SPV_INTEL_float_controls2"),
        (with_modes("i32 17, i32 1"), "LocalSize takes 3 operands"),
        (with_modes("i32 35, i32 8", "i32 35, i32 4"), "two different values of SubgroupSize"),
        (with_modes("i32 999999"), "unknown ExecutionMode 999999"),
        (kernel("", "!spirv.ParameterDecorations !{!{}}"), "a node for each parameter"),
        (kernel("", "!spirv.Other !{}"), "unsupported metadata '!spirv.Other'"),
        (kernel("fence seq_cst, !spirv.Decorations !{!{i32 21}}"), "cannot be decorated"),
    ],
)
def test_metadata_that_cannot_be_written_is_refused(text, message):
    with pytest.raises(DiagnosticError, match=message):
        to_spirv(TRIPLE + text, Target())


@pytest.mark.parametrize("space", [1, 2, 3])
def test_a_global_without_a_value_is_defined(space):
    assert "Export" in listing(f"@v = addrspace({space}) global [2 x i32] undef")


def test_a_subgroup_mask_makes_the_round_trip():
    name = "_Z21get_sub_group_lt_maskv"
    text = f"declare <4 x i32> @{name}()" + kernel(f"%m = call <4 x i32> @{name}()")
    assert "BuiltIn SubgroupLtMask" in listing(text)
    assert name in to_llvm(to_spirv(TRIPLE + text))


def test_an_unknown_intrinsic_is_imported_only_on_request():
    text = "declare void @llvm.trap()" + kernel("call void @llvm.trap()")
    assert '"llvm.trap" Import' in listing(text, target=Target(imported_intrinsics=["llvm.t"]))
    with pytest.raises(DiagnosticError, match="unsupported builtin"):
        listing(text, target=Target(imported_intrinsics=["llvm.x"]))


@needs("clang-22")
def test_no_builtin_of_opencl_becomes_a_plain_import():
    resources = Path(run("clang-22", "-print-resource-dir").decode().strip())
    header = (resources / "include" / "opencl-c.h").read_text()
    names = set(re.findall(r"__ovld(?:\s+__\w+)*\s+([a-z]\w+)\s*\(", header))
    assert len(names) > 1000 and names >= BUILTIN_EXPANSIONS.keys()
    assert [n for n in names if not find_builtin(Function(f"_Z{len(n)}{n}i", None))] == []


@pytest.mark.skipif(not shutil.which("clang-22"), reason="needs clang-22")
def test_what_clang_makes_of_ordinary_c():
    source = Path(__file__).parent / "Inputs" / "ordinary.c"
    flags = ["-O2", "-fno-math-errno", "-target", "spir64", "-S", "-emit-llvm", "-o", "-"]
    text = run("clang-22", *flags, source).decode()
    assert {"scmp", "is", "frexp", "modf", "ptrmask"} <= set(re.findall(r"@llvm\.(\w+)", text))
    binary = to_spirv(text)
    validate(binary)
    run("llvm-as-15", "-o", "/dev/null", data=to_llvm(binary).encode())


@pytest.mark.parametrize(
    ("instructions", "expected"),
    [
        ("%r = OpSMod %int %minus7 %three", 2),
        ("%r = OpSMod %int %seven %minus3", -2),
        ("%r = OpSMod %int %minus7 %minus3", -1),
        ("%r = OpSMod %int %three %minus3", 0),
        ("%f = OpFMod %float %minus7f %threef  %r = OpConvertFToS %int %f", 2),
        ("%r = OpBitFieldSExtract %int %seven %zero %three", -1),
        ("%p = OpIAddCarry %pair %minus3 %seven  %r = OpCompositeExtract %int %p 1", 1),
        ("%p = OpISubBorrow %pair %three %seven  %r = OpCompositeExtract %int %p 1", 1),
        ("%p = OpUMulExtended %pair %minus3 %seven  %r = OpCompositeExtract %int %p 1", 6),
        ("%p = OpSMulExtended %pair %minus3 %seven  %r = OpCompositeExtract %int %p 1", -1),
    ],
)
def test_arithmetic_that_only_other_producers_write(instructions, expected):
    text = f"""OpCapability Addresses  OpCapability Linkage  OpCapability Kernel
    OpMemoryModel Physical64 OpenCL
    OpDecorate %check LinkageAttributes "check" Export
    %int = OpTypeInt 32 0  %float = OpTypeFloat 32  %pair = OpTypeStruct %int %int
    %type = OpTypeFunction %int
    %zero = OpConstant %int 0  %three = OpConstant %int 3  %seven = OpConstant %int 7
    %minus3 = OpConstant %int 0xFFFFFFFD  %minus7 = OpConstant %int 0xFFFFFFF9
    %threef = OpConstant %float 3  %minus7f = OpConstant %float -7
    %check = OpFunction %int None %type  %entry = OpLabel
    {instructions}
    OpReturnValue %r  OpFunctionEnd"""
    binary = run("spirv-as", "--target-env", "spv1.0", "-o", "-", "-", data=text.encode())
    assert check_value(to_llvm(binary)) == expected
