"""Finds a pass by name, and reads its options.

A pass is a function whose keyword-only arguments are its options. An option has the type of its
default: bool, int, str, or a tuple for a comma-separated list of integers. The docstring is the
help: a summary, then a line `option-name: what it does` for each option.

    def unroll_loops(op: Operation, context: Context, *, factor: int = 4) -> None:

A line that ends in `(one of: a, b)` limits a string option to those words.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import Any

from pyopt.passes.table import BUILT_IN

PassFunction = Callable[..., None]

_TARGETS = {name: target for target, names in BUILT_IN.items() for name in names.split()}
_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}
_OPTION = re.compile(r"""([^\s=]+)(?:=(\{[^}]*\}|"[^"]*"|'[^']*'|\S*))?""")
# The type of an option's default, its name in a message, and how to read it. A bool is an int too.
_READERS: list[tuple[type, str, Callable[[str], object]]] = [
    (bool, "true or false", lambda text: _BOOLEANS[text.lower()]),
    (int, "an integer", int),
    (tuple, "a list of integers", lambda text: tuple([int(n) for n in text.split(",") if n])),
]

_plugins: dict[str, PassFunction] = {}


class PipelineError(ValueError):
    """A pass, option or pipeline that does not exist or cannot be read."""


class Pass:
    def __init__(self, name: str, function: PassFunction) -> None:
        self.name = name
        self.function = function
        keywords: dict[str, Any] = function.__kwdefaults__ or {}
        self.defaults = {key.replace("_", "-"): value for key, value in keywords.items()}

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]

    def option_help(self, option: str) -> str:
        found = re.search(rf"^\s*{re.escape(option)}: (.*)", self.function.__doc__ or "", re.M)
        return found[1] if found else ""

    def read_options(self, text: str) -> dict[str, Any]:
        """`a=1 b` as the function's keyword arguments."""
        options: dict[str, Any] = {}
        for name, value in _OPTION.findall(text):
            if name not in self.defaults:
                raise PipelineError(
                    f"pass '{self.name}' has no such option {name}{suggestion(name, self.defaults)}"
                )
            bare = value[1:-1] if value[:1] in ("{", '"', "'") else value
            options[name.replace("-", "_")] = self._read_value(name, bare)
        return options

    def _read_value(self, option: str, text: str) -> object:
        default = self.defaults[option]
        choices = re.search(r"\(one of: (.*)\)", self.option_help(option))

        def refusal(wanted: str) -> PipelineError:
            return PipelineError(
                f"option '{option}' of pass '{self.name}' takes {wanted}, not '{text}'"
            )

        for kind, wanted, read in _READERS:
            if isinstance(default, kind):
                try:
                    return read(text)
                except (KeyError, ValueError):
                    raise refusal(wanted) from None
        if choices and text not in choices[1].split(", "):
            raise refusal(f"one of {choices[1]}")
        return text


def register_pass(name: str) -> Callable[[PassFunction], PassFunction]:
    """Decorator that makes a function the pass `--name`."""

    def register(function: PassFunction) -> PassFunction:
        if name in _TARGETS:
            raise PipelineError(f"'{name}' is the name of a built-in pass")
        _plugins[name] = function
        return function

    return register


def pass_names() -> list[str]:
    return sorted([*_TARGETS, *_plugins])


def has_pass(name: str) -> bool:
    """Installed plugins are looked for only if the name is otherwise unknown: it takes 30 ms."""
    if name not in _TARGETS and name not in _plugins:
        load_installed_plugins()
    return name in _TARGETS or name in _plugins


def find_pass(name: str) -> Pass:
    if not has_pass(name):
        raise PipelineError(
            f"'{name}' does not refer to a registered pass{suggestion(name, pass_names())}"
        )
    if name in _plugins:
        return Pass(name, _plugins[name])
    module, _, function = _TARGETS[name].partition(":")
    return Pass(name, getattr(import_module(f"pyopt.passes.{module}"), function))


@cache
def load_installed_plugins() -> None:
    """Import each `pyopt.passes` entry point, which registers its passes."""
    from importlib.metadata import entry_points

    for entry in entry_points(group="pyopt.passes"):
        try:
            entry.load()
        except Exception as failure:
            failure.add_note(f"in plugin '{entry.name}'")
            raise


def load_plugin(path: str) -> None:
    """Run a Python file, which registers its passes and ops."""
    from runpy import run_path

    try:
        run_path(path, run_name="pyopt_plugin")
    except Exception as failure:
        failure.add_note(f"in plugin '{path}'")
        raise


def suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(word, list(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""
