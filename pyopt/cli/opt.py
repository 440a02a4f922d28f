"""`pyopt`: reads MLIR, runs passes on it, and prints it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from pyopt.bytecode import VERSION as BYTECODE_VERSION
from pyopt.cli.command import Command, Seconds, assume_option
from pyopt.cli.job import Job
from pyopt.cli.streams import encode, read_source, write_output
from pyopt.ir import dialects
from pyopt.passes import registry
from pyopt.passes.pipeline import ANY, Pipeline, Step, parse_pipeline
from pyopt.passes.registry import PipelineError

F = TypeVar("F", bound=Callable[..., Any])

SPLIT_MARKER = "// -----"


class OptCommand(Command):
    """Any flag that is not an option names a pass. They are kept in order, as `--pass=...`."""

    def unknown_flag(self, ctx: click.Context, name: str, value: str) -> list[str]:
        return [f"--pass={name}={value}"]

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        flags = (
            [f"--{name}" for name in registry.pass_names()] if incomplete.startswith("-") else []
        )
        passes = [CompletionItem(flag) for flag in flags if flag.startswith(incomplete)]
        return super().shell_complete(ctx, incomplete) + passes

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from pyopt.cli.listing import write_passes

        write_passes(formatter)


def switch(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, is_flag=True, help=help)


def _read_strictness(ctx: click.Context, option: click.Parameter, given: str | None) -> str:
    """Empty if diagnostics are not verified."""
    if given in (None, "all", "only-expected"):
        return given or ""
    return "all" if given == "" or click.BOOL.convert(given, option, ctx) else ""


def limit(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, type=click.IntRange(0), metavar="N", help=help)


@click.command("pyopt", cls=OptCommand, add_help_option=False)
@click.argument("file", default="-", type=click.Path(allow_dash=True))
@click.option("-o", "output", default="-", metavar="FILE", help="Where to write the result.")
@click.option("--pass", "passes", multiple=True, hidden=True)
@click.option(
    "-p", "--pass-pipeline", metavar="TEXT", help="As 'builtin.module(func.func(p{a=1}),q)'."
)
@click.option(
    "--load-pass-plugin", multiple=True, metavar="FILE.py", help="Load passes and ops from a file."
)
@assume_option
@click.option(
    "--validate",
    is_flag=False,
    flag_value="3",
    type=Seconds(),
    metavar="[=SECONDS]",
    help="Check each pass's output against its input, for up to 3 seconds a pass.",
)
@click.option(
    "--require",
    type=click.Choice(["proved", "bounded", "sampled"]),
    help="With --validate, fail the run on any weaker verdict.",
)
@switch("--remarks", "Say what was done to each loop, or why not.")
@switch("--allow-unregistered-dialect", "Pass unknown ops in generic form through.")
@switch("--no-implicit-module", "Do not wrap the input's one op in a module.")
@click.option(
    "--split-input-file",
    is_flag=False,
    flag_value=SPLIT_MARKER,
    metavar="[=MARKER]",
    help=f"Treat the parts between '{SPLIT_MARKER}' lines as files of their own.",
)
@click.option(
    "--output-split-marker",
    metavar="MARKER",
    help="What stands between the parts in the output. [default: the input's marker]",
)
@click.option(
    "--verify-diagnostics",
    is_flag=False,
    flag_value="all",
    callback=_read_strictness,
    metavar="[=only-expected]",
    help="Hold diagnostics to the input's expected-* comments; others too, unless only-expected.",
)
@click.option(
    "--verify-each/--no-verify-each",
    default=None,
    help="Verify all of the IR after each pass. By default, what the pass may have touched.",
)
@switch("--verify-roundtrip", "Check that the input reads back the same once printed.")
@switch("--mlir-print-op-generic", "Print the generic form.")
@switch("--mlir-print-debuginfo", "Print locations.")
@switch("--mlir-print-local-scope", "Print no aliases.")
@switch("--mlir-pretty-debuginfo", "Print locations in a shorter form, which cannot be read back.")
@switch("--mlir-print-value-users", "Name the users of each value in a comment.")
@switch("--mlir-use-nameloc-as-prefix", "Name values after the names in their locations.")
@limit("--mlir-elide-elementsattrs-if-larger", "Leave out constants of more than N elements.")
@limit("--mlir-elide-resource-strings-if-larger", "Leave out resources of more than N characters.")
@switch("--mlir-print-op-on-diagnostic", "Show the op that an error is about.")
@click.option("--color/--no-color", default=None, help="By default, only on a terminal.")
@switch("--emit-bytecode", "Write bytecode instead of text.")
@click.option(
    "--emit-bytecode-version",
    type=click.IntRange(0, BYTECODE_VERSION),
    metavar="N",
    help="The version of the bytecode, by default the latest.",
)
@switch("--keep-names", "Keep the input's %names.")
@switch("--diff", "Show what each pass changed, on standard error.")
@click.option("--mlir-print-ir-before", multiple=True, metavar="PASSES", help="Dump the IR first.")
@click.option("--mlir-print-ir-after", multiple=True, metavar="PASSES", help="Dump the IR after.")
@switch("--mlir-print-ir-before-all", "Dump the IR before each pass.")
@switch("--mlir-print-ir-after-all", "Dump the IR after each pass.")
@switch("--mlir-print-ir-after-change", "Dump the IR after a pass only if it changed.")
@switch("--mlir-print-ir-after-failure", "Dump the IR after a pass that fails.")
@switch("--mlir-pass-statistics", "Count the ops that each pass added and removed.")
@switch("--mlir-timing", "Show where the time went.")
@switch("--dump-pass-pipeline", "Show the pipeline before running it.")
@switch("--list-passes", "List the passes and exit.")
@switch("--show-dialects", "List the dialects and exit.")
@switch("--mlir-disable-threading", "Accepted for mlir-opt's sake; pyopt has one thread.")
@click.version_option(package_name="pyopt-mlir", prog_name="pyopt")
@click.option("-h", "--help", is_flag=True, help="Show this message and exit.")
def main(file: str, output: str, passes: tuple[str, ...], **flags: Any) -> int:
    """Read MLIR from FILE or standard input, run the passes named by flags, and print it."""
    click.get_current_context().color = flags["color"]
    if flags["emit_bytecode_version"] is not None and not flags["emit_bytecode"]:
        raise click.UsageError("'--emit-bytecode-version' needs '--emit-bytecode'")
    if flags["require"] and flags["validate"] is None:
        raise click.UsageError("'--require' needs '--validate'")
    try:
        for plugin in flags["load_pass_plugin"]:
            registry.load_plugin(plugin)
        if answer := _information(flags):
            click.echo(answer)
            return 0
        job = Job(_pipeline(passes, flags["pass_pipeline"]), flags)
    except PipelineError as problem:
        raise click.UsageError(str(problem)) from None
    text = job.run(read_source(file))
    if job.succeeded or output == "-":
        write_output(output, encode(text))
    return 0 if job.succeeded else 1


def _information(flags: dict[str, Any]) -> str:
    """The answer to a flag that asks about pyopt itself."""
    if flags["help"]:
        return click.get_current_context().get_help()
    if flags["list_passes"]:
        registry.load_installed_plugins()
        found = [registry.find_pass(name) for name in registry.pass_names()]
        return "\n".join([f"--{each.name:<46} {each.summary}" for each in found])
    if flags["show_dialects"]:
        return f"Available Dialects: {','.join(sorted(dialects.COMPLETE | dialects.PARTIAL))}"
    return ""


def _pipeline(passes: tuple[str, ...], text: str | None) -> Pipeline:
    if passes and text is not None:
        raise click.UsageError("'--pass-pipeline' can't be used with individual pass options")
    return parse_pipeline(text) if text else Pipeline(ANY, [_step(flag) for flag in passes])


def _step(flag: str) -> Step:
    name, _, options = flag.partition("=")
    if not registry.has_pass(name):
        from pyopt.passes.upstream import what_is_lacking

        if lack := what_is_lacking(name):
            raise PipelineError(lack)
        flags = [option for param in main.params for option in param.opts]
        known = flags + [f"--{name}" for name in registry.pass_names()]
        raise PipelineError(f"unknown flag '--{name}'{registry.suggestion(f'--{name}', known)}")
    return Step(name, options)
