"""Bytecode: to itself, to mlir-opt, and damaged."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from unittest.mock import Mock

import compare_bytecode
import fuzz_bytecode
import pytest
from fuzz_bytecode import INPUTS, SEEDS, read

import pyopt
from pyopt.bytecode import MAGIC, VERSION, codecs, reader
from pyopt.bytecode.encoding import Input, Output
from pyopt.bytecode.properties import layout
from pyopt.bytecode.writer import write_bytecode
from pyopt.cli.streams import decode
from pyopt.ir import dialects
from pyopt.ir.attributes import UNIT, ArrayAttr, StringAttr
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.syntax.limits import room_to_recurse
from pyopt.syntax.output import Style, print_op

BIN = Path(sys.executable).parent
HEADERS = Path("/usr/lib/llvm-22/include/mlir")
TEXTS = [text for name in SEEDS for text in (INPUTS / name).read_text("utf-8").split("// -----")]
SEVEN = "func.func @main() -> i32 {\n  %c = arith.constant 7 : i32\n  return %c : i32\n}\n"

needs_mlir_opt = pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="needs mlir-opt-22")


def text_of(document):
    return print_op(document.op, Style(generic=True, debug_info=True), document.metadata)


def error_in(data, allow_unregistered=True):
    with pytest.raises(pyopt.DiagnosticError) as failure:
        pyopt.parse(data, allow_unregistered=allow_unregistered)
    return str(failure.value)


def with_attribute(attr, uses=1):
    module = read('"a.b"() : () -> ()\n' * uses).op
    for op in module.children():
        op.set_attr("x", attr)
    with room_to_recurse():
        return write_bytecode(module)


def test_numbers_of_every_length():
    numbers = [n for bits in range(65) for n in (2**bits - 1, 2**bits) if n < 2**64]
    signed = [0, -1, 1, 2**63 - 1, -(2**63)]
    w = Output()
    for number in numbers:
        w.varint(number)
    for number in signed:
        w.signed(number)
    r = Input(bytes(w), 0, len(w), UNKNOWN_LOCATION)
    assert [r.varint() for _ in numbers] == numbers
    assert [r.signed() for _ in signed] == signed
    assert not r


@pytest.mark.parametrize("version", [5, 6])
def test_nothing_is_lost(version):
    for document in map(read, TEXTS):
        data = write_bytecode(document.op, version, document.metadata)
        assert text_of(read(decode(data))) == text_of(document)


def test_two_scopes_keep_their_one_domain():
    text = """#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
    "a.b"() {a = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>,
             b = #llvm.alias_scope<id = distinct[2]<>, domain = #domain>,
             c = #a.opaque<distinct[99]<>>} : () -> ()"""
    module = pyopt.parse(text, allow_unregistered=True)
    again = pyopt.parse(pyopt.to_bytecode(module), allow_unregistered=True)
    assert pyopt.to_text(again) == pyopt.to_text(module)


@pytest.mark.parametrize("version", range(5))
def test_an_old_version_keeps_properties_as_attributes(version):
    module = read('"a.b"() <{inherent = 1}> {other} : () -> ()\n' + SEVEN).op
    text = print_op(read(decode(write_bytecode(module, version))).op)
    assert '"a.b"() {inherent = 1 : i64, other}' in text
    assert "arith.constant 7 : i32" in text


@needs_mlir_opt
@pytest.mark.parametrize("version", range(VERSION + 1))
def test_each_tool_reads_the_other(version):
    texts = [text.replace("<{inherent = 1}>", "") if version < 5 else text for text in TEXTS]
    faults = dict(compare_bytecode.compare([text.encode() for text in texts], version))
    assert faults == dict.fromkeys(range(len(texts)), ("", ""))


@needs_mlir_opt
def test_use_list_orders_are_skipped(monkeypatch):
    skip = Mock(wraps=reader._skip_use_list_orders)
    monkeypatch.setattr(reader, "_skip_use_list_orders", skip)
    text = """func.func @f(%a: i32, %b: i32) -> (i32, i32) {
      %x = arith.addi %a, %b : i32
      %y = arith.muli %x, %a : i32
      %again = arith.addi %a, %b : i32
      %z = arith.subi %again, %b : i32
      %w = arith.subi %x, %again : i32
      %v = arith.xori %z, %w : i32
      return %y, %v : i32, i32
    }"""
    data, expected = (
        compare_bytecode.mlir_opt(text.encode(), ["--cse", *flags])
        for flags in (["--emit-bytecode"], [])
    )
    assert pyopt.to_text(pyopt.parse(data)).strip() == expected.decode().strip()
    assert skip.called


@needs_mlir_opt
def test_an_op_that_only_mlir_opt_knows():
    text = '%x = "ml_program.global_load_const"() <{global = @g}> : () -> i32\n'
    text += '"ml_program.global"() <{sym_name = "g", type = i32, value = 1 : i32}> : () -> ()'
    theirs = compare_bytecode.mlir_opt(text.encode(), ["--emit-bytecode"])
    assert 'does not know the op "ml_program.global_load_const"' in error_in(theirs)
    ours = write_bytecode(read(text).op)
    assert b"ml_program.global_load_const @g" in compare_bytecode.mlir_opt(ours, [])


@pytest.mark.skipif(not HEADERS.exists(), reason="needs libmlir-22-dev")
def test_the_layout_of_properties_is_mlirs():
    theirs = {}
    for header in HEADERS.rglob("*.h.inc"):
        source = header.with_name(header.name.replace(".h.", ".cpp."))
        classes = re.findall(
            r'\nclass (\w+) : public ::mlir::Op<.*?StringLiteral\("(\w+\.[\w.]+)"\)',
            header.read_text() if "Ops" in header.name or "Op." in header.name else "",
            re.S,
        )
        if classes and source.exists():
            bodies = dict(
                re.findall(r" (\w+)::readProperties\((.*?)\n}\n", source.read_text(), re.S)
            )
            theirs |= {name: bodies.get(kind, "") for kind, name in classes}

    def kind_of(codec):
        return {codecs.ATTRIBUTE: "Attribute", codecs.OPTIONAL: "OptionalAttribute"}.get(codec, "")

    step = r"read(\w*Attribute)\(prop\.(\w+)\)|propStorage = prop\.(\w+);\s*auto readProp"
    known = [op for op in dialects.all_ops() if op.name in theirs]
    assert len(known) > 800
    assert {
        op.name: [(key, kind_of(codec)) for key, codec in layout(op, VERSION)] for op in known
    } == {
        op.name: [(key or other, kind) for kind, key, other in re.findall(step, theirs[op.name])]
        for op in known
    }


# The commands


def command(name, *arguments, data=b""):
    return subprocess.run([BIN / name, *arguments], input=data, capture_output=True)


def test_every_command_reads_it(tmp_path):
    file = tmp_path / "seven.mlirbc"
    flags = ["--emit-bytecode", "--emit-bytecode-version=3", "-o", file]
    assert command("pyopt", *flags, data=SEVEN.encode()).returncode == 0
    assert file.read_bytes().startswith(MAGIC + b"\x07")
    assert command("pyopt-run", file).stdout == b"7 : i32\n"
    assert command("pyopt-check", file, "-", data=SEVEN.encode()).stdout.startswith(
        b"@main: proved"
    )


def test_a_split_file():
    text = f"{SEVEN}// -----\n{SEVEN.replace('7', '13')}".encode()
    data = command("pyopt", "--split-input-file", "--emit-bytecode", data=text).stdout
    output = command("pyopt", "--split-input-file", data=data).stdout
    assert re.findall(rb"constant (\d+)", output) == [b"7", b"13"]


def test_a_version_needs_bytecode():
    done = command("pyopt", "--emit-bytecode-version=1")
    assert (done.returncode, b"needs '--emit-bytecode'" in done.stderr) == (1, True)


# Bad files


def test_a_file_cut_anywhere():
    document = read(TEXTS[0])
    data = write_bytecode(document.op, VERSION, document.metadata)
    for end in range(len(MAGIC), len(data)):
        assert "cannot read the bytecode" in error_in(data[:end])


def test_a_newer_version():
    assert 'version 7, produced by "next", is newer' in error_in(MAGIC + b"\x0fnext\0")


def test_an_unknown_dialect_needs_the_flag():
    assert "unregistered dialect" in error_in(with_attribute(UNIT), allow_unregistered=False)


def test_invalid_ir_is_refused():
    module = read(SEVEN).op
    module.walk()[-1].set_operands([])
    assert "but enclosing function (@main) returns 1" in error_in(write_bytecode(module))


def test_a_small_file_that_stands_for_a_huge_one():
    doubled = UNIT
    for _ in range(60):
        doubled = ArrayAttr.get([doubled, doubled])
    assert "more text than the limit" in error_in(with_attribute(doubled))
    assert "more text than the limit" in error_in(with_attribute(StringAttr.get("x" * 2**20), 200))


def test_endless_nesting():
    nested = UNIT
    for _ in range(600):
        nested = ArrayAttr.get([nested])
    assert "deeper than the limit" in error_in(with_attribute(nested))

    # The array [unit, unit, unit] comes just after its element, and is made to hold itself.
    data = with_attribute(ArrayAttr.get([UNIT] * 3))
    array = re.search(rb"\x01\x07(.)\1\1", data)
    circular = data[: array.end() - 1] + bytes([array[1][0] + 2]) + data[array.end() :]
    assert "nesting is circular" in error_in(circular)


def test_damaged_files():
    files, random = fuzz_bytecode.seed_files(), Random(0)
    with room_to_recurse():
        verdicts = [
            fuzz_bytecode.is_accepted(fuzz_bytecode.mutate(random.choice(files), random))
            for _ in range(400)
        ]
    assert 10 < sum(verdicts) < 200
