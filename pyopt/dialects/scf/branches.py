"""The ops that run one of their regions at most once: `if`, `index_switch`, `execute_region`."""

from __future__ import annotations

from pyopt.dialects.common.region_flow import REGION_BRANCH, RegionBranch
from pyopt.dialects.scf.common import ENDS_IN_YIELD, YIELD
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import define
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import AT_MOST_ONE_BLOCK, ONE_BLOCK, Attr, Bodies, Body, Flag, Operand, Results
from pyopt.ir.types import I1
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

# scf.if


class IfOp(RegionBranch):
    condition = Operand(c.I1)
    values = Results()
    then_region = Body(ONE_BLOCK, "thenRegion")
    else_region = Body(AT_MOST_ONE_BLOCK, "elseRegion")

    @property
    def then_block(self) -> Block:
        return self.then_region.entry

    @property
    def else_block(self) -> Block | None:
        return self.else_region.entry if self.else_region.blocks else None

    @property
    def then_values(self) -> list[Value]:
        return self.then_block.terminator.operands

    @property
    def else_values(self) -> list[Value]:
        return self.else_block.terminator.operands if self.else_block else []


IF = define(
    "scf.if",
    IfOp,
    "",
    ENDS_IN_YIELD,
    traits.NO_REGION_ARGUMENTS,
    traits.RECURSIVE_EFFECTS,
    traits.RECURSIVELY_SPECULATABLE,
    REGION_BRANCH,
    traits.SAME_THREAD,
)


@IF.parser
def parse_if(p: Parser, state: OpState) -> None:
    state.operands = [p.resolve(p.operand(), I1)]
    state.types = p.optional_arrow_types()
    state.regions = (p.body(), p.body() if p.accept("else") else Region())
    state.attrs = p.attr_dict()


@IF.printer
def print_if(op: IfOp, p: Printer) -> str:
    text = f" {p.name(op.condition)}"
    if op.results:
        text += f" -> ({p.types(op.result_types)})"
    text += f" {p.region(op.then_region, terminator=bool(op.results))}"
    if op.else_block:
        text += f" else {p.region(op.else_region, terminator=bool(op.results))}"
    return text + p.attr_dict(op.attrs)


@IF.verifier
def verify_else(op: IfOp) -> None:
    if op.results and op.else_block is None:
        raise op.error("must have an else block if defining values")


# scf.index_switch


class IndexSwitchOp(RegionBranch):
    arg = Operand(c.INDEX)
    cases = Attr(c.DENSE_I64_ARRAY)
    values = Results()
    default_region = Body(ONE_BLOCK, "defaultRegion")
    case_regions = Bodies(ONE_BLOCK, "caseRegions")

    def region_for(self, selector: int) -> Region:
        return dict(zip(self.cases.values, self.case_regions)).get(selector, self.default_region)


INDEX_SWITCH = define(
    "scf.index_switch",
    IndexSwitchOp,
    "$arg attr-dict (`->` type($values)^)? custom<SwitchCases>($cases, $case_regions) "
    "`\\n` `` `default` $default_region",
    ENDS_IN_YIELD,
    traits.RECURSIVE_EFFECTS,
    REGION_BRANCH,
    traits.SAME_THREAD,
)


def parse_cases(p: Parser) -> tuple[DenseArrayAttr, list[Region]]:
    numbers: list[int] = []
    regions: list[Region] = []
    while p.accept("case"):
        numbers.append(p.integer())
        regions.append(p.region())
    return DenseArrayAttr.get(numbers), regions


def print_cases(op: Operation, p: Printer, cases: DenseArrayAttr, regions: list[Region]) -> str:
    return "".join(
        f"{p.newline}case {number} {p.region(region, args=False)}"
        for number, region in zip(cases.values, regions)
    )


DIRECTIVES["SwitchCases"] = Directive(parse_cases, print_cases)


@INDEX_SWITCH.verifier
def verify_switch(op: IndexSwitchOp) -> None:
    numbers, regions = op.cases.values, op.case_regions
    if len(numbers) != len(regions):
        raise op.error(f"has {len(regions)} case regions but {len(numbers)} case values")
    seen: set[int] = set()
    for number in numbers:
        if number in seen:
            raise op.error(f"has duplicate case value: {number}")
        seen.add(number)
    _verify_case(op, op.default_region, "default region")
    for index, region in enumerate(regions):
        _verify_case(op, region, f"case region #{index}")


def _verify_case(op: IndexSwitchOp, region: Region, name: str) -> None:
    end = region.entry.terminator
    if end.definition is not YIELD:
        raise op.error(f"expected region to end with scf.yield, but got {end.name}")
    if len(end.operands) != len(op.results):
        raise op.error(
            f"expected each region to return {len(op.results)} values, "
            f"but {name} returns {len(end.operands)}"
        ).note(end.loc, "see yield operation here")
    for index, (result, value) in enumerate(zip(op.results, end.operands)):
        if result.type is not value.type:
            raise op.error(f"expected result #{index} of each region to be '{result.type}'").note(
                end.loc, f"{name} returns '{value.type}' here"
            )


# scf.execute_region

_NO_INLINE = "no_inline"


class ExecuteRegionOp(RegionBranch):
    no_inline = Flag()
    values = Results()
    region = Body()


EXECUTE_REGION = define(
    "scf.execute_region",
    ExecuteRegionOp,
    "",
    traits.RECURSIVE_EFFECTS,
    REGION_BRANCH,
    traits.SAME_THREAD,
)


@EXECUTE_REGION.parser
def parse_execute_region(p: Parser, state: OpState) -> None:
    state.types = p.optional_arrow_types()
    flags = {_NO_INLINE: UNIT} if p.accept(_NO_INLINE) else {}
    state.regions = (p.region(),)
    state.attrs = {**flags, **p.attr_dict()}


@EXECUTE_REGION.printer
def print_execute_region(op: ExecuteRegionOp, p: Printer) -> str:
    return (
        f"{p.optional_arrow_types(op.result_types)}{' no_inline' if op.no_inline else ''}"
        f" {p.region(op.region, args=False)}{p.attr_dict(op.attrs, (_NO_INLINE,))}"
    )


@EXECUTE_REGION.verifier
def verify_execute_region(op: ExecuteRegionOp) -> None:
    if not op.region.blocks:
        raise op.error("region needs to have at least one block")
    if op.region.entry.args:
        raise op.error("region cannot have any arguments")
