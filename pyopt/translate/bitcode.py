"""LLVM bitcode, read and written by `llvm-dis` and `llvm-as`."""

import shutil
import subprocess

MAGIC_NUMBERS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")

# The last LLVM that keeps typed pointers, and the first that reads opaque ones unasked.
_PREFERRED_VERSION = 15


class ToolError(Exception):
    """An LLVM tool is missing, or refused its input."""


def is_bitcode(data: bytes) -> bool:
    return data.startswith(MAGIC_NUMBERS)


def disassemble(bitcode: bytes, program: str | None = None) -> bytes:
    return _convert("llvm-dis", program, bitcode)


def assemble(text: bytes, program: str | None = None) -> bytes:
    return _convert("llvm-as", program, text)


def _installed(tool: str) -> list[str]:
    """The names of `tool` on PATH: version 15 and older, the plain name, then newer versions."""
    older = [f"{tool}-{version}" for version in range(_PREFERRED_VERSION, 11, -1)]
    newer = [f"{tool}-{version}" for version in range(_PREFERRED_VERSION + 1, 50)]
    return list(filter(shutil.which, [*older, tool, *newer]))


def _convert(tool: str, program: str | None, data: bytes) -> bytes:
    """Filter `data` through the first version of `tool` that accepts it."""
    programs = [program] if program else _installed(tool)
    if not programs:
        raise ToolError(
            f"bitcode needs '{tool}', which is not on PATH: "
            f"install LLVM, name the program with --{tool}, or use LLVM IR text"
        )
    complaints = []
    for name in programs:
        try:
            done = subprocess.run([name, "-o", "-"], input=data, capture_output=True)
        except OSError as error:
            raise ToolError(f"cannot run '{name}': {error.strerror}") from None
        if done.returncode == 0:
            return done.stdout
        complaints.append(f"'{name}' failed: {done.stderr.decode(errors='replace').strip()}")
    raise ToolError(complaints[0])
