"""What mlir-opt 22 has, from the list that utils/generate_upstream_names.py writes."""

from __future__ import annotations

from functools import cache
from pathlib import Path


@cache
def upstream_names(kind: str) -> dict[str, str]:
    """Each `pass` or each `flag`. A pass maps to its name in IR dumps, if that is known."""
    text = Path(__file__).with_name("upstream_names.txt").read_text("utf-8")
    rows = [line.split() for line in text.splitlines()]
    return {name: "".join(title) for row_kind, name, *title in rows if row_kind == kind}


def what_is_lacking(name: str) -> str:
    """For a name that pyopt does not know. Empty if mlir-opt does not know it either."""
    if name in upstream_names("pass"):
        return (
            f"pyopt lacks mlir-opt's pass '{name}'; for that step, pipe through it: "
            f"pyopt ... | mlir-opt --{name} | pyopt ..."
        )
    return f"pyopt lacks mlir-opt's flag '--{name}'" if name in upstream_names("flag") else ""
