"""`pyopt-spirv`: translates between LLVM IR and SPIR-V, with the flags of Khronos' `llvm-spirv`."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from pyopt.cli.command import Command
from pyopt.cli.streams import SOURCES, encode, report, write_output
from pyopt.ir.diagnostics import Diagnostic
from pyopt.translate import api, bitcode
from pyopt.translate.spirv.grammar import EXTENSIONS
from pyopt.translate.spirv.stream import VERSIONS, Stream, is_binary
from pyopt.translate.spirv.text import format_text
from pyopt.translate.target import DEFAULT_VERSION, Target, switch_extensions

_VERSIONS = {f"{major}.{minor}": (major, minor) for major, minor in VERSIONS}


@click.command("pyopt-spirv", cls=Command, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("input", default="-")
@click.option("-o", "output", metavar="FILE", help="Where to write; - is standard output.")
@click.option("-r", "reverse", is_flag=True, help="Translate SPIR-V to LLVM.")
@click.option("-S", "as_llvm_text", is_flag=True, help="With -r, write text instead of bitcode.")
@click.option("--spirv-text", is_flag=True, help="Write SPIR-V in the text format.")
@click.option("--to-text", is_flag=True, help="Convert SPIR-V to the text format.")
@click.option("--to-binary", is_flag=True, help="Convert SPIR-V to the binary format.")
@click.option(
    "--spirv-ext",
    multiple=True,
    metavar="+A,-B",
    help="Allow or forbid extensions, or `all`. [default: none; all with -r]",
)
@click.option(
    "--spirv-max-version",
    type=click.Choice(list(_VERSIONS)),
    help="The newest version to allow. [default: 1.4; any with -r]",
)
@click.option(
    "--spirv-fp-contract",
    type=click.Choice(["on", "off", "fast"]),
    default="on",
    help="Let a driver fuse float operations where the IR allows it, never, or always.",
)
@click.option(
    "--spirv-allow-unknown-intrinsics",
    is_flag=False,
    flag_value="llvm.",
    metavar="[=PREFIXES]",
    help="Import the intrinsics that have no translation, or those with one of these prefixes.",
)
@click.option("--remarks", is_flag=True, help="Report each hint that is dropped, and why.")
@click.option("--llvm-as", metavar="PROGRAM", help="What writes bitcode. [default: from PATH]")
@click.option("--llvm-dis", metavar="PROGRAM", help="What reads bitcode. [default: from PATH]")
def main(
    input: str,
    output: str | None,
    reverse: bool,
    as_llvm_text: bool,
    spirv_text: bool,
    to_text: bool,
    to_binary: bool,
    spirv_ext: Sequence[str],
    spirv_max_version: str | None,
    spirv_fp_contract: str,
    spirv_allow_unknown_intrinsics: str | None,
    remarks: bool,
    llvm_as: str | None,
    llvm_dis: str | None,
) -> None:
    """Translate INPUT from LLVM IR, as text or bitcode, to SPIR-V, or back with -r.

    Without -o, the output takes the name of the input, with a new extension.
    """
    if reverse + to_text + to_binary > 1:
        raise click.UsageError("-r, -to-text and -to-binary exclude each other")
    newest = VERSIONS[-1] if reverse else DEFAULT_VERSION
    target = Target(
        _VERSIONS[spirv_max_version] if spirv_max_version else newest,
        _extensions(spirv_ext, reverse),
        spirv_fp_contract,
        filter(None, (spirv_allow_unknown_intrinsics or "").split(",")),
    )
    with click.open_file(input, "rb") as source:
        data, file = source.read(), "<stdin>" if input == "-" else input

    dropped: list[Diagnostic] = []
    try:
        if reverse:
            result = encode(api.spirv_to_llvm(_read_spirv(data, file), target, dropped))
            suffix = ".ll" if as_llvm_text or (output or "").endswith(".ll") else ".bc"
            if suffix == ".bc":
                result = bitcode.assemble(result, llvm_as)
        else:
            if to_text or to_binary:
                stream = _read_spirv(data, file)
                stream.instructions()  # a malformed module is not passed on
            else:
                stream = api.llvm_to_spirv(*_read_llvm(data, file, llvm_dis), target, dropped)
            suffix = ".spt" if to_text or (spirv_text and not to_binary) else ".spv"
            result = encode(format_text(stream)) if suffix == ".spt" else stream.to_binary()
    except bitcode.ToolError as failure:
        raise click.ClickException(str(failure)) from None
    if remarks:
        for remark in dropped:
            report(remark)
    write_output(_default_output(input, suffix) if output is None else output, result)


def _extensions(switches: Sequence[str], is_reading: bool) -> set[str]:
    words = [word for listed in switches for word in listed.split(",") if word]
    try:
        return switch_extensions(EXTENSIONS if is_reading else (), words)
    except ValueError as failure:
        raise click.BadParameter(str(failure), param_hint="'--spirv-ext'") from None


def _read_spirv(data: bytes, file: str) -> Stream:
    if not is_binary(data):
        SOURCES[file] = api.decode(data)
    return api.read_spirv(data, file)


def _read_llvm(data: bytes, file: str, llvm_dis: str | None) -> tuple[str, str]:
    """The text, and the name under which diagnostics quote it."""
    if is_binary(data):
        raise click.ClickException(f"'{file}' is SPIR-V already; -r translates it to LLVM")
    if bitcode.is_bitcode(data):
        data, file = bitcode.disassemble(data, llvm_dis), f"{file} (disassembled)"
    SOURCES[file] = api.decode(data)
    return SOURCES[file], file


def _default_output(input: str, suffix: str) -> str:
    if input == "-":
        return input
    output = str(Path(input).with_suffix(suffix))
    if os.path.exists(output) and os.path.samefile(input, output):
        raise click.ClickException(f"the output would replace '{input}'; name it with -o")
    return output
