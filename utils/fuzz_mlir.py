"""Fuzz the MLIR parser, verifier and printer. Needs `pip install atheris`.

    python utils/fuzz_mlir.py CORPUS_FOLDER -max_total_time=600

Any exception but a located error is a finding, and so is output that cannot be read back. The
folder is seeded from the lit tests.
"""

import re
import sys
from pathlib import Path

import atheris
from fuzz_llvm import mutate

with atheris.instrument_imports(include=["pyopt.syntax", "pyopt.dialects"]):
    from pyopt.dialects.common.loading import load
    from pyopt.ir.diagnostics import DiagnosticError
    from pyopt.ir.dialects import all_ops
    from pyopt.syntax.lexer import Source
    from pyopt.syntax.limits import room_to_recurse
    from pyopt.syntax.output import Style, print_op

    all_ops()

TESTS = Path(__file__).parent.parent / "test"
LONGEST_SEED = 1500


def round_trip(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    try:
        module = load(Source(text, "fuzz.mlir"), allow_unregistered=True).op
    except DiagnosticError as failure:
        for diagnostic in failure.diagnostics:
            diagnostic.render({"fuzz.mlir": text})
        return
    for style in (Style(), Style(generic=True, debug_info=True)):
        load(Source(print_op(module, style)), allow_unregistered=True)


def write_seeds(corpus: Path) -> None:
    for test in [*TESTS.glob("IR/*.mlir"), *TESTS.glob("Dialect/*/*.mlir")]:
        for number, chunk in enumerate(test.read_text().split("// -----")):
            seed = re.sub(r"(?m)^\s*//.*\n", "", chunk)
            if len(seed) <= LONGEST_SEED:
                (corpus / f"{test.parent.name}-{test.stem}-{number}").write_text(seed)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    write_seeds(folder)
    atheris.Setup(sys.argv, round_trip, custom_mutator=mutate)
    with room_to_recurse():
        atheris.Fuzz()
