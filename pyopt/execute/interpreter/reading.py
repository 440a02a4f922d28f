"""Reads a function's inputs from MLIR literals, as `pyopt-run` takes them.

    7    2.5    (1, -0.5)    dense<[1, 2]>    dense<0> : tensor<3x4xf32>
    random<1> : tensor<512xi8>

A memref is a literal, which gets a buffer of its own (`%arg0` for the first argument), or names a
buffer: whole, as `%arg0` or `@global`, or in part, as `%arg0[offset][sizes][strides]`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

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
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.stops import InputError, Stop
from pyopt.execute.interpreter.values import (
    complex_of,
    constant,
    constant_cells,
    row_major,
    shape_of,
)
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import (
    I64,
    ComplexType,
    FloatType,
    MemRefType,
    OpaqueType,
    ShapedType,
    TensorType,
    Type,
    compatible_shapes,
)
from pyopt.syntax.lexer import Source
from pyopt.syntax.literals import float_at, skip_number
from pyopt.syntax.parser import Parser


def read_inputs(
    program: Program, arguments: Sequence[str], buffers: Sequence[str] = (), seed: int = 0
) -> Inputs:
    """Each of `buffers` is `NAME=LITERAL`."""
    types = program.signature.inputs
    if len(arguments) != len(types):
        signature = ", ".join(map(str, types))
        raise InputError(f"expected {len(types)} arguments ({signature}), got {len(arguments)}")
    reader = _Reader(program)
    for text in buffers:
        with _tokens(text, "buffer") as p:
            reader.buffer(p)
    data: dict[int, Argument] = {}
    # Literals first, so that an argument can name the buffer of a later one.
    for position in sorted(range(len(types)), key=lambda i: _is_name(arguments[i].strip())):
        with _tokens(arguments[position], f"argument #{position}") as p:
            data[position] = reader.argument(p, types[position], position)
    return Inputs([data[position] for position in range(len(types))], reader.buffers, seed)


@contextmanager
def _tokens(text: str, role: str) -> Iterator[Parser]:
    try:
        p = Parser(Source(text), allow_unregistered=True)
        yield p
        if p.peek():
            raise InputError(f"unexpected '{p.peek()}'")
    except (DiagnosticError, InputError, Stop) as problem:
        reason = problem.diagnostics[0].message if isinstance(problem, DiagnosticError) else problem
        raise InputError(f"{role} '{text.strip()}': {reason}") from None


def _is_name(text: str) -> bool:
    return text.startswith(("%", "@"))


class _Reader:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.buffers: dict[str, Store] = {}

    def buffer(self, p: Parser) -> None:
        if not _is_name(p.peek()):
            raise InputError("expected %name=LITERAL or @global=LITERAL")
        name = p.take()
        p.expect("=")
        variable = self.program.scope.inputs.get(name)
        if variable is None and name.startswith("@"):
            raise InputError(f"there is no mutable global {name}")
        self.buffers[name] = _contents(p, variable.type if variable else None)

    def argument(self, p: Parser, type: Type, position: int) -> Argument:
        if not isinstance(type, ShapedType):
            return _scalar(p, I64 if isinstance(type, OpaqueType) else type)
        if not isinstance(type, MemRefType):
            return grid_from(_contents(p, type))
        if not _is_name(p.peek()):
            return self._place(_contents(p, type), type, own_buffer(position))
        name = p.take()
        if name not in self.buffers and name not in self.program.scope.variables:
            raise InputError(f"there is no buffer or mutable global {name}")
        store = self.buffers.get(name) or self.program.scope.initial_store(name)
        window = _window(p, name, _sizes_in(store, type))
        if reason := misfit(window, type, store):
            raise InputError(f"not a '{type}': {reason}")
        return window

    def _place(self, given: Store, type: MemRefType, name: str) -> Window:
        """Spreads row-major contents out as the type's layout demands."""
        window, store = lay_out(type, _sizes_in(given, type), name)
        self.buffers[name] = given if window.is_whole else store
        if not window.is_whole:
            lanes = lanes_of(type.element)
            for source, target in enumerate(window.addresses()):
                for lane in range(lanes):
                    store.store(target * lanes + lane, given.load(source * lanes + lane))
        return window


def _sizes_in(store: Store, type: MemRefType) -> tuple[int, ...]:
    return store.shape[: len(store.shape) - len(blank_store(type, ()).shape)]


def _window(p: Parser, name: str, whole: tuple[int, ...]) -> Window:
    if not p.accept("["):
        return Window(name, 0, whole, tuple(row_major(whole)))
    offset = p.integer()
    p.expect("]")
    sizes, strides = p.delimited("[]", p.integer), p.delimited("[]", p.integer)
    return Window(name, offset, tuple(sizes), tuple(strides))


def _scalar(p: Parser, type: Type) -> Argument:
    if isinstance(type, ComplexType) and isinstance(type.element, FloatType):
        return _complex(p, type, type.element)
    if isinstance(type, FloatType) and "".join(p.tokens).removeprefix("-").isdecimal():
        return type.format.from_float(p.integer())
    attr = p.attribute(None if ":" in p.tokens else type)
    if not isinstance(attr, (IntegerAttr, FloatAttr)) or attr.type is not type:
        raise InputError(f"expected a literal of type '{type}'")
    return constant(attr)


def _complex(p: Parser, type: ComplexType, element: FloatType) -> int:
    def part() -> int:
        if p.peek(p.peek() == "-").isdecimal():
            return element.format.from_float(p.integer())
        return float_at(p, skip_number(p, "expected a number"), element)

    parts = p.delimited("()", part)
    if len(parts) != 2 or (p.accept(":") and p.type() is not type):
        raise InputError(f"expected a literal of type '{type}'")
    return complex_of(parts[0], parts[1], type)


def _contents(p: Parser, wanted: ShapedType | None) -> Store:
    """A shaped literal. Its type may be left out if `wanted` is static."""
    expected: ShapedType | None = None
    if wanted is not None:
        blank = blank_store(wanted, shape_of(wanted) if wanted.is_static else wanted.shape)
        expected = TensorType.get(blank.shape if wanted.has_rank else None, blank.element)
    implied = expected if expected and expected.is_static and ":" not in p.tokens else None
    if p.accept("random"):
        p.expect("<")
        seed = p.natural()
        p.expect(">")
        store = _blank(implied or p.colon_type(), expected)
        store.seed = seed
        return store
    attr = p.attribute(implied)
    if not isinstance(attr, ElementsAttr):
        raise InputError("expected a literal such as 'dense<[1, 2]> : tensor<2xi32>'")
    store = _blank(attr.type, expected)
    store.cells, store.default = constant_cells(attr)
    return store


def _blank(type: Type, expected: ShapedType | None) -> Store:
    if not (isinstance(type, ShapedType) and type.is_static):
        raise InputError("expected a type with a static shape")
    if expected and not (compatible_shapes(type, expected) and type.element is expected.element):
        raise InputError(f"expected the shape and elements of '{expected}'")
    return blank_store(type, type.shape)
