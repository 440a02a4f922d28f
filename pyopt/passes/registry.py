"""Finds a pass by name, and reads its options.

A pass is a function whose keyword-only arguments are its options. An option has the type of its
default: bool, int, float, str, or a tuple for a comma-separated list. The docstring is the
help: a summary, then a line `option-name: what it does` for each option.

    def unroll_loops(op: Operation, context: Context, *, factor: int = 4) -> None:

A `Literal["a", "b"]` annotation limits an option to those words. A tuple holds integers, unless it
is annotated `tuple[str, ...]`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pyopt.passes.row import Row

PassFunction = Callable[..., None]

_FAMILIES = (
    "cleanup",
    "loops",
    "reordering",
    "fusion",
    "structured",
    "bufferization",
    "expansion",
    "conversion",
    "to_llvm",
    "transform",
    "inspection",
)
_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}
_OPTION = re.compile(r"""([^\s=]+)(?:=(\{[^}]*\}|"[^"]*"|'[^']*'|\S*))?""")


def _read_integer(text: str) -> int:
    """Of 64 bits, signed or unsigned, as in mlir-opt."""
    if not -(2**63) <= int(text) < 2**64:
        raise ValueError(text)
    return int(text)


# The type of an option's default, its name in a message, and how to read it. A bool is an int too.
_READERS: list[tuple[type, str, Callable[[str], object]]] = [
    (bool, "true or false", lambda text: _BOOLEANS[text.lower()]),
    (int, "an integer", _read_integer),
    (float, "a number", float),
    (
        tuple,
        "a list of integers",
        lambda text: tuple([_read_integer(n) for n in text.split(",") if n]),
    ),
]

_plugins: dict[str, PassFunction] = {}


class PipelineError(ValueError):
    """A pass, option or pipeline that does not exist or cannot be read."""


class Pass:
    def __init__(self, name: str, function: PassFunction, reports_changes: bool = False) -> None:
        self.name = name
        self.reports_changes = reports_changes
        self.function = function
        keywords: dict[str, Any] = function.__kwdefaults__ or {}
        self.defaults = {key.replace("_", "-"): value for key, value in keywords.items()}

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").strip().partition("\n")[0]

    def option_help(self, option: str) -> str:
        found = re.search(rf"^\s*{re.escape(option)}: (.*)", self.function.__doc__ or "", re.M)
        choices = self.choices(option)
        return (found[1] if found else "") + (f" (one of: {', '.join(choices)})" if choices else "")

    def choices(self, option: str) -> tuple[str, ...]:
        """The words that an option takes; none if it takes any."""
        annotation = self._annotation(option)
        return get_args(annotation) if get_origin(annotation) is Literal else ()

    def _annotation(self, option: str) -> object:
        # Only the option's own: a plugin's other annotations need not resolve at run time.
        key = option.replace("-", "_")
        if isinstance(self.defaults[option], (bool, int, float)):
            return None
        own = SimpleNamespace(__annotations__={key: self.function.__annotations__.get(key)})
        return get_type_hints(own, self.function.__globals__)[key]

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
        if self._annotation(option) == tuple[str, ...]:
            return tuple([word.strip() for word in text.split(",") if word.strip()])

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
        if (choices := self.choices(option)) and text not in choices:
            raise refusal(f"one of {', '.join(choices)}")
        return text


def built_in_rows() -> Iterator[tuple[str, Row]]:
    """Each row with the package that holds its pass. A family is imported only when reached."""
    for family in _FAMILIES:
        package = f"pyopt.passes.{family}"
        for row in import_module(package).PASSES:
            yield package, row


def built_in_names() -> set[str]:
    return {name for _, row in built_in_rows() for name in row.names}


@cache
def _built_in(name: str) -> tuple[str, Row] | None:
    return next(((package, row) for package, row in built_in_rows() if name in row.names), None)


def register_pass(name: str) -> Callable[[PassFunction], PassFunction]:
    """Decorator that makes a function the pass `--name`."""

    def register(function: PassFunction) -> PassFunction:
        if _built_in(name):
            raise PipelineError(f"'{name}' is the name of a built-in pass")
        _plugins[name] = function
        return function

    return register


def pass_names() -> list[str]:
    return sorted([*built_in_names(), *_plugins])


def has_pass(name: str) -> bool:
    """Installed plugins are looked for only if the name is otherwise unknown: it takes 30 ms."""
    if not _built_in(name) and name not in _plugins:
        load_installed_plugins()
    return _built_in(name) is not None or name in _plugins


def has_plugin_passes() -> bool:
    return bool(_plugins)


def find_pass(name: str) -> Pass:
    if not has_pass(name):
        from pyopt.passes.upstream import what_is_lacking

        raise PipelineError(
            what_is_lacking(name)
            or f"'{name}' does not refer to a registered pass{suggestion(name, pass_names())}"
        )
    found = _built_in(name)
    if found is None:
        return Pass(name, _plugins[name])
    package, row = found
    function = getattr(import_module(f"{package}.{row.module}"), row.function)
    return Pass(name, function, row.reports_changes)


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
