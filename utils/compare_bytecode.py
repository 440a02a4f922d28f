#!/usr/bin/env python3
"""Measures whether pyopt and mlir-opt read each other's bytecode as the same text.

    utils/compare_bytecode.py [--version N] [-v] FILE_OR_FOLDER...

A case is a chunk of a .mlir file that mlir-opt accepts. It passes if each tool prints from the
other's bytecode, with locations, what mlir-opt prints from the text or from its own bytecode.

mlir-opt cannot read a split file of bytecode, so pyopt writes many as the modules of one file.
A case with resources, or one that comes out differently there, gets a file of its own.
"""

import argparse
import difflib
import re
import subprocess
import sys
from pathlib import Path

from pyopt.bytecode import VERSION
from pyopt.bytecode.writer import write_bytecode
from pyopt.cli.streams import decode, encode
from pyopt.dialects.builtin import MODULE
from pyopt.dialects.common.loading import load
from pyopt.ir.core import Block, Region
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.syntax.lexer import Source
from pyopt.syntax.limits import room_to_recurse
from pyopt.syntax.output import Style, print_op

MLIR_OPT = ["mlir-opt-22", "--allow-unregistered-dialect", "--mlir-disable-threading"]
GENERIC = ["--mlir-print-op-generic", "--mlir-print-debuginfo"]
WITHOUT_ALIASES = ["--mlir-print-local-scope", "--mlir-print-debuginfo"]
MARKER = b"// ----- next case"
BATCH = 200


def mlir_opt(data, flags):
    return subprocess.run(MLIR_OPT + flags, input=data, capture_output=True).stdout


def mlir_opt_on_each(texts, flags):
    """The output for each text, or b"". One process serves all, unless it crashes."""
    split = [f"--{flag}={MARKER.decode()}" for flag in ("split-input-file", "output-split-marker")]
    outputs = mlir_opt((b"\n" + MARKER + b"\n").join(texts), split + flags).split(MARKER + b"\n")
    if len(outputs) == len(texts):
        return outputs
    half = len(texts) // 2
    parts = texts[:half], texts[half:]
    return [text for part in parts for text in mlir_opt_on_each(part, flags)] if half else [b""]


def read_together(modules, version):
    """What mlir-opt prints for each module, from one file of bytecode that holds them all."""

    def module_of(ops):
        block = Block()
        for op in ops:
            block.insert(op)
        return MODULE.create(UNKNOWN_LOCATION, regions=[Region(block)])

    whole = module_of([module_of([module.clone()]) for module in modules])
    text = mlir_opt(write_bytecode(whole, version), WITHOUT_ALIASES)
    parts = re.findall(rb"^  module \{\n(.*?)^  \} loc\(unknown\)$", text, re.M | re.S)
    if len(parts) == len(modules):
        return [re.sub(rb"(?m)^    ", b"", part) for part in parts]
    half = len(modules) // 2
    halves = modules[:half], modules[half:]
    return [text for part in halves for text in read_together(part, version)] if half else [b""]


def pyopt(data):
    """The document, or else the error."""
    try:
        return load(Source(decode(data)), allow_unregistered=True)
    except DiagnosticError as failure:
        return str(failure)[:500]


def difference(want, got):
    lines = [decode(text).splitlines() for text in (want, got)]
    return "\n".join(list(difflib.unified_diff(*lines, lineterm="", n=0))[2:12])


def judge(text, original, theirs):
    """What is wrong with `text`. mlir-opt's own bytecode loses some things, which excuses it."""
    is_right = text == original or (text and text == mlir_opt(theirs, GENERIC))
    return "" if is_right else difference(original, text)


def reading_fault(original, theirs):
    document = pyopt(theirs)
    if isinstance(document, str):
        return document
    text = print_op(document.op, Style(generic=True, debug_info=True), document.metadata)
    return judge(encode(text + "\n"), original, theirs)


def compare(texts, version):
    """For each text that mlir-opt accepts, by position: the faults in reading and in writing."""
    # Both tools start from mlir-opt's output, so as to have the same locations.
    cases = {n: text for n, text in enumerate(mlir_opt_on_each(texts, GENERIC)) if text}
    originals, emit = [*cases.values()], ["--emit-bytecode", f"--emit-bytecode-version={version}"]
    theirs = dict(zip(cases, mlir_opt_on_each(originals, emit)))
    expected = dict(zip(cases, mlir_opt_on_each(originals, WITHOUT_ALIASES)))
    documents = {n: pyopt(text) for n, text in cases.items()}
    plain = [n for n in cases if not isinstance(documents[n], str) and b"{-#" not in cases[n]]
    together = dict(zip(plain, read_together([documents[n].op for n in plain], version)))
    for n, document in documents.items():
        if isinstance(document, str):
            fault = document
        elif n in together and together[n].rstrip() == expected[n].rstrip():
            fault = ""
        else:
            ours = write_bytecode(document.op, version, document.metadata)
            fault = judge(mlir_opt(ours, GENERIC), cases[n], theirs[n])
        yield n, (reading_fault(cases[n], theirs[n]), fault)


def cases_in(root):
    for path in sorted(root.rglob("*.mlir")) if root.is_dir() else [root]:
        line = 1
        for chunk in path.read_bytes().split(b"\n// -----\n"):
            yield f"{path}:{line}", chunk
            line += chunk.count(b"\n") + 2


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--version", type=int, default=VERSION, choices=range(VERSION + 1))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth case")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each difference")
    args = parser.parse_args()
    failures = 0
    for root in args.paths:
        cases, results = list(cases_in(root))[:: args.every], []
        for start in range(0, len(cases), BATCH):
            names, texts = zip(*cases[start : start + BATCH])
            for position, faults in compare(texts, args.version):
                results.append(faults)
                for direction, fault in zip(("READ", "WRITE"), faults):
                    if fault and args.verbose:
                        print(f"{direction} {names[position]}\n{fault}")
        read, written = (sum(not faults[way] for faults in results) for way in (0, 1))
        both = sum(not any(faults) for faults in results)
        failures += len(results) - both
        print(f"{root}: {both}/{len(results)} both ways ({read} read, {written} written)")
    return 1 if failures else 0


if __name__ == "__main__":
    with room_to_recurse():
        sys.exit(main())
