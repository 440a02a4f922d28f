"""Bounds what aliases stand for: forty short lines can name a terabyte."""

from __future__ import annotations

import re
from collections import Counter
from typing import Final

from pyopt.ir.attributes import Attribute
from pyopt.syntax.limits import MAX_EXPANSION, MAX_NESTING

_SHORT: Final = 1000  # characters; however often such an alias is used, it does no harm
_ALIAS_NAME: Final = re.compile(r"[#!][\w$.-]+", re.ASCII)


class Expansion:
    def __init__(self, text: str) -> None:
        self._text = text
        self._allowance = MAX_EXPANSION + len(text)
        self._total = 0
        self._mentions: Counter[str] | None = None
        self._measures: dict[Attribute, tuple[int, int]] = {}

    def add(self, name: str, attr: Attribute) -> str | None:
        """Count an alias and all its uses. The result says which limit that passes, if any."""
        length, depth = self._measure(attr)
        if depth > MAX_NESTING:
            return f"nesting is deeper than the limit of {MAX_NESTING}"
        if length > _SHORT and not attr.alias():  # else the output names it too
            if self._mentions is None:
                self._mentions = Counter(_ALIAS_NAME.findall(self._text))
            self._total += length * (self._mentions[name] - 1)
        if max(length, self._total) > self._allowance:
            return f"aliases stand for more text than the limit of {MAX_EXPANSION >> 20} MiB"
        return None

    def _measure(self, attr: Attribute) -> tuple[int, int]:
        """The length of the attribute when written out in full, and how deep its parts lie."""
        if attr not in self._measures:
            parts: list[tuple[int, int]] = []

            def leave_out(part: Attribute) -> str:
                parts.append(self._measure(part))
                return ""

            length = len(attr.to_text(leave_out)) + sum([part[0] for part in parts])
            self._measures[attr] = length, max([part[1] + 1 for part in parts], default=0)
        return self._measures[attr]
