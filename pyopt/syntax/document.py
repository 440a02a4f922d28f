"""A whole file: aliases, top-level ops and resources."""

from __future__ import annotations

from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.ir.locations import FileLocation, Location
from pyopt.syntax.parser import Parser

# The text of each entry, by section, group and key.
Metadata = dict[str, dict[str, dict[str, str]]]

_BYTECODE_MAGIC = b"ML\xefR".decode("utf-8", "surrogateescape")


class Document:
    """The top op, and the resources that pyopt only passes on."""

    def __init__(self, op: Operation, metadata: Metadata | None = None) -> None:
        self.op = op
        self.metadata = metadata or {}


def parse_document(p: Parser, implicit_module: bool = True) -> Document:
    """Read everything; this does not verify."""
    file = p.stream.source.file
    if p.stream.text.startswith(_BYTECODE_MAGIC):
        raise error(
            FileLocation.get(file, 0, 0),
            "this is MLIR bytecode; pyopt reads text, "
            "which `mlir-opt --mlir-print-op-generic` writes",
        )
    block = Block()
    metadata: Metadata = {}
    while token := p.peek():
        if len(token) > 1 and token[0] in "#!":
            _alias(p)
        elif p.accept("{-#"):
            if p.peek() != "#-}":
                p.comma_separated(lambda: _section(p, metadata))
            p.expect("#-}")
        else:
            block.insert(p.operation())
    _check_references(p)
    return Document(_top_op(p, block, FileLocation.get(file, 0, 0), implicit_module), metadata)


def _alias(p: Parser) -> None:
    name = p.peek()
    noun = "type" if name[0] == "!" else "attribute"
    if name in p.aliases:
        raise p.syntax_error(f"redefinition of {noun} alias id '{name[1:]}'")
    if "." in name:
        raise p.syntax_error(f"{noun} names with a '.' are reserved for dialect-defined names")
    p.pos += 1
    p.expect("=", f" in {noun} alias definition")
    p.aliases[name] = p.type() if name[0] == "!" else p.attribute()


def _section(p: Parser, metadata: Metadata) -> None:
    at, section = p.pos, p.keyword()
    if section not in ("dialect_resources", "external_resources"):
        raise p.syntax_error(f"unknown key '{section}' in file metadata dictionary", at)

    def group() -> None:
        name = p.keyword()
        p.expect(":")
        p.delimited("{}", lambda: entry(name))

    def entry(group: str) -> None:
        written, key = p.peek(), p.word_or_string()
        p.expect(":")
        if not (p.at_string() or p.peek() in ("true", "false")):
            raise p.syntax_error(f"expected a string or a boolean for key '{key}'")
        if (section, group) == ("dialect_resources", "builtin"):
            p.resource(key).text = p.take()
        else:
            metadata.setdefault(section, {}).setdefault(group, {})[written] = p.take()

    p.expect(":")
    p.delimited("{}", group)


def _check_references(p: Parser) -> None:
    undeclared = sorted([at for _, at in p.forward.values()])
    if undeclared:
        message = "use of undeclared SSA value name"
        raise DiagnosticError(*[Diagnostic("error", p.loc(at), message) for at in undeclared])
    for name, location in p.aliased_locations.items():
        target = p.aliases.get(name)
        if target is None:
            raise error(location.written, "operation location alias was never defined")
        if not isinstance(target, Location):
            raise error(location.written, f"expected location, but found '{target}'")
        location.target = target
    p.check_labels()


def _top_op(p: Parser, block: Block, loc: Location, implicit_module: bool) -> Operation:
    module = p.find_op("builtin.module")
    assert module is not None
    only = block.first if block.first is block.last else None
    if only is not None and (only.definition is module or not implicit_module):
        only.detach()
        return only
    if not implicit_module:
        raise error(
            loc, f"source must contain a single top-level operation, found: {len(block.ops)}"
        )
    wrapper: Operation = module.create(loc, regions=[Region(block)])
    return wrapper
