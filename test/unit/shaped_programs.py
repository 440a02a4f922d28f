"""Random chains of slices, casts, reshapes and pads, which hide some of their sizes.

Each program is defined on its one input: `@main(%input, %hidden...)`, where `%hiddenN` is N.
"""

from itertools import pairwise
from math import prod

from pyopt.dialects.common.reassociation import collapse_shape
from pyopt.dialects.common.slices import Slice, without
from pyopt.dialects.memref import view_types
from pyopt.ir.types import DYNAMIC, I32, MemRefType, TensorType


class Chain:
    """`name`, `shape` and `type` are those of the newest array; `shape` is the run-time one."""

    def __init__(self, random):
        self.random = random
        self.lines = []
        self.hidden = set()
        self.name = "%input"
        self.shape = self.input_shape = [random.randint(1, 4) for _ in range(random.randint(1, 3))]
        self.type = self.input_type = self.array_type(self.blur(self.shape))
        for _ in range(random.randint(2, 6)):
            random.choice(self.steps())()

    def finish(self):
        """The program's text, and the arguments to run it on."""
        sizes = [
            self.emit(f"{self.dialect}.dim {self.name}, {self.constant(dim)} : {self.type}")
            for dim in range(len(self.shape))
        ]
        types = ", ".join([str(self.type), *["index"] * len(sizes)])
        hidden = sorted(self.hidden)
        parameters = [f"%input: {self.input_type}", *[f"%hidden{n}: index" for n in hidden]]
        lines = [
            f"func.func @main({', '.join(parameters)}) -> ({types}) {{",
            *self.lines,
            f"return {', '.join([self.name, *sizes])} : {types}",
            "}",
        ]
        return "\n".join(lines), [numbered(self.input_shape), *hidden]

    def with_caller(self):
        """The program's text, with a `@caller` that passes the right sizes on every input."""
        text, _ = self.finish()
        static, hidden = self.array_type(self.input_shape), sorted(self.hidden)
        inputs = ", ".join([str(self.input_type), *["index"] * len(hidden)])
        types = ", ".join([str(self.type), *["index"] * len(self.shape)])
        results = ", ".join(f"%r{i}" for i in range(len(self.shape) + 1))
        arguments = ", ".join(["%input", *[f"%hidden{n}" for n in hidden]])
        lines = [
            text.replace("@main", "private @main"),
            f"func.func @caller(%static: {static}) -> ({types}) {{",
            f"%input = {self.dialect}.cast %static : {static} to {self.input_type}",
            *[f"%hidden{n} = arith.constant {n} : index" for n in hidden],
            f"{results} = call @main({arguments}) : ({inputs}) -> ({types})",
            f"return {results} : {types}",
            "}",
        ]
        return "\n".join(lines)

    def emit(self, text):
        self.lines.append(f"%{len(self.lines)} = {text}")
        return f"%{len(self.lines) - 1}"

    def advance(self, text, shape, type):
        self.name, self.shape, self.type = self.emit(f"{text} {type}"), shape, type

    def constant(self, number):
        return self.emit(f"arith.constant {number} : index")

    def value(self, number):
        if self.random.random() < 0.7:
            return self.constant(number)
        self.hidden.add(number)
        return f"%hidden{number}"

    def blur(self, numbers):
        return [self.random.choice([number, DYNAMIC]) for number in numbers]

    def listed(self, numbers, static):
        texts = [self.value(n) if s == DYNAMIC else str(n) for n, s in zip(numbers, static)]
        return f"[{', '.join(texts)}]"

    def pick_slice(self):
        """Its text, its sizes, what its text states, and the dimensions that it drops."""
        entries = []
        for extent in self.shape:
            stride = self.random.choice([1, 1, 2])
            offset = self.random.choice([0, self.random.randrange(extent)])
            most = (extent - 1 - offset) // stride + 1
            entries.append(
                (offset, self.random.choice([most, self.random.randint(1, most)]), stride)
            )
        numbers = list(zip(*entries))
        static = Slice(*map(self.blur, numbers))
        dropped = [
            d for d, size in enumerate(static.sizes) if size == 1 and self.random.randrange(2)
        ]
        dropped = dropped[: len(self.shape) - 1]
        text = " ".join(map(self.listed, numbers, static))
        return text, without(numbers[1], dropped), static, dropped

    def pick_groups(self, rank):
        cuts = [cut for cut in range(1, rank) if self.random.randrange(2)]
        return [list(range(start, end)) for start, end in pairwise([0, *cuts, rank])]

    def cast(self):
        type = self.type.with_shape(self.blur(self.shape))
        self.advance(f"{self.dialect}.cast {self.name} : {self.type} to", self.shape, type)

    def collapse(self):
        groups = self.pick_groups(len(self.shape))
        self.advance(
            f"{self.dialect}.collapse_shape {self.name} {groups} : {self.type} into",
            collapse_shape(self.shape, groups),
            self.type.with_shape(collapse_shape(self.type.shape, groups)),
        )

    def expand(self):
        shape, static, groups = [], [], []
        for size, stated in zip(self.shape, self.type.shape):
            factor = self.random.choice([n for n in range(1, size + 1) if size % n == 0])
            parts = self.random.choice([[size], [factor, size // factor]])
            known = self.blur(parts) if stated == DYNAMIC else parts
            if stated == DYNAMIC and DYNAMIC not in known:
                known[self.random.randrange(len(known))] = DYNAMIC
            groups.append(list(range(len(shape), len(shape) + len(parts))))
            shape += parts
            static += known
        output = f"output_shape {self.listed(shape, static)}"
        text = f"{self.dialect}.expand_shape {self.name} {groups} {output} : {self.type} into"
        self.advance(text, shape, self.type.with_shape(static))


class TensorChain(Chain):
    dialect = "tensor"

    def array_type(self, shape):
        return TensorType.get(shape, I32)

    def steps(self):
        growing = [self.pad, self.concat] if prod(self.shape) < 40 else []
        return [self.cast, self.extract, self.insert, self.collapse, self.expand, *growing]

    def extract(self):
        text, shape, static, dropped = self.pick_slice()
        type = self.array_type(without(static.sizes, dropped))
        self.advance(f"tensor.extract_slice {self.name}{text} : {self.type} to", shape, type)

    def insert(self):
        text, shape, static, dropped = self.pick_slice()
        exact, type = self.array_type(shape), self.array_type(without(static.sizes, dropped))
        part = self.emit(f"arith.constant dense<{numbered(shape, 100)}> : {exact}")
        part = self.emit(f"tensor.cast {part} : {exact} to {type}")
        insert = f"tensor.insert_slice {part} into {self.name}{text} : {type} into"
        self.advance(insert, self.shape, self.type)

    def pad(self):
        low, high = ([self.random.choice([0, 0, 1, 2]) for _ in self.shape] for _ in range(2))
        static_low, static_high = self.blur(low), self.blur(high)
        shape = list(map(sum, zip(self.shape, low, high)))
        parts = zip(self.type.shape, static_low, static_high)
        static = [
            self.random.choice([size, DYNAMIC]) if DYNAMIC in part else size
            for size, part in zip(shape, parts)
        ]
        fill = self.emit(f"arith.constant {self.random.choice([-1, -1, -2])} : i32")
        indices = ", ".join(f"%i{dim}: index" for dim in range(len(shape)))
        self.advance(
            f"tensor.pad {self.name} low{self.listed(low, static_low)}"
            f" high{self.listed(high, static_high)}"
            f" {{ ^bb0({indices}): tensor.yield {fill} : i32 }} : {self.type} to",
            shape,
            self.array_type(static),
        )

    def concat(self):
        first, first_type = self.name, self.type
        self.cast()
        dim = self.random.randrange(len(self.shape))
        shape = [size * (2 if d == dim else 1) for d, size in enumerate(self.shape)]
        text = f"tensor.concat dim({dim}) {first}, {self.name} : ({first_type}, {self.type}) ->"
        self.advance(text, shape, self.array_type(self.blur(shape)))


class MemRefChain(Chain):
    dialect = "memref"

    def array_type(self, shape):
        return MemRefType.get(shape, I32)

    def steps(self):
        reshapes = [self.collapse, self.expand] * 2 if self.type.layout is None else []
        return [self.cast, self.forget_layout, self.subview, self.transpose, *reshapes]

    def forget_layout(self):
        layout = view_types.strided_layout(self.type)
        offset, *strides = self.blur([layout.offset, *layout.strides])
        type = view_types.strided_view(self.type, self.type.shape, strides, offset)
        self.advance(f"memref.cast {self.name} : {self.type} to", self.shape, type)

    def subview(self):
        text, shape, static, dropped = self.pick_slice()
        type = view_types.subview_type(self.type, static, dropped)
        self.advance(f"memref.subview {self.name}{text} : {self.type} to", shape, type)

    def transpose(self):
        dims = self.random.sample(range(len(self.shape)), len(self.shape))
        before, after = (", ".join(f"d{dim}" for dim in order) for order in (sorted(dims), dims))
        self.advance(
            f"memref.transpose {self.name} ({before}) -> ({after}) : {self.type} to",
            [self.shape[dim] for dim in dims],
            view_types.transposed_type(self.type, dims),
        )


def numbered(shape, start=0):
    """Nested lists of consecutive numbers."""
    if not shape:
        return start
    return [numbered(shape[1:], start + row * prod(shape[1:])) for row in range(shape[0])]
