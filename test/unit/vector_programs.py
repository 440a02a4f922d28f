"""Random chains of vector ops, each of which feeds the next, so that folds meet their producers."""

import random
from math import prod
from typing import NamedTuple


class Val(NamedTuple):
    name: str
    shape: tuple | None  # None is a scalar
    element: str = "i32"

    @property
    def type(self):
        return vector_type(self.shape, self.element)


def vector_type(shape, element="i32", kind="vector"):
    if shape is None:
        return element
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def nested(numbers, shape):
    if not shape:
        return str(numbers[0])
    step = len(numbers) // shape[0]
    rows = [nested(numbers[at : at + step], shape[1:]) for at in range(0, len(numbers), step)]
    return f"[{', '.join(rows)}]"


class Chain:
    """`text` is a function of `arguments` that returns the end of the chain."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []
        self.arguments = []
        self.seen = []
        self.element = "i1" if self.random.random() < 0.15 else "i32"
        value = self.mask(self.shape()) if self.element == "i1" else self.fresh(self.shape())
        for _ in range(self.random.randint(1, 4)):
            self.seen.append(value)
            value = self.step(value)
        self.result = value
        parameters = ", ".join(f"{argument.name}: {argument.type}" for argument in self.arguments)
        body = "".join(f"  {line}\n" for line in self.lines)
        self.text = (
            f"func.func @chain{seed}({parameters}) -> {value.type} {{\n"
            f"{body}  return {value.name} : {value.type}\n}}\n"
        )

    def step(self, value):
        steps = [self.broadcast, self.insert_into]
        if value.shape is not None:
            steps += [self.extract, self.extract, self.insert, self.shape_cast, self.transpose]
            steps += [self.reassemble, self.gather_lanes]
        if value.shape:
            steps += [self.slice, self.slice, self.insert_slice, self.shuffle, self.fill]
            steps += [self.reduce, self.through_tensor, self.through_tensor]
        return self.random.choice(steps)(value)

    # Operands

    def emit(self, text, shape, element=None):
        value = Val(f"%v{len(self.lines)}", shape, element or self.element)
        self.lines.append(f"{value.name} = {text.replace('RESULT', value.type)}")
        return value

    def shape(self, rank=None):
        rank = self.random.choice([1, 1, 2, 2, 2, 3]) if rank is None else rank
        return tuple(self.random.choice([1, 1, 2, 2, 3, 4]) for _ in range(rank))

    def argument(self, shape, element=None):
        self.arguments.append(Val(f"%a{len(self.arguments)}", shape, element or self.element))
        return self.arguments[-1]

    def index(self, number):
        return self.emit(f"arith.constant {number} : index", None, "index").name

    def fresh(self, shape):
        earlier = [value for value in self.seen if value.shape == shape]
        choice = self.random.random()
        if earlier and choice < 0.3:
            return self.random.choice(earlier)
        if choice < 0.7:
            return self.argument(shape)
        numbers = [self.random.randrange(2 if self.element == "i1" else 99) for _ in range(256)]
        if shape is None:
            return self.emit(f"arith.constant {numbers[0]} : RESULT", shape)
        literal = numbers[0] if choice < 0.8 else nested(numbers[: prod(shape)], shape)
        return self.emit(f"arith.constant dense<{literal}> : RESULT", shape)

    def mask(self, shape):
        if self.random.random() < 0.3:
            sizes = [self.random.randint(1, size) for size in shape]
            return self.emit(f"vector.constant_mask {sizes} : RESULT", shape, "i1")
        sizes = [
            self.index(self.random.randint(-1, size + 2))
            if self.random.random() < 0.7
            else self.argument(None, "index").name
            for size in shape
        ]
        return self.emit(f"vector.create_mask {', '.join(sizes)} : RESULT", shape, "i1")

    def position(self, shape):
        numbers = [self.random.randrange(size) for size in shape]
        return ", ".join(self.index(n) if self.random.random() < 0.1 else str(n) for n in numbers)

    # Steps

    def broadcast(self, value):
        stretched = [self.shape(1)[0] if size == 1 else size for size in value.shape or ()]
        shape = (*self.shape(self.random.randrange(3 if len(stretched) < 2 else 2)), *stretched)
        if prod(shape) > 64:
            return value
        return self.emit(f"vector.broadcast {value.name} : {value.type} to RESULT", shape)

    def extract(self, value):
        depth = self.random.randint(min(1, len(value.shape)), len(value.shape))
        return self.extract_at(value, self.position(value.shape[:depth]), depth)

    def extract_at(self, value, position, depth):
        text = f"vector.extract {value.name}[{position}] : RESULT from {value.type}"
        return self.emit(text, value.shape[depth:] or None)

    def insert_at(self, part, whole, position):
        text = f"vector.insert {part.name}, {whole.name}[{position}] : {part.type} into RESULT"
        return self.emit(text, whole.shape)

    def insert(self, value):
        depth = self.random.randint(min(1, len(value.shape)), len(value.shape))
        part = self.fresh(value.shape[depth:] or None)
        return self.insert_at(part, value, self.position(value.shape[:depth]))

    def insert_into(self, value):
        if value.shape == () or prod(value.shape or ()) > 32:
            return value
        outer = self.shape(1)
        whole = self.fresh((*outer, *(value.shape or ())))
        return self.insert_at(value, whole, self.position(outer))

    def fill(self, value):
        for row in self.random.sample(range(value.shape[0]), min(value.shape[0], 4)):
            value = self.insert_at(self.fresh(value.shape[1:] or None), value, row)
        return value

    def shape_cast(self, value):
        shape, rest = [], prod(value.shape)
        for _ in range(self.random.randrange(3)):
            shape.append(self.random.choice([n for n in (1, 2, 3, 4) if rest % n == 0]))
            rest //= shape[-1]
        shape.append(rest)
        self.random.shuffle(shape)
        return self.emit(f"vector.shape_cast {value.name} : {value.type} to RESULT", tuple(shape))

    def transpose(self, value):
        order = self.random.sample(range(len(value.shape)), len(value.shape))
        text = f"vector.transpose {value.name}, {order} : {value.type} to RESULT"
        return self.emit(text, tuple(value.shape[axis] for axis in order))

    def window(self, shape):
        sizes = [self.random.choice([1, size, self.random.randint(1, size)]) for size in shape]
        return [self.random.randint(0, whole - size) for whole, size in zip(shape, sizes)], sizes

    def slice(self, value):
        count = self.random.choice([len(value.shape), self.random.randint(1, len(value.shape))])
        offsets, sizes = self.window(value.shape[:count])
        attrs = f"{{offsets = {offsets}, sizes = {sizes}, strides = {[1] * count}}}"
        text = f"vector.extract_strided_slice {value.name} {attrs} : {value.type} to RESULT"
        return self.emit(text, (*sizes, *value.shape[count:]))

    def insert_slice(self, value):
        offsets, sizes = self.window(value.shape)
        part = self.fresh(tuple(sizes[self.random.choice([0, 0, len(sizes) - 1]) :]))
        attrs = f"{{offsets = {offsets}, strides = {[1] * len(part.shape)}}}"
        operands = f"{part.name}, {value.name}"
        text = f"vector.insert_strided_slice {operands} {attrs} : {part.type} into RESULT"
        return self.emit(text, value.shape)

    def shuffle(self, value):
        other, rows = self.fresh(value.shape), value.shape[0]
        picks = [self.random.randrange(2 * rows) for _ in range(self.random.randint(1, 3))]
        interleaved = [row + half for row in range(rows) for half in (0, rows)]
        mask = self.random.choice([picks, picks, interleaved, list(range(rows, 2 * rows))])
        text = f"vector.shuffle {value.name}, {other.name} {mask} : {value.type}, {other.type}"
        return self.emit(text, (len(mask), *value.shape[1:]))

    def from_elements(self, names, shape):
        return self.emit(f"vector.from_elements {', '.join(names)} : RESULT", shape)

    def reassemble(self, value):
        count, name = prod(value.shape), f"%v{len(self.lines)}"
        self.lines.append(f"{name}:{count} = vector.to_elements {value.name} : {value.type}")
        lanes = self.random.choice([range(count), self.random.sample(range(count), count)])
        return self.from_elements([f"{name}#{lane}" for lane in lanes], value.shape)

    def gather_lanes(self, value):
        if not value.shape or value.shape[-1] > 4:
            return self.from_elements([self.fresh(None).name for _ in range(4)], (2, 2))
        row = [self.random.randrange(size) for size in value.shape[:-1]]
        lanes = [
            self.extract_at(value, str([*row, lane])[1:-1], len(value.shape)).name
            for lane in range(value.shape[-1])
        ]
        return self.from_elements(self.random.choice([lanes, lanes[::-1]]), (1, len(lanes)))

    def masked(self, text, mask_shape, result_type):
        mask = self.mask(mask_shape)
        return f"vector.mask {mask.name} {{ {text} }} : {mask.type} -> {result_type}"

    def reduce(self, value):
        dims = [axis for axis, size in enumerate(value.shape) if size == 1] or [0]
        shape = tuple(size for axis, size in enumerate(value.shape) if axis not in dims) or None
        operands = f"{value.name}, {self.fresh(shape).name}"
        kind = self.random.choice(["add", "mul", "minui", "maxsi", "xor"])
        text = f"vector.multi_reduction <{kind}>, {operands} {dims} : {value.type} to RESULT"
        if len(value.shape) == 1 and self.random.random() < 0.7:
            text = f"vector.reduction <{kind}>, {operands} : {value.type} into RESULT"
        if self.random.random() < 0.3:
            text = self.masked(text, value.shape, "RESULT")
        return self.emit(text, shape)

    def through_tensor(self, value):
        """Write the value, and maybe others, to a tensor, and read something like it back."""
        rank = len(value.shape)
        tensor_type = vector_type([6] * rank, self.element, "tensor")
        if rank > 3:
            return value
        tensor = self.emit(f"arith.constant dense<1> : {tensor_type}", None)
        starts = [self.index(number) for number in (0, 0, 2, 4)]
        places = [self.random.choices(starts, k=rank) for _ in range(2)]
        for written in [value] + [self.fresh(value.shape) for _ in range(self.random.randrange(3))]:
            operands, attrs, mask_shape = self.access(tensor, places, value.shape)
            text = f"vector.transfer_write {written.name}, {operands} {attrs}"
            text += f" : {value.type}, {tensor_type}"
            if self.random.random() < 0.1:
                text = self.masked(text, mask_shape, tensor_type)
            tensor = self.emit(text, None)
        padding = self.fresh(None)
        shape = self.random.choice([value.shape, value.shape, value.shape[::-1]])
        operands, attrs, mask_shape = self.access(tensor, places, shape)
        text = f"vector.transfer_read {operands}, {padding.name} {attrs} : {tensor_type}, RESULT"
        if self.random.random() < 0.1:
            text = self.masked(text, mask_shape, "RESULT")
        return self.emit(text, shape)

    def access(self, tensor, places, shape):
        dims = [f"d{axis}" for axis in range(len(shape))]
        step = self.random.choice([1, 1, -1])
        map = f"affine_map<({', '.join(dims)}) -> ({', '.join(dims[::step])})>"
        indices = ", ".join(self.random.choice(places))
        return f"{tensor.name}[{indices}]", f"{{permutation_map = {map}}}", shape[::step]
