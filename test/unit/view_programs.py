"""Random functions that read and write a memref through a chain of subviews and reshapes."""

from math import prod
from random import Random

from vector_lowering_programs import Function, listed, vec

from pyopt.dialects.common.slices import Slice, without
from pyopt.dialects.memref.view_types import collapsed_type, expanded_type, subview_type
from pyopt.ir.layouts import has_unit_last_stride
from pyopt.ir.types import DYNAMIC, I32, MemRefType


class View:
    """A memref, with the sizes that it has at run time."""

    def __init__(self, f):
        self.f, self.sizes = f, [f.random.choice([1, 4, 6]) for _ in f.shape()]
        self.type = MemRefType.get(self.sizes, I32)
        self.name = f.arg(self.type)

    def maybe_hidden(self, numbers):
        """As a type states them, and as text: some are values that no fold can see through."""
        stated = [DYNAMIC if self.f.random.random() < 0.4 else number for number in numbers]
        return stated, [self.hidden(n) if s == DYNAMIC else n for n, s in zip(numbers, stated)]

    def hidden(self, number):
        one, known = [self.f.op(f"arith.constant {n} : index") for n in (1, number)]
        zero = self.f.op(f"arith.shrui {self.f.index(2)}, {one} : index")
        return self.f.op(f"arith.addi {known}, {zero} : index")

    def become(self, text, joiner, type, sizes):
        self.name = self.f.op(f"{text} : {self.type} {joiner} {type}")
        self.type, self.sizes = type, sizes

    def subview(self):
        random = self.f.random
        strides = [random.choice([1, 1, 2]) for _ in self.sizes]
        offsets = [random.randrange(min(size, 2)) for size in self.sizes]
        most = [-((o - n) // s) for n, o, s in zip(self.sizes, offsets, strides)]
        sizes = [random.choice([1, n, n]) for n in most]
        stated, texts = zip(*map(self.maybe_hidden, (offsets, sizes, strides)))
        dropped = [dim for dim, size in enumerate(stated[1]) if size == 1 and self.f.maybe()]
        lists = " ".join(f"[{listed(text)}]" for text in texts)
        type = subview_type(self.type, Slice(*stated), dropped)
        self.become(f"memref.subview {self.name}{lists}", "to", type, without(sizes, dropped))

    def expand(self):
        groups, sizes, stated, texts = [], [], [], []
        for size, old in zip(self.sizes, self.type.shape):
            outer = self.f.random.choice([n for n in range(1, size + 1) if size % n == 0])
            parts = [outer, size // outer] if self.f.maybe() else [size]
            shape, text = self.maybe_hidden(parts) if old == DYNAMIC else (parts, parts)
            if old == DYNAMIC and DYNAMIC not in shape:
                shape[0], text[0] = DYNAMIC, self.hidden(parts[0])
            groups.append(list(range(len(sizes), len(sizes) + len(parts))))
            sizes, stated, texts = sizes + parts, stated + shape, texts + text
        text = f"memref.expand_shape {self.name} {groups} output_shape [{listed(texts)}]"
        self.become(text, "into", expanded_type(self.type, stated, groups), sizes)

    def collapse(self):
        """Only of a whole buffer, which has no gaps."""
        cut = self.f.random.randrange(len(self.sizes))
        groups = [[*part] for part in (range(cut), range(cut, len(self.sizes))) if part]
        sizes = [prod(self.sizes[dim] for dim in group) for group in groups]
        type = collapsed_type(self.type, groups)
        self.become(f"memref.collapse_shape {self.name} {groups}", "into", type, sizes)

    def place(self, room=0):
        ends = [size - room * (dim == len(self.sizes) - 1) for dim, size in enumerate(self.sizes)]
        return f"{self.name}[{listed(map(self.f.index, ends))}]"


def access_through_views(f):
    view = View(f)
    if f.maybe():
        view.collapse()
    view.subview()
    for _ in range(2):
        if view.sizes:
            f.random.choice([view.subview, view.expand])()
    f.lines.append(f"memref.store {f.arg('i32')}, {view.place()} : {view.type}")
    if not view.sizes or view.sizes[-1] < 2:
        return f"memref.load {view.place()} : {view.type}", "i32"
    type = vec([2])
    if has_unit_last_stride(view.type) and f.maybe():
        return f"vector.load {view.place(1)} : {view.type}, {type}", type
    inside = f.maybe()
    read = f"vector.transfer_read {view.place(inside)}, {f.arg('i32')}"
    return f"{read} {{in_bounds = [{str(inside).lower()}]}} : {view.type}, {type}", type


def module(random: Random, count: int) -> str:
    functions = [Function(random) for _ in range(count)]
    return "".join(f.text(f"f{n}", *access_through_views(f)) for n, f in enumerate(functions))


def generate(random: Random) -> str:
    return module(random, 1)
