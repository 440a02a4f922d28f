"""Where the reference tools keep their files."""

import shutil
from pathlib import Path


def runner_library(name="mlir_c_runner_utils"):
    """Only a recommended package installs the name without a version."""
    folder = Path(shutil.which("mlir-runner-22")).resolve().parents[1] / "lib"
    return min(folder.glob(f"lib{name}.so*"))
