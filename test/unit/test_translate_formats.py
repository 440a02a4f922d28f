"""The formats of SPIR-V, and what bad input of either language is told."""

import struct
import sys
from pathlib import Path

import pytest
from translate_tools import EVERYTHING, TRIPLE, khronos, needs, to_llvm, to_spirv

from pyopt.ir.diagnostics import DiagnosticError
from pyopt.translate import api
from pyopt.translate.mangling import demangle, mangle
from pyopt.translate.spirv.text import format_text

ROOT = Path(__file__).parent.parent.parent
HEADERS = Path("/usr/include/spirv/unified1")
SOURCE = (ROOT / "test" / "Translate" / "instructions.ll").read_text()


def as_text(data):
    return format_text(api.read_spirv(data, "in.spv"))


def message(action, *arguments):
    with pytest.raises(DiagnosticError) as failure:
        action(*arguments)
    return str(failure.value).splitlines()[0]


def test_text_and_binary_hold_the_same_words():
    binary = to_spirv(SOURCE + '@"a \\22quoted\\22; \\5C name\\0A" = addrspace(1) global i32 0')
    assert api.read_spirv(as_text(binary).encode(), "in.spt").to_binary() == binary


@needs("llvm-spirv-15")
def test_khronos_reads_the_text_format():
    binary = to_spirv(SOURCE)
    their_text = khronos("-to-text", data=khronos("-to-binary", data=as_text(binary).encode()))
    assert as_text(their_text).split() == their_text.decode().split()
    assert to_llvm(their_text) == to_llvm(binary)


def test_either_byte_order_is_read():
    binary = to_spirv(SOURCE)
    count = len(binary) // 4
    swapped = struct.pack(f">{count}I", *struct.unpack(f"<{count}I", binary))
    assert to_llvm(swapped) == to_llvm(binary)


def test_files_saved_on_windows_read_the_same():
    def as_saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    binary = to_spirv(SOURCE)
    assert to_spirv(api.decode(as_saved(SOURCE))) == binary
    assert to_llvm(as_saved(as_text(binary))) == to_llvm(binary)


def test_every_truncation_is_an_error():
    """But for the one that leaves a whole, empty module."""
    binary = to_spirv(
        TRIPLE + "define spir_kernel void @k(i32* %p) {store i32 1, i32* %p ret void}"
    )
    accepted = []
    for size in range(len(binary)):
        try:
            accepted.append(to_llvm(binary[:size]))
        except DiagnosticError as failure:
            assert str(failure).startswith("in.spv: byte ")
    assert ["define" in text for text in accepted] == [False]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%x = va_arg i8* %p, i32", "3:6: error: unsupported instruction 'va_arg'"),
        ("%x = add i32 %p, 1", "3:14: error: '%p' has the type 'i8*', not 'i32'"),
        ("%x = add i32 %y, 1", "3:14: error: '%y' is not defined"),
        ("%x = add i32 %x, 1", "3:1: error: 'add' op uses a value whose definition does not"),
        ("%x = add float 1.0, 1.0", "3:1: error: 'add' op cannot work on 'float'"),
        ("%x = udiv i128 1, 1", "3:1: error: unsupported type 'i128'"),
        ("%x = fadd fp128 1, 1", "3:11: error: unsupported type 'fp128'"),
        ("%x = zext i32 1 to i8", "3:1: error: 'zext' op cannot cast 'i32' to 'i8'"),
        ("%x = alloca i32, i32 %n", "3:1: error: unsupported 'alloca' of a size that is not"),
        ("%n = add i32 1, 1", "3:1: error: '%n' is defined twice"),
        ("call void %p()", "3:11: error: only direct calls are supported"),
        (
            "call void @llvm.trap()",
            "3:1: error: 'call' op calls the unsupported builtin 'llvm.trap'",
        ),
        ("call void @_Z12write_imagefv()", "3:1: error: 'call' op calls the unsupported builtin"),
        ("call void @_Z7barrierv()", "3:1: error: 'call' op has the wrong signature for 'barrier'"),
        ("br label %b b: %x = phi i32 [0, %b]", "3:16: error: 'phi' op must have one value for"),
        ("%x = load i32, i32* @k", "3:21: error: '@k' is both a function and data"),
        ("%x = alloca " + "[1 x " * 5000, "1:1: error: a type, a constant or metadata is nested"),
    ],
    ids=lambda text: text[:24],
)
def test_bad_llvm_ir(body, expected):
    declarations = [
        f"declare void @{f}()" for f in ("llvm.trap", "_Z12write_imagefv", "_Z7barrierv")
    ]
    text = f"{TRIPLE}define void @k(i8* %p, i32 %n) {{\n{body}\nret void }}" + " ".join(
        declarations
    )
    assert message(to_spirv, text).startswith(f"in.ll:{expected}")


