"""Splits a group where its dependences allow, and finds loops that may be tiled and reordered."""

from __future__ import annotations

from functools import reduce

import islpy as isl

from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.optimize.isl_forms import IN, OUT, PARAM, for_any_parameters, map_of
from pyopt.transforms.optimize.loop_builder import Group, LoopBuilder, Member

# Larger ones come from flattening loops of constant size, which no tiling survives.
_GREATEST_COEFFICIENT = 4
_GREATEST_SHIFT = 16
_STENCIL_RADIUS = 4
# isl dualizes each dependence in one step that no budget stops, and that is exponential in this.
_SIMPLE_COUPLING, _MOST_COUPLING = 4, 6


def components(group: Group, builder: LoopBuilder) -> list[Group]:
    """The pieces that depend on each other in a cycle, in an order in which they may run."""
    count = len(group.pieces)
    if count == 1:
        return [group]
    reaches = [{i} for i in range(count)]
    for source, sink in builder.dependences(group):
        reaches[source].add(sink)
    for middle in range(count):
        for reached in reaches:
            if middle in reached:
                reached |= reaches[middle]
    found, waiting = [], list(range(count))
    while waiting:
        # The first in the text that waits for no other component.
        first = next(i for i in waiting if all(j in reaches[i] for j in waiting if i in reaches[j]))
        cycle = [j for j in waiting if j in reaches[first] and first in reaches[j]]
        found.append(group._replace(pieces=[group.pieces[j] for j in cycle]))
        waiting = [j for j in waiting if j not in cycle]
    return found


def useful(group: Group, members: list[Member]) -> list[Member]:
    """Without the members that the loops so far, and those before them, determine."""
    kept: list[Member] = []
    for member in members:
        values = [p.after(kept).fixed.apply(p.map_to([member])) for p in group.pieces]
        if not reduce(isl.Set.union, values).is_singleton():
            kept.append(member)
    return kept


def covers(group: Group, band: list[Member]) -> bool:
    return all(piece.after(band).freedom == 0 for piece in group.pieces)


def outer_band(group: Group, builder: LoopBuilder) -> list[Member]:
    """As many members as there are along which no dependence of a component goes backward."""
    original = useful(group, _original_loops(group))
    backward = " or ".join(f"d{k} < 0" for k in range(len(original)))
    if original and covers(group, original) and not builder.has_distance(group, original, backward):
        return original
    band = useful(group, _band_from_isl(group, builder))
    if not band and len(group.pieces) == 1:
        return original[:1]
    if not band:
        raise NotApplicable("isl finds no loop that keeps its dependences")
    return band


def _original_loops(group: Group) -> list[Member]:
    assignments = [piece.assignment for piece in group.pieces]
    depth = min(a.last.common_depth(b.last) for a in assignments for b in assignments)
    return [dict.fromkeys(assignments, f"i{k}") for k in range(depth)]


def _band_from_isl(group: Group, builder: LoopBuilder) -> list[Member]:
    domains = [piece.domain.intersect_params(group.context) for piece in group.pieces]
    domain = reduce(isl.UnionSet.union, map(isl.UnionSet.from_set, domains))
    validity = proximity = isl.UnionMap.empty(domain.get_space())
    for relation in builder.dependences(group).values():
        for part in relation.remove_divs().get_basic_maps():
            whole = nearby = isl.Map.from_basic_map(part)
            if _coupling(part) > _SIMPLE_COUPLING and (boxes := _as_boxes(whole)):
                whole, nearby = boxes
            elif _coupling(part) > _MOST_COUPLING:
                return []
            validity, proximity = validity.union(whole), proximity.union(nearby)
    context = domain.get_ctx()
    context.set_schedule_max_coefficient(_GREATEST_COEFFICIENT)
    context.set_schedule_max_constant_term(_GREATEST_SHIFT)
    context.set_schedule_maximize_band_depth(1)
    context.set_schedule_whole_component(1)
    constraints = isl.ScheduleConstraints.on_domain(domain).set_validity(validity)
    try:
        node = constraints.set_proximity(proximity).compute_schedule().get_root().child(0)
    except isl.Error:  # no schedule has such small coefficients
        return []
    if node.get_type() != isl.schedule_node_type.band:
        return []
    partial = node.band_get_partial_schedule()
    count = node.band_n_member() if node.band_get_permutable() else 1
    members: list[Member] = []
    for k in range(count):
        functions = [partial.get_at(k).extract_pw_aff(_function_space(d)) for d in domains]
        texts = [_text(function) for function in functions]
        if None in texts:
            break
        members.append({p.assignment: text or "" for p, text in zip(group.pieces, texts)})
    return members


def _as_boxes(relation: isl.Map) -> tuple[isl.Map, isl.Map] | None:
    """A stencil's dependence as the box of its distances, and that box for a few time steps."""
    depth = relation.dim(IN)
    if depth != relation.dim(OUT):
        return None
    deltas = for_any_parameters(relation.reset_tuple_id(IN).reset_tuple_id(OUT).deltas())
    limits = []
    for k in range(depth):
        for sign, end in (">=", deltas.dim_min_val(k)), ("<=", deltas.dim_max_val(k)):
            if end.is_int() and abs(end.to_python()) <= _STENCIL_RADIUS:
                limits.append(f"j{k} - i{k} {sign} {end}")
            elif (k, sign) != (0, "<="):
                return None
    source, sink = [
        f"{relation.get_tuple_name(side)}[{', '.join(f'{letter}{k}' for k in range(depth))}]"
        for side, letter in ((IN, "i"), (OUT, "j"))
    ]
    box = f"{source} -> {sink} : {' and '.join(limits)}"
    return map_of(box), map_of(f"{box} and j0 - i0 <= {_STENCIL_RADIUS}")


def _coupling(part: isl.BasicMap) -> int:
    """How many inequalities tie the sink to the source."""
    return sum(
        not c.is_equality() and all(c.involves_dims(side, 0, part.dim(side)) for side in (IN, OUT))
        for c in part.get_constraints()
    )


def _function_space(domain: isl.Set) -> isl.Space:
    return domain.get_space().from_domain().add_dims(isl.dim_type.out, 1)


def _text(function: isl.PwAff) -> str | None:
    """None unless it is one function with whole coefficients."""
    pieces = function.get_pieces()
    if len(pieces) != 1:
        return None
    aff = pieces[0][1]
    if aff.dim(isl.dim_type.div) or not aff.get_denominator_val().is_one():
        return None
    terms = [str(aff.get_constant_val())]
    for kind in (isl.dim_type.in_, PARAM):
        for k in range(aff.dim(kind)):
            if factor := aff.get_coefficient_val(kind, k).to_python():
                terms.append(f"{factor}*{aff.get_dim_name(kind, k) if kind is PARAM else f'i{k}'}")
    return f"({' + '.join(terms)})"
