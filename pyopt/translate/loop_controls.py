"""Loop hints, as `llvm.loop` metadata and as SPIR-V's loop controls.

    !0 = distinct !{!0, !1, !2}
    !1 = !{!"llvm.loop.ii.count", i32 7}         <->  PartialCount|InitiationIntervalINTEL 4 7
    !2 = !{!"llvm.loop.unroll.count", i32 4}

A set of controls is a dictionary from bit to parameters, so they cannot slip out of order.
"""

from collections.abc import Callable, Iterator, Sequence

from pyopt.ir.core import Value
from pyopt.ir.diagnostics import error
from pyopt.ir.locations import Location
from pyopt.ir.types import I64
from pyopt.translate.llvm.module import Node, Scalar, i32
from pyopt.translate.llvm.types import is_integer
from pyopt.translate.remarks import Remark
from pyopt.translate.spirv.grammar import LOOP_CONTROL
from pyopt.translate.spirv.stream import (
    WORD_MASK,
    Instruction,
    Version,
    number_words,
    words_number,
)
from pyopt.translate.target import Target

FPGA_EXTENSION = "SPV_INTEL_fpga_loop_controls"
UNSTRUCTURED_EXTENSION = "SPV_INTEL_unstructured_loop_controls"

Controls = dict[int, list[int]]
Operands = list[Node | str | Value | None]

UNROLL = LOOP_CONTROL["Unroll"]
PARTIAL_COUNT = LOOP_CONTROL["PartialCount"]
DEPENDENCY_ARRAY = LOOP_CONTROL["DependencyArrayINTEL"]
COALESCE = LOOP_CONTROL["LoopCoalesceINTEL"]
LOOP_COUNT = LOOP_CONTROL["LoopCountINTEL"]

_PREFIX = "llvm.loop."
_ARRAYS = "parallel_access_indices"
_LOOP_COUNTS = ["intel.loopcount_min", "intel.loopcount_max", "intel.loopcount_avg"]
_NO_COUNT = (1 << 64) - 1
_ANY_LENGTH = 0  # the safe length of an array with no dependencies at all

# The hints that are one control each, with its parameter if it has one.
_PLAIN = {
    hint: LOOP_CONTROL[control]
    for hint, control in {
        "unroll.enable": "Unroll",
        "unroll.disable": "DontUnroll",
        "ivdep.enable": "DependencyInfinite",
        "ivdep.safelen": "DependencyLength",
        "unroll.count": "PartialCount",
        "ii.count": "InitiationIntervalINTEL",
        "max_concurrency.count": "MaxConcurrencyINTEL",
        "intel.pipelining.enable": "PipelineEnableINTEL",
        "coalesce.count": "LoopCoalesceINTEL",
        "max_interleaving.count": "MaxInterleavingINTEL",
        "intel.speculated.iterations.count": "SpeculatedIterationsINTEL",
        "fusion.disable": "NoFusionINTEL",
        "intel.max_reinvocation_delay.count": "MaxReinvocationDelayINTEL",
    }.items()
}
_PLAIN_HINTS = {bit: hint for hint, bit in _PLAIN.items()}

# The hints that are encoded with the controls of others.
_FIXED: dict[str, Controls] = {
    "unroll.full": {UNROLL: [], PARTIAL_COUNT: [1]},
    "coalesce.enable": {COALESCE: [0]},
}

# The highest bit of every hint, which decides what it needs.
_BITS = {
    **_PLAIN,
    **{hint: max(controls) for hint, controls in _FIXED.items()},
    **dict.fromkeys(_LOOP_COUNTS, LOOP_COUNT),
    _ARRAYS: DEPENDENCY_ARRAY,
}

# SPIR-V cannot say both of a pair; the first is the one that LLVM obeys.
_OVERRIDES = [
    ("unroll.disable", "unroll.count"),
    ("unroll.disable", "unroll.full"),
    ("unroll.disable", "unroll.enable"),
    ("unroll.count", "unroll.full"),
    ("unroll.full", "unroll.enable"),
    ("coalesce.count", "coalesce.enable"),
]


def needs_fpga_extension(bit: int) -> bool:
    return bit > PARTIAL_COUNT


