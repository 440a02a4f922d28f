"""Fuzz the SPIR-V reader, in both formats. Needs `pip install atheris`.

    python utils/fuzz_spirv.py CORPUS_FOLDER -max_total_time=600

Any exception but a located error is a finding. The folder is seeded from test/Translate.
"""

import random
import struct
import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pyopt.translate"]):
    import pyopt.translate.llvm.printer  # noqa: F401 (the API would import it too late)
    from pyopt.ir.diagnostics import DiagnosticError
    from pyopt.translate import api
    from pyopt.translate.spirv.grammar import EXTENSIONS, OPCODE
    from pyopt.translate.spirv.stream import is_binary
    from pyopt.translate.spirv.text import format_text
    from pyopt.translate.target import Target
    from pyopt.translate.to_llvm.module import READERS

TESTS = Path(__file__).parent.parent / "test" / "Translate"
TARGET = Target(extensions=EXTENSIONS)
OPCODES = [OPCODE[name] for name in OPCODE if name in READERS or "Constant" in name]


def translate(data: bytes) -> None:
    with suppress(DiagnosticError):
        stream = api.read_spirv(data, "fuzz.spv")
        format_text(stream)
        api.spirv_to_llvm(stream, TARGET, [])


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Mostly keep the word counts right, which gets further than changing bytes."""
    rng = random.Random(seed)
    if not is_binary(data) or len(data) < 24 or rng.random() < 0.15:
        return atheris.Mutate(data, max_size)
    words = list(struct.unpack_from(f"<{len(data) // 4}I", data))
    index = rng.randrange(5, len(words))
    count, opcode = divmod(words[index], 1 << 16)
    if not 0 < count < 64:
        words[index] = rng.choice(
            [rng.randrange(words[3] + 1), rng.choice(words), words[index] ^ 1]
        )
    elif rng.random() < 0.6:
        words[index] = count << 16 | rng.choice(OPCODES)
    elif rng.random() < 0.3:
        del words[index : index + count]
    else:
        operands = rng.choice([[], [rng.randrange(words[3] + 1)] * 2])
        words[index + count - 1 : index + count] = operands
        words[index : index + 1] = [(count - 1 + len(operands)) << 16 | opcode]
    return struct.pack(f"<{len(words)}I", *words)[:max_size]


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    for test in TESTS.glob("*.ll"):
        stream = api.llvm_to_spirv(test.read_text(), test.name, TARGET, [])
        (corpus / f"{test.stem}.spv").write_bytes(stream.to_binary())
        (corpus / f"{test.stem}.spt").write_text(format_text(stream))
    atheris.Setup(sys.argv, translate, custom_mutator=mutate)
    atheris.Fuzz()
