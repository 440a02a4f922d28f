"""Fuzz the LLVM IR parser, and the translation of what it accepts. Needs `pip install atheris`.

    python utils/fuzz_llvm.py CORPUS_FOLDER -max_total_time=600

Any exception but a located error is a finding. The folder is seeded from test/Translate.
"""

import random
import re
import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pyopt.translate"]):
    import pyopt.translate.llvm.printer
    import pyopt.translate.to_llvm.module
    import pyopt.translate.to_spirv.module  # noqa: F401 (the API would import them too late)
    from pyopt.ir.diagnostics import DiagnosticError
    from pyopt.translate import api
    from pyopt.translate.spirv.grammar import EXTENSIONS
    from pyopt.translate.target import Target

TESTS = Path(__file__).parent.parent / "test" / "Translate"
TARGET = Target(extensions=EXTENSIONS)
PIECE = re.compile(rb"[%@!#]?[-\w.]+|\s+|.", re.DOTALL)


def translate(data: bytes) -> None:
    with suppress(DiagnosticError):
        stream = api.llvm_to_spirv(api.decode(data), "fuzz.ll", TARGET, [])
        api.spirv_to_llvm(stream, TARGET, [])


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Mostly move whole tokens and lines about, which gets further than changing bytes."""
    rng = random.Random(seed)
    kind = rng.randrange(8)
    pieces = data.splitlines(keepends=True) if kind < 3 else PIECE.findall(data)
    if kind == 7 or not pieces:
        return atheris.Mutate(data, max_size)
    index = rng.randrange(len(pieces))
    old = pieces[index]
    if kind == 6:  # everywhere, so that a name or a type stays consistent
        new = rng.choice(pieces)
        return b"".join(new if piece == old else piece for piece in pieces)[:max_size]
    alike = [piece for piece in pieces if piece[:1] == old[:1]]
    pieces[index] = rng.choice(
        [b"", rng.choice(alike), rng.choice(alike), old + rng.choice(pieces)]
    )
    return b"".join(pieces)[:max_size]


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for test in [*TESTS.glob("*.ll"), *TESTS.glob("Kernels/*.O2.*ll")]:
        (corpus / test.name).write_text(re.sub(r"(?m)^;.*\n", "", test.read_text()))
    atheris.Setup(sys.argv, translate, custom_mutator=mutate)
    atheris.Fuzz()
