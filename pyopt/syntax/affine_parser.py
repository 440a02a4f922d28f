"""Affine expressions, maps and integer sets."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir import affine_expr
from pyopt.ir.affine_expr import CEILDIV, FLOORDIV, MOD, MUL, AffineExpr, combine, constant
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.cursor import Cursor, is_integer, is_word
from pyopt.syntax.limits import MAX_AFFINE_DEPTH


class AffineParser:
    """Identifiers are declared by `(d0)[s0]`, or are values: `%i` and `symbol(%n)`.

    With `of_values`, `dims` and `symbols` collect the position of each value's first mention.
    """

    def __init__(self, p: Cursor, of_values: bool = False) -> None:
        self.p = p
        self.of_values = of_values
        self.names: dict[str, AffineExpr] = {}
        self.dims: list[int] = []
        self.symbols: list[int] = []

    def map_or_set(self) -> AffineMap | IntegerSet:
        p = self.p
        p.delimited("()", lambda: self._declare(False), " in dimensional identifier list")
        if p.peek() == "[":
            p.delimited("[]", lambda: self._declare(True), " in symbol list")
        if p.accept("->"):
            return self.map_of(p.delimited("()", self.expression, " in affine map range"))
        if not p.accept(":"):
            raise p.wrong_token("expected '->' or ':'")
        rows = p.delimited("()", self._constraint, " in integer set constraint list")
        rows = rows or [(constant(0), True)]
        return IntegerSet.get(self.map_of([row[0] for row in rows]), [row[1] for row in rows])

    def map_of(self, results: list[AffineExpr]) -> AffineMap:
        return AffineMap.get(len(self.dims), len(self.symbols), results)

    def expression(self) -> AffineExpr:
        p = self.p
        expr = self._product(False)
        while p.peek() in ("+", "-"):
            expr = expr + self._product(True) if p.take() == "+" else expr - self._product(True)
            self._check_depth(expr)
        return expr

    def _declare(self, is_symbol: bool) -> None:
        p = self.p
        if not is_word(p.peek()):
            raise p.wrong_token("expected bare identifier")
        if p.peek() in self.names:
            raise p.syntax_error(f"redefinition of identifier '{p.peek()}'")
        self._bind(is_symbol)

    def _bind(self, is_symbol: bool) -> AffineExpr:
        name = self.p.take()
        if name not in self.names:
            mentions = self.symbols if is_symbol else self.dims
            make: Callable[[int], AffineExpr] = affine_expr.symbol if is_symbol else affine_expr.dim
            self.names[name] = make(len(mentions))
            mentions.append(self.p.pos - 1)
        return self.names[name]

    def _constraint(self) -> tuple[AffineExpr, bool]:
        p = self.p
        lhs = self.expression()
        relation = p.peek()
        if relation not in (">", "<", "=") or p.peek(1) != "=":
            raise p.syntax_error(
                "expected '== affine-expr' or '>= affine-expr' at end of affine constraint"
            )
        p.pos += 2
        rhs = self.expression()
        return (rhs - lhs if relation == "<" else lhs - rhs), relation == "="

    def _product(self, follows_operator: bool) -> AffineExpr:
        p = self.p
        expr = self._operand(follows_operator)
        while p.peek() in (MUL, FLOORDIV, CEILDIV, MOD):
            at, kind = p.pos, p.take()
            rhs = self._operand(True)
            if kind == MUL and not (expr.is_symbolic or rhs.is_symbolic):
                raise p.syntax_error(
                    "non-affine expression: at least one of the multiply operands "
                    "has to be either a constant or symbolic",
                    at,
                )
            if kind != MUL and not rhs.is_symbolic:
                raise p.syntax_error(
                    f"non-affine expression: right operand of {kind} "
                    "has to be either a constant or symbolic",
                    at,
                )
            expr = combine(kind, expr, rhs)
            self._check_depth(expr)
        return expr

    def _operand(self, follows_operator: bool) -> AffineExpr:
        p = self.p
        token = p.peek()
        if token in ("(", "-"):
            p.descend()
            expr = self._parenthesized() if p.take() == "(" else self._negated(follows_operator)
            p.depth -= 1
            return expr
        if token.startswith("%") or (token == "symbol" and token not in self.names):
            return self._value()
        if is_integer(token):
            if (value := p.natural()) >= 2**63:
                raise p.syntax_error("constant too large for index", p.pos - 1)
            return constant(value)
        if is_word(token):
            if token not in self.names:
                raise p.wrong_token("use of undeclared identifier")
            return self.names[p.take()]
        if follows_operator:
            raise p.syntax_error("missing right operand of binary operator")
        if token in ("+", "*"):
            raise p.syntax_error("missing left operand of binary operator")
        raise p.syntax_error("expected affine expression")

    def _negated(self, follows_operator: bool) -> AffineExpr:
        start = self.p.pos
        try:
            return -self._operand(follows_operator)
        except DiagnosticError as cause:
            if self.p.pos > start or self.p.peek() in ("(", "-"):
                raise
            raise cause.then(self.p.syntax_error("missing operand of negation")) from None

    def _parenthesized(self) -> AffineExpr:
        if self.p.peek() == ")":
            raise self.p.syntax_error("no expression inside parentheses")
        expr = self.expression()
        self.p.expect(")")
        return expr

    def _value(self) -> AffineExpr:
        p = self.p
        is_symbol = p.accept("symbol")
        if is_symbol:
            p.expect("(", " at start of SSA symbol")
        if not self.of_values:
            raise p.wrong_token("unexpected ssa identifier")
        if not p.peek().startswith("%"):
            raise p.wrong_token("expected ssa identifier")
        expr = self._bind(is_symbol)
        if is_symbol:
            p.expect(")", " at end of SSA symbol")
        return expr

    def _check_depth(self, expr: AffineExpr) -> None:
        if expr.depth > MAX_AFFINE_DEPTH:
            raise self.p.syntax_error(
                f"affine expression is deeper than the limit of {MAX_AFFINE_DEPTH}"
            )
