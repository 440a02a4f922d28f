"""Breaks valid IR in one place, and compares pyopt's verdict and line with mlir-opt's.

    python utils/compare_verifier.py FOLDER... [--count 1000] [--seed 0] [--show]

The inputs are the chunks of the `.mlir` files in the folders that both tools accept, in custom or
in generic form. The exit status is 1 if pyopt misses a target: mlir-opt's verdict on 98% of the
broken inputs, its line on 90% of those that both refuse, and no traceback.
"""

import argparse
import random
import re
import subprocess
import sys
import traceback
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pyopt.dialects.common.loading import load
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.lexer import Source
from pyopt.syntax.output import Style, print_op

REFERENCE = "mlir-opt-22"
MARKER = "// -----\n"
# Ops that only one of the two tools defines, and so verifies.
KNOWN_TO_ONE = re.compile(r'"std\.\w+"')
LONGEST_INPUT = 60  # lines
BATCH = 100


class Verdict(NamedTuple):
    outcome: str  # "accepted", "refused" or "crashed"
    line: int | None = None
    message: str = ""


class Trial(NamedTuple):
    text: str
    ours: Verdict
    theirs: Verdict


# Breaking

TOKEN = re.compile(r'[%^@#!]?[A-Za-z_$][\w$.]*|%\d+(?:#\d+)?|"[^"\n]*"|\d+(?:\.\d+)?|->|\S')
VALUE = re.compile(r"%[\w$.]+(?:#\d+)?")
NUMBER = re.compile(r"(?<![\w%^#.])\d+|(?<=x)\d+(?=x)|(?<=[<x])\?")
SCALAR = re.compile(r"(?<![a-wyzA-Z_%@#.])(?:[if]\d+|index)\b")
TYPE = re.compile(r"\b(?:(?:memref|tensor|vector)<[^<>]*>|[if]\d+\b|index\b)")
OP_NAME = re.compile(r"(?<![#!\w])[a-z]+\.[a-z_.0-9]+")
LINE = re.compile(r".+\n")

# What to look for, and what may take its place besides the other matches in the same text.
BREAKAGES = [
    (TOKEN, [""] * 20),
    (VALUE, []),
    (NUMBER, ["0", "1", "2", "7", "-1", "?", "4294967296"]),
    (SCALAR, ["i1", "i32", "i64", "f16", "f32", "index"]),
    (TYPE, ["index", "f32", "vector<4xf32>", "memref<?xf32>", "tensor<*xi1>", "tensor<f32>"]),
    (OP_NAME, []),
    (LINE, [""] * 10),
]


def break_once(text: str, rng: random.Random) -> str:
    while True:
        pattern, extras = rng.choice(BREAKAGES)
        matches = list(pattern.finditer(text))
        if matches:
            spot = rng.choice(matches)
            replacement = rng.choice([match[0] for match in rng.choices(matches, k=10)] + extras)
            if replacement != spot[0]:
                return replace(text, spot, replacement, is_thorough=rng.random() < 0.7)


def replace(text: str, spot: re.Match[str], replacement: str, is_thorough: bool) -> str:
    """A change to a type gets past the parser only if it is made to every mention of the type."""
    for type in TYPE.finditer(text) if is_thorough else []:
        if type.start() <= spot.start() and spot.end() <= type.end():
            new = text[type.start() : spot.start()] + replacement + text[spot.end() : type.end()]
            return text.replace(type[0], new)
    return text[: spot.start()] + replacement + text[spot.end() :]


# Judging


def our_verdict(text: str) -> Verdict:
    try:
        print_op(load(Source(text), allow_unregistered=True).op, Style())
    except DiagnosticError as failure:
        first = failure.diagnostics[0]
        position = first.loc.position()
        return Verdict("refused", position.line if position else None, first.message)
    except Exception:
        return Verdict("crashed", None, traceback.format_exc(limit=-3))
    return Verdict("accepted")


