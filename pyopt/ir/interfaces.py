"""Base classes for ops that play a role, so that passes need not know their names."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir import constraints as c
from pyopt.ir.attributes import Attribute, DictionaryAttr, SymbolRefAttr
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Body, OptionalAttr
from pyopt.ir.traits import TERMINATOR, Trait


class FunctionLike(Operation):
    sym_name = Attr(c.SYMBOL_NAME)
    function_type = Attr(c.FUNCTION_TYPE_ATTR)
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    body = Body()

    @property
    def is_external(self) -> bool:
        return not self.body.blocks

    @property
    def is_interposable(self) -> bool:
        """Whether the linker may pick another definition, so that the body says nothing."""
        return True

    def attrs_of_argument(self, index: int) -> dict[str, Attribute]:
        attrs = self.arg_attrs.items[index] if self.arg_attrs else None
        return attrs.entries if isinstance(attrs, DictionaryAttr) else {}


class CallLike(Operation):
    """Its operands in `arguments` go to a function, whose results are the op's."""

    @property
    def target(self) -> SymbolRefAttr | Value:
        raise NotImplementedError

    @property
    def arguments(self) -> list[Value]:
        return self.operands


class BranchLike(Operation):
    """A terminator that passes operands to its successors. Define it with the trait `BRANCH`."""

    def operands_to(self, successor: int) -> list[Value]:
        raise NotImplementedError

    def edge_operands(self) -> list[list[Value]]:
        """For all successors at once, which an op that has many can do in linear time."""
        return [self.operands_to(successor) for successor in range(len(self.successors))]

    def set_edge_operands(self, edges: Sequence[Sequence[Value]]) -> None:
        raise NotImplementedError


def _check_branch(op: BranchLike) -> None:
    for index, (block, passed) in enumerate(zip(op.successors, op.edge_operands())):
        if len(passed) != len(block.args):
            raise error(
                op.loc,
                f"branch has {len(passed)} operands for successor #{index}, "
                f"but target block has {len(block.args)}",
            )
        for position, (value, argument) in enumerate(zip(passed, block.args)):
            if value.type is not argument.type:
                raise error(
                    op.loc, f"type mismatch for bb argument #{position} of successor #{index}"
                )


BRANCH = Trait(TERMINATOR, check=_check_branch)


class ViewLike(Operation):
    """Its first result is a view of the memory of `viewed`."""

    @property
    def viewed(self) -> Value:
        return self.operands[0]


class LoopLike(Operation):
    """Runs `loop_regions` any number of times."""

    @property
    def loop_regions(self) -> Sequence[Region]:
        return self.regions

    @property
    def induction_vars(self) -> list[Value]:
        return []


class DestinationStyle(Operation):
    """Writes into `destinations`. On tensors, each result is the new value of one, in order."""

    @property
    def destinations(self) -> list[Value]:
        raise NotImplementedError
