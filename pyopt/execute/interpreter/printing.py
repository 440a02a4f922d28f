"""Values, inputs and outcomes as text. `reading` reads the inputs back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.execute.interpreter.conflicts import Race
from pyopt.execute.interpreter.inputs import Inputs, StoredGrid, Window, own_buffer, window_of
from pyopt.execute.interpreter.memory import Store, View
from pyopt.execute.interpreter.outcomes import (
    PRINT,
    Event,
    Outcome,
    Typed,
    cell_name,
    prints_signed,
)
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Scalar,
    as_int,
    as_scalar,
    floats_in,
    position_of,
)
from pyopt.ir.attributes import format_symbol
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import format_scalar, wrap
from pyopt.ir.types import (
    I1,
    ComplexType,
    IntegralType,
    ShapedType,
    TensorType,
    Type,
    element_type,
)

_LARGEST_DENSE_INPUT: Final = 64
_LARGEST_DENSE_OUTPUT: Final = 4096


def scalar(held: Scalar, type: Type) -> str:
    if held is POISON:
        return "poison"
    raw = as_int(held)
    if isinstance(type, ComplexType):
        return f"({','.join([format_scalar(*part) for part in floats_in(raw, type)])})"
    return format_scalar(wrap(raw, type) if isinstance(type, IntegralType) else raw, type)


def nested(texts: list[str], shape: Sequence[int], brackets: tuple[str, str] = ("[", "]")) -> str:
    for size in reversed(shape):
        rows = [", ".join(texts[i : i + size]) for i in range(0, len(texts), size or 1)]
        texts = [row.join(brackets) for row in rows]
    return "".join(texts)


def _dense(scalars: Sequence[Scalar], shape: Sequence[int], element: Type) -> str:
    texts = [scalar(raw, element) for raw in scalars]
    return f"dense<{texts[0] if len(set(texts)) == 1 else nested(texts, shape)}>"


def _sparse(cells: dict[int, Scalar], store: Store) -> str:
    indices = [list(position_of(address, store.shape)) for address in sorted(cells)]
    values = [scalar(cells[address], store.element) for address in sorted(cells)]
    return f"sparse<{indices}, [{', '.join(values)}]>"


def _typed(text: str, store: Store) -> str:
    return f"{text} : {TensorType.get(store.shape, store.element)}"


def contents(store: Store, largest_dense: int = _LARGEST_DENSE_INPUT) -> str:
    """A large store of inputs is noise, one value, or a few cells among zeros."""
    if store.size <= largest_dense or (store.cells and (store.seed or store.default != 0)):
        scalars = [store.load(address) for address in range(store.size)]
        return _typed(_dense(scalars, store.shape, store.element), store)
    if store.seed:
        return _typed(f"random<{store.seed}>", store)
    if store.cells:
        return _typed(_sparse(store.cells, store), store)
    return _typed(_dense([store.default], (), store.element), store)


def literal(datum: Datum, type: Type, is_input: bool = False) -> str:
    """Without the type, if that follows from the function's signature."""
    if isinstance(datum, StoredGrid) and datum.store.size > _LARGEST_DENSE_INPUT and is_input:
        return contents(datum.store)
    if isinstance(datum, Grid):
        assert isinstance(type, ShapedType)
        text = _dense(datum.items, datum.shape, type.element)
        is_implied = type.has_rank and type.shape == datum.shape
        return text if is_implied else f"{text} : {TensorType.get(datum.shape, type.element)}"
    return scalar(as_scalar(datum), type)


def value(typed: Typed) -> str:
    datum, type, is_dangling = typed
    if isinstance(datum, FunctionLike):
        return format_symbol(datum.sym_name.value)
    if isinstance(datum, View):
        text = window(window_of(datum), datum.allocation.store.root)
        return f"{text}, which has been freed" if is_dangling else text
    text = literal(datum, type)
    return text if type is I1 or " : " in text else f"{text} : {type}"


