#!/usr/bin/env python3
"""Times bufferization on chains of 200 and 2,000 ops, beside mlir-opt.

    utils/bench_bufferize.py [--peer mlir-opt-22] [--flag bufferize]

pyopt's times are the CPU time of the pass alone, the best of three. The peer's are of its whole
process, less that of reading and printing the same file.
"""

import argparse
import gc
import resource
import shutil
import subprocess
import time

import pyopt
from pyopt.passes.pipeline import Step
from pyopt.rewrite.context import Context

T = "tensor<64xf32>"
ONE_SHOT = "one-shot-bufferize=bufferize-function-boundaries"
PEER_SECONDS = 10
# Each gives the lines that make %t{n} of %t{p}.
LINKS = {
    "inserts": "%t{n} = tensor.insert %x into %t{p}[%i] : {T}",
    "elementwise ops": "%t{n} = linalg.add ins(%t{p}, %t0 : {T}, {T}) outs(%empty : {T}) -> {T}",
    "slices": """%s{n} = tensor.extract_slice %t{p}[%i] [4] [1] : {T} to tensor<4xf32>
        %f{n} = linalg.fill ins(%x : f32) outs(%s{n} : tensor<4xf32>) -> tensor<4xf32>
        %t{n} = tensor.insert_slice %f{n} into %t{p}[%i] [4] [1] : tensor<4xf32> into {T}""",
    "copies": """%t{n} = tensor.insert %x into %t{p}[%i] : {T}
        %e{n} = tensor.extract %t{p}[%i] : {T}
        vector.print %e{n} : f32""",
    "loops": """%t{n} = scf.for %j = %i to %end step %end iter_args(%a = %t{p}) -> {T} {{
        %b = tensor.insert %x into %a[%j] : {T}
        scf.yield %b : {T} }}""",
}


def chain(link: str, ops: int) -> str:
    links = range(1, ops // len(link.splitlines()) + 1)
    body = "\n".join(link.format(n=n, p=n - 1, T=T) for n in links)
    return f"""func.func @chain(%t0: {T}, %x: f32, %i: index, %end: index) -> {T} {{
        %empty = tensor.empty() : {T}
        {body}
        return %t{links[-1]} : {T} }}"""


def own_seconds(text: str, flag: str) -> float:
    step, times = Step(*flag.split("=", 1)), []
    for _ in range(3):
        module = pyopt.parse(text)
        start = time.process_time()
        step.definition.function(module, Context(), **step.options)
        times.append(time.process_time() - start)
    return min(times)


def peer_seconds(text: str, peer: str) -> str:
    def run(*flags: str) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [peer, *flags]
        subprocess.run(
            command, input=text, text=True, capture_output=True, check=True, timeout=PEER_SECONDS
        )
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    try:
        return f"{max(run(f'--{ONE_SHOT}') - run(), 0):.2f} s"
    except subprocess.TimeoutExpired:
        return f"stopped after {PEER_SECONDS} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", default="mlir-opt-22", help="left out if it is not found")
    parser.add_argument("--flag", default=ONE_SHOT, help="pyopt's pass, with its options")
    arguments = parser.parse_args()
    gc.disable()  # as the commands do
    print("| Chain of | 200 ops | 2,000 ops | Ratio | Peer, 200 | Peer, 2,000 |")
    print("|---|---|---|---|---|---|")
    for name, link in LINKS.items():
        texts = [chain(link, ops) for ops in (200, 2000)]
        short, long = [own_seconds(text, arguments.flag) for text in texts]
        has_peer = shutil.which(arguments.peer)
        peers = [peer_seconds(text, arguments.peer) if has_peer else "" for text in texts]
        cells = [name, f"{short:.3f} s", f"{long:.3f} s", f"{long / short:.1f}", *peers]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