def version_for(bit: int) -> Version:
    if needs_fpga_extension(bit) or bit < LOOP_CONTROL["DependencyInfinite"]:
        return 1, 0
    return (1, 1) if bit < LOOP_CONTROL["MinIterations"] else (1, 4)


def _takes_parameter(bit: int) -> bool:
    return bool(LOOP_CONTROL.operands[LOOP_CONTROL.names[bit]])


def number_widths() -> dict[str, int]:
    """The hints that take one number or none, with the number's width or 0."""
    plain = {hint: 32 * _takes_parameter(bit) for hint, bit in _PLAIN.items()}
    return plain | dict.fromkeys(_FIXED, 0) | dict.fromkeys(_LOOP_COUNTS, 64)


# From metadata to controls


class Hints:
    """The hints of one loop that the target allows. `remark` hears of each one that is dropped."""

    def __init__(self, loop_id: Node, loc: Location, target: Target, remark: Remark) -> None:
        self.loc = loc
        self.remark = remark
        self.numbers: dict[str, list[int]] = {}
        self.index_groups: list[tuple[Node, int]] = []  # with their safe lengths
        for name, operands in _hints_in(loop_id):
            self._add(name, operands, target)
        for winner, loser in _OVERRIDES:
            if winner in self.numbers and self.numbers.pop(loser, None) is not None:
                self._drop(loser, f"'{_PREFIX}{winner}' overrides it")
        if self.numbers.get("unroll.count") == [1] and "unroll.enable" in self.numbers:
            del self.numbers["unroll.enable"]
            self._drop("unroll.enable", "with a count of 1 it would mean full unrolling")

    def __bool__(self) -> bool:
        return bool(self.numbers or self.index_groups)

    def drop_all(self, reason: str) -> None:
        for name in self.numbers:
            self._drop(name, reason)
        if self.index_groups:
            self._drop(_ARRAYS, reason)

    def _drop(self, name: str, reason: str) -> None:
        self.remark(f"dropped '{_PREFIX}{name}': {reason}")

    def _add(self, name: str, operands: Operands, target: Target) -> None:
        if name not in _BITS:
            self._drop(name, "SPIR-V has no such loop control")
        elif needs_fpga_extension(_BITS[name]) and FPGA_EXTENSION not in target.extensions:
            self._drop(name, f"it needs --spirv-ext=+{FPGA_EXTENSION}")
        elif version_for(_BITS[name]) > target.version:
            self._drop(name, "it needs SPIR-V {}.{}".format(*version_for(_BITS[name])))
        elif name == _ARRAYS:
            groups = [operand for operand in operands if isinstance(operand, Node)]
            rest = operands[len(groups) :]
            safe_length = self._numbers(name, rest, 1)[0] if rest else _ANY_LENGTH
            self.index_groups += [(group, safe_length) for group in groups]
        else:
            count = int(name not in _FIXED and _takes_parameter(_BITS[name]))
            numbers = self._numbers(name, operands, count)
            if self.numbers.setdefault(name, numbers) != numbers:
                self._drop(name, f"the loop already has it, with {self.numbers[name][0]}")

    def _numbers(self, name: str, operands: Operands, count: int) -> list[int]:
        numbers = [o.bits for o in operands if isinstance(o, Scalar) and is_integer(o.type)]
        if not len(numbers) == len(operands) == count:
            raise error(self.loc, f"'{_PREFIX}{name}' takes {'one' if count else 'no'} integer")
        if numbers and numbers[0] > (_NO_COUNT if name in _LOOP_COUNTS else WORD_MASK):
            raise error(self.loc, f"the value of '{_PREFIX}{name}' is too large")
        return numbers

    def controls(self, arrays_in: Callable[[Node], Sequence[int]]) -> Controls:
        """`arrays_in` gives the ids of the arrays whose accesses are in an index group."""
        controls: Controls = {}
        for name, numbers in self.numbers.items():
            if name not in _LOOP_COUNTS:
                controls |= _FIXED.get(name) or {_PLAIN[name]: numbers}
        if not self.numbers.keys().isdisjoint(_LOOP_COUNTS):
            counts = [self.numbers.get(name, [_NO_COUNT])[0] for name in _LOOP_COUNTS]
            controls[LOOP_COUNT] = [word for count in counts for word in number_words(count, 64)]
        safe_lengths: dict[int, int] = {}
        for group, safe_length in self.index_groups:
            arrays = arrays_in(group)
            if not arrays:
                self._drop(_ARRAYS, "no access of the loop is in its index group")
            for array in dict.fromkeys(arrays):
                known = safe_lengths.setdefault(array, safe_length)
                if known != safe_length:
                    self._drop(_ARRAYS, "an array has two safe lengths, and the shorter one holds")
                    safe_lengths[array] = min({known, safe_length} - {_ANY_LENGTH})
        if safe_lengths:
            pairs = [word for pair in safe_lengths.items() for word in pair]
            controls[DEPENDENCY_ARRAY] = [len(safe_lengths), *pairs]
        return controls


