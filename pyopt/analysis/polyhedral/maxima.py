"""Lexicographic maxima that can be trusted."""

from __future__ import annotations

import islpy as isl

from pyopt.rewrite.context import NotApplicable


def last_of(candidates: isl.Map) -> isl.Map:
    """The greatest candidate for each point, or `NotApplicable`.

    isl's answer can be wrong on a union of strided pieces, as vector loops make, so it is checked.
    """
    last = candidates.lexmax().coalesce()
    later = last.apply_range(isl.Map.lex_lt(last.get_space().range()))
    if not (
        later.intersect(candidates).is_empty()
        and last.is_subset(candidates)
        and candidates.domain().is_subset(last.domain())
    ):
        raise NotApplicable("its dataflow is too complex")
    return last
