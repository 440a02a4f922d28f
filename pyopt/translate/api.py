"""The translations, from what a file holds to what another should.

Each raises `DiagnosticError` on bad input, and adds to `remarks` what it had to leave out.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.ir.diagnostics import Diagnostic, error
from pyopt.ir.locations import FileLocation
from pyopt.translate.remarks import report_to
from pyopt.translate.spirv.stream import Stream, is_binary
from pyopt.translate.spirv.text import is_text, parse_text
from pyopt.translate.target import Target


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "surrogateescape")


def read_spirv(data: bytes, file: str) -> Stream:
    """A module in the binary or the text format."""
    if is_binary(data):
        return Stream.from_binary(data, file)
    text = decode(data)
    if not is_text(text):
        raise Stream((), file).error(0, "this is not SPIR-V: the magic number is missing")
    return parse_text(text, file)


def llvm_to_spirv(text: str, file: str, target: Target, remarks: list[Diagnostic]) -> Stream:
    from pyopt.translate.llvm.parser import parse_module
    from pyopt.translate.to_spirv.module import write_module

    with _limited_nesting(file):
        return write_module(parse_module(text, file), target, report_to(remarks))


def spirv_to_llvm(stream: Stream, target: Target, remarks: list[Diagnostic]) -> str:
    from pyopt.translate.llvm.printer import print_module
    from pyopt.translate.to_llvm.module import read_module

    with _limited_nesting(stream.file):
        return print_module(read_module(stream, target, report_to(remarks)))


@contextmanager
def _limited_nesting(file: str) -> Iterator[None]:
    """Only types, constants and metadata are walked by recursion."""
    try:
        yield
    except RecursionError:
        message = "a type, a constant or metadata is nested too deeply"
        raise error(FileLocation.get(file, 1, 1), message) from None
