"""Random functions of one vector op, in every shape that a lowering tells apart."""

from math import prod
from random import Random

INTEGER_KINDS = ["add", "mul", "and", "or", "xor", "minsi", "maxsi", "minui", "maxui"]
FLOAT_KINDS = ["add", "mul", "minimumf", "maximumf", "minnumf", "maxnumf"]


def vec(shape, element="i32"):
    return "vector<" + "".join(f"{size}x" for size in shape) + element + ">"


def vec_or_scalar(shape, element="i32"):
    return vec(shape, element) if shape else element


def listed(items):
    return ", ".join(map(str, items))


def affine_map(rank, results):
    dims = listed(f"d{dim}" for dim in range(rank))
    return f"affine_map<({dims}) -> ({listed('0' if r is None else f'd{r}' for r in results)})>"


class Function:
    def __init__(self, random: Random):
        self.random = random
        self.arguments = []
        self.lines = []

    def shape(self, least=1, most=3):
        return [self.random.randint(1, 3) for _ in range(self.random.randint(least, most))]

    def shuffled(self, items):
        return self.random.sample(list(items), len(items))

    def maybe(self):
        return self.random.random() < 0.5

    def arg(self, type):
        self.arguments.append(f"%a{len(self.arguments)}: {type}")
        return f"%a{len(self.arguments) - 1}"

    def op(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def index(self, below):
        """Any number from 0 on, chosen at run time."""
        limit = self.op(f"arith.constant {below} : index")
        return self.op(f"arith.remui {self.arg('index')}, {limit} : index")

    def masked(self, text, shape, type):
        """The op, half of the time inside a `vector.mask`."""
        if not shape or self.maybe():
            return text
        mask, arrow = vec(shape, "i1"), f" -> {type}" if type else ""
        return f"vector.mask {self.arg(mask)} {{ {text} }} : {mask}{arrow}"

    def text(self, name, last, *types):
        results = listed(f"%r{i}" for i in range(len(types)))
        end = [f"{results} = {last}", f"return {results} : {listed(types)}"]
        body = "\n  ".join(self.lines + (end if types else [last, "return"]))
        return (
            f"func.func @{name}({listed(self.arguments)}) -> ({listed(types)}) {{\n  {body}\n}}\n"
        )


def broadcast(f):
    shape = f.shape()
    source = [f.random.choice([1, size]) for size in shape[f.random.randint(0, len(shape)) :]]
    type = vec(source) if f.maybe() else vec_or_scalar(source)
    return f"vector.broadcast {f.arg(type)} : {type} to {vec(shape)}", vec(shape)


def transpose(f):
    shape = f.shape(2, 4)
    order = f.shuffled(range(len(shape)))
    old, new = vec(shape), vec([shape[axis] for axis in order])
    return f"vector.transpose {f.arg(old)}, {order} : {old} to {new}", new


def shape_cast(f):
    factors = f.shape(0, 4)

    def grouped():
        shape = [1] * f.random.randint(prod(factors) > 1, 3)
        for factor in factors if shape else []:
            shape[f.random.randrange(len(shape))] *= factor
        return vec(shape)

    old, new = grouped(), grouped()
    return f"vector.shape_cast {f.arg(old)} : {old} to {new}", new


def strided_slice(f):
    sizes = f.shape()
    offsets = [f.random.randint(0, 1) for _ in sizes]
    whole = [size + offset + f.random.randint(0, 1) for size, offset in zip(sizes, offsets)]
    if f.maybe():
        rest = f.shape(0, 1)
        old, new = vec(whole + rest), vec(sizes + rest)
        attrs = f"{{offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(sizes)}}}"
        return f"vector.extract_strided_slice {f.arg(old)} {attrs} : {old} to {new}", new
    sizes = sizes[f.random.randrange(len(sizes)) :]
    part, type = vec(sizes), vec(whole)
    attrs = f"{{offsets = {offsets}, strides = {[1] * len(sizes)}}} : {part} into {type}"
    return f"vector.insert_strided_slice {f.arg(part)}, {f.arg(type)} {attrs}", type


def dynamic_position(f):
    shape = f.shape(2)
    depth = f.random.randint(1, len(shape))
    at = listed(f.index(n) if axis == 0 or f.maybe() else 0 for axis, n in enumerate(shape[:depth]))
    part, whole = vec_or_scalar(shape[depth:]), vec(shape)
    if f.maybe():
        return f"vector.extract {f.arg(whole)}[{at}] : {part} from {whole}", part
    return f"vector.insert {f.arg(part)}, {f.arg(whole)}[{at}] : {part} into {whole}", whole


def shuffle(f):
    row, (m, n) = f.shape(0, 1), f.shape(2, 2)
    mask = [f.random.randrange(m + n) for _ in range(3)]
    a, b = vec([m, *row]), vec([n, *row])
    return f"vector.shuffle {f.arg(a)}, {f.arg(b)} {mask} : {a}, {b}", vec([3, *row])


def rowwise(f):
    *rows, n = f.shape(2)
    one, two, floats = vec([*rows, n]), vec([*rows, 2 * n]), vec([*rows, n], "f32")
    halves, count = vec([*rows, 2 * n], "i16"), prod(rows) * n
    return f.random.choice(
        [
            lambda: (f"vector.interleave {f.arg(one)}, {f.arg(one)} : {one} -> {two}", two),
            lambda: (f"vector.deinterleave {f.arg(two)} : {two} -> {one}", one, one),
            lambda: (f"vector.bitcast {f.arg(one)} : {one} to {halves}", halves),
            lambda: (f"vector.fma {listed(f.arg(floats) for _ in 'abc')} : {floats}", floats),
            lambda: (f"vector.to_elements {f.arg(one)} : {one}", *["i32"] * count),
            lambda: (f"vector.from_elements {listed(map(f.arg, ['i32'] * count))} : {one}", one),
        ]
    )()


def mask(f):
    shape = f.shape(0)
    type = vec(shape, "i1")
    if f.maybe():
        return (
            f"vector.constant_mask {[f.random.randint(1, n) for n in shape or [1]]} : {type}",
            type,
        )
    return f"vector.create_mask {listed(f.arg('index') for _ in shape or [1])} : {type}", type


def _kind(f):
    element = f.random.choice(["i32", "f32"])
    return f.random.choice(INTEGER_KINDS if element == "i32" else FLOAT_KINDS), element


def reduction(f):
    (kind, element), shape = _kind(f), [f.random.randint(2, 4)]
    source, acc = vec(shape, element), f", {f.arg(element)}" if kind == "add" or f.maybe() else ""
    text = f"vector.reduction <{kind}>, {f.arg(source)}{acc} : {source} into {element}"
    return f.masked(text, shape, element), element


def multi_reduction(f):
    (kind, element), shape = _kind(f), f.shape(1, 4)
    dims = [axis for axis in range(len(shape)) if f.maybe()]
    old = vec(shape, element)
    new = vec_or_scalar([n for axis, n in enumerate(shape) if axis not in dims], element)
    text = f"vector.multi_reduction <{kind}>, {f.arg(old)}, {f.arg(new)} {dims} : {old} to {new}"
    return f.masked(text, shape, new), new


def scan(f):
    (kind, element), shape = _kind(f), f.shape()
    axis = f.random.randrange(len(shape))
    whole, last = vec(shape, element), vec(shape[:axis] + shape[axis + 1 :], element)
    attrs = f"{{inclusive = {str(f.maybe()).lower()}, reduction_dim = {axis}}} : {whole}, {last}"
    return f"vector.scan <{kind}>, {f.arg(whole)}, {f.arg(last)} {attrs}", whole, last


def outer_product(f):
    (kind, element), shape = _kind(f), f.shape(1, 2)
    lhs, rhs, type = vec(shape[:1], element), vec_or_scalar(shape[1:], element), vec(shape, element)
    operands = listed(map(f.arg, [lhs, rhs, type]))
    text = f"vector.outerproduct {operands} {{kind = #vector.kind<{kind}>}} : {lhs}, {rhs}"
    return f.masked(text, shape, type), type


def contraction(f):
    """Of integers, whose sum is the same in any order."""
    roles = f.random.choice(["mnk", "mnk", "mk", "nk", "k", "kk", "bk", "bmnk", "mmnk", "mnkk"])
    roles = f.shuffled(roles)
    sizes = [f.random.randint(1, 3) for _ in roles]
    loops = [f.shuffled([i for i, r in enumerate(roles) if r in x]) for x in ("bmk", "bnk", "bmn")]
    narrow, kind = f.random.choice(["i32", "i8"]), f.random.choice(["add"] * 9 + INTEGER_KINDS)
    elements = [narrow, narrow, "i32"]
    lhs, rhs, acc = [vec_or_scalar([sizes[i] for i in x], e) for x, e in zip(loops, elements)]
    iterators = listed('"reduction"' if role == "k" else '"parallel"' for role in roles)
    attrs = (
        f"{{indexing_maps = [{listed(affine_map(len(roles), x) for x in loops)}], "
        f"iterator_types = [{iterators}], kind = #vector.kind<{kind}>}}"
    )
    text = (
        f"vector.contract {attrs} {listed(map(f.arg, [lhs, rhs, acc]))} : {lhs}, {rhs} into {acc}"
    )
    return f.masked(text, sizes, acc), acc


def transfer(f, container="memref"):
    rank, is_read = f.random.randint(1, 3), f.maybe()
    along = f.random.sample(range(rank), f.random.randint(0, rank))
    if is_read and f.maybe():
        along = f.shuffled([*along, None])
    shape = [f.random.randint(1, 3) for _ in along]
    is_strided = container == "memref" and f.maybe()
    layout = f", strided<[{listed('?' * rank)}], offset: ?>" if is_strided else ""
    base, type = f"{container}<{'4x' * rank}i32{layout}>", vec(shape)
    inside = [dim is None or f.maybe() for dim in along]
    overhanging = [dim for dim, is_inside in zip(along, inside) if not is_inside]
    place = f"{f.arg(base)}[{listed(f.index(6 if d in overhanging else 2) for d in range(rank))}]"
    mask_shape = [shape[along.index(dim)] for dim in range(rank) if dim in along]
    own_mask = f", {f.arg(vec(mask_shape or [1], 'i1'))}" if f.maybe() else ""
    flags = listed(str(flag).lower() for flag in inside)
    rest = f"{own_mask} {{in_bounds = [{flags}], permutation_map = {affine_map(rank, along)}}}"
    if is_read:
        text = f"vector.transfer_read {place}, {f.arg('i32')}{rest} : {base}, {type}"
        return f.masked(text, mask_shape, type), type
    text = f"vector.transfer_write {f.arg(type)}, {place}{rest} : {type}, {base}"
    results = [base] if container == "tensor" else []
    return f.masked(text, mask_shape, listed(results)), *results


def tensor_transfer(f):
    return transfer(f, "tensor")


def access(f):
    shape, base = f.shape(2), "memref<4x4x4xi32>"
    type, mask = vec(shape), vec(shape, "i1")
    place, types = f"{f.arg(base)}[{listed(f.index(2) for _ in 'ijk')}]", f"{mask}, {type}"
    name = f.random.choice(["load", "store", "maskedload", "maskedstore", "gather", "scatter"])
    if name == "load":
        return f"vector.load {place} : {base}, {type}", type
    if name == "store":
        return f"vector.store {f.arg(type)}, {place} : {base}, {type}", *[]
    if name in ("gather", "scatter"):
        ones = f.op(f"arith.constant dense<1> : {type}")
        place += f"[{f.op(f'arith.andi {f.arg(type)}, {ones} : {type}')}]"
        types = f"{type}, {types}"
    text = f"vector.{name} {place}, {f.arg(mask)}, {f.arg(type)} : {base}, {types}"
    return (f"{text} into {type}", type) if name in ("maskedload", "gather") else (text,)


FAMILIES = [
    broadcast,
    transpose,
    shape_cast,
    strided_slice,
    dynamic_position,
    shuffle,
    rowwise,
    mask,
    reduction,
    multi_reduction,
    scan,
    outer_product,
    contraction,
    transfer,
    access,
]


def module_of(family, random: Random, count: int) -> str:
    functions = [Function(random) for _ in range(count)]
    return "".join(f.text(f"f{number}", *family(f)) for number, f in enumerate(functions))


def generate(random: Random) -> str:
    return module_of(random.choice([*FAMILIES, transfer, transfer, multi_reduction]), random, 2)
