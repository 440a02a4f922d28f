"""Properties that many ops share, given to `define`. Some come with a check."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import quoted
from pyopt.ir.fields import Schema
from pyopt.ir.types import (
    TensorType,
    Type,
    VectorType,
    compatible_shapes,
    element_type,
)

Check = Callable[[Any], None]
# (target, source, derive): the type of the field `target` follows from that of `source`.
TypeLink = tuple[str, str, Callable[[Any], Type]]


class Trait:
    """`check_types` reads only types and attributes, so its verdict is remembered.

    `check` runs before the op's regions are verified, `check_regions` after. `links` lets the
    parser and the builder infer types. `implies` are traits that come with this one.
    """

    def __init__(
        self,
        *implies: Trait,
        check_types: Check | None = None,
        check: Check | None = None,
        check_regions: Check | None = None,
        links: Callable[[Schema], Sequence[TypeLink]] | None = None,
    ) -> None:
        self.implies = implies
        self.check_types = check_types
        self.check = check
        self.check_regions = check_regions
        self.links = links


# Effects. An op with neither these traits nor declared effects may do anything.

NO_EFFECTS: Final = Trait()
SPECULATABLE: Final = Trait()  # never undefined, so it may run where it would not have
PURE: Final = Trait(NO_EFFECTS, SPECULATABLE)
RECURSIVE_EFFECTS: Final = Trait()  # the effects of the ops in its regions
RECURSIVELY_SPECULATABLE: Final = Trait()

# Poison and threads. An op without these traits gets the unsafe answer: see `ir.effects`.


class NoPoisonIf(Trait):
    """Where `holds(op)`, a result is poison only if an operand, or memory that it reads, is."""

    def __init__(self, holds: Callable[[Any], bool]) -> None:
        super().__init__()
        self.holds = holds


NO_POISON: Final = NoPoisonIf(lambda op: True)
TOTAL: Final = Trait(PURE, NO_POISON)  # gives a value for all operands
SYNCHRONIZES: Final = Trait()  # beside its declared effects, it orders other threads' accesses
CONVERGENT: Final = Trait(SYNCHRONIZES)  # the threads of a group must all reach this very op
SAME_THREAD: Final = Trait()  # the thread that runs the op runs its regions

# Its verifier refuses some constant operands, on which the op is undefined.
VERIFIES_CONSTANTS: Final = Trait()

# Algebra

CONSTANT: Final = Trait(PURE)  # its one result is its attribute `value`
COMMUTATIVE: Final = Trait()
IDEMPOTENT: Final = Trait()  # f(f(x)) = f(x), or f(x, x) = x
INVOLUTION: Final = Trait()  # f(f(x)) = x

# Structure


def _check_terminator(op: Operation) -> None:
    if op.parent is None or op.next is not None:
        raise op.error("must be the last operation in the parent block")


def _check_no_region_arguments(op: Operation) -> None:
    for index, region in enumerate(op.regions):
        if region.blocks and region.entry.args:
            which = f"region #{index}" if len(op.regions) > 1 else "region"
            raise op.error(f"{which} should have no arguments")


TERMINATOR: Final = Trait(check=_check_terminator)
RETURN_LIKE: Final = Trait(TERMINATOR)  # hands all its operands to the op around it
NO_TERMINATOR: Final = Trait()
SINGLE_BLOCK: Final = Trait()  # checked with the block counts, which it comes before
NO_REGION_ARGUMENTS: Final = Trait(check=_check_no_region_arguments)
GRAPH_REGIONS: Final = Trait()  # a use may come before its definition
ISOLATED: Final = Trait()  # uses no value from outside
AFFINE_SCOPE: Final = Trait()
KEEPS_AFFINE_SYMBOLS: Final = Trait()  # of symbols it makes a symbol, as any pure op does
KEEPS_AFFINE_DIMS: Final = Trait(KEEPS_AFFINE_SYMBOLS)  # and of dimensions a dimension
HAS_AFFINE_SIZES: Final = Trait()  # a size of its result is a symbol if the size given to it is
ALLOCATION_SCOPE: Final = Trait()  # frees stack allocations when it is left


class ImplicitTerminator(Trait):
    """Each region is one block that ends in the named op, which the custom form may leave out."""

    def __init__(self, name: str) -> None:
        super().__init__(SINGLE_BLOCK, check_regions=self._check)
        self.name = name

    def _check(self, op: Operation) -> None:
        for region in op.regions:
            if region.blocks and region.entry.terminator.name != self.name:
                found = region.entry.terminator.name
                raise op.error(f"expects regions to end with '{self.name}', found '{found}'").note(
                    op.loc,
                    f"in custom textual format, the absence of terminator implies '{self.name}'",
                )


def has_parent(*names: str) -> Trait:
    def check(op: Operation) -> None:
        parent = op.parent_op
        if parent is None or parent.name not in names:
            choice = "to be one of " if len(names) > 1 else ""
            raise op.error(f"expects parent op {choice}'{', '.join(names)}'")

    return Trait(check=check)


# Printing


class Named(Trait):
    """Results print as `%name`. For names that vary, see `OpDef.result_names`."""

    def __init__(self, *names: str) -> None:
        super().__init__()
        self.names = names


class DefaultDialect(Trait):
    """Ops of this dialect drop their prefix directly inside the op."""

    def __init__(self, dialect: str) -> None:
        super().__init__()
        self.dialect = dialect


# Types


def same_type(type: Type) -> Type:
    return type


def _all_linked(names: Sequence[str]) -> list[TypeLink]:
    return [(target, source, same_type) for target in names for source in names if target != source]


def _field_types(op: Operation, name: str) -> list[Type]:
    return [value.type for value in op.definition.schema.value_group(name).values(op)]


def all_types_match(*names: str, summary: str = "") -> Trait:
    """These fields have one type. Give `summary` if MLIR's names for them differ."""
    summary = summary or f"all of {{{', '.join(names)}}} have same type"

    def check(op: Operation) -> None:
        if len({type for name in names for type in _field_types(op, name)}) > 1:
            raise op.error(f"failed to verify that {summary}")

    return Trait(check_types=check, links=lambda _: _all_linked(names))


