#!/usr/bin/env python3
"""Measures pyopt beside mlir-opt: CPU time and peak memory, as medians of interleaved runs."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from generate_ir import generate

PIPELINE = ["--scf-for-loop-peeling", "--canonicalize", "--cse"]
# The larger size of each shape whose growth is measured; the smaller is a tenth.
GROWTH = {
    "functions": 100_000,
    "one-block": 100_000,
    "one-constant": 100_000,
    "apply-chain": 20_000,
    "vector-chain": 10_000,
    "tensor-chain": 10_000,
    "guarded-sums": 10_000,
    "many-blocks": 10_000,
    "many-loops": 5_000,
    "many-constant-nests": 5_000,
    "many-affine-nests": 5_000,
    "many-while-loops": 5_000,
    "many-parallel-loops": 5_000,
    "many-transfer-loops": 5_000,
    "long-body": 10_000,
    "long-affine-body": 10_000,
    "long-tile": 10_000,
    "many-carried": 10_000,
    "many-buffers": 10_000,
    "dense-constant": 50_000_000,
}


def measure(command):
    """Seconds of CPU time and megabytes, or None if the command fails."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    return None if status else (usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def medians(commands, runs):
    rounds = [[measure(command) for command in commands] for _ in range(runs)]
    return [None if None in each else tuple(map(median, zip(*each))) for each in zip(*rounds)]


def write_input(folder, shape, size):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    path = folder / f"{shape}-{size}.mlir"
    if os.fork() == 0:
        path.write_text(generate(shape, size), encoding="utf-8")
        os._exit(0)
    os.wait()
    return path


def compare(work, tools, runs):
    """A row for each (title, file, passes). The first tool is the peer."""
    print("| Work | " + " | ".join(tools) + " |\n|---" + "|--:" * len(tools) + "|")
    for title, path, passes, factor in work:
        names = [name for name in tools if name != "xDSL" or not passes]  # it cannot peel
        found = dict(
            zip(names, medians([[*tools[n], path, *passes] for n in names], runs * factor))
        )
        peer = found[names[0]]
        cells = [format_cell(found.get(name), None if name == names[0] else peer) for name in tools]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def format_cell(figures, peer):
    if figures is None:
        return "-"
    seconds, megabytes = figures
    if peer is None:
        return f"{seconds:.3f} s, {megabytes:.0f} MB"
    time = f"{seconds:.3f} s ({seconds / peer[0]:.1f}x)"
    return f"{time}, {megabytes:.0f} MB ({megabytes / peer[1]:.1f}x)"


def growth(folder, sizes, pyopt, passes, runs):
    print(
        f"\n| Shape, with {' '.join(passes)} | Size | Time | Memory | At a tenth, time | Memory |"
    )
    print("|---" + "|--:" * 5 + "|")
    for shape, size in sizes.items():
        paths = [write_input(folder, shape, n) for n in (size // 10, size)]
        small, large = medians([[pyopt, path, *passes] for path in paths], runs)
        if not (small and large):
            sys.exit(f"pyopt failed on {shape}")
        print(
            f"| {shape} | {size:,} | {large[0]:.2f} s | {large[1]:.0f} MB "
            f"| 1/{large[0] / small[0]:.1f} | 1/{large[1] / small[1]:.1f} |",
            flush=True,
        )


def growth_of_every_pass(sizes, runs):
    """At a tenth of the sizes, which is enough where neither start-up nor parsing is counted."""
    from bench_passes import worst_growth  # only now, to keep the other measurements' parent small

    print("\n| Shape | Size | Most growth in time | In memory | Slowest pass |")
    print("|---|--:|---|---|---|")
    for shape, size in sizes.items():
        cells = worst_growth(shape, size // 10, runs)
        print(f"| {shape} | {size // 10:,} | {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pyopt", metavar="COMMAND", default="pyopt", help="the pure package's")
    parser.add_argument("--compiled", metavar="COMMAND", help="the compiled wheel's")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--programs", type=Path, metavar="DIR", help="a folder of real programs")
    parser.add_argument("--only", choices=["peer", "growth", "every-pass"], default="peer")
    parser.add_argument("--shape", action="append", choices=GROWTH, help="grow only these")
    parser.add_argument("--growth-passes", default=" ".join(PIPELINE), metavar="FLAGS")
    parser.add_argument("--million", action="store_true", help="grow to a million ops")
    options = parser.parse_args()

    peer = shutil.which("mlir-opt-22") or shutil.which("mlir-opt")
    tools = {"mlir-opt": [peer, "--mlir-disable-threading"]} if peer else {}
    tools["Pure Python"] = [options.pyopt]
    if options.compiled:
        tools["Compiled wheel"] = [options.compiled]
    if xdsl := shutil.which("xdsl-opt"):
        tools["xDSL"] = [xdsl]
    if options.million:
        GROWTH["functions"] = 1_000_000
    sizes = {shape: GROWTH[shape] for shape in options.shape or GROWTH}
    growth_runs = min(options.runs, 3)
    if options.only == "every-pass":
        growth_of_every_pass(sizes, growth_runs)
        return

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.only == "growth":
            growth(folder, sizes, options.pyopt, options.growth_passes.split(), growth_runs)
            return
        large = write_input(folder, "functions", 100_000)
        work = [
            ("Parse, verify and print one function", write_input(folder, "functions", 100), [], 4),
            ("Parse, verify and print 1,000 functions", large, [], 1),
            ("The same, peeled and cleaned up", large, PIPELINE, 1),
        ]
        if options.programs:
            files = sorted(options.programs.rglob("*.mlir"))
            joined = folder / "programs.mlir"
            joined.write_bytes(b"\n// -----\n".join(file.read_bytes() for file in files))
            flags = ["--split-input-file", "--allow-unregistered-dialect"]
            work.append((f"{len(files)} real programs in one file", joined, flags, 2))
            work.append(("The same, peeled and cleaned up", joined, flags + PIPELINE, 2))
        compare(work, tools, options.runs)


if __name__ == "__main__":
    main()
