"""Formats attributes for the printer, and decides which get a name such as `#map1`."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute, DistinctAttr
from pyopt.ir.elements import (
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    ElementsAttr,
    Resource,
    SparseElementsAttr,
)
from pyopt.ir.locations import Location
from pyopt.ir.types import Type
from pyopt.syntax.style import PLAIN, Style


class Formatter:
    """Formats attributes under a fixed set of aliases, each attribute once."""

    def __init__(self, aliases: dict[Attribute, str], style: Style = PLAIN) -> None:
        self.aliases = aliases
        self.style = style
        self.texts: dict[Attribute, str] = {}
        self.distinct: dict[Attribute, int] = {}
        self.resources: dict[Resource, None] = {}

    def show(self, attr: Attribute) -> str:
        text = self.texts.get(attr)
        if text is None:
            text = self.texts[attr] = self.aliases.get(attr) or self.format_in_full(attr)
        return text

    def show_deferred(self, attr: Attribute) -> str:
        """For an op's location, whose alias may be defined after the IR."""
        return self.show(attr)

    def show_incidental(self, attr: Attribute) -> str:
        """For a place that uses aliases, but gives no reason to define one."""
        return self.show(attr)

    def format_in_full(self, attr: Attribute) -> str:
        """The attribute itself, with aliases only for what is inside it."""
        most = self.style.most_elements
        if most is not None and isinstance(attr, ElementsAttr) and _has_more_elements(attr, most):
            return f"dense_resource<__elided__> : {self.show_nested(attr.type)}"
        if self.style.pretty_locations and isinstance(attr, Location):
            return attr.format_pretty(self.show_nested)
        if isinstance(attr, DenseResourceAttr):
            self.resources[attr.resource] = None
        if isinstance(attr, DistinctAttr):
            number = self.distinct.setdefault(attr, len(self.distinct))
            return attr.format_numbered(number, self.show_nested)
        return attr.to_text(self.show_nested)

    def show_nested(self, attr: Attribute) -> str:
        return self.show(attr)


class AliasCollector(Formatter):
    """Names aliases as they are met.

    MLIR numbers them by depth first, which is known only at the end. Maps and sets have no depth,
    so nearly always these names stand and one pass prints the file; `is_final` tells.
    """

    def __init__(self, style: Style = PLAIN) -> None:
        super().__init__({}, style)
        self._visited: dict[Attribute, str] = {}
        self._depths: dict[Attribute, int] = {}
        self._children: dict[Attribute, list[Attribute]] = {}
        self._siblings: list[Attribute] = []
        self._counts: dict[str, int] = {}
        self._incidental = Formatter({}, style)

    def show(self, attr: Attribute) -> str:
        text = self.texts.get(attr)
        if text is None:
            text = self.texts[attr] = self.show_nested(attr)
        return text

    def show_deferred(self, attr: Attribute) -> str:
        return self.show_nested(attr)

    def show_incidental(self, attr: Attribute) -> str:
        return self._incidental.show(attr)

    def show_nested(self, attr: Attribute) -> str:
        self._siblings.append(attr)
        if attr not in self._visited:
            stem = attr.alias()
            if stem:
                self.aliases[attr] = _numbered(attr, stem, self._counts)
            siblings = self._siblings
            self._siblings = self._children[attr] = []
            text = self.format_in_full(attr)
            deepest = max([self._depths[child] for child in self._siblings], default=0)
            self._depths[attr] = deepest + 1 if deepest or stem else 0
            self._visited[attr] = self.aliases.get(attr, text)
            self._siblings = siblings
        return self._visited[attr]

    def is_final(self) -> bool:
        incidental = self._incidental
        if self.distinct or incidental.distinct or incidental.resources:
            return False
        return all(self._depths[a] == 1 and a not in incidental.texts for a in self.aliases)

    def final_aliases(self) -> dict[Attribute, str]:
        """In the order of their definitions."""
        counts: dict[str, int] = {}
        ordered = sorted(
            self.aliases, key=lambda a: (self._depths[a], not isinstance(a, Type), a.alias() or "")
        )
        return {attr: _numbered(attr, attr.alias() or "", counts) for attr in ordered}

    def needed_first(self) -> set[Attribute]:
        """The attributes whose aliases must be defined before the IR."""
        needed: set[Attribute] = set()
        pending = list(self.texts)
        while pending:
            attr = pending.pop()
            if attr not in needed:
                needed.add(attr)
                pending += self._children[attr]
        return needed


def _has_more_elements(attr: ElementsAttr, most: int) -> bool:
    if isinstance(attr, SparseElementsAttr):
        return _has_more_elements(attr.indices, most) or _has_more_elements(attr.values, most)
    is_listed = isinstance(attr, (DenseElementsAttr, DenseStringsAttr)) and not attr.is_splat
    return is_listed and attr.type.size > most


def _numbered(attr: Attribute, stem: str, counts: dict[str, int]) -> str:
    number = counts[stem] = counts.get(stem, -1) + 1
    return f"{'!' if isinstance(attr, Type) else '#'}{stem}{number or ''}"
