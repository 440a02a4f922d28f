"""Between isl's sets and `Linear` forms. Each planned loop's variable is a parameter in isl."""

from __future__ import annotations

import re

import islpy as isl

from pyopt.analysis.bounds import Linear
from pyopt.analysis.polyhedral import Model
from pyopt.analysis.polyhedral.isl_context import parse_map, parse_set
from pyopt.transforms.optimize.plan import Variable

_PARAMETER = re.compile(r"\b[pqt]\d+\b")
PARAM, SET, DIV = isl.dim_type.param, isl.dim_type.set, isl.dim_type.div


def set_of(body: str) -> isl.Set:
    return parse_set(_with_parameters(body))


def map_of(body: str) -> isl.Map:
    return parse_map(_with_parameters(body))


def _with_parameters(body: str) -> str:
    return f"[{', '.join(dict.fromkeys(_PARAMETER.findall(body)))}] -> {{ {body} }}"


def without_parameter(points: isl.Set, name: str) -> isl.Set:
    position = points.find_dim_by_name(PARAM, name)
    return points if position < 0 else points.project_out(PARAM, position, 1)


def for_any_parameters(points: isl.Set) -> isl.Set:
    return points.project_out(PARAM, 0, points.dim(PARAM))


def constant_range(values: isl.Set) -> range | None:
    """The least range that holds a set of one dimension, whatever the parameters are."""
    values = for_any_parameters(values)
    least, greatest = values.dim_min_val(0), values.dim_max_val(0)
    if not (least.is_int() and greatest.is_int()):
        return None
    return range(least.to_python(), greatest.to_python() + 1)


class IslNames:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.variables: dict[str, Variable] = {}

    def new_variable(self) -> str:
        name = f"t{len(self.variables)}"
        self.variables[name] = Variable()
        return name

    def form(self, name: str) -> Linear:
        if name in self.variables:
            return Linear.of(self.variables[name])
        return next(Linear.of(u) for u, known in self.model.parameters.items() if known == name)

    def of_aff(self, aff: isl.Aff) -> Linear:
        """The floor of `aff`, without the terms of its set's own dimensions."""
        denominator = aff.get_denominator_val()
        whole = aff.scale_val(denominator)
        form = Linear.of(int(whole.get_constant_val().to_python()))
        for kind in (PARAM, DIV):
            for k in range(whole.dim(kind)):
                if factor := whole.get_coefficient_val(kind, k).to_python():
                    is_named = kind is PARAM
                    term = self.form(whole.get_dim_name(PARAM, k)) if is_named else None
                    form += (term or self.of_aff(whole.get_div(k))) * factor
        return form // int(denominator.to_python())

    def bounds(self, values: isl.BasicSet) -> tuple[list[Linear], list[Linear]]:
        """The lower bounds of a set of one dimension, and its upper ones, which are exclusive."""
        lower, upper = [], []
        for constraint in values.remove_divs().get_constraints():
            factor = constraint.get_coefficient_val(SET, 0).to_python()
            rest = self.of_aff(constraint.get_aff())
            for sign in (1, -1) if constraint.is_equality() else (1,):
                if factor * sign > 0:
                    lower.append((rest * -sign).ceildiv(Linear.of(abs(factor))))
                elif factor:
                    upper.append(rest * sign // abs(factor) + 1)
        return sorted(lower, key=_complexity), sorted(upper, key=_complexity)

    def condition(self, parameters: isl.Set) -> list[list[Linear]]:
        """As `Branch` takes it."""
        return [
            [
                self.of_aff(constraint.get_aff()) * sign
                for constraint in part.get_constraints()
                for sign in ((1, -1) if constraint.is_equality() else (1,))
            ]
            for part in isl.Set.from_params(parameters).compute_divs().get_basic_sets()
        ]


def _complexity(form: Linear) -> int:
    return len(form.terms)
