"""The conversion driver, through which every lowering goes. It never rolls a change back.

    %sum = index.add %a, %b        %0 = builtin.unrealized_conversion_cast %a : index to i32
                              ->   %1 = builtin.unrealized_conversion_cast %b : index to i32
                                   %2 = spirv.IAdd %0, %1 : i32

A pattern is `(op, rewriter: ConversionRewriter) -> PatternResult`, as for the greedy driver. It
gets its operands in their new types from `rewriter.operands(op)`, and may answer with values of
new types. The IR is valid after every pattern: a cast stands wherever a value crosses between
converted ops and the rest. A pattern may also refuse with `NotApplicable`, before any change.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import error
from pyopt.ir.types import Type
from pyopt.rewrite.casts import cast_definition, reconcile_casts, uncast
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.listener import Listener
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.type_converter import TypeConverter

ConversionPatterns = Mapping[OpDef[Any], Sequence[Callable[..., Any]]]


class ConversionRewriter(Rewriter):
    """A rewriter that lets a value be replaced by one of another type."""

    def __init__(self, context: Context, types: TypeConverter) -> None:
        super().__init__(context)
        self.types = types
        self.casts: dict[tuple[Value, Type], Operation] = {}
        self.replacements: dict[Value, Value] = {}

    def converted(self, value: Value) -> Value:
        """`value` in its new type."""
        return self.cast(value, self.types.convert(value.type))

    def all_converted(self, values: Sequence[Value]) -> list[Value]:
        return [self.converted(value) for value in values]

    def operands(self, op: Operation) -> list[Value]:
        return self.all_converted(op.operands)

    def cast(self, value: Value, type: Type) -> Value:
        """`value` as one of `type`: what it was cast from, or a cast next to its definition."""
        sources = uncast([value], [type])
        if sources is not None:
            return sources[0]
        cast = self.casts.get((value, type))
        if cast is None or cast.parent is None:
            cast = self.casts[value, type] = cast_definition().create(value.loc, [value], [type])
            with self.insertion_guard():
                if value.op is None:
                    self.at_start(value.block).insert(cast)
                else:
                    self.after(value.op).insert(cast)
        return cast.result

    def replace_uses(
        self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None
    ) -> None:
        if where is None and new is not old:
            self.replacements[old] = new
        if old.users:
            super().replace_uses(old, self.cast(new, old.type), where)

    def latest(self, value: Value) -> Value:
        """What stands for `value`, which may have been replaced, in the same type."""
        type = value.type
        while value in self.replacements:
            value = self.replacements[value]
        return self.cast(value, type)

    def convert_block(self, block: Block) -> None:
        """Give a block's arguments their new types. The branches to it must be converted too."""
        types = self.types.convert_all(block.arg_types)
        if types != block.arg_types:
            self.convert_signature(block, [[type] for type in types], lambda old, new: new[0])

    def convert_signature(
        self,
        block: Block,
        types: Sequence[Sequence[Type]],
        rebuild: Callable[[Value, list[Value]], Value],
    ) -> None:
        """Replace each argument of `block` by several, of the types listed for it.

        `rebuild(old, new)` makes one value of them. It inserts at the start of the block.
        """
        originals = block.args
        block.set_arguments([])
        with self.insertion_guard():
            self.at_start(block)
            for old, parts in zip(originals, types):
                new = [block.add_argument(type, old.loc) for type in parts]
                if len(new) == 1:
                    new[0].name = old.name
                self.replace_uses(old, rebuild(old, new))


def apply_conversion(
    root: Operation,
    context: Context,
    patterns: ConversionPatterns,
    types: TypeConverter | None = None,
    is_illegal: Callable[[Operation], bool] | None = None,
) -> None:
    """Convert each op in `root` that has patterns, outer ones first, and what those create.

    An op that no pattern takes is left with a remark, or is an error if it `is_illegal`.
    """
    _Driver(context, patterns, types or TypeConverter(), is_illegal).run(root)


class _Driver(Listener):
    def __init__(
        self,
        context: Context,
        patterns: ConversionPatterns,
        types: TypeConverter,
        is_illegal: Callable[[Operation], bool] | None,
    ) -> None:
        self.rewriter = ConversionRewriter(context.listened_to_by(self), types)
        self.patterns = patterns
        self.is_illegal = is_illegal
        self.created: list[Operation] = []
        self.seen: set[Operation] = set()

    def run(self, root: Operation) -> None:
        ops = [op for op in root.walk()[1:] if op.definition in self.patterns]
        # As in MLIR, an op that folds needs no counterpart, and a fold sees the original IR.
        folds = [_fold_fully(op) for op in ops]
        self.seen.update(ops)
        for op, folded in zip(ops, folds):
            self._legalize(op, folded)
        reconcile_casts(list(self.rewriter.casts.values()), self.rewriter)

    def notify_inserted(self, op: Operation) -> None:
        for inner in op.walk() if op.regions else [op]:
            if inner.definition in self.patterns and inner not in self.seen:
                self.seen.add(inner)
                self.created.append(inner)

    def _legalize(self, op: Operation, folded: Sequence[Folded] | None) -> None:
        if op.parent is None:  # it went with an op around it
            return
        if folded is None or not self._replace_by_fold(op, folded):
            self._apply_patterns(op)
        created, self.created = self.created, []
        for new in created:
            self._legalize(new, None if new.parent is None else _fold_fully(new))

    def _replace_by_fold(self, op: Operation, folded: Sequence[Folded]) -> bool:
        rewriter = self.rewriter
        latest = [rewriter.latest(item) if isinstance(item, Value) else item for item in folded]
        return rewriter.replace_by_fold(op, latest)

    def _apply_patterns(self, op: Operation) -> None:
        rewriter = self.rewriter
        reason = ""
        for pattern in self.patterns[op.definition]:
            try:
                rewriter.types.convert_all(op.operand_types + op.result_types)
                if rewriter.apply(pattern, op):
                    return
            except NotApplicable as refusal:
                reason = str(refusal)
        if self.is_illegal is not None and self.is_illegal(op):
            message = f"failed to legalize operation '{op.name}' that was explicitly marked illegal"
            raise error(op.loc, f"{message}: {reason}" if reason else message)
        if reason:
            rewriter.context.remark(op.loc, f"'{op.name}' not converted: {reason}")


def _fold_fully(op: Operation) -> Sequence[Folded] | None:
    if op.definition.is_constant:
        return None
    folded = fold(op)
    while folded is not None and not folded:
        folded = fold(op)
    return folded
