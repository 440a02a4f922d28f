"""Compiled functions that Python calls on its own numbers and arrays, in this process."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from math import prod
from typing import Any, Final

from pyopt.analysis.written import is_written
from pyopt.execute import arrays
from pyopt.execute.arrays import Array
from pyopt.execute.interpreter.api import grid_of, to_python
from pyopt.execute.interpreter.inputs import Window
from pyopt.execute.interpreter.layouts import static_layout
from pyopt.execute.interpreter.scopes import functions_in
from pyopt.execute.interpreter.stops import InputError, Unsupported
from pyopt.execute.interpreter.values import Grid, Scalar, as_int, row_major, wrapped
from pyopt.execute.native.descriptors import Descriptor, free
from pyopt.execute.native.library import FailedAssertion, Library, Options
from pyopt.execute.native.runtime import Runtime
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import bool_attr
from pyopt.ir.symbols import visibility
from pyopt.ir.types import (
    DYNAMIC,
    ComplexType,
    FloatType,
    IntegralType,
    MemRefType,
    ShapedType,
    Type,
    VectorType,
)
from pyopt.transforms.conversion.to_llvm.descriptors import NOT_ALLOCATED

_NO_ALIAS: Final = "llvm.noalias"
# The allocated pointer of an array that Python owns. A function that frees it frees nothing.
_BORROWED: Final = 0


class CompiledModule:
    """Its public functions: `compiled.gemm(...)`, or `compiled["gemm"](...)` for any name."""

    def __init__(self, module: Operation, options: Options) -> None:
        table = (module.parent_op or module) if isinstance(module, FunctionLike) else module
        found = [f for f in functions_in(module).values() if f is module or f.parent_op is module]
        entries = [f for f in found if f is module or visibility(f) == "public"]
        ops = [table] if isinstance(table, FunctionLike) else table.children()
        library = Library(ops, entries, options, Runtime(shows_nan_signs=True))
        library.construct()
        self._functions = {f.sym_name.value: CompiledFunction(f, library) for f in entries}

    def __getitem__(self, name: str) -> CompiledFunction:
        return self._functions[name]

    def __getattr__(self, name: str) -> CompiledFunction:
        functions: dict[str, CompiledFunction] = vars(self).get("_functions", {})
        if name not in functions:
            choices = ", ".join(functions) or "none"
            raise AttributeError(
                f"there is no public function '{name}'; the choices are: {choices}"
            )
        return functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __dir__(self) -> list[str]:
        return list(self._functions)


class CompiledFunction:
    """Returns None, the one result, or a tuple. A memref or tensor comes back as an `Array`."""

    def __init__(self, function: FunctionLike, library: Library) -> None:
        self._function = function
        self._name = function.sym_name.value
        self._type = function.function_type
        self._library = library
        arguments = function.body.entry.args
        self._written = [_may_write(function, a.index) for a in arguments]
        self._exclusive = [_NO_ALIAS in function.attrs_of_argument(a.index) for a in arguments]

    def __repr__(self) -> str:
        return f"<compiled @{self._name}: {self._type}>"

    def __call__(self, *arguments: Any) -> Any:
        types = self._type.inputs
        if len(arguments) != len(types):
            raise InputError(f"@{self._name} takes {len(types)} arguments, got {len(arguments)}")
        scalars: list[int] = []
        borrowed: dict[int, Array] = {}
        kept: list[object] = []
        for position, (given, type) in enumerate(zip(arguments, types)):
            try:
                if isinstance(type, ShapedType) and not isinstance(type, VectorType):
                    borrowed[position] = array = arrays.borrow(given, type)
                    scalars += _describe(array, type, self._written[position]).passed(type, kept)
                else:
                    scalars += _scalars(given, type)
            except (InputError, Unsupported) as problem:
                raise InputError(f"argument #{position} of @{self._name}: {problem}") from None
        self._check_overlaps(borrowed)
        for type in self._type.results:
            _check_result(type)
        call = self._library.prepare_call(self._name, scalars)
        try:
            call()
        except FailedAssertion as failure:
            raise self._library.locate(failure, self._function).as_error() from None
        returned = iter(call.results())
        owners: dict[int, object] = {_BORROWED: list(borrowed.values())}
        results = [self._result(returned, type, owners) for type in self._type.results]
        return tuple(results) if len(results) > 1 else results[0] if results else None

    def _check_overlaps(self, borrowed: dict[int, Array]) -> None:
        """A written argument must not overlap a tensor, or violate `llvm.noalias`."""
        for first, second in permutations(borrowed, 2):
            types = self._type.inputs[first], self._type.inputs[second]
            is_tensor = not all(isinstance(type, MemRefType) for type in types)
            is_promised = is_tensor or self._exclusive[first] or self._exclusive[second]
            if self._written[first] and is_promised and borrowed[first].overlaps(borrowed[second]):
                raise InputError(f"arguments #{first} and #{second} of @{self._name} overlap")

    def _result(self, scalars: Iterator[int], type: Type, owners: dict[int, object]) -> Any:
        if isinstance(type, ComplexType):
            return complex(*[to_python(part, type.element) for part in islice(scalars, 2)])
        if not isinstance(type, ShapedType):
            return to_python(wrapped(next(scalars), type), type)
        if isinstance(type, VectorType):
            lanes: list[Scalar] = [
                wrapped(lane, type.element) for lane in islice(scalars, type.size)
            ]
            return to_python(Grid(type.shape, lanes), type.element)
        descriptor = Descriptor.returned(scalars, type)
        if descriptor.allocated not in owners:
            owners[descriptor.allocated] = self._owner(descriptor.allocated)
        return self._array(descriptor, type, owners[descriptor.allocated])

    def _owner(self, allocated: int) -> object:
        """The library holds its globals, and what it has allocated is the caller's to free."""
        if allocated == NOT_ALLOCATED:
            return self._library
        owner = _Allocation()
        weakref.finalize(owner, free, allocated)
        return owner

    def _array(self, descriptor: Descriptor, type: ShapedType, owner: object) -> Array:
        dtype, lanes = arrays.dtypes_of(arrays.scalar_of(type))[0], arrays.lane_shape(type)
        size = arrays.itemsize(dtype)
        within: list[Any] = row_major(lanes)
        strides = [stride * prod(lanes) for stride in descriptor.strides] + within
        address = descriptor.aligned + descriptor.offset * prod(lanes) * size
        shape = (*descriptor.sizes, *lanes)
        array = Array(address, dtype, shape, [s * size for s in strides], owner=owner)
        if owner is self._library:
            array.is_writable = any(descriptor.aligned in m for m in self._library.mutable_memory())
        elif isinstance(owner, list):  # of the arguments
            array.owner = viewed = [given for given in owner if given.overlaps(array)]
            array.is_writable = all(given.is_writable for given in viewed)
        return array


