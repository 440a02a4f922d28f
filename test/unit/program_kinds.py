"""The kinds of program that the fuzzer draws from: a generator, and the passes that prepare it.

Each `*_programs.py` that has a function `generate(random)` is a kind without being named here.
"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple

import affine_programs
import loop_programs
import vector_programs
from linalg_programs import LinalgChain
from shaped_programs import MemRefChain, TensorChain

# The two ops that hoist are left out: by their contract they assume more than the user has.
SCRIPTS = [
    ("scf.for", "%1:2 = transform.loop.peel %0 : (IN) -> (OUT, OUT)"),
    ("scf.for", "%1:2 = transform.loop.peel %0 {peel_front = true} : (IN) -> (OUT, OUT)"),
    ("scf.for", "transform.loop.unroll %0 {factor = 3} : IN"),
    ("affine.for", "transform.loop.unroll %0 {factor = 2} : IN"),
    ("scf.for", "transform.apply_licm to %0 : IN"),
    ("scf.for", "transform.loop.promote_if_one_iteration %0 : IN"),
    ("scf.forall", "transform.loop.promote_if_one_iteration %0 : IN"),
    ("scf.forall", "%1 = transform.loop.forall_to_parallel %0 : (IN) -> OUT"),
    ("scf.parallel", "%1 = transform.loop.parallel_for_to_nested_fors %0 : (IN) -> OUT"),
]


class Kind(NamedTuple):
    generate: Callable[[Random], str]
    passes: str = ""


def scripted_loops(random):
    """Loops, and a transform script that applies one op to those of one kind."""
    source = loop_programs.write_program(random)
    kind, action = random.choice([row for row in SCRIPTS if f"{row[0]} " in source] or SCRIPTS)
    handle = f'!transform.op<"{kind}">'
    return f"""{source}
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op {{transform.readonly}}) {{
    %0 = transform.structured.match ops{{["{kind}"]}} in %root : (!transform.any_op) -> {handle}
    {action.replace("IN", handle).replace("OUT", "!transform.any_op")}
    transform.yield
  }}
}}
"""


def _generators():
    for path in sorted(Path(__file__).parent.glob("*_programs.py")):
        if not path.name.startswith("test_") and hasattr(
            module := import_module(path.stem), "generate"
        ):
            yield path.stem.removesuffix("_programs"), Kind(module.generate)


KINDS = {
    **dict(_generators()),
    "loop": Kind(loop_programs.write_program),
    "scripted loop": Kind(scripted_loops),
    "affine": Kind(lambda random: affine_programs.nests([random.getrandbits(32)])),
    "vector chain": Kind(lambda random: vector_programs.Chain(random.getrandbits(32)).text),
    "memref chain": Kind(lambda random: MemRefChain(random).with_caller()),
    "tensor chain": Kind(lambda random: TensorChain(random).with_caller()),
    "linalg chain": Kind(lambda random: LinalgChain(random).with_caller()),
}

ERASE_SCRIPT = "--test-transform-dialect-erase-schedule"
_BUFFERIZE = "--one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops'"
_DEALLOCATE = f"{_BUFFERIZE} --ownership-based-buffer-deallocation"
_PREPARED = {
    "loop in blocks": ("loop", "--lower-affine --convert-scf-to-cf"),
    "loop as while": ("loop", "--lower-affine --scf-for-to-while"),
    "structured, tiled": ("structured", f"--transform-interpreter {ERASE_SCRIPT}"),
    "structured on buffers": ("structured", f"{ERASE_SCRIPT} {_BUFFERIZE}"),
    "tensor on buffers": ("tensor", _BUFFERIZE),
    "tensor with deallocs": ("tensor", _DEALLOCATE),
    "view, expanded": ("view", "--expand-strided-metadata"),
}
KINDS |= {name: KINDS[kind]._replace(passes=passes) for name, (kind, passes) in _PREPARED.items()}
