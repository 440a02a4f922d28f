#!/usr/bin/env python3
"""Runs a folder of upstream's lit tests with pyopt in the place of mlir-opt.

run_upstream.py DIR [LIT OPTIONS...]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

CONFIG = """\
import lit.formats

config.name = "upstream"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = {tests!r}
config.test_exec_root = {scratch!r}
config.environment["PATH"] = {path!r}
config.substitutions += [(r"\\bmlir-opt\\b", "pyopt"), (r"\\bFileCheck\\b", {filecheck!r})]
"""


def main(tests, options):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # Upstream's tests use features of LLVM's FileCheck that PyPI's lacks.
    filecheck = shutil.which("FileCheck-22") or shutil.which("FileCheck") or "filecheck"
    with TemporaryDirectory() as scratch:
        config = CONFIG.format(tests=str(tests), scratch=scratch, path=path, filecheck=filecheck)
        Path(scratch, "lit.cfg.py").write_text(config, encoding="utf-8")
        return subprocess.run([shutil.which("lit", path=path), *options, scratch]).returncode


if __name__ == "__main__":
    if len(sys.argv) < 2 or not Path(sys.argv[1]).is_dir():
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
