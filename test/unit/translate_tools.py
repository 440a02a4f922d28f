"""What the translator's tests share: the round trip, and the reference tools that judge it.

As a script, `translate_tools.py VALUE FILE.bc...` checks what `@check` returns in each file.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest

from pyopt.translate import api
from pyopt.translate.spirv.grammar import EXTENSIONS
from pyopt.translate.target import Target

EVERYTHING = Target(extensions=EXTENSIONS)
TRIPLE = 'target triple = "spir64"\n'

MAIN = """
@format = private constant [3 x i8] c"%d\\00"
declare i32 @printf(i8*, ...)
define i32 @main() {
  %value = call i32 @check()
  call i32 (i8*, ...) @printf(i8* bitcast ([3 x i8]* @format to i8*), i32 %value)
  ret i32 0
}
"""


def needs(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def run(*command, data=b""):
    done = subprocess.run(command, input=data, capture_output=True)
    assert done.returncode == 0, done.stderr.decode() + done.stdout.decode()
    return done.stdout


def to_spirv(text, target=EVERYTHING):
    return api.llvm_to_spirv(text, "in.ll", target, []).to_binary()


def to_llvm(binary):
    return api.spirv_to_llvm(api.read_spirv(binary, "in.spv"), EVERYTHING, [])


def khronos(*flags, data):
    """llvm-spirv-15 cannot read SPIR-V from a pipe."""
    with NamedTemporaryFile() as file:
        Path(file.name).write_bytes(data)
        return run("llvm-spirv-15", *flags, file.name, "-o", "-")


def validate(binary):
    run("spirv-val", "-", data=binary)


def disassemble(bitcode):
    return run("llvm-dis-15", data=bitcode).decode()


def check_value(text):
    """What `i32 @check()` returns, with the module moved to this machine's target."""
    text = re.sub(r"^target .*|\bspir_(func|kernel)\b", "", text, flags=re.MULTILINE)
    main = MAIN.replace("i8*", "ptr").replace("[3 x i8]*", "ptr") if " ptr " in text else MAIN
    return int(run("lli-15", data=(text + main).encode()))


if __name__ == "__main__":
    expected, *files = sys.argv[1:]
    values = {file: check_value(disassemble(Path(file).read_bytes())) for file in files}
    if set(values.values()) != {int(expected)}:
        sys.exit(f"expected {expected}: {values}")
