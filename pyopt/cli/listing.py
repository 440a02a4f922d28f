"""Describes the registered passes, for `--help` and the reference pages."""

from __future__ import annotations

import click

from pyopt.passes import registry
from pyopt.passes.registry import Pass


def passes_with_names() -> list[tuple[Pass, list[str]]]:
    """Each pass once, with all the names that select it."""
    registry.load_installed_plugins()
    groups: dict[object, tuple[Pass, list[str]]] = {}
    for name in registry.pass_names():
        found = registry.find_pass(name)
        groups.setdefault(found.function, (found, []))[1].append(name)
    return list(groups.values())


def format_default(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def write_passes(formatter: click.HelpFormatter) -> None:
    rows: list[tuple[str, str]] = []
    for found, names in passes_with_names():
        rows.append((", ".join([f"--{name}" for name in names]), found.summary))
        for option, default in found.defaults.items():
            rows.append((f"    {option}={format_default(default)}", found.option_help(option)))
    with formatter.section("Passes (run in the order given; options go as --pass='a=1 b')"):
        formatter.write_dl(rows, col_max=34)