def window(window: Window, store: Store) -> str:
    if window.is_whole and window.sizes == store.shape:
        return window.buffer
    return f"{window.buffer}[{window.offset}]{list(window.sizes)}{list(window.strides)}"


def inputs(given: Inputs, program: Program) -> tuple[list[str], list[str]]:
    """The options and the arguments that give `pyopt-run` this input."""
    buffers, types = dict(given.buffers), program.signature.inputs
    arguments: list[str] = []
    for position, (datum, type) in enumerate(zip(given.arguments, types)):
        if not isinstance(datum, Window):
            arguments.append(literal(datum, type, is_input=True))
            continue
        store = given.buffers.get(datum.buffer) or program.scope.initial_store(datum.buffer)
        text = window(datum, store)
        arguments.append(contents(buffers.pop(text)) if text == own_buffer(position) else text)
    options = [f"--buffer={name}={contents(store)}" for name, store in buffers.items()]
    return options + ([f"--seed={given.seed}"] if given.seed else []), arguments


def event(seen: Event) -> str:
    """With its line end, since a print need not have one."""
    if not seen.what.startswith(PRINT):
        return f"{seen.what}({', '.join([value(operand) for operand in seen.operands])})\n"
    return (
        "".join([_printed(datum, type) for datum, type, _ in seen.operands])
        + seen.what[len(PRINT) :]
    )


def _printed(datum: Datum, type: Type) -> str:
    """As MLIR's runtime library prints it."""
    if isinstance(datum, Grid):
        texts = [_printed(item, element_type(type)) for item in datum.items]
        return nested(texts, datum.shape or (1,), ("( ", " )"))
    if datum is POISON:
        return "poison"
    if isinstance(type, IntegralType):
        return str(datum if prints_signed(type) else as_int(datum) % (1 << type.width))
    texts = [f"{part.format.to_float(bits):g}" for bits, part in floats_in(as_int(datum), type)]
    return f"({','.join(texts)})" if isinstance(type, ComplexType) else texts[0]


def race(found: Race) -> str:
    first, second = (f"({', '.join(map(str, point))})" for point in found.iterations)
    cell = cell_name(found.store, as_int(found.address)).removesuffix("[]")
    at = found.loop.loc.position()
    loop = f"the loop at {at.file}:{at.line}:{at.column}" if at else "a parallel loop"
    return f"in {loop}, iteration {first} {found.kinds[0]} {cell}, and {second} {found.kinds[1]} it"


def outcome(ended: Outcome) -> str:
    """The trace, then the results, then each buffer that has changed.

    Each external event is followed by the memory that has changed since the previous one.
    """
    trace, last_seen = "", dict(ended.initial)
    for seen in ended.trace:
        trace += event(seen) + "".join([f"  {line}\n" for line in _changes(last_seen, seen.memory)])
        last_seen |= seen.memory
    if ended.races and ended.shows_races:
        trace += f"race: {race(ended.races[0])}\n"
    if ended.stop is not None:
        return trace
    lines = [value(result) for result in ended.results] + _changes(ended.initial, ended.memory)
    lines += [f"argument #{position} is freed" for position in sorted(ended.freed)]
    return trace + "".join([line + "\n" for line in lines])


def _changes(old: dict[str, Store], new: dict[str, Store]) -> list[str]:
    changes = {name: _change(old.get(name), store) for name, store in new.items()}
    return [f"{name} {change}" for name, change in changes.items() if change]


def _change(initial: Store | None, store: Store) -> str:
    changed = dict(store.cells)
    if initial is not None:
        pairs = {a: (initial.load(a), store.load(a)) for a in initial.addresses_to_compare(store)}
        changed = {a: new for a, (old, new) in pairs.items() if old != new}
        if not changed:
            return ""
    if store.size <= _LARGEST_DENSE_OUTPUT or not store.cells:
        return f"= {contents(store, _LARGEST_DENSE_OUTPUT)}"
    return f"changed at {_typed(_sparse(changed, store), store)}"
