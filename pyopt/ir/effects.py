"""What an op does to memory, to other threads, and where it would not have run."""

from __future__ import annotations

from typing import Final, NamedTuple

from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.fields import ALLOCATE, READ
from pyopt.ir.types import TensorType, VectorType

_NOT_MEMORY: Final = (TensorType, VectorType)


class Effect(NamedTuple):
    kind: str  # READ, WRITE, ALLOCATE or FREE
    on: Value | None = None  # None is any memory


def own_effects(op: Operation) -> list[Effect] | None:
    """The effects of `op` without those of the ops in it; None if they are unknown."""
    definition = op.definition
    if definition.has_no_effects:
        return []
    if definition.list_effects is not None:
        listed = definition.list_effects(op)
        return None if listed is None else list(listed)
    declared = definition.schema.effects
    if not declared and not definition.has_recursive_effects:
        return None
    effects: list[Effect] = []
    for group, kind in declared:
        for value in group.values(op):
            if not isinstance(value.type, _NOT_MEMORY):
                effects.append(Effect(kind, value))
    return effects


def effects_of(op: Operation) -> list[Effect] | None:
    """The effects of `op` and the ops in it; None if any are unknown."""
    effects = own_effects(op)
    if effects is None or not op.regions or not op.definition.has_recursive_effects:
        return effects
    for region in op.regions:
        for block in region.blocks:
            inner = block.first
            while inner is not None:
                if not inner.definition.has_no_effects:
                    found = effects_of(inner)
                    if found is None:
                        return None
                    effects += found
                inner = inner.next
    return effects


def is_effect_free(op: Operation) -> bool:
    return op.definition.has_no_effects or effects_of(op) == []


def is_speculatable(op: Operation) -> bool:
    """Whether `op` ends, and is defined, whatever its operands. Its effects are another matter."""
    definition = op.definition
    if op.has(traits.ELEMENTWISE) and _shapes_may_differ(op):
        return False
    if definition.may_speculate is not None:
        if not definition.may_speculate(op):
            return False
    elif not op.has(traits.RECURSIVELY_SPECULATABLE):
        return op.has(traits.SPECULATABLE)
    if not op.has(traits.RECURSIVELY_SPECULATABLE):
        return True
    blocks = [block for region in op.regions for block in region.blocks]
    return all(is_speculatable(inner) for block in blocks for inner in block.ops)


def _shapes_may_differ(op: Operation) -> bool:
    """Whether the tensors of an elementwise op may turn out to have different sizes."""
    types = [t for t in [*op.operand_types, *op.result_types] if isinstance(t, TensorType)]
    if all(type.is_static for type in types):
        return False
    tensors = {value for value in op.operands if isinstance(value.type, TensorType)}
    return len(tensors) > 1 or len({(type.has_rank, type.shape) for type in types}) > 1


def may_make_poison(op: Operation) -> bool:
    """Whether a result may be poison although no operand is."""
    conditions = op.definition.no_poison_if
    return not conditions or not all(holds(op) for holds in conditions)


def may_synchronize(op: Operation) -> bool:
    """Whether other threads may read and write memory, without a race, while `op` itself runs."""
    return op.has(traits.SYNCHRONIZES) or own_effects(op) is None


def is_pure(op: Operation) -> bool:
    return is_effect_free(op) and is_speculatable(op)


def is_dead(op: Operation) -> bool:
    for result in op.results:
        if result.users:
            return False
    return is_removable(op)


def is_removable(op: Operation) -> bool:
    """Whether `op` could go if its results were unused."""
    if op.definition.is_terminator or "sym_name" in op.definition.schema.attrs:
        return False
    return op.definition.has_no_effects or _leaves_no_trace(op)


def _leaves_no_trace(op: Operation) -> bool:
    """It only reads, or works on memory that it allocates itself."""
    if op.definition.schema.changes_an_operand and not op.results:
        return False  # a store; every sweep asks, and listing its effects costs 4% of a clean-up
    effects = own_effects(op)
    if effects is None:
        return False
    for kind, on in effects:
        if kind != READ and (on is None or on.op is not op or (ALLOCATE, on) not in effects):
            return False
    if op.definition.has_recursive_effects:
        for region in op.regions:
            for block in region.blocks:
                inner = block.last  # stores tend to come last
                while inner is not None:
                    if not (inner.definition.has_no_effects or _leaves_no_trace(inner)):
                        return False
                    inner = inner.prev
    return True
