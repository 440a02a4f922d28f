"""A program's data flow for Graphviz: a node for each op, and a cluster around its regions."""

from __future__ import annotations

from pyopt.ir.core import Operation, Value
from pyopt.ir.types import format_types


def op_graph(root: Operation, longest_line: int) -> str:
    graph = _Graph(longest_line)
    graph.add(root, "  ")
    edges = [
        f"  {graph.nodes[value]} -> {graph.nodes[op]};"
        for op in root.walk()
        for value in op.operands
        if value in graph.nodes
    ]
    return "\n".join(["digraph G {", "  node [shape = box];", *graph.lines, *edges, "}"])


class _Graph:
    def __init__(self, longest_line: int) -> None:
        self.longest_line = max(longest_line, 4)
        self.nodes: dict[Operation | Value, str] = {}
        self.lines: list[str] = []

    def add(self, op: Operation, indent: str) -> None:
        title = f"{op.name} : {format_types(op.result_types, str)}" if op.results else op.name
        attrs = [f"{name} = {attr}" for name, attr in sorted(op.attrs.items())]
        inner = indent
        if op.regions:
            self.lines.append(f"{indent}subgraph cluster_{len(self.lines)} {{")
            inner += "  "
        self._node([op, *op.results], [title, *attrs], inner, "")
        for block in [block for region in op.regions for block in region.blocks]:
            for argument in block.args:
                label = f"argument {argument.index} : {argument.type}"
                self._node([argument], [label], inner, ", shape = ellipse")
            for nested in block.ops:
                self.add(nested, inner)
        if op.regions:
            self.lines.append(indent + "}")

    def _node(
        self, owners: list[Operation | Value], label: list[str], indent: str, style: str
    ) -> None:
        name = f"n{len(self.lines)}"
        self.nodes.update(dict.fromkeys(owners, name))
        text = "\\n".join([_escaped(self._shortened(line)) for line in label])
        self.lines.append(f'{indent}{name} [label = "{text}"{style}];')

    def _shortened(self, line: str) -> str:
        return line if len(line) <= self.longest_line else line[: self.longest_line - 3] + "..."


def _escaped(text: str) -> str:
    """Graphviz reads backslash codes and HTML entities in a label."""
    printable = "".join([c if c.isprintable() else repr(c)[1:-1] for c in text])
    return printable.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
