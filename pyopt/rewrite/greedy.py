"""Applies folds and patterns until none applies, visiting ops in the order that MLIR does.

A pattern is `(op, rewriter) -> PatternResult`, called with the insertion point before `op`. It
returns None or False if it does not apply, and must then have changed nothing; what replaces
`op`; or True, if it made its changes through the rewriter itself.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final, Literal, NamedTuple

from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.dominance import is_graph
from pyopt.ir.effects import is_dead
from pyopt.rewrite.constant_pool import ConstantPool
from pyopt.rewrite.context import Context
from pyopt.rewrite.folding import load_rules, try_folds
from pyopt.rewrite.listener import Listener
from pyopt.rewrite.matching import Rules
from pyopt.rewrite.regions import erase_unreachable, fed_by_cycles, simplify_regions
from pyopt.rewrite.rewriter import Replacement, Rewriter

PatternResult = Replacement | bool | None
Pattern = Callable[[Any, Rewriter], PatternResult]
Patterns = Mapping[OpDef[Any], Sequence[Pattern]]
RegionSimplify = Literal["disabled", "normal", "aggressive"]  # only the last merges blocks

# Each change inside an op queues the op again, and a visit may look at all that it holds or
# carries. After this many visits it waits for the other ops, which keeps a long body linear.
_MOST_EAGER_VISITS: Final = 32


class Strategy(NamedTuple):
    """The defaults are those of MLIR's driver; `--canonicalize` has its own."""

    top_down: bool = False
    region_simplify: RegionSimplify = "aggressive"
    max_iterations: int = 10  # -1 is no limit, here and below
    max_rewrites: int = -1  # in one iteration


def rewrite_greedily(
    root: Operation,
    context: Context,
    patterns: Patterns | None = None,
    strategy: Strategy | None = None,
) -> bool:
    """Rewrite what is inside `root`, by default with each op's own patterns. True if it settled."""
    return _Driver(root, context, _RuleBook(patterns), strategy or Strategy()).run()


class _RuleBook:
    """The rules of each kind of op that has been met."""

    def __init__(self, patterns: Patterns | None) -> None:
        self.patterns = patterns
        self.met: set[OpDef[Any]] = set()
        self.rules: dict[OpDef[Any], Rules] = {}

    def meet(self, definition: OpDef[Any]) -> None:
        self.met.add(definition)
        load_rules(definition)
        self.rules.clear()  # a dialect may have patterns for other dialects' ops

    def look_up(self, definition: OpDef[Any]) -> Rules:
        if definition not in self.met:  # its op was moved here
            self.meet(definition)
        rules = self.rules[definition] = Rules(
            () if definition.is_constant else definition.folds,
            definition.patterns if self.patterns is None else self.patterns.get(definition, ()),
        )
        return rules