def _hints_in(loop_id: Node) -> Iterator[tuple[str, Operands]]:
    for node in loop_id.operands:
        if not isinstance(node, Node) or node is loop_id:
            continue
        if len(node.operands) == 1 and isinstance(node.operands[0], Node):
            node = node.operands[0]  # see `loop_metadata`
        name, *operands = node.operands or [None]
        if isinstance(name, str):
            yield name.removeprefix(_PREFIX), operands


def control_words(controls: Controls) -> list[int]:
    """The mask, then the parameters in ascending order of their bits."""
    return [sum(controls), *(word for bit in sorted(controls) for word in controls[bit])]


# From controls to metadata


def read_controls(instruction: Instruction, start: int) -> Controls:
    """Of the mask at the operand `start`, which OpLoopControlINTEL may leave out."""
    if start == len(instruction.operands):
        return {}
    mask, index = instruction.operands[start], start + 1
    controls: Controls = {}
    for bit in (1 << n for n in range(32) if mask >> n & 1):
        if bit not in LOOP_CONTROL.names:
            raise instruction.error(f"has the unknown loop control {bit:#x}")
        # The published grammar has one word for each of these two.
        if bit == DEPENDENCY_ARRAY:
            count = 1 + 2 * instruction.word(index)
        else:
            count = 2 * len(_LOOP_COUNTS) if bit == LOOP_COUNT else int(_takes_parameter(bit))
        controls[bit] = [instruction.word(index + n) for n in range(count)]
        index += count
    if index < len(instruction.operands):
        raise instruction.error("has more parameters than its controls take")
    return controls


def loop_metadata(controls: Controls, index_groups: dict[int, list[Node]], remark: Remark) -> Node:
    """`index_groups` stands for the arrays among the controls, by their safe length."""
    loop_id = Node(is_distinct=True)
    loop_id.operands.append(loop_id)

    def hint(name: str, *operands: Node | Value) -> None:
        loop_id.operands.append(Node(_PREFIX + name, *operands))

    if all(controls.get(bit) == words for bit, words in _FIXED["unroll.full"].items()):
        controls = {bit: controls[bit] for bit in controls if bit not in _FIXED["unroll.full"]}
        hint("unroll.full")
    for bit, words in controls.items():
        if bit == DEPENDENCY_ARRAY:
            for safe_length, groups in sorted(index_groups.items()):
                limit = [] if safe_length == _ANY_LENGTH else [i32(safe_length)]
                hint(_ARRAYS, *groups, *limit)
        elif bit == LOOP_COUNT:
            for index, name in enumerate(_LOOP_COUNTS):
                count = words_number(words[2 * index : 2 * index + 2])
                if count != _NO_COUNT:
                    hint(name, Scalar(I64, count))
        elif {bit: words} == _FIXED["coalesce.enable"]:
            # Khronos' translator wraps this one hint in a second node, and its users expect that.
            loop_id.operands.append(Node(Node(_PREFIX + "coalesce.enable")))
        elif bit in _PLAIN_HINTS:
            hint(_PLAIN_HINTS[bit], *map(i32, words))
        else:
            remark(f"dropped the loop control {LOOP_CONTROL.names[bit]}: LLVM has no such hint")
    return loop_id
