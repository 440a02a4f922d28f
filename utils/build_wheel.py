#!/usr/bin/env python3
"""Puts one wheel in dist/, with the hot modules compiled by mypyc from the same source.

It builds in a copy of the tree, so that no compiled module shadows its source in the checkout.
"""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOT = [
    "ir/*.py",
    "syntax/*.py",
    "rewrite/*.py",
    "dialects/common/chains.py",
    "dialects/common/identities.py",
    "dialects/common/shape_casts.py",
    "dialects/affine/compose.py",
    "dialects/affine/folds.py",
    "dialects/affine/patterns.py",
    "dialects/arith/folds/*.py",
    "dialects/arith/patterns/*.py",
    "dialects/memref/folds.py",
    "dialects/scf/patterns/edges.py",
    "dialects/scf/patterns/for_loop.py",
    "dialects/scf/ranges.py",
    "dialects/vector/folds/memory.py",
    "analysis/bounds/*.py",
    "analysis/bounds/facts/affine.py",
    "analysis/bounds/facts/arith.py",
    "analysis/bounds/facts/scf.py",
    "analysis/iterations.py",
    "transforms/cleanup/cse.py",
    "transforms/cleanup/simplify_min_max.py",
    "transforms/loops/peel.py",
]
# Compiled classes cannot be copied as fields are, hold descriptors as op classes do, or be
# exceptions that plain Python extends.
INTERPRETED = {"__init__.py", "fields.py", "interfaces.py", "diagnostics.py", "context.py"}
INTERPRETED.add("patterns.py")  # it extends `dict`
INTERPRETED.add("twos_complement.py")  # a compiled `int` argument refuses a symbolic term

SETUP = """\
from mypyc.build import mypycify
from setuptools import setup

arguments = ["--follow-imports=silent", *{modules!r}]
extensions = mypycify(arguments, opt_level="2", debug_level="0", group_name="pyopt.core")
for extension in extensions:  # so that calls within the library are direct, and may be inlined
    extension.extra_compile_args = [*extension.extra_compile_args, "-fvisibility=hidden"]
setup(ext_modules=extensions)
"""


def main():
    tree, dist = ROOT / "build" / "wheel", ROOT / "dist"
    for folder in (tree, dist):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "pyopt", tree / "pyopt", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tree)
    # The modules to check are those named below, not the whole package.
    project = (tree / "pyproject.toml").read_text(encoding="utf-8")
    (tree / "pyproject.toml").write_text(project.replace('files = ["pyopt"]\n', ""), "utf-8")

    paths = [path for pattern in HOT for path in sorted((tree / "pyopt").glob(pattern))]
    modules = [str(path.relative_to(tree)) for path in paths if path.name not in INTERPRETED]
    (tree / "setup.py").write_text(SETUP.format(modules=modules), encoding="utf-8")
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation"]
    return subprocess.run([*pip, "--wheel-dir", str(dist), str(tree)]).returncode


if __name__ == "__main__":
    sys.exit(main())
