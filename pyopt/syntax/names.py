"""Gives values and blocks the names that MLIR prints."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import NUMBERED
from pyopt.syntax.style import PLAIN, Style

_UNFIT: Final = re.compile(r"[^\w$.-]", re.ASCII)


class Names:
    """A region's own values are numbered before any in the regions nested in it.

    Sibling regions start from the same numbers, except in the generic form, whose numbers are
    unique. With `keep`, values keep the names that they had in the input. With `lazily`, what is in
    a function has names only between `enter` and `leave`, which saves time and memory.
    """

    def __init__(
        self, root: Operation, generic: bool, keep: bool, style: Style = PLAIN, lazily: bool = False
    ) -> None:
        self.lazily = lazily
        self.from_locations = style.names_from_locations
        self.numbers_ops = style.value_users
        self.op_numbers: dict[Operation, str] = {}  # by which comments name ops without results
        self.generic = generic
        self.keep = keep
        self.values: dict[Value, str] = {}
        self.blocks: dict[Block, str] = {}
        self.groups: dict[Operation, str] = {}  # `%a, %b:2`, for ops with several results
        self._next_value = 0
        self._next_argument = 0
        self._next_conflict = 0
        self._in_use: set[str] = set()
        self._scope: list[str] = []
        self.deferred: dict[Operation, tuple[int, int, int]] = {}  # with the next numbers
        if root.results:
            self._name_results(root)
        elif self.numbers_ops and generic:
            self.op_numbers[root] = self._number()
        self._name_regions(list(root.regions), root)

    def enter(self, op: Operation) -> int:
        """Name what is in a `deferred` op. Returns what `leave` needs to forget those names."""
        known = len(self.values)
        self._next_value, self._next_argument, self._next_conflict = self.deferred[op]
        self._name_regions(list(op.regions), op)
        return known

    def leave(self, known: int) -> None:
        for _ in range(len(self.values) - known):
            self.values.popitem()

    def _name_regions(self, regions: list[Region], entered: Operation) -> None:
        start = self._next_value, self._next_argument, self._next_conflict
        for region in reversed(regions):
            if not self.generic:
                owner = region.op
                is_apart = owner.definition.is_isolated and not self._in_use
                if self.lazily and is_apart and owner is not entered:
                    self.deferred[owner] = start
                    continue
                self._next_value, self._next_argument, self._next_conflict = start
            scope: list[str] = []
            self._scope = scope
            nested = self._name_region(region)
            if nested:
                self._name_regions(nested, entered)
            self._in_use.difference_update(scope)

    def _name_region(self, region: Region) -> list[Region]:
        owner = region.op
        if owner.definition.name_arguments and region.blocks and not (self.generic or self.keep):
            for argument, hint in zip(
                region.entry.args, owner.definition.name_arguments(owner, region)
            ):
                if hint:
                    given = argument.loc.first_name() if self.from_locations else ""
                    self.values[argument] = self._name(given or hint)
        nested: list[Region] = []
        for position, block in enumerate(region.blocks):
            self.blocks[block] = f"^bb{position}"
            for argument in block.args:
                if argument not in self.values:
                    self.values[argument] = self._argument_name(argument, position == 0)
            op = block.first
            while op is not None:
                if op.results:
                    self._name_results(op)
                elif self.numbers_ops:
                    self.op_numbers[op] = self._number()
                if op.regions:
                    nested += op.regions
                op = op.next
        return nested

    def _argument_name(self, argument: Value, is_entry: bool) -> str:
        if self.keep and _kept(argument):
            return self._unique(_kept(argument))
        hint = argument.loc.first_name() if self.from_locations else ""
        if not is_entry:
            return self._name(hint)
        self._next_argument += 1
        return self._name(hint or f"arg{self._next_argument - 1}")

    def _name_results(self, op: Operation) -> None:
        results, definition = op.results, op.definition
        may_have_hint = definition.name_results or definition.fixed_names
        if len(results) == 1 and not (may_have_hint or self.keep or self.from_locations):
            self.values[results[0]] = self._number()
            return
        hints = self._hints(op)
        if self.from_locations and (given := op.loc.first_name()):
            hints = [hint and given for hint in hints] or [given]
        if len(results) == 1:
            self.values[results[0]] = self._name(hints[0]) if hints else self._number()
            return
        starts = [0, *[i for i, hint in enumerate(hints[: len(results)]) if i and hint]]
        parts: list[str] = []
        for start, stop in zip(starts, [*starts[1:], len(results)]):
            name = self._name(hints[start] if hints else "")
            parts.append(name if stop - start == 1 else f"{name}:{stop - start}")
            for number, result in enumerate(results[start:stop]):
                self.values[result] = name if stop - start == 1 else f"{name}#{number}"
        self.groups[op] = ", ".join(parts)

    def _hints(self, op: Operation) -> Sequence[str]:
        if self.keep and _kept(op.results[0]):
            return [_kept(result) for result in op.results]
        if self.generic:
            return ()
        name_results = op.definition.name_results
        return name_results(op) if name_results is not None else op.definition.fixed_names

    def _name(self, hint: str) -> str:
        return self._unique(_sanitized(hint)) if hint and hint != NUMBERED else self._number()

    def _number(self) -> str:
        number = self._next_value
        self._next_value = number + 1
        return f"%{number}"

    def _unique(self, stem: str) -> str:
        name = stem
        while name in self._in_use:
            name = f"{stem}_{self._next_conflict}"
            self._next_conflict += 1
        self._in_use.add(name)
        self._scope.append(name)
        return "%" + name


def _kept(value: Value) -> str:
    """The input's name for a value, unless that was a number or a later result of a group."""
    name = value.name[1:]
    return "" if name.isdigit() or "#" in name else name


def _sanitized(hint: str) -> str:
    if hint.isidentifier() and hint.isascii():
        return hint
    fit = _UNFIT.sub(
        lambda m: "_" if m[0] == " " else m[0].encode(errors="replace").hex().upper(), hint
    )
    return "_" + fit if hint[0].isdigit() else fit
