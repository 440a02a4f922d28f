"""Turns a load or store whose subscripts are affine into the affine op.

%k = arith.muli %i, %c2 : index
%l = arith.addi %k, %n : index        ->      affine.load %a[%i * 2 + symbol(%n)]
memref.load %a[%l]
"""

from __future__ import annotations

from functools import reduce
from typing import Final

from pyopt.analysis.accesses import IndexForms
from pyopt.dialects import affine, arith, memref
from pyopt.dialects.affine.compose import MAX_EXPRESSION_SIZE, canonicalized, joined
from pyopt.dialects.affine.scope import Roles
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter

_MAX_DEPTH: Final = 32


def raise_access(op: memref.LoadOp | memref.StoreOp, rewriter: Rewriter) -> None:
    if op.alignment is not None or op.nontemporal.value:
        raise NotApplicable("an affine op cannot hold its alignment or its nontemporal hint")
    reader = _Subscripts(IndexForms(rewriter.context.assumptions))
    subscripts = [reader.of(index, 0) for index in op.indices]
    if None in subscripts:
        raise NotApplicable("its subscripts are not affine")
    none = ValueMap(AffineMap.get(0, 0, []), [])
    map, operands = canonicalized(reduce(joined, filter(None, subscripts), none))
    b = rewriter.before(op)
    if isinstance(op, memref.StoreOp):
        b.replace(op, b.create(affine.STORE, op.operands[0], op.memref, operands, map=map))
    else:
        b.replace(op, b.create(affine.LOAD, op.memref, operands, map=map, result=op.result.type))


class _Subscripts:
    def __init__(self, forms: IndexForms) -> None:
        self.forms = forms
        self.roles = Roles()
        self.known: dict[Value, ValueMap | None] = {}

    def of(self, value: Value, depth: int) -> ValueMap | None:
        if value not in self.known:
            self.known[value] = self._through_arithmetic(value, depth) or self._as_operand(value)
        return self.known[value]

    def _as_operand(self, value: Value) -> ValueMap | None:
        if (number := constant_int(value)) is not None:
            return ValueMap.of(number)
        if self.roles.is_symbol(value):
            return ValueMap.of(value)
        return ValueMap.of_dim(value) if self.roles.is_dim(value) else None

    def _through_arithmetic(self, value: Value, depth: int) -> ValueMap | None:
        op = value.op
        if op is None or op.definition not in (arith.ADDI, arith.SUBI, arith.MULI):
            return None
        # arith wraps, but an affine expression must not overflow.
        if depth > _MAX_DEPTH or value in self.forms.subscript(value).terms:
            return None
        first, second = [self.of(operand, depth + 1) for operand in op.operands]
        if first is None or second is None:
            return None
        both = joined(first, second)
        lhs, rhs = both.map.results
        if op.definition is not arith.MULI:
            result = lhs + rhs if op.definition is arith.ADDI else lhs - rhs
        elif lhs.is_symbolic or rhs.is_symbolic:
            result = lhs * rhs
        else:
            return None
        is_small = result.size <= MAX_EXPRESSION_SIZE
        return canonicalized(both.with_results([result])) if is_small else None
