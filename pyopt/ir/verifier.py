"""The verifier. Its checks run in MLIR's order, so that invalid IR gets MLIR's first error."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, Final, TypeVar

from pyopt.ir import traits
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.ir.dominance import Dominance
from pyopt.ir.field_checks import check_block_counts, check_inferred_types, check_signature
from pyopt.ir.signature import Signature, signature_of

T = TypeVar("T")

_shared: Final[ContextVar[dict[object, Any]]] = ContextVar("shared")


def verify(op: Operation) -> None:
    """Raise a `DiagnosticError` unless `op` and all in it are valid."""
    _verify(op, None)


def verify_touched(op: Operation, touched: set[Operation]) -> None:
    """`verify`, where the ops that are not in `touched`, and all in them, are known to be valid."""
    if op in touched:
        _verify(op, touched)


def _verify(op: Operation, touched: set[Operation] | None) -> None:
    outer = _shared.set({})
    try:
        _Verifier(op, {}, touched).run()
    except DiagnosticError as failure:
        for diagnostic in failure.diagnostics:
            diagnostic.op = diagnostic.op or _only_op_at(diagnostic, op)
        raise
    finally:
        _shared.reset(outer)


def _only_op_at(diagnostic: Diagnostic, root: Operation) -> Operation | None:
    """An error whose message does not start with its op's name has only the op's location."""
    found = [op for op in root.walk() if op.loc is diagnostic.loc]
    return found[0] if len(found) == 1 else None


def shared(make: Callable[[], T]) -> T:
    """The one `make()` of the running verification, for checks that would repeat an analysis."""
    analyses = _shared.get({})
    if make not in analyses:
        analyses[make] = make()
    analysis: T = analyses[make]
    return analysis


class SymbolUsers:
    """The verified ops that have a symbol verifier and the ops around them, for their tables."""

    def __init__(self) -> None:
        self.ops: set[Operation] = set()

    def add(self, user: Operation) -> None:
        op: Operation | None = user
        while op is not None and op not in self.ops:
            self.ops.add(op)
            op = op.parent_op


class _Verifier:
    """Verifies one op, and starts another verifier for each isolated op inside it."""

    def __init__(
        self,
        root: Operation,
        signatures: dict[Signature, Signature],
        touched: set[Operation] | None,
    ) -> None:
        self.root = root
        self.touched = touched
        self.signatures = signatures  # those found valid
        # The values defined so far around the op being verified. A use of one of them, as nearly
        # all uses are, needs no further look; the other users are checked after the structure.
        self.visible: set[Value] = set()
        self.doubtful: list[Operation] = []

    def run(self) -> None:
        _check_op(self.root, self.signatures)
        self._check_regions(self.root)
        dominance = Dominance()
        for user in self.doubtful:
            _check_dominance(user, dominance)

    def _check_regions(self, op: Operation) -> None:
        isolated: list[Operation] = []
        for region in op.regions:
            if region.blocks and region.entry.users:
                raise error(op.loc, "entry block of region may not have predecessors")
        for region in op.regions:
            for block in region.blocks:
                self._check_block(block, isolated)

        # Isolated ops are independent, so each reports its first error.
        errors: list[Diagnostic] = []
        for inner in isolated:
            try:
                _Verifier(inner, self.signatures, self.touched).run()
            except DiagnosticError as failure:
                errors += failure.diagnostics
        if errors:
            raise DiagnosticError(*errors)

        if op is self.root and op.definition.is_isolated:
            for user in self.doubtful:
                _check_isolation(user, op)
        for check in op.definition.region_checks:
            check(op)

    def _check_block(self, block: Block, isolated: list[Operation]) -> None:
        owner = block.region.op
        needs_terminator = len(block.region.blocks) > 1 or (
            owner.definition.is_registered and not owner.has(traits.NO_TERMINATOR)
        )
        last = block.last
        if last is None:
            if needs_terminator:
                raise error(owner.loc, "empty block: expect at least a terminator")
            return

        visible, touched, signatures = self.visible, self.touched, self.signatures
        defined = list(block.args)
        visible.update(defined)
        op = block.first
        while op is not None:
            if op.successors and op is not last:
                raise error(
                    op.loc, "operation with block successors must terminate its parent block"
                )
            if touched is None or op in touched:
                if not visible.issuperset(op.operands):
                    self.doubtful.append(op)
                definition = op.definition
                if definition.symbol_checks:
                    shared(SymbolUsers).add(op)
                if op.regions and definition.is_isolated:
                    isolated.append(op)
                else:
                    _check_op(op, signatures)
                    if op.regions or definition.region_checks:
                        self._check_regions(op)
            for result in op.results:
                visible.add(result)
                defined.append(result)
            op = op.next
        visible.difference_update(defined)

        for successor in last.successors:
            if successor.parent is not block.parent:
                raise last.error("branching to block of a different region")
        if needs_terminator and last.definition.is_registered and not last.definition.is_terminator:
            raise error(last.loc, f"block with no terminator, has {last.name}")


def _check_op(op: Operation, valid: dict[Signature, Signature]) -> None:
    definition = op.definition
    if not definition.is_registered:
        return
    signature = signature_of(op)
    known = op.last_signature
    if signature != known:
        known = op.last_signature = valid.get(signature)
    is_new = known is None
    if is_new:
        check_signature(op)
    if op.regions:
        check_block_counts(op)
    for check in definition.checks:
        check(op)
    if is_new:
        check_inferred_types(op)
        op.last_signature = valid[signature] = signature


def _check_isolation(user: Operation, isolated: Operation) -> None:
    for operand in user.operands:
        if _is_linked(operand) and not isolated.defines(operand):
            raise user.error("using value defined outside the region").note(
                isolated.loc, "required by region isolation constraints"
            )


def _is_linked(value: Value) -> bool:
    """False for a value whose definition a faulty rewrite has erased."""
    if value.op is not None:
        return value.op.parent is not None
    return value.block.parent is not None and value in value.block.args[value.index :][:1]


def _check_dominance(user: Operation, dominance: Dominance) -> None:
    region = user.block.region
    if len(region.blocks) > 1 and not dominance.tree(region).is_reachable(user.block):
        return
    for index, operand in enumerate(user.operands):
        if not _is_linked(operand):
            raise user.error(f"operand #{index} has been erased")
        if not dominance.reaches(operand, user):
            failure = error(user.loc, f"operand #{index} does not dominate this use")
            raise _explain_dominance(failure, operand, user.block)


def _explain_dominance(failure: DiagnosticError, value: Value, use: Block) -> DiagnosticError:
    home = value.block
    relation = _relation(home.region, use.region)
    if value.op is not None:
        relation = "in the same block" if home is use else relation
        return failure.note(value.loc, f"operand defined here (op {relation})")
    number = home.region.blocks.index(home)
    return failure.note(
        home.region.op.loc, f"operand defined as a block argument (block #{number} {relation})"
    )


def _relation(home: Region, use: Region) -> str:
    if home is use:
        return "in the same region"
    if home.contains(use.entry):
        return "in a parent region"
    if use.contains(home.entry):
        return "in a child region"
    return "is neither in a parent nor in a child region"
