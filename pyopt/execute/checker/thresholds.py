"""Inputs large enough to run past each constant step and bound of either version.

A tile of 32 that is wrong shows nothing on the small inputs that find most faults.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.sampling import Sampler, constants_in
from pyopt.execute.interpreter.inputs import Inputs
from pyopt.execute.interpreter.values import Shape
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import BranchLike, LoopLike
from pyopt.ir.types import DYNAMIC, IntegralType, ShapedType, VectorType, element_type

_SMALLEST: Final = 3  # ordinary samples run past anything less
_LARGEST: Final = 1 << 24
_MARGIN: Final = 3  # for the halo of a stencil, and one iteration more


def thresholds(comparison: Comparison) -> list[int]:
    """The constants that go into the bounds of loops, and into the conditions within them."""
    types = comparison.before.signature.inputs
    if not (
        _integers(comparison) or any(isinstance(t, ShapedType) and not t.is_static for t in types)
    ):
        return []
    control_ops = _control_flow_slice(comparison.ops)
    if not any(isinstance(op, (LoopLike, BranchLike)) for op in control_ops):
        return []
    numbers = {abs(number) for number in constants_in(control_ops)}
    return sorted([number for number in numbers if _SMALLEST <= number <= _LARGEST])


def _control_flow_slice(ops: Sequence[Operation]) -> list[Operation]:
    """Loops, branches, and the ops that make their integer operands."""
    found = {
        op: None
        for op in ops
        if op.successors or (op.regions and op.parent_op and not _is_symbol(op))
    }
    conditions = [op for op in ops if op.results and _is_truth(op.results[0])]
    pending = [*found, *conditions]
    while pending:
        op = pending.pop()
        found[op] = None
        makers = [
            value.op for value in op.operands if isinstance(element_type(value.type), IntegralType)
        ]
        pending += [maker for maker in makers if maker and maker not in found]
    return list(found)


def _is_symbol(op: Operation) -> bool:
    return "sym_name" in op.attrs


def _is_truth(value: Value) -> bool:
    element = element_type(value.type)
    return isinstance(element, IntegralType) and element.width == 1


def _integers(comparison: Comparison) -> list[int]:
    types = enumerate(comparison.before.signature.inputs)
    return [i for i, type in types if isinstance(type, IntegralType) and type.width > 1]


def inputs_past(threshold: int, sampler: Sampler) -> Iterator[Inputs]:
    """First those on which few loops are long, since they are the quickest to run."""
    integers = _integers(sampler.comparison)
    for size in (threshold + _MARGIN, 2 * threshold + _MARGIN):
        roomy = _shapes(sampler, size + _MARGIN)
        for position in integers:
            for small in (1, 0, 2):
                numbers = {**dict.fromkeys(integers, small), position: size}
                yield sampler.with_sizes(numbers, roomy)
        for dimension in range(max(map(len, roomy.values()), default=0)):
            yield sampler.with_sizes(dict.fromkeys(integers, 2), _shapes(sampler, size, dimension))
        for position in integers:
            for small in (1, 0):
                numbers = {**dict.fromkeys(integers, size), position: small}
                yield sampler.with_sizes(numbers, roomy)
        yield sampler.with_sizes(dict.fromkeys(integers, size), _shapes(sampler, size))
        yield sampler.with_sizes(dict.fromkeys(integers, size), roomy)


def _shapes(sampler: Sampler, size: int, only: int | None = None) -> dict[int, Shape]:
    """Every dynamic size, or `only` that of one dimension."""

    def shape(type: ShapedType) -> Shape:
        stated = enumerate(type.shape if type.has_rank else [DYNAMIC])
        return tuple([n if n != DYNAMIC else size if only in (None, d) else 3 for d, n in stated])

    types = enumerate(sampler.program.signature.inputs)
    return {
        i: shape(t) for i, t in types if isinstance(t, ShapedType) and not isinstance(t, VectorType)
    }
