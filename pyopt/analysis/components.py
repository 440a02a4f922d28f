"""The strongly connected components of a graph, by Tarjan's method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node")


def components(successors: Mapping[Node, Sequence[Node]]) -> Iterator[list[Node]]:
    """Each comes after those that it leads to."""
    lowest: dict[Node, int] = {}  # the earliest place on `stack` that each node reaches
    stack: list[Node] = []
    path: list[tuple[Node, int, Iterator[Node]]] = []

    def enter(node: Node) -> None:
        lowest[node] = len(stack)
        path.append((node, len(stack), iter(successors[node])))
        stack.append(node)

    for start in successors:
        if start not in lowest:
            enter(start)
        while path:
            node, place, remaining = path[-1]
            unseen = next((other for other in remaining if other not in lowest), None)
            if unseen is not None:
                enter(unseen)
                continue
            path.pop()
            lowest[node] = min([place, *[lowest[other] for other in successors[node]]])
            if lowest[node] == place:
                component = stack[place:][::-1]
                del stack[place:]
                lowest.update(dict.fromkeys(component, len(successors)))
                yield component
