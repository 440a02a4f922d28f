"""`pyopt-translate`: takes IR out of MLIR, with the flags of `mlir-translate`."""

import click

from pyopt.cli.command import Command
from pyopt.cli.job import split_source
from pyopt.cli.streams import encode, read_source, write_output
from pyopt.dialects.common.loading import load

_MARKER = "// -----"


@click.command(
    "pyopt-translate", cls=Command, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.argument("input", default="-")
@click.option("-o", "output", default="-", metavar="FILE", help="Where to write. [default: stdout]")
@click.option("--mlir-to-llvmir", is_flag=True, help="Translate the llvm dialect to LLVM IR text.")
@click.option(
    "--split-input-file", is_flag=True, help=f"Translate each part between `{_MARKER}` by itself."
)
@click.option("--allow-unregistered-dialect", is_flag=True, help="Read ops of unknown dialects.")
def main(
    input: str,
    output: str,
    mlir_to_llvmir: bool,
    split_input_file: bool,
    allow_unregistered_dialect: bool,
) -> None:
    """Translate INPUT, a module of the llvm dialect, to LLVM IR."""
    if not mlir_to_llvmir:
        raise click.UsageError("name a translation: --mlir-to-llvmir")
    from pyopt.translate.export import to_llvm_ir

    source = read_source(input)
    parts = split_source(source, _MARKER) if split_input_file else [source]
    texts = [to_llvm_ir(load(part, allow_unregistered_dialect).op) for part in parts]
    write_output(output, encode("".join(texts)))
