"""Writes the decorations and execution modes that a front end gave as metadata.

    @x = global i32 0, !spirv.Decorations !{!{i32 21}}    ->    OpDecorate %x Volatile

Each is written, with the capability and the extension that it needs, or is an error.
"""

from collections.abc import Mapping, Sequence

from pyopt.translate import correspondence as names
from pyopt.translate.llvm.module import Function, Node, Scalar
from pyopt.translate.spirv.grammar import CAPABILITY, DECORATION, Table
from pyopt.translate.spirv.stream import WORD_MASK, string_words
from pyopt.translate.to_spirv.writer import Writer


def write_decorations(w: Writer, target: int, metadata: Mapping[str, Node]) -> None:
    """These come before the target's other decorations, which give way to them."""
    for kind, node in metadata.items():
        if kind == names.DECORATIONS:
            _decorate(w, target, node)
        elif kind.startswith("spirv.") and kind != names.PARAMETER_DECORATIONS:
            raise w.error(f"unsupported metadata '!{kind}'")


def write_parameter_decorations(w: Writer, function: Function, targets: Sequence[int]) -> None:
    if names.PARAMETER_DECORATIONS in function.metadata:
        lists = entries(w, function.metadata[names.PARAMETER_DECORATIONS])
        if len(lists) != len(targets):
            raise w.error(f"'!{names.PARAMETER_DECORATIONS}' must have a node for each parameter")
        for target, node in zip(targets, lists):
            _decorate(w, target, node)


def _decorate(w: Writer, target: int, node: Node) -> None:
    for entry in entries(w, node):
        name, words = read_entry(w, DECORATION, entry.operands)
        w.decorate(target, name, *words)


def entries(w: Writer, node: Node) -> list[Node]:
    found = [operand for operand in node.operands if isinstance(operand, Node)]
    if len(found) < len(node.operands):
        raise w.error("the metadata for SPIR-V must be a list of nodes")
    return found


def read_entry(w: Writer, table: Table, entry: Sequence[object]) -> tuple[str, list[int]]:
    """The name and the operand words of a decoration or an execution mode, which is enabled."""
    number, *operands = entry or [None]
    if not isinstance(number, Scalar) or number.bits not in table.names:
        which = f" {number.bits}" if isinstance(number, Scalar) else ""
        raise w.error(f"unknown {table.kind}{which} in the metadata")
    name = table.names[number.bits]
    kinds = table.operands[name]
    if any(kind.startswith("Id") for kind in kinds) or not enable(w, table, name):
        extensions = [e for e in _extensions_for(table, name) if e not in w.target.extensions]
        way_out = f" without {extensions[0]}" if extensions else ""
        raise w.error(f"the {table.kind} {name} is unsupported{way_out}")
    if len(operands) != len(kinds):
        raise w.error(f"the {table.kind} {name} takes {len(kinds)} operands")
    words: list[int] = []
    for kind, operand in zip(kinds, operands):
        if kind == "LiteralString" and isinstance(operand, str):
            words += string_words(operand)
        elif kind != "LiteralString" and isinstance(operand, Scalar) and operand.bits <= WORD_MASK:
            words.append(operand.bits)
        else:
            raise w.error(f"the {table.kind} {name} takes a {kind}")
    return name, words


def enable(w: Writer, table: Table, name: str) -> bool:
    """Declare what `name` needs. False if a kernel for this target cannot have it."""
    version, capabilities, extensions = table.requirements(name)
    allowed = [extension for extension in extensions if extension in w.target.extensions]
    is_core = version is not None and version <= w.target.version
    # What an extension adds may name only the capability that comes with it.
    if name == "Shader" or not (is_core or allowed or (version is None and not extensions)):
        return False
    if capabilities and w.capabilities.isdisjoint(capabilities):
        capability = next((c for c in capabilities if enable(w, CAPABILITY, c)), None)
        if capability is None:
            return False
        w.capabilities.add(capability)
    if version is not None and is_core:
        w.require_version(version, name)
    else:
        w.extensions.update(allowed[:1])
    return True


def _extensions_for(table: Table, name: str) -> list[str]:
    _, capabilities, extensions = table.requirements(name)
    return extensions or [e for c in capabilities for e in CAPABILITY.requirements(c).extensions]
