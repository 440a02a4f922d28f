"""Configuration for `lit test`. The commands under test come from the running environment."""

import os
import shutil
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
root = Path(__file__).parent

config.name = "pyopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ll", ".cl", ".test"]
config.excludes = ["unit", "Inputs"]
config.test_source_root = str(root)
config.test_exec_root = str(root.parent / "build" / "lit")

# The environment that runs lit wins; `make test`'s own serves a lit installed elsewhere.
folders = [Path(sys.executable).parent, root.parent / ".venv" / "bin"]
path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
config.environment["PATH"] = path
config.substitutions.append((r"\bFileCheck\b", "filecheck"))
config.substitutions.append(("%python", shutil.which("python", path=path) or sys.executable))

REFERENCE_TOOLS = """mlir-opt-22 mlir-runner-22 mlir-opt-13 clang-15 llvm-as-15 llvm-dis-15 lli-15
    opt-15 llvm-spirv-15 spirv-val dot llvm-as-22"""
for tool in REFERENCE_TOOLS.split():
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