def type_follows(target: str, source: str, derive: Callable[[Any], Type], summary: str) -> Trait:
    """The type of `target` is `derive` of the type of `source`, where both are present."""

    def check(op: Operation) -> None:
        for origin in _field_types(op, source)[:1]:
            if any(type is not derive(origin) for type in _field_types(op, target)):
                raise op.error(f"failed to verify that {summary}")

    return Trait(check_types=check, links=lambda _: [(target, source, derive)])


def holds(predicate: Callable[[Any], bool], summary: str) -> Trait:
    """A condition on the op's types and attributes."""

    def check(op: Operation) -> None:
        if not predicate(op):
            raise op.error(f"failed to verify that {summary}")

    return Trait(check_types=check)


def _all_types(op: Operation) -> list[Type]:
    return op.operand_types + op.result_types


def _check_same_type(op: Operation) -> None:
    types = op.result_types + op.operand_types
    for type in types:
        if element_type(type) is not element_type(types[0]) or not compatible_shapes(
            type, types[0]
        ):
            raise op.error("requires the same type for all operands and results")
    if len({type.encoding for type in types if isinstance(type, TensorType)}) > 1:
        raise op.error("requires the same encoding for all operands and results")


def _check_same_operand_types(op: Operation) -> None:
    if len(set(op.operand_types)) > 1:
        raise op.error("requires all operands to have the same type")


def _have_one_shape(types: list[Type]) -> bool:
    scalable = {isinstance(type, VectorType) and type.is_scalable for type in types}
    unranked = {isinstance(type, TensorType) and not type.has_rank for type in types}
    is_uniform = len(scalable) < 2 and len(unranked) < 2
    return is_uniform and all(compatible_shapes(a, b) for a in types for b in types)


def _check_same_shape(op: Operation) -> None:
    if not _have_one_shape(_all_types(op)):
        raise op.error("requires the same shape for all operands and results")


def _check_elementwise(op: Operation) -> None:
    operands: list[Type] = [t for t in op.operand_types if isinstance(t, (VectorType, TensorType))]
    results: list[Type] = [t for t in op.result_types if isinstance(t, (VectorType, TensorType))]
    if results and not operands:
        raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
    if operands and not results:
        raise op.error(
            "if an operand is non-scalar, then there must be at least one non-scalar result"
        )
    if operands and len(results) != len(op.results):
        raise op.error("if an operand is non-scalar, then all results must be non-scalar")
    types = operands + results
    if len({isinstance(t, VectorType) for t in types}) > 1 or not _have_one_shape(types):
        raise op.error("all non-scalar operands/results must have the same shape and base type")


SAME_TYPE: Final = Trait(
    check_types=_check_same_type,
    links=lambda schema: _all_linked([f.name for f in [*schema.operands, *schema.results]]),
)
SAME_OPERAND_TYPES: Final = Trait(
    check_types=_check_same_operand_types,
    links=lambda schema: _all_linked([f.name for f in schema.operands]),
)
SAME_SHAPE: Final = Trait(check_types=_check_same_shape)
ELEMENTWISE: Final = Trait(check_types=_check_elementwise)


def casts(compatible: Callable[[Any, Any], bool]) -> Trait:
    """The op converts its operand's type to its result's, where `compatible` allows."""

    def check(op: Operation) -> None:
        source, result = op.operands[0].type, op.result.type
        if not compatible(source, result):
            raise op.error(
                f"operand type{'s' * (len(op.operands) > 1)} {quoted(op.operand_types)} "
                f"and result type '{result}' are cast incompatible"
            )

    return Trait(check_types=check)


def require_inferred(op: Operation, inferred: Sequence[Type]) -> None:
    if list(inferred) != op.result_types:
        failure = op.error(
            f"inferred type(s) {quoted(inferred)} are incompatible with "
            f"return type(s) of operation {quoted(op.result_types)}"
        )
        failure.diagnostics += op.error("failed to infer returned types").diagnostics
        raise failure
