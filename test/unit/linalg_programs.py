"""Random chains of linalg ops on tensors, among the tensor ops that they are rewritten with."""

from math import prod

from shaped_programs import TensorChain

from pyopt.dialects.common.slices import without
from pyopt.ir.types import DYNAMIC


class LinalgChain(TensorChain):
    def steps(self):
        same_size = [self.fill, self.copy, self.add, self.transpose, self.reduce, self.cast]
        growing = [self.broadcast, self.pack, self.pack, self.embed, self.pad, self.concat]
        is_small = prod(self.shape) < 40 and len(self.shape) < 5
        return [*same_size, self.extract, self.collapse, *growing * is_small]

    def number(self):
        return self.emit(f"arith.constant {self.random.choice([-1, -1, -2])} : i32")

    def dest(self, shape, static):
        """The name and type of a tensor to write into, which may be a fill or a cast."""
        sharp = [
            size if self.random.randrange(3) else stated for size, stated in zip(shape, static)
        ]
        sizes = ", ".join(self.value(size) for size, s in zip(shape, sharp) if s == DYNAMIC)
        first, type = self.array_type(sharp), self.array_type(static)
        name = self.emit(f"tensor.empty({sizes}) : {first}")
        name = self.emit(
            f"linalg.fill ins({self.number()} : i32) outs({name} : {first}) -> {first}"
        )
        return self.emit(f"tensor.cast {name} : {first} to {type}"), type

    def fill(self):
        text = f"linalg.fill ins({self.number()} : i32) outs({self.name} : {self.type}) ->"
        self.advance(text, self.shape, self.type)

    def named(self, op, arity):
        dest, type = self.dest(self.shape, self.blur(self.shape))
        ins = f"{', '.join([self.name] * arity)} : {', '.join([str(self.type)] * arity)}"
        self.advance(f"linalg.{op} ins({ins}) outs({dest} : {type}) ->", self.shape, type)

    def copy(self):
        self.named("copy", 1)

    def add(self):
        self.named("add", 2)

    def primitive(self, op, ending, shape, static):
        dest, type = self.dest(shape, static)
        name = self.emit(
            f"linalg.{op} ins({self.name} : {self.type}) outs({dest} : {type}) {ending}"
        )
        self.name, self.shape, self.type = name, shape, type

    def shuffled(self, count):
        return self.random.sample(range(len(self.shape)), count)

    def transpose(self):
        order = self.shuffled(len(self.shape))
        shape, static = ([sizes[dim] for dim in order] for sizes in (self.shape, self.type.shape))
        self.primitive("transpose", f"permutation = {order}", shape, static)

    def reduce(self):
        dims = self.shuffled(min(len(self.shape) - 1, 1))
        shape, static = without(self.shape, dims), without(self.type.shape, dims)
        self.primitive("reduce { arith.addi }", f"dimensions = {dims}", shape, static)

    def broadcast(self):
        shape, static, rank = list(self.shape), list(self.type.shape), len(self.shape)
        count = self.random.randint(0, 2)
        dims = self.random.sample(range(rank + count), count)
        for dim in sorted(dims):
            shape.insert(dim, self.random.randint(1, 3))
            static.insert(dim, *self.blur([shape[dim]]))
        self.primitive("broadcast", f"dimensions = {dims}", shape, static)
        self.random.choice([self.transpose, self.cast])()

    def pack(self):
        """Packs, and then may unpack, with or without the end of the last tile, and pack again."""
        dims = self.shuffled(self.random.randint(1, min(len(self.shape), 2)))
        order, tiles = self.shuffled(len(self.shape)), [self.random.randint(1, 3) for _ in dims]
        static_tiles, plain, tile_of = self.blur(tiles), self.shape, dict(zip(dims, tiles))
        counts = [-(-plain[dim] // tile_of.get(dim, 1)) for dim in order]
        tiling = (
            f"outer_dims_perm = {order} inner_dims_pos = {dims}"
            f" inner_tiles = {self.listed(tiles, static_tiles)}"
        )

        def relayout(op, padding, shape, static):
            dest, type = self.dest(shape, static)
            text = f"linalg.{op} {self.name} {padding} {tiling} into {dest} : {self.type} ->"
            self.advance(text, shape, type)

        def pack():
            is_full = all(self.shape[dim] % tile == 0 for dim, tile in tile_of.items())
            padding = (
                ""
                if is_full and self.random.randrange(3)
                else f"padding_value({self.number()} : i32)"
            )
            relayout("pack", padding, counts + tiles, static_counts + static_tiles)

        def unpack():
            shape = list(plain)
            for dim, tile in tile_of.items():
                shape[dim] -= self.random.choice([0, (shape[dim] - 1) % tile])
            static = [DYNAMIC if n == DYNAMIC else size for n, size in zip(static_plain, shape)]
            relayout("unpack", "", shape, static)

        static_counts, static_plain = self.blur(counts), self.type.shape
        for step in [pack, unpack, pack][: self.random.randint(1, 3)]:
            step()

    def embed(self):
        """Pads, and inserts the result into a larger tensor."""
        self.pad()
        strides, offsets = ([self.random.randint(low, 2) for _ in self.shape] for low in (1, 0))
        shape = [start + size * step for start, size, step in zip(offsets, self.shape, strides)]
        dest, type = self.dest(shape, self.blur(shape))
        slice = f"{offsets} {self.listed(self.shape, self.type.shape)} {strides}"
        self.advance(
            f"tensor.insert_slice {self.name} into {dest}{slice} : {self.type} into", shape, type
        )
