#!/usr/bin/env python3
"""Fuzz the bytecode reader: `utils/fuzz_bytecode.py COUNT [SEED]`.

Files of every version are damaged at random. Any exception but a located error is a finding, and so
is a file that is accepted and then cannot be printed, written and read back. The process may use
1 GiB of memory, and a file one second.
"""

import resource
import sys
import time
from pathlib import Path
from random import Random

from pyopt.bytecode import MAGIC, VERSION
from pyopt.bytecode.writer import write_bytecode
from pyopt.cli.streams import decode
from pyopt.dialects.common.loading import load
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.lexer import Source
from pyopt.syntax.limits import room_to_recurse
from pyopt.syntax.output import Style, print_op

INPUTS = Path(__file__).parent.parent / "test" / "unit" / "Inputs"
SEEDS = ["builtin-encodings.mlir", "llvm-encodings.mlir", "targets.mlir"]
LARGE_NUMBERS = [b"\x00" + b"\xff" * 8, b"\x80" + b"\xff" * 7, b"\xf8\xff\xff\xff", b"\xfe\xff"]


def read(text):
    return load(Source(text, "fuzz"), allow_unregistered=True)


def seed_files():
    texts = [
        chunk for name in SEEDS for chunk in (INPUTS / name).read_text("utf-8").split("// -----")
    ]
    return [
        write_bytecode(document.op, version, document.metadata)
        for document in map(read, texts)
        for version in (*range(VERSION), *[VERSION] * 3)
    ]


def mutate(data, random):
    """Most changes keep the length, since another breaks the first section that it is in."""
    data = bytearray(data)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        at, kind = random.randrange(len(MAGIC), len(data)), random.random()
        if kind < 0.35:
            data[at] ^= 1 << random.randrange(8)
        elif kind < 0.75:
            data[at] = random.randrange(random.choice([8, 24, 128])) << 1 | 1  # a small number
        elif kind < 0.85:
            number = random.choice(LARGE_NUMBERS)
            data[at : at + len(number)] = number
        elif kind < 0.97:
            start, size = random.randrange(len(data)), random.randint(1, 6)
            data[at : at + size] = data[start : start + size]
        else:
            data[at : at + random.randint(0, 4)] = random.randbytes(random.randint(1, 4))
    return bytes(data)


def is_accepted(data):
    try:
        document = read(decode(data))
    except DiagnosticError as failure:
        assert str(failure)
        return False
    generic = Style(generic=True, debug_info=True)
    read(print_op(document.op, Style(), document.metadata))
    text = print_op(document.op, generic, document.metadata)
    read(text)
    again = read(decode(write_bytecode(document.op, VERSION, document.metadata)))
    assert len(again.op.walk()) == len(document.op.walk())
    return True


def main(count, seed=0):
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    files, accepted, findings, slowest = seed_files(), 0, 0, 0.0
    for number in range(seed, seed + count):
        random, start = Random(number), time.process_time()
        data = mutate(random.choice(files), random)
        try:
            accepted += is_accepted(data)
        except Exception as finding:
            findings += 1
            print(f"seed {number}: {type(finding).__name__}: {finding!s:.300}")
        slowest = max(slowest, time.process_time() - start)
    print(
        f"{count} files, {accepted} accepted, {findings} findings; the slowest took {slowest:.2f} s"
    )
    return 1 if findings or slowest > 1 else 0


if __name__ == "__main__":
    if not 1 < len(sys.argv) < 4:
        sys.exit(__doc__)
    with room_to_recurse():
        sys.exit(main(*map(int, sys.argv[1:])))
