"""One run of `pyopt`: each chunk of the input is loaded, transformed and printed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from pyopt.cli.streams import decode, log, report
from pyopt.dialects.common.loading import load
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.passes.pipeline import ANY, Observer, Pipeline, Runner, Step
from pyopt.passes.registry import find_pass, has_plugin_passes
from pyopt.rewrite.context import Context
from pyopt.syntax.lexer import Source
from pyopt.syntax.output import Style, print_in_context, print_op


class Job:
    def __init__(self, pipeline: Pipeline, flags: Mapping[str, Any]) -> None:
        self.pipeline = pipeline
        self.flags = flags
        self.style = Style(
            flags["mlir_print_op_generic"],
            flags["mlir_print_debuginfo"],
            flags["mlir_print_local_scope"],
            flags["keep_names"],
            names_from_locations=flags["mlir_use_nameloc_as_prefix"],
            value_users=flags["mlir_print_value_users"],
            pretty_locations=flags["mlir_pretty_debuginfo"],
            most_elements=flags["mlir_elide_elementsattrs_if_larger"],
            longest_resource=flags["mlir_elide_resource_strings_if_larger"],
        )
        self.succeeded = True
        self.held: list[Diagnostic] = []  # until they are compared with the expected ones
        self.context = Context(flags["assume"], self._emit, flags["remarks"])
        self.reports: list[Callable[[], None]] = []
        self.timed: Callable[[str], AbstractContextManager[object]] = nullcontext
        verify_each: bool | None = flags["verify_each"]
        only_touched = verify_each is None and not (
            flags["load_pass_plugin"] or has_plugin_passes()
        )
        self.runner = Runner(
            self.context, self._observers(), verify_each is not False, only_touched
        )

    def _observers(self) -> list[Observer]:
        """Outermost first. Those that are rarely wanted are imported only then."""
        flags = self.flags
        observers: list[Observer] = []
        if any(given for flag, given in flags.items() if flag.startswith("mlir_print_ir_")):
            from pyopt.cli.observers import Dumps

            only_changes = flags["mlir_print_ir_after_change"]
            before = _selector(flags["mlir_print_ir_before"], flags["mlir_print_ir_before_all"])
            after_all = flags["mlir_print_ir_after_all"] or (
                only_changes and not flags["mlir_print_ir_after"]
            )
            after = _selector(flags["mlir_print_ir_after"], after_all)
            observers.append(
                Dumps(self.style, before, after, only_changes, flags["mlir_print_ir_after_failure"])
            )
        if flags["diff"]:
            from pyopt.cli.diff import show_diff

            observers.append(partial(show_diff, keep_names=flags["keep_names"]))
        if flags["mlir_pass_statistics"]:
            from pyopt.cli.observers import Statistics

            observers.append(statistics := Statistics())
            self.reports.append(statistics.report)
        if flags["mlir_timing"]:
            from pyopt.cli.observers import Timing

            observers.append(timing := Timing())
            self.timed = timing
            self.reports.append(timing.report)
        if flags["validate"] is not None:
            from pyopt.passes.validation import Validator

            observers.insert(0, Validator(self.context, flags["validate"], flags["require"]))
        return observers

    def run(self, source: Source) -> str:
        marker: str | None = self.flags["split_input_file"]
        chunks = split_source(source, marker) if marker else [source]
        if self.flags["dump_pass_pipeline"]:
            steps = self.pipeline.steps
            anchor = "builtin.module" if self.pipeline.anchor == ANY else self.pipeline.anchor
            log(f"Pass Manager with {len(steps)} passes:\n{Pipeline(anchor, steps)}")
        separator: str | None = self.flags["output_split_marker"]
        separator = marker if separator is None else separator
        text = f"{separator}\n".join([self._run_chunk(chunk) for chunk in chunks])
        for show in self.reports:
            show()
        return text

    def _run_chunk(self, chunk: Source) -> str:
        text = ""
        try:
            text = self._transform(chunk)
        except DiagnosticError as failure:
            for diagnostic in failure.diagnostics:
                self._emit(diagnostic)
        if self.flags["verify_diagnostics"]:
            from pyopt.cli.expectations import mismatches

            held, self.held = self.held, []
            for mismatch in mismatches(chunk, held, self.flags["verify_diagnostics"] == "all"):
                self._report(mismatch)
        return text

    def _transform(self, chunk: Source) -> str:
        flags = self.flags
        warn = None if flags["verify_diagnostics"] else self._emit
        with self.timed("Parser and verifier"):
            document = load(
                chunk, flags["allow_unregistered_dialect"], not flags["no_implicit_module"], warn
            )
        if flags["verify_roundtrip"]:
            _check_round_trip(document.op)
        self.runner.run(self.pipeline, document.op)
        with self.timed("Output"):
            if flags["emit_bytecode"]:
                from pyopt.bytecode.writer import write_bytecode

                version = flags["emit_bytecode_version"]
                return decode(write_bytecode(document.op, version, document.metadata))
            return print_op(document.op, self.style, document.metadata) + "\n"

    def _emit(self, diagnostic: Diagnostic) -> None:
        if self.flags["verify_diagnostics"]:
            self.held.append(diagnostic)
        else:
            self._report(diagnostic)

    def _report(self, diagnostic: Diagnostic) -> None:
        if diagnostic.op is not None and self.flags["mlir_print_op_on_diagnostic"]:
            text = print_in_context(diagnostic.op)
            message = "see current operation: " + ("\n" if "\n" in text else "") + text
            diagnostic.notes.append(Diagnostic("note", diagnostic.loc, message))
        report(diagnostic)
        if diagnostic.severity == "error":
            self.succeeded = False


def _selector(lists: Sequence[str], takes_all: bool) -> Callable[[Step], bool]:
    """Picks the steps whose pass is in one of these lists, under any of its names."""
    chosen = [find_pass(name).function for names in lists for name in names.split(",")]
    return lambda step: takes_all or step.definition.function in chosen


def split_source(source: Source, marker: str) -> list[Source]:
    chunks: list[Source] = []
    line = source.first_line
    for index, text in enumerate(source.text.split(marker)):
        # The rest of a marker's line is a comment still.
        rest, newline, body = text.partition("\n")
        if index:
            text = f"//{rest}{newline}{body}" if rest.strip() else newline + body
        chunks.append(Source(text, source.file, line, len(marker) + 1 if index else 1))
        line += text.count("\n")
    return chunks


def _check_round_trip(op: Operation) -> None:
    """The generic form must read back the same. A custom form may simplify, as affine ops do."""
    _read_back(print_op(op, Style(debug_info=True)))
    generic = Style(generic=True, debug_info=True)
    text = print_op(op, generic)
    if print_op(_read_back(text), generic) != text:
        raise error(op.loc, "roundtrip testing roundtripped module differs from reference")


def _read_back(text: str) -> Operation:
    source = Source(text, "<round trip>")
    # Reading the input has already warned of a dialect that is kept as written.
    return load(source, allow_unregistered=True, implicit_module=False, warn=lambda _: None).op
