"""List the passes and flags of mlir-opt 22, so that pyopt can say which of them it lacks.

    python utils/generate_upstream_names.py

It needs Debian's `mlir-22-tools` and `libmlir-22-dev`.
"""

import re
import subprocess
from pathlib import Path

HEADERS = Path("/usr/lib/llvm-22/include/mlir")
OUTPUT = Path(__file__).parent.parent / "pyopt" / "passes" / "upstream_names.txt"


def render() -> str:
    """A line for each: its kind, its name, and for a pass the name that IR dumps give it."""
    help = subprocess.check_output(["mlir-opt-22", "--help"], text=True)
    tables = "".join(file.read_text("utf-8") for file in sorted(HEADERS.rglob("*.td")))
    definitions = re.findall(r'def (\w+)\s*:\s*(?:Interface)?Pass<\s*"([\w-]+)"', tables)
    classes = {name: title for title, name in definitions}
    listed = help[help.index("    Passes:") : help.index("Generic Options:")]
    passes = sorted(set(re.findall(r"^ {6}--([\w-]+)", listed, re.MULTILINE)))
    flags = sorted(set(re.findall(r"^  --(mlir-[\w-]+)", help, re.MULTILINE)))
    lines = [f"pass {name} {classes.get(name, '')}".strip() for name in passes]
    return "".join(f"{line}\n" for line in [*lines, *[f"flag {name}" for name in flags]])


if __name__ == "__main__":
    OUTPUT.write_text(render(), "utf-8")