def their_verdicts(texts: Sequence[str]) -> list[Verdict]:
    """From one run of mlir-opt, unless it crashes."""
    command = [REFERENCE, "--allow-unregistered-dialect", "--split-input-file"]
    run = subprocess.run(
        command, input=MARKER.join(texts), capture_output=True, text=True, errors="replace"
    )
    outputs = run.stdout.split(MARKER)
    if run.returncode not in (0, 1) or len(outputs) != len(texts):
        if len(texts) == 1:
            return [Verdict("crashed")]
        half = len(texts) // 2
        return their_verdicts(texts[:half]) + their_verdicts(texts[half:])

    errors = [
        (int(n), m) for n, m in re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", run.stderr, re.M)
    ]
    verdicts = []
    start = 0
    for text, output in zip(texts, outputs):
        end = start + text.count("\n") + 1
        own = [(line - start, message) for line, message in errors if start < line <= end]
        verdicts.append(Verdict("accepted") if output else Verdict("refused", *(own or [()])[0]))
        start = end
    return verdicts


def in_batches(texts: Sequence[str]) -> list[Verdict]:
    batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
    return [verdict for batch in batches for verdict in their_verdicts(batch)]


def chunks_in(folders: Iterable[Path]) -> list[str]:
    """The short chunks, without their comments."""
    files = sorted(file for folder in folders for file in folder.rglob("*.mlir"))
    chunks = [chunk for file in files for chunk in file.read_text().split("// -----")]
    bare = [re.sub(r"(?m)^\s*(//.*)?\n| +// .*", "", chunk + "\n") for chunk in chunks]
    return [text for text in bare if 0 < text.count("\n") <= LONGEST_INPUT]


def run_trials(folders: Iterable[Path], count: int, seed: int) -> list[Trial]:
    """`count` trials, or fewer if mlir-opt crashes on some."""
    rng = random.Random(seed)
    chunks = [text for text in chunks_in(folders) if not KNOWN_TO_ONE.search(text)]
    sample = rng.sample(chunks, min(len(chunks), 2 * count))
    valid = [
        text
        for text, verdict in zip(sample, in_batches(sample))
        if verdict.outcome == "accepted" == our_verdict(text).outcome
    ]
    broken = []
    for text in rng.choices(valid, k=count):
        if rng.random() < 0.5:
            text = print_op(load(Source(text), True).op, Style(generic=True))
        broken.append(break_once(text.rstrip("\n") + "\n", rng).rstrip("\n") + "\n")
    return [
        Trial(text, our_verdict(text), theirs)
        for text, theirs in zip(broken, in_batches(broken))
        if theirs.outcome != "crashed" or our_verdict(text).outcome == "crashed"
    ]


class Score(NamedTuple):
    same_verdict: float
    same_line: float
    tracebacks: int

    @property
    def meets_targets(self) -> bool:
        return self.same_verdict >= 0.98 and self.same_line >= 0.9 and not self.tracebacks


def score(trials: Sequence[Trial]) -> Score:
    agreed = [trial for trial in trials if trial.ours.outcome == trial.theirs.outcome]
    located = [trial for trial in agreed if trial.theirs.line is not None]
    return Score(
        len(agreed) / len(trials),
        sum(trial.ours.line == trial.theirs.line for trial in located) / len(located),
        sum(trial.ours.outcome == "crashed" for trial in trials),
    )


def describe_differences(trials: Iterable[Trial]) -> str:
    return "\n".join(
        f"{text}// pyopt:    {ours}\n// mlir-opt: {theirs}\n{MARKER}"
        for text, ours, theirs in trials
        if ours.outcome != theirs.outcome or theirs.line not in (None, ours.line)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each input that they differ on")
    options = parser.parse_args()
    trials = run_trials(options.folders, options.count, options.seed)
    if options.show:
        print(describe_differences(trials))
    result = score(trials)
    print(
        f"{len(trials)} inputs: same verdict {result.same_verdict:.1%}, "
        f"same line {result.same_line:.1%}, {result.tracebacks} tracebacks"
    )
    return 0 if result.meets_targets else 1


if __name__ == "__main__":
    sys.exit(main())
