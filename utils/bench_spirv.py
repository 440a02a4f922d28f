"""Time pyopt-spirv beside llvm-spirv-15, in both directions, on modules of growing size.

    python utils/bench_spirv.py [INSTRUCTIONS...]

Needs clang-15 and llvm-as-15 too. The modules are test/Translate/Inputs/nests.cl at -O0, repeated:
once as many functions, and once with all the loops in one. Both tools start from bitcode and end in
it, so the times include llvm-dis and llvm-as.
"""

import re
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SOURCE = Path(__file__).parent.parent / "test" / "Translate" / "Inputs" / "nests.cl"
SIZES = [12_500, 25_000, 50_000]
TOOLS = ["pyopt-spirv", "llvm-spirv-15"]
RUNS = 5
ENOUGH_SECONDS = 8

CLANG = "clang-15 -target spir64 -O0 -Xclang -finclude-default-header -Xclang -no-opaque-pointers"


def many_functions(copies: int) -> str:
    names = r"\b(search|triangle|pyramid|classify|idioms|check|run)\("
    return "".join(re.sub(names, rf"\1_{n}(", SOURCE.read_text()) for n in range(copies))


def one_function(copies: int) -> str:
    text = SOURCE.read_text()
    loops = text[text.index("#pragma") : text.index("done:")]
    body = "".join(f"{loops}done:;\n".replace("done", f"done_{n}") for n in range(copies))
    return f"int search(int n) {{ int sum = 0;\n{body} return sum; }}"


def compile_to(bitcode: Path, source: str) -> int:
    """Returns the number of instructions."""
    command = [*CLANG.split(), "-S", "-emit-llvm", "-x", "cl", "-", "-o", "-"]
    text = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    subprocess.run(["llvm-as-15", "-o", bitcode], input=text, text=True, check=True)
    return len(re.findall(r"^  [%a-z]", text, re.MULTILINE))


def cpu_seconds(*command: str | Path) -> float:
    """The least of a few runs, user and system time of the command and its children."""
    times: list[float] = []
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def compare(*arguments: str | Path) -> str:
    theirs, ours = (cpu_seconds(tool, *arguments) for tool in reversed(TOOLS))
    return f"{ours:.2f} s | {theirs:.2f} s | {ours / theirs:.1f}"


def main(sizes: list[int], folder: Path) -> None:
    bitcode, spirv = folder / "in.bc", folder / "out.spv"
    print("| Module | Instructions | To SPIR-V | Peer | Ratio | To LLVM | Peer | Ratio |")
    print("|---|" + "--:|" * 7)
    for shape in (many_functions, one_function):
        each = compile_to(bitcode, shape(2)) - compile_to(bitcode, shape(1))
        for size in sizes:
            count = compile_to(bitcode, shape(-(-size // each)))
            there = compare(bitcode, "-o", spirv)  # ours runs last, so both read its output
            back = compare("-r", spirv, "-o", folder / "out.bc")
            print(
                f"| {shape.__name__.replace('_', ' ')} | {count:,} | {there} | {back} |", flush=True
            )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main([int(size) for size in sys.argv[1:]] or SIZES, Path(scratch))
