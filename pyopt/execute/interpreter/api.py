"""Runs a function on plain Python values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.execute import arrays
from pyopt.execute.interpreter.borrowing import Borrowed
from pyopt.execute.interpreter.inputs import (
    Argument,
    Inputs,
    Window,
    execute,
    lay_out,
    own_buffer,
    window_of,
)
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.memory import Store, View
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.execute.interpreter.stops import InputError
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Shape,
    as_int,
    complex_of,
    floats_in,
    wrapped,
)
from pyopt.ir.core import Operation
from pyopt.ir.types import (
    I1,
    ComplexType,
    FloatType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    compatible_shapes,
    element_type,
)


def run(
    module: Operation, entry: str | None, *arguments: Any, max_steps: int = Budget().steps
) -> list[Any]:
    """The results of the function `entry`. Undefined behaviour raises a `DiagnosticError`.

    A value is a number, a bool for `i1`, or nested lists for a vector, tensor or memref; poison is
    None. The list of a memref argument is updated in place, and one that is passed twice aliases.
    A NumPy array, or any other buffer, may stand for lists. Arrays that overlap alias.
    """
    program = Program(find_entry(module, entry))
    borrowed = Borrowed(arguments, program.function.function_type.inputs)
    inputs = _inputs(program, arguments, borrowed)
    outcome = execute(program, inputs, Budget(max_steps))
    if outcome.stop is not None:
        raise outcome.stop.as_error()
    borrowed.write_back(outcome.memory)
    for given, window in zip(arguments, inputs.arguments):
        if isinstance(given, list) and isinstance(window, Window):
            store = outcome.memory[window.buffer]
            given[:] = _lists(_elements(store, window), store.element)
    return [to_python(datum, element_type(type)) for datum, type, _ in outcome.results]


def inputs_from(program: Program, arguments: Sequence[Any]) -> Inputs:
    return _inputs(program, arguments, Borrowed(arguments, program.function.function_type.inputs))


def _inputs(program: Program, arguments: Sequence[Any], borrowed: Borrowed) -> Inputs:
    types = program.function.function_type.inputs
    if len(arguments) != len(types):
        raise InputError(f"expected {len(types)} arguments, got {len(arguments)}")
    data: list[Argument] = []
    buffers = dict(borrowed.stores)
    for given, type in zip(arguments, types):
        if len(data) in borrowed.windows:
            data.append(borrowed.windows[len(data)])
            continue
        if not isinstance(type, ShapedType):
            data.append(_to_raw(given, type))
            continue
        grid = grid_of(given, type)
        if not isinstance(type, MemRefType):
            data.append(grid)
            continue
        first = next(position for position, other in enumerate(arguments) if other is given)
        window, store = lay_out(type, grid.shape, own_buffer(first if grid.shape else len(data)))
        store.cells = dict(zip(window.addresses(), grid.items))
        buffers.setdefault(window.buffer, store)
        data.append(window)
    return Inputs(data, buffers)


def _to_raw(number: Any, type: Type) -> int:
    """NumPy's own numbers would overflow in what follows."""
    if isinstance(type, FloatType):
        return type.format.from_float(float(number))
    if isinstance(type, ComplexType):
        real, imaginary = (_to_raw(part, type.element) for part in (number.real, number.imag))
        return complex_of(real, imaginary, type)
    return wrapped(int(number), type)


def grid_of(lists: Any, type: ShapedType) -> Grid:
    if arrays.is_array(lists):
        array = arrays.borrow(lists, type)
        return Grid(array.shape, [arrays.read_scalar(at, type.element) for at in array.addresses()])
    shape: list[int] = []
    items = [lists]
    while items and all(isinstance(item, list) and len(item) == len(items[0]) for item in items):
        shape.append(len(items[0]))
        items = [inner for item in items for inner in item]
    is_ragged = any(isinstance(item, list) for item in items)
    if is_ragged or not compatible_shapes(TensorType.get(shape, type.element), type):
        raise InputError(f"{lists!r} does not have the shape of '{type}'")
    return Grid(shape, [_to_raw(item, type.element) for item in items])


def _elements(store: Store, window: Window) -> Grid:
    return Grid(window.sizes, [store.load(address) for address in window.addresses()])


def to_python(datum: Datum, element: Type) -> Any:
    if isinstance(datum, View):
        datum = _elements(datum.allocation.store, window_of(datum))
    if isinstance(datum, Grid):
        return _lists(datum, element)
    if datum is POISON:
        return None
    if isinstance(element, FloatType):
        return element.format.to_float(as_int(datum))
    if isinstance(element, ComplexType):
        return complex(*[to_python(*part) for part in floats_in(as_int(datum), element)])
    return bool(datum) if element is I1 else datum


def _lists(grid: Grid, element: Type, outer: Shape = ()) -> Any:
    if len(outer) == len(grid.shape):
        return to_python(grid[outer], element)
    return [_lists(grid, element, (*outer, index)) for index in range(grid.shape[len(outer)])]