class _Allocation:
    """Owns memory from `malloc`, which is freed when this object is collected."""


def _may_write(function: FunctionLike, position: int) -> bool:
    argument = function.body.entry.args[position]
    if isinstance(argument.type, MemRefType):
        return is_written(argument)
    return function.attrs_of_argument(position).get("bufferization.writable") is bool_attr(True)


def _describe(array: Array, type: ShapedType, is_written: bool) -> Descriptor:
    """A tensor is laid out as a memref with the identity layout."""
    if not isinstance(type, MemRefType):
        type = MemRefType.get(type.shape if type.has_rank else None, type.element)
    sizes, strides = arrays.element_strides(array, type)
    size = arrays.itemsize(array.dtype) * prod(arrays.lane_shape(type))
    alignment = arrays.alignment_of(type)
    if array.address % alignment and 0 not in sizes:
        raise InputError(f"the elements of '{type}' must be aligned to {alignment} bytes")
    if is_written and not array.is_writable:
        raise InputError("the function may write to it, and the array is read-only")
    if is_written and Window("", 0, sizes, strides).repeats_elements:
        raise InputError("the function may write to it, and the array's elements overlap")
    stated = static_layout(type, len(sizes))[1]
    offset = 0 if stated == DYNAMIC else stated
    return Descriptor(_BORROWED, array.address - offset * size, offset, sizes, strides)


def _scalars(given: Any, type: Type) -> Sequence[int]:
    if isinstance(type, VectorType) and not type.is_scalable:
        return [as_int(lane) for lane in grid_of(given, type).items]
    try:
        if isinstance(type, ComplexType) and not isinstance(given, str):
            number = complex(given)
            return [*_scalars(number.real, type.element), *_scalars(number.imag, type.element)]
        if isinstance(type, FloatType) and not isinstance(given, (str, bytes)):
            return [type.format.from_float(float(given))]
        if isinstance(type, IntegralType):
            return [_integer(given, type)]
    except (TypeError, OverflowError):
        pass
    raise InputError(f"expected a value of type '{type}', got '{given.__class__.__name__}'")


def _integer(given: Any, type: IntegralType) -> int:
    number = int(given) if type.width == 1 and given in (False, True) else operator.index(given)
    low = 0 if type.signedness == "u" else -(1 << type.width >> 1)
    if not low <= number < 1 << (type.width - (type.signedness == "s")):
        raise InputError(f"{number} does not fit '{type}'")
    return number


def _check_result(type: Type) -> None:
    if isinstance(type, ShapedType) and not isinstance(type, VectorType):
        arrays.dtypes_of(arrays.scalar_of(type))
        arrays.alignment_of(type)
    elif not isinstance(type, (IntegralType, FloatType, ComplexType, VectorType)):
        raise InputError(f"Python has no value for a result of type '{type}'")
