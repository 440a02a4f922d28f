"""What the parser says of an op that pyopt does not define."""

from __future__ import annotations

from pyopt.ir import dialects
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.syntax.cursor import Cursor


def unknown_custom_op(p: Cursor, written: str, name: str) -> DiagnosticError:
    """The generic form is a way out only for an op that may exist in another tool."""
    dialect = name.partition(".")[0]
    if name != written:
        return p.syntax_error(f"custom op '{written}' is unknown (tried '{name}' as well)")
    unknown = f"custom op '{name}' is unknown"
    if dialect in dialects.COMPLETE:
        return p.syntax_error(unknown)
    if dialect in dialects.UPSTREAM or dialect in dialects.PARTIAL:
        return p.syntax_error(
            f"{unknown}: {_what_is_lacking(dialect)}; its ops pass through in generic form: "
            "mlir-opt --mlir-print-op-generic ... | pyopt --allow-unregistered-dialect"
        )
    known = ", ".join(sorted(dialects.COMPLETE | dialects.PARTIAL))
    return p.syntax_error(
        f"Dialect `{dialect}' not found for custom op '{name}' "
        "(pyopt reads an unknown op only in generic form)"
    ).note(p.loc(), f"Available dialects: {known}")


def check_unregistered(p: Cursor, name: str, at: int, is_allowed: bool) -> None:
    """For an op in generic form, whose name is at `at`."""
    dialect = name.partition(".")[0]
    if dialect in dialects.COMPLETE:
        raise p.syntax_error(
            f"unregistered operation '{name}' found in dialect ('{dialect}') "
            "that does not allow unknown operations",
            at,
        )
    if not is_allowed and dialect in dialects.UPSTREAM:
        raise p.syntax_error(
            f"unregistered operation '{name}': {_what_is_lacking(dialect)}; "
            "-allow-unregistered-dialect passes it through",
            at,
        )
    if not is_allowed and dialect != "test":
        raise p.syntax_error(
            "operation being parsed with an unregistered dialect. "
            "If this is intended, please use -allow-unregistered-dialect "
            "with the MLIR tool used"
        )


def _what_is_lacking(dialect: str) -> str:
    part = "part of " if dialect in dialects.PARTIAL else ""
    return f"pyopt lacks {part}mlir-opt's '{dialect}' dialect"
