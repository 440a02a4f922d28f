"""A whole file: aliases, top-level ops and resources."""

from __future__ import annotations

from typing import Any

from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.ir.locations import Location
from pyopt.syntax.expansion import Expansion
from pyopt.syntax.parser import Parser
from pyopt.syntax.resources import Metadata, parse_metadata


class Document:
    """The top op, and the resources that pyopt only passes on."""

    def __init__(self, op: Operation, metadata: Metadata | None = None) -> None:
        self.op = op
        self.metadata = metadata or {}


def parse_document(p: Parser, implicit_module: bool = True) -> Document:
    """Read everything; this does not verify."""
    block = Block()
    metadata: Metadata = {}
    expansion = Expansion(p.stream.text)
    while token := p.peek():
        if len(token) > 1 and token[0] in "#!":
            _alias(p, expansion)
        elif p.accept("{-#"):
            parse_metadata(p, metadata)
        else:
            block.insert(p.operation())
    _check_references(p)
    p.stream.items.clear()
    module = p.find_op("builtin.module")
    assert module is not None
    return Document(top_op(module, block, p.stream.source.origin(), implicit_module), metadata)


def _alias(p: Parser, expansion: Expansion) -> None:
    at, name = p.pos, p.peek()
    noun = "type" if name[0] == "!" else "attribute"
    if name in p.aliases:
        raise p.syntax_error(f"redefinition of {noun} alias id '{name[1:]}'")
    if "." in name:
        raise p.syntax_error(f"{noun} names with a '.' are reserved for dialect-defined names")
    p.pos += 1
    p.expect("=", f" in {noun} alias definition")
    p.aliases[name] = p.type() if name[0] == "!" else p.attribute()
    excess = expansion.add(name, p.aliases[name])
    if excess:
        raise p.syntax_error(excess, at)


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


def top_op(module: OpDef[Any], block: Block, loc: Location, implicit_module: bool) -> Operation:
    """The one op of `block`, or a new `module` around its ops."""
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
