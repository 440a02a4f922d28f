"""Random hints on the loops of random control-flow graphs survive the trip through SPIR-V."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st
from translate_tools import TRIPLE, khronos, needs, to_llvm, to_spirv, validate

from pyopt.translate.llvm.module import Node, Scalar, instructions, phis, terminator
from pyopt.translate.llvm.parser import parse_module

ARRAYS = "parallel_access_indices"
WORDS = st.integers(0, 2**32 - 1).map(lambda n: (n,))
LONGS = st.integers(0, 2**64 - 2).map(lambda n: (n,))
FLAG = st.just(())

# Hints that do not contradict each other: one entry of each list, or none.
CHOICES = [
    [
        ("unroll.enable", FLAG),
        ("unroll.disable", FLAG),
        ("unroll.full", FLAG),
        ("unroll.count", WORDS),
    ],
    [("coalesce.enable", FLAG), ("coalesce.count", WORDS.filter(any))],
    [("ivdep.enable", FLAG)],
    [("ivdep.safelen", WORDS)],
    [("ii.count", WORDS)],
    [("max_concurrency.count", WORDS)],
    [("intel.pipelining.enable", st.sampled_from([(0,), (1,)]))],
    [("max_interleaving.count", WORDS)],
    [("intel.speculated.iterations.count", WORDS)],
    [("fusion.disable", FLAG)],
    [("intel.max_reinvocation_delay.count", WORDS)],
]
# The published grammar gives these too few words, so spirv-val cannot judge them.
UNJUDGED_CHOICES = [
    [(ARRAYS, FLAG | WORDS.filter(any))],
    *([(f"intel.loopcount_{kind}", LONGS)] for kind in ("min", "max", "avg")),
]


def reachable(graph, without=None):
    seen, pending = set(), [0]
    while pending:
        block = pending.pop()
        if block not in seen and block != without:
            seen.add(block)
            pending += graph[block]
    return seen


def closed_loops(graph):
    """The header of the innermost loop that each latch closes, by the definition of dominance."""
    blocks = reachable(graph)
    dominated = {header: blocks - reachable(graph, header) for header in blocks}
    headers = {block: [h for h in graph[block] if block in dominated[h]] for block in blocks}
    return {
        latch: min(found, key=lambda header: len(dominated[header]))
        for latch, found in headers.items()
        if found
    }


@st.composite
def hinted_graphs(draw, choices):
    """Each block returns, jumps, branches or switches to any blocks but the entry."""
    size = draw(st.integers(2, 9))
    targets = st.lists(st.integers(1, size - 1), max_size=3)
    graph = {0: [1]} | {block: draw(targets) for block in range(1, size)}
    graph[draw(st.sampled_from(sorted(reachable(graph) - {0})))].append(1)
    graph = {block: graph[block] for block in sorted(reachable(graph))}
    hints = {}
    for header in sorted(set(closed_loops(graph).values())):
        picked = draw(st.lists(st.sampled_from(choices), unique_by=id))
        pairs = [draw(st.sampled_from(options)) for options in picked]
        hints[header] = {name: draw(values) for name, values in pairs}
    return graph, hints, [0, *draw(st.permutations(list(graph)[1:]))]


def module_text(graph, hints, order):
    """The phi of each block receives the number of the block that it is entered from."""
    lines = [TRIPLE, "define spir_kernel void @k(i1 %c, i32 %s, i32 addrspace(1)* %a) {"]
    closed = closed_loops(graph)
    for block in order:
        lines.append(f"b{block}:")
        sources = [f"[{b}, %b{b}]" for b in graph for target in graph[b] if target == block]
        if sources:
            lines.append(f"%from{block} = phi i32 {', '.join(sources)}")
        if ARRAYS in hints.get(block, ()):
            access = "getelementptr i32, i32 addrspace(1)* %a, i32 %s"
            lines.append(f"%p{block} = {access}, !llvm.index.group !{100 + block}")
        labels = [f"label %b{target}" for target in graph[block]]
        if len(labels) > 2:
            cases = " ".join(f"i32 {n}, {label}" for n, label in enumerate(labels[1:]))
            branch = f"switch i32 %s, {labels[0]} [{cases}]"
        else:
            branch = ["ret void", "br {}", "br i1 %c, {}, {}"][len(labels)].format(*labels)
        lines.append(branch + (f", !llvm.loop !{closed[block]}" if block in closed else ""))
    lines.append("}")
    for header, chosen in hints.items():
        nodes = [f"!{header}"]
        for name, values in chosen.items():
            type = "i64" if "loopcount" in name else "i32"
            group = [f"!{100 + header}"] * (name == ARRAYS)
            operands = [f'!"llvm.loop.{name}"', *group, *(f"{type} {v}" for v in values)]
            nodes.append(f"!{{{', '.join(operands)}}}")
        lines += [
            f"!{header} = distinct !{{{', '.join(nodes)}}}",
            f"!{100 + header} = distinct !{{}}",
        ]
    return "\n".join(lines)


def hints_in(loop_id, header):
    found = {}
    for node in loop_id.operands[1:]:
        if isinstance(node.operands[0], Node):
            (node,) = node.operands
        name = node.operands[0].removeprefix("llvm.loop.")
        if name == ARRAYS:
            (access,) = [op for op in instructions(header) if op.name == "getelementptr"]
            marked = access.metadata["llvm.index.group"]
            assert node.operands[1] in (marked.operands or [marked])
        found[name] = tuple(node.integers())
    return found


def follow(source, target, numbers):
    """Cross the blocks that the translation added: the block reached, and what its phi receives."""
    values = {}
    while True:
        for phi in phis(target):
            value = phi.operands[phi.incoming.index(source)]
            received = values[phi.result] = (
                value.bits if isinstance(value, Scalar) else values[value]
            )
        if target in numbers:
            return numbers[target], received
        source, (target,) = target, target.successors


def assert_unchanged(text, graph, hints):
    module = parse_module(text, "back.ll")
    blocks = module.functions[0].body.blocks
    numbers = {block: int(name[1:]) for block, name in module.block_names.items()}
    for block, number in numbers.items():
        if len(block.successors) == 1 < len(graph[number]):  # its switch has moved
            (block,) = block.successors
        edges = [follow(block, target, numbers) for target in block.successors]
        assert edges == [(target, number) for target in graph[number]]

    closed = closed_loops({n: list(map(blocks.index, b.successors)) for n, b in enumerate(blocks)})
    found = {}
    for index, block in enumerate(blocks):
        if loop_id := terminator(block).metadata.get("llvm.loop"):
            header = blocks[closed[index]]
            assert numbers[header] not in found, "a loop has one latch"
            found[numbers[header]] = hints_in(loop_id, header)
    assert found == {header: chosen for header, chosen in hints.items() if chosen}


@settings(max_examples=300, derandomize=True, deadline=None)
@given(hinted_graphs(CHOICES + UNJUDGED_CHOICES))
def test_hints_and_edges_come_back(case):
    graph, hints, _ = case
    assert_unchanged(to_llvm(to_spirv(module_text(*case))), graph, hints)


def assert_accepted(binary):
    validate(binary)
    khronos("-r", data=binary)


@needs("spirv-val", "llvm-spirv-15")
@settings(max_examples=150, derandomize=True, deadline=None)
@given(hinted_graphs(CHOICES))
def test_modules_are_valid(case):
    assert_accepted(to_spirv(module_text(*case)))


@needs("spirv-val", "llvm-spirv-15")
@settings(max_examples=80, derandomize=True, deadline=None)
@given(hinted_graphs(CHOICES))
def test_latches_with_hints_of_their_own_all_keep_them(case):
    def own_hint(mark):
        return f'!llvm.loop !{{!{{!"llvm.loop.ii.count", i32 {mark.start()}}}}}'

    def counts(text):
        return sorted(re.findall(r'ii.count", i32 (\d+)', text))

    graph, _, order = case
    text = re.sub(r"!llvm.loop !\d+", own_hint, module_text(graph, {}, order))
    binary = to_spirv(text)
    assert_accepted(binary)
    assert counts(to_llvm(binary)) == counts(text)