PREAMBLE = "119734787 65536 0 9 0\n3 MemoryModel 2 2\n2 TypeVoid 1\n3 TypeFunction 2 1\n"
FUNCTION = "5 Function 1 3 0 2\n2 Label 4\n"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("2 Bogus 3", "5:3: error: expected a name from the grammar's instructions, found 'Bogus'"),
        ("2 TypeBool 1", "5:1: error: id 1 is defined twice"),
        ("2 TypeBool 9", "5:1: error: id 9 is outside the module's bound, 9"),
        ("2 TypeInt 3", "5:1: error: OpTypeInt has 2 words, and needs 4"),
        ("2 TypeSampler 3", "5:1: error: OpTypeSampler is an unsupported type"),
        ("3 Decorate 1 Block", "5:1: error: OpDecorate with Block is unsupported"),
        (FUNCTION + "1 Kill\n1 FunctionEnd", "7:1: error: OpKill is unsupported, or out of place"),
        (FUNCTION + "2 Branch 2\n1 FunctionEnd", "7:1: error: OpBranch uses id 2, which is not a"),
        (FUNCTION + "1 Return", "7:1: error: the module is cut off inside a function"),
        (
            FUNCTION + "2 Branch 5\n2 Label 5\n2 LoopControlINTEL 8\n2 Branch 5\n1 FunctionEnd",
            "9:1: error: OpLoopControlINTEL has too few operands",
        ),
    ],
    ids=lambda text: text[-24:],
)
def test_bad_spirv(rest, expected):
    assert message(to_llvm, (PREAMBLE + rest).encode()).startswith(f"in.spv:{expected}")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_any_line_end_closes_a_comment(end):
    source = f"; a comment\n{TRIPLE}define void @f() {{ ret void }}"
    assert to_spirv(source.replace("\n", end)) == to_spirv(source)
    text = f"; a comment\n{PREAMBLE}{FUNCTION}1 Return\n1 FunctionEnd"
    assert to_llvm(text.replace("\n", end).encode()) == to_llvm(text.encode())


def test_a_phi_names_a_predecessor_once_for_each_edge():
    constants = "2 TypeBool 5\n3 ConstantTrue 5 6\n"
    body = "4 BranchConditional 6 7 7\n2 Label 7\n5 Phi 5 8 6 4\n1 Return\n1 FunctionEnd"
    text = to_llvm((PREAMBLE + constants + FUNCTION + body).encode())
    assert "phi i1 [ true, %0 ], [ true, %0 ]" in text


def test_a_long_chain_of_blocks_needs_no_recursion():
    count = 3 * sys.getrecursionlimit()
    blocks = [f"b{n}: %v{n + 1} = add i32 %v{n}, 1 br label %b{n + 1}" for n in range(count)]
    text = "\n".join(
        [TRIPLE, "define i32 @f(i32 %v0) { br label %b0", *blocks[::-1], f"b{count}: ret i32 0 }}"]
    )
    stream = api.llvm_to_spirv(text, "in.ll", EVERYTHING, [])
    assert api.spirv_to_llvm(stream, EVERYTHING, []).count(" = add i32 ") == count


def test_mangling_substitutes_what_it_has_seen():
    vector = ("Dv4_", "f")
    symbol = mangle("fract", [vector, ("P", "U3AS1", *vector)])
    assert symbol == "_Z5fractDv4_fPU3AS1S_"
    assert demangle(symbol) == ("fract", True)
    assert demangle("_Z10atomic_minPU3AS1Vjj") == ("atomic_min", False)


@pytest.mark.skipif(not HEADERS.exists(), reason="needs spirv-headers")
def test_the_grammar_is_what_its_generator_writes(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "utils")
    from generate_spirv_grammar import OUTPUT, render

    fresh, committed = render(HEADERS), OUTPUT.read_text()
    if fresh.splitlines()[4] != committed.splitlines()[4]:
        pytest.skip("the installed grammar is of another version")
    assert fresh == committed