class _Driver(Listener):
    def __init__(
        self, root: Operation, context: Context, book: _RuleBook, strategy: Strategy
    ) -> None:
        self.context = context
        self.rewriter = Rewriter(context.listened_to_by(self))
        self.root = root
        self.book = book
        self.strategy = strategy
        self.worklist: dict[Operation, None] = {}  # a stack without repeats
        self.isolated: dict[Operation, None] = {}
        self.cyclic: set[Operation] = set()
        self.has_cycles = False  # a region of several blocks, or a graph
        self.rewrites_left = 0  # in this sweep; negative if there is no limit

    def run(self) -> bool:
        strategy = self.strategy
        iteration = 0
        changed = True
        while changed and iteration != strategy.max_iterations:
            iteration += 1
            self._fill_worklist()
            changed = self._drain_worklist()
            # Elsewhere it erases only dead ops, and a sweep that changed nothing met none.
            may_simplify = changed or self.has_cycles or not strategy.max_rewrites
            if may_simplify and strategy.region_simplify != "disabled":
                merge_blocks = strategy.region_simplify == "aggressive"
                changed |= simplify_regions(self.root, self.rewriter, merge_blocks, self.isolated)
        # Functions are independent, so each is swept only until it has settled itself.
        settled = [
            _Driver(op, self.context, self.book, strategy).run()
            for op in self.isolated
            if op.parent is not None
        ]
        return not changed and all(settled)

    def _fill_worklist(self) -> None:
        # The users of a repeated constant are queued in its place, as in MLIR.
        self._collect(self.root, ConstantPool(self.rewriter))
        if self.strategy.top_down:
            self.worklist = dict.fromkeys(reversed(self.worklist))

    def _collect(self, parent: Operation, pool: ConstantPool) -> None:
        top_down, worklist, met = self.strategy.top_down, self.worklist, self.book.met
        for region in parent.regions:
            # In dead code and graphs an op may use itself, which a rule would chase for ever.
            if len(region.blocks) > 1:
                self.has_cycles = True
                erase_unreachable(region, self.rewriter)
            elif region.blocks and is_graph(region):
                self.has_cycles = True
                self.cyclic |= fed_by_cycles(region.entry)
            for block in region.blocks:
                following = block.first
                while following is not None:
                    op, following = following, following.next  # the pool may move or erase it
                    definition = op.definition
                    if definition not in met:
                        self.book.meet(definition)
                    if definition.is_constant and not pool.add(op):
                        continue
                    if top_down:
                        worklist[op] = None
                    if definition.is_isolated and parent is self.root and not op.results:
                        self.isolated[op] = None
                    elif op.regions:
                        self._collect(op, pool)
                    if not top_down:
                        worklist[op] = None

    def _drain_worklist(self) -> bool:
        changed = False
        self.rewrites_left = self.strategy.max_rewrites
        worklist, book = self.worklist, self.book
        visits: dict[Operation, int] = {}
        waiting: dict[Operation, None] = {}
        while (worklist or waiting) and self.rewrites_left:
            if not worklist:
                worklist.update(waiting)
                waiting.clear()
                visits.clear()
            op = worklist.popitem()[0]
            if op.parent is None:
                continue
            if op.regions:
                visits[op] = visits.get(op, 0) + 1
                if visits[op] > _MOST_EAGER_VISITS:
                    waiting[op] = None
                    continue
            if is_dead(op):
                self.rewriter.erase(op)
                changed = True
                continue
            definition = op.definition
            rules = (book.rules.get(definition) or book.look_up(definition)).for_operands(op)
            if (rules.folds or rules.patterns) and op not in self.cyclic:
                changed |= self._apply_rules(op, rules)
        worklist.clear()
        return changed

    def _apply_rules(self, op: Operation, rules: Rules) -> bool:
        """The first fold that applies, or else the first pattern."""
        folded = try_folds(op, rules.folds) if rules.folds else None
        if folded is not None:
            if not folded:
                self.rewriter.notify_modified(op)
                return True
            if self.rewriter.replace_by_fold(op, folded):
                return True
        for pattern in rules.patterns:
            if self.rewriter.apply(pattern, op):
                self.rewrites_left -= 1
                return True
        return False

    def _push(self, op: Operation) -> None:
        """Queue `op` and the ops around it, whose patterns may look inside."""
        worklist = self.worklist
        current: Operation | None = op
        while current is not None and current is not self.root:
            worklist[current] = None
            current = current.parent_op

    def notify_inserted(self, op: Operation) -> None:
        self._push(op)
        for inner in op.walk() if op.regions else [op]:
            self.worklist[inner] = None
            if inner.definition not in self.book.met:
                self.book.meet(inner.definition)

    def notify_moved(self, op: Operation) -> None:
        self._push(op)

    def notify_modified(self, op: Operation) -> None:
        self._push(op)

    def notify_erased(self, op: Operation) -> None:
        # An operand that is left with one user or none may now be dead, or match a pattern.
        for operand in op.operands:
            producer = operand.op
            if producer is not None and len(operand.users) <= 2 and producer.parent is not None:
                self._push(producer)
        self.worklist.pop(op, None)
