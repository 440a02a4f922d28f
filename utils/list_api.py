"""Lists the API, the dialects' names, the flags and the passes' options, a line for each.

test/unit/Inputs/released_api.txt holds the lines that a release has promised, and a test holds
this list to them. To promise more, add its lines there.
"""

import inspect
from importlib import import_module
from pathlib import Path

import click

import pyopt
from pyopt.ir import dialects
from pyopt.ir.definition import OpDef
from pyopt.passes import registry

# The members that docs/writing-a-pass.md names.
MEMBERS = {
    "Operation": "walk find operands results result attrs regions name loc",
    "Region": "blocks",
    "Block": "ops args first",
    "Value": "type op users",
    "Builder": "before after at_start at_end create value constant clone",
    "Rewriter": "before create value constant replace replace_uses erase update move",
    "Context": "remark",
    "Verdict": "report",
}


def parameters(owner, function):
    if inspect.isfunction(function):
        for position, parameter in enumerate(inspect.signature(function).parameters.values()):
            is_positional = parameter.kind < parameter.VAR_POSITIONAL
            yield f"{owner} takes {parameter.name}" + f" at {position}" * is_positional


def python_api():
    for name in pyopt.__all__:
        thing = getattr(pyopt, name)
        yield f"pyopt.{name}"
        yield from parameters(f"pyopt.{name}", thing)
        members = MEMBERS.get(name, "").split()
        if inspect.ismodule(thing):
            members = [key for key in vars(thing) if is_own(key, thing)]
        yield from (f"pyopt.{name}.{member}" for member in members if hasattr(thing, member))


def is_own(name, module):
    """Defined there, and not only imported."""
    path = Path(pyopt.__file__).parents[1].joinpath(*module.__name__.split(".")).with_suffix(".py")
    source = path.read_text("utf-8")
    starts = (f"\n{name}:", f"\n{name} =", f"\ndef {name}(", f"\nclass {name}")
    return name[0] != "_" and len(name) > 1 and any(start in source for start in starts)


def dialect_api():
    for dialect in sorted({op.dialect for op in dialects.all_ops()}):
        module = import_module(f"pyopt.dialects.{'async_' if dialect == 'async' else dialect}")
        for name, thing in vars(module).items():
            if name[0] == "_":
                continue
            if isinstance(thing, OpDef):
                yield f"{dialect}.{name} defines {thing.name}"
            elif isinstance(thing, type) and thing.__module__.startswith(module.__name__):
                members = set(dir(thing)).difference(dir(pyopt.Operation))
                public = sorted(member for member in members if member[0] != "_")
                if issubclass(thing, pyopt.Operation):
                    yield f"{dialect}.{name} has {' '.join(public)}"
    for op in dialects.all_ops():
        yield f"{op.name} has {' '.join(op.schema.fields)}"
        yield f"{op.name} takes {' '.join(group.name for group in op.schema.operands)}"


def command_api():
    for module in sorted(Path(pyopt.__file__).with_name("cli").glob("[a-z]*.py")):
        command = getattr(import_module(f"pyopt.cli.{module.stem}"), "main", None)
        if isinstance(command, click.Command):
            flags = [flag for p in command.params for flag in [*p.opts, *p.secondary_opts]]
            yield f"pyopt.cli.{module.stem} has {' '.join(f for f in flags if f[0] == '-')}"
    for name in registry.pass_names():
        options = registry.find_pass(name).defaults.items()
        yield f"--{name} has {' '.join(f'{k}={v!r}'.replace(' ', '') for k, v in options)}"


def lines():
    return sorted({line.strip() for line in [*python_api(), *dialect_api(), *command_api()]})


if __name__ == "__main__":
    print("\n".join(lines()))
