#!/usr/bin/env python3
"""Writes the pages of docs/ that come from the registries. With --check, only compares them."""

import re
import sys
from itertools import groupby
from pathlib import Path

import click

from pyopt.cli import check, opt, run, translate
from pyopt.cli.listing import format_default, passes_with_names
from pyopt.ir import dialects
from pyopt.passes import registry
from pyopt.passes.upstream import upstream_names

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED = "<!-- Written by `make docs` from the registries; do not edit. -->"


def cell(text):
    return text.replace("|", "\\|").replace("*", "\\*")


def passes_page():
    lines = [
        "# Passes",
        GENERATED,
        "Flags run in the order given, may repeat, and take one dash or two. Options go as\n"
        "`--peel-loops='peel-front skip-partial=false'`, or in a pipeline as\n"
        "`--pass-pipeline='builtin.module(func.func(peel-loops{peel-front}),cse)'`.\n"
        "With `--remarks`, a loop pass says what it did to each loop, or why it left it alone.",
    ]
    for found, names in passes_with_names():
        lines += ["## " + ", ".join(f"`--{name}`" for name in names), found.summary]
        rows = [
            f"| `{option}` | {f'`{shown}`' if (shown := format_default(default)) else ''} "
            f"| {cell(found.option_help(option))} |"
            for option, default in found.defaults.items()
        ]
        if rows:
            lines.append("\n".join(["| Option | Default | Meaning |", "|---|---|---|", *rows]))
    return lines


def flag_table(command):
    options = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
    flags = [
        f"| `{', '.join(o.opts)}{f' {o.metavar}' if o.metavar else ''}` | {cell(o.help)} |"
        for o in options
    ]
    return "\n".join(["| Flag | Meaning |", "|---|---|", *flags])


def reference_page():
    lines = ["# Flags, dialects and ops", GENERATED]
    for command in (opt.main, run.main, check.main, translate.main):
        lines += [f"## Flags of `{command.name}`", flag_table(command)]
    lines.append("## Dialects")
    lines.append(
        "Any other op passes through in generic form under `--allow-unregistered-dialect`;\n"
        "`test.*` ops need no flag. Types and attributes of other dialects are kept as written."
    )
    for dialect, ops in groupby(dialects.all_ops(), lambda op: op.dialect):
        names = [f"`{op.name.partition('.')[2]}`" for op in ops]
        extent = "every op" if dialect in dialects.COMPLETE else "these ops"
        lines += [f"### {dialect} ({extent})", ", ".join(names)]
    return lines


def compatibility_page():
    """Only the counts are generated."""
    theirs = upstream_names("pass").keys()
    defined = (dialects.COMPLETE | dialects.PARTIAL) & dialects.UPSTREAM
    ours = registry.built_in_names()
    counts = (
        f"pyopt has {len(theirs & ours)} of mlir-opt 22's {len(theirs)} passes "
        f"and pipelines, and {len(ours - theirs)} more of its own.\n"
        f"It has {len(defined)} of its {len(dialects.UPSTREAM)} dialects, and lacks "
        f"{', '.join(sorted(dialects.UPSTREAM - defined))}."
    )
    text = (DOCS / "compatibility.md").read_text(encoding="utf-8").rstrip("\n")
    return [re.sub(r"(?s)(?<=<!-- counts -->\n).*(?=<!-- /counts -->)", counts + "\n", text)]


def main():
    pages = {
        "passes.md": passes_page(),
        "reference.md": reference_page(),
        "compatibility.md": compatibility_page(),
    }
    for name, blocks in pages.items():
        text, page = "\n\n".join(blocks) + "\n", DOCS / name
        if "--check" not in sys.argv:
            page.write_text(text, encoding="utf-8")
        elif page.read_text(encoding="utf-8") != text:
            sys.exit(f"docs/{name} is out of date: run `make docs`")


if __name__ == "__main__":
    main()
