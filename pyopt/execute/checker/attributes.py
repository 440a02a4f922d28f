"""Finds the attributes that may be promises. One that the evaluator does not know counts as one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from pyopt.execute.interpreter.calling import ON_MEMREFS
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.ranges import ARGUMENTS, RANGE_ATTRIBUTE, RESULTS, attributes_of
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.symbols import references_in, symbol_name
from pyopt.ir.types import MemRefType

# Of functions, calls and the llvm dialect's ops: the evaluator follows these, or they are hints.
_KNOWN: Final = (
    "sym_name sym_visibility function_type arg_attrs res_attrs linkage llvm.linkage "
    "llvm.emit_c_interface callee var_callee_type op_bundle_sizes no_inline always_inline "
    "inline_hint value global_name position mask predicate overflowFlags isExact alignment "
    "elem_type rawConstantIndices noWrapFlags nontemporal isVolatile case_values "
    "case_operand_segments branch_weights"
)
_WAYS_TO_PASS: Final = ("llvm.signext", "llvm.zeroext", "llvm.inreg")


class Promise(NamedTuple):
    function: str
    place: object
    name: str
    value: Attribute


def promises(program: Program) -> set[Promise]:
    """Those that a rewrite may keep and must not add: of functions, and for bufferization."""
    found: set[Promise] = set()
    for function in program.reached:
        if isinstance(function, FunctionLike):
            places: list[tuple[object, dict[str, Attribute]]] = [(None, _unknown(function))]
            places += _of_parameters(function)
            places += [
                (op.name, {"restrict": op.attrs["restrict"]})
                for op in function.walk()
                if "restrict" in op.attrs
            ]
            found |= {
                Promise(function.sym_name.value, place, *entry)
                for place, attrs in places
                for entry in attrs.items()
            }
    return found


def unchecked_promises(program: Program) -> Iterator[tuple[Operation, str]]:
    """Those that a rewrite may keep and yet break, since it chooses the values they are about."""
    for op in program.ops:
        if not isinstance(op, FunctionLike):
            names = [] if symbol_name(op) else [*_unknown(op), *_unchecked_parameters(op)]
        elif op.is_external or (op is program.function and not _calls_itself(program)):
            names = []  # both versions are seen to pass the same values
        else:
            names = list(_unchecked_parameters(op))
        yield from [(op, name) for name in names]


def _calls_itself(program: Program) -> bool:
    attrs = {attr for op in program.ops for attr in op.attrs.values()}
    names = [reference.path[0] for attr in attrs for reference in references_in(attr)]
    return program.function.sym_name.value in names


def _unknown(op: Operation) -> dict[str, Attribute]:
    fields, is_call = op.definition.schema.attrs, isinstance(op, CallLike)
    names = [name for name in op.attrs if name.startswith("llvm.")]
    if is_call or isinstance(op, FunctionLike) or op.definition.dialect == "llvm":
        names += [
            name for name in op.attrs if name in fields and op.attrs[name] != fields[name].default
        ]
    known = _KNOWN.split() + ["fastmathFlags"] * (not is_call) if names else []
    return {name: op.attrs[name] for name in names if name not in known}


def _of_parameters(op: Operation) -> Iterator[tuple[tuple[str, int], dict[str, Attribute]]]:
    for side in (ARGUMENTS, RESULTS):
        for position, attrs in enumerate(attributes_of(op, side)):
            yield (side, position), {k: v for k, v in attrs.items() if k.startswith("llvm.")}


def _unchecked_parameters(op: Operation) -> Iterator[str]:
    for (side, position), attrs in _of_parameters(op):
        known = list(_WAYS_TO_PASS)
        if isinstance(op, FunctionLike) or side == RESULTS:
            known.append(RANGE_ATTRIBUTE)
        if isinstance(op, FunctionLike) and side == ARGUMENTS:
            known += ON_MEMREFS if isinstance(op.function_type.inputs[position], MemRefType) else ()
        yield from [name for name in attrs if name not in known]
