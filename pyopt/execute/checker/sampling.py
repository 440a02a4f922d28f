"""Chooses inputs on which rewrites tend to go wrong. The same comparison gets the same ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Final

from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.interpreter.inputs import (
    Argument,
    Inputs,
    Window,
    grid_from,
    lay_out,
    misfit,
    own_buffer,
)
from pyopt.execute.interpreter.memory import Store, blank_store, lanes_of
from pyopt.execute.interpreter.noise import noise, special_scalars
from pyopt.execute.interpreter.values import Shape, is_floating, scalar_range, shape_of, wrapped
from pyopt.ir.affine_expr import AffineConstant
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.elements import DenseArrayAttr, DenseElementsAttr
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import (
    DYNAMIC,
    FloatType,
    IntegralType,
    MemRefType,
    ShapedType,
    Type,
    VectorType,
    element_type,
)
from pyopt.rewrite.context import NO_ALIAS

# How an input's integers are chosen. A plain input is likely to be defined, whatever the program.
PLAIN, SMALL, NEAR_CONSTANTS, EXTREME = range(4)
_STYLES: Final = (PLAIN, SMALL, SMALL, NEAR_CONSTANTS, EXTREME, SMALL, EXTREME, NEAR_CONSTANTS)

_SMALL_SIZES: Final = (0, 1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9)
_LARGEST_SIZE: Final = 4096
_MOST_REPEATS: Final = 200  # in a row, before the inputs are taken to be used up


class Sampler:
    def __init__(self, comparison: Comparison, seed: int = 0) -> None:
        self.comparison = comparison
        self.program = comparison.before
        self.random = Random(seed)
        self.constants = sorted(constants_in(comparison.ops) | {1, 2})
        self.sizes = [c for c in self.constants if 0 < c <= _LARGEST_SIZE] or [1]
        self.uses_alignment = any(map(_has_alignment, comparison.ops))
        made = {element_type(type) for op in comparison.ops for type in op.result_types}
        self.precisions = sorted({t.format.fraction_bits for t in made if isinstance(t, FloatType)})
        # The input that is being chosen.
        self.style = PLAIN
        self.numbers: list[int] = []
        self.common_size: int | None = None
        self.arguments: list[Argument] = []
        self.buffers: dict[str, Store] = {}
        self.given_shapes: Mapping[int, Shape] = {}

    def __iter__(self) -> Iterator[Inputs]:
        seen: set[object] = set()
        count = repeats = 0
        while repeats < _MOST_REPEATS:
            inputs = self.sample(_STYLES[count % len(_STYLES)])
            count, repeats, key = count + 1, repeats + 1, inputs.key()
            if key not in seen:
                seen.add(key)
                repeats = 0
                yield inputs

    def sample(self, style: int) -> Inputs:
        random = self.random
        self.style, self.numbers, self.arguments, self.buffers = style, [], [], {}
        # Kernels often need their arrays to be alike, or large enough for their constant bounds.
        roomy = self.sizes[-1] + random.randint(1, 3)
        choices = [roomy, random.randint(2, 5)] + [self._size(), None, None] * (style != PLAIN)
        self.common_size = random.choice(choices)
        for name in self.comparison.variables + self.comparison.external_constants:
            if style != PLAIN and random.random() < 0.5:
                held = self.program.scope.inputs[name].type
                self.buffers[name] = self._filled(blank_store(held, held.shape))
        for type in self.program.signature.inputs:
            self.arguments.append(self._argument(type))
        seed = self._seed() if self.comparison.calls_outside and style != PLAIN else 0
        return Inputs(self.arguments, self.buffers, seed)

    def with_sizes(self, integers: Mapping[int, int], shapes: Mapping[int, Shape]) -> Inputs:
        """A plain input with these integers and shapes, by the positions of the arguments."""
        self.given_shapes = shapes
        inputs = self.sample(PLAIN)
        self.given_shapes = {}
        for position, number in integers.items():
            inputs = inputs.with_argument(
                position, wrapped(number, self.program.signature.inputs[position])
            )
        return inputs

    def _argument(self, type: Type) -> Argument:
        if isinstance(type, MemRefType):
            return self._memref(type)
        if isinstance(type, ShapedType):
            shape = shape_of(type) if isinstance(type, VectorType) else self._shape(type)
            return grid_from(self._filled(Store(type.element, shape)))
        if is_floating(type):
            is_special = self.style != PLAIN and self.random.random() < 0.3
            return (
                self.random.choice(special_scalars(type) + self._ties(type))
                if is_special
                else noise(self._seed(), 0, type)
            )
        self.numbers.append(wrapped(self._integer(type), type))
        return self.numbers[-1]

    def _ties(self, type: Type) -> list[int]:
        """The floats halfway between two of a narrower type, where rounding modes part."""
        if not isinstance(type, FloatType):
            return []
        narrower = [bits for bits in self.precisions if bits < type.format.fraction_bits]
        return [type.format.from_float(1 + 0.5 ** (bits + 1)) for bits in narrower]

    # Integers

    def _integer(self, type: Type) -> int:
        random = self.random
        if self.style == PLAIN:
            return random.randint(0, 4)
        if self.style == SMALL or random.random() < 0.2:
            return random.choice([random.randint(-1, 3), random.randint(-4, 13)])
        if self.numbers and random.random() < 0.45:
            return random.choice(self.numbers) + self._distance()  # a loop of a few iterations
        if self.style == NEAR_CONSTANTS:
            return self._distance()
        low, high = scalar_range(type)
        power = 1 << random.choice([7, 8, 15, 16, 31, 32, random.randrange(high.bit_length() + 1)])
        landmark = random.choice([low, high, high, 0, power, -power, random.randint(low, high)])
        return landmark + random.choice([0, 1, -1]) * self._distance()

    def _distance(self) -> int:
        """A few times one of the program's constants, and a remainder."""
        random = self.random
        unit = random.choice([1, random.choice(self.constants), *self.numbers[-1:]])
        remainder = random.choice([0, 0, 1, -1, random.randrange(abs(unit) + 1)])
        return unit * random.choice([0, 1, 1, 1, 2, 2, 3, 5, -1]) + remainder

    # Arrays

    def _seed(self) -> int:
        """Only the `EXTREME` style gets a seed that gives extreme values (see `noise.is_wild`)."""
        seed = self.random.randrange(1, 1000)
        return seed if self.style == EXTREME else seed * 2

    def _filled(self, store: Store) -> Store:
        store.seed = self._seed()
        return store

    def _size(self) -> int:
        if self.style == NEAR_CONSTANTS:
            return self.random.choice(self.sizes) + self.random.randint(-1, 2)
        return self.random.choice(_SMALL_SIZES)

    def _shape(self, type: ShapedType) -> Shape:
        if len(self.arguments) in self.given_shapes:
            return self.given_shapes[len(self.arguments)]
        stated = type.shape if type.has_rank else [DYNAMIC] * self.random.randint(1, 2)
        return tuple([(self.common_size or self._size()) if n == DYNAMIC else n for n in stated])

    def _memref(self, type: MemRefType) -> Window:
        gap = 0 if self.style == PLAIN else self.random.choice([0, 0, 1, 3])
        window, store = lay_out(type, self._shape(type), own_buffer(len(self.arguments)), gap)
        if self.style != PLAIN and self.random.random() < 0.4:
            alias = self._alias(window, type, store.element)
            if alias is not None:
                return alias
        if self.style != PLAIN and self.uses_alignment and self.random.random() < 0.5:
            window = window._replace(offset=window.offset + 1)
            store.shape = (window.end * lanes_of(type.element),)
        self.buffers[window.buffer] = self._filled(store)
        return window

    def _alias(self, window: Window, type: MemRefType, element: Type) -> Window | None:
        """The window, moved into an earlier argument's buffer or into a global."""
        taken = [argument.buffer for argument in self.arguments if isinstance(argument, Window)]
        exclusive = [own_buffer(position) for position in self.program.exclusive]
        if window.buffer in exclusive:
            return None
        names = [name for name in [*taken, *self.comparison.variables] if name not in exclusive]
        if NO_ALIAS in self.program.assumptions:
            names = [name for name in names if name not in taken]
        stores = {n: self.buffers.get(n) or self.program.scope.initial_store(n) for n in names}
        names = [name for name, store in stores.items() if store.element is element]
        if not names:
            return None
        name, shift = self.random.choice(names), self.random.choice([0, 0, 0, 1, 2])
        window, store = window._replace(buffer=name, offset=window.offset + shift), stores[name]
        needed = window.end * lanes_of(type.element)
        if needed > store.size and name not in self.program.scope.variables:
            store.shape = (needed,)
        return None if misfit(window, type, store) else window


def _has_alignment(op: Operation) -> bool:
    if isinstance(op, FunctionLike):
        return "llvm.align" in str(op.arg_attrs)
    return "alignment" in op.attrs and bool(op.operands)


def constants_in(ops: Iterable[Operation]) -> set[int]:
    attrs: set[Attribute] = set()
    for op in ops:
        attrs.update(op.attrs.values(), op.result_types, op.operand_types)
    return {number for attr in attrs for number in _numbers_in(attr)} - {0, DYNAMIC}


def _numbers_in(attr: Attribute) -> Iterable[int]:
    if isinstance(attr, IntegerAttr):
        return [attr.value]
    if isinstance(attr, ShapedType):
        return attr.shape
    if isinstance(attr, DenseArrayAttr):
        return attr.values
    if isinstance(attr, DenseElementsAttr) and attr.is_splat:
        return attr.scalars() if isinstance(attr.type.element, IntegralType) else []
    if isinstance(attr, (AffineMap, IntegerSet)):
        results = attr.results if isinstance(attr, AffineMap) else attr.map.results
        return [
            e.value for result in results for e in result.walk() if isinstance(e, AffineConstant)
        ]
    return []
