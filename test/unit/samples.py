"""The valid chunks of the lit tests, as a sample of real uses of each op."""

from functools import cache
from pathlib import Path

import pyopt

TESTS = Path(__file__).parents[1]


@cache
def _chunks():
    files = [*TESTS.glob("Dialect/**/*.mlir"), *TESTS.glob("unit/Inputs/runnable/*.mlir")]
    texts = [file.read_text("utf-8") for file in sorted(files) if "invalid" not in file.name]
    return [chunk for text in texts for chunk in text.split("// -----") if "expected-" not in chunk]


def sample_modules():
    for chunk in _chunks():
        try:
            yield pyopt.parse(chunk, allow_unregistered=True)
        except pyopt.DiagnosticError:
            continue
