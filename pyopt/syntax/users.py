"""The comments of `--mlir-print-value-users`."""

from __future__ import annotations

from pyopt.ir.core import Operation, Value
from pyopt.syntax.names import Names


def argument_comment(argument: Value, names: Names) -> str:
    state = f"used by {_users(argument, names)}" if argument.users else "unused"
    return f"// {names.values[argument]} is {state}"


def op_comment(op: Operation, names: Names) -> str:
    """With its leading space, or nothing."""
    if not op.results:
        return f" // id: {names.op_numbers[op]}" if op.operands and op in names.op_numbers else ""
    users = {user for result in op.results for user in result.users}
    if not users:
        return " // unused"
    is_one = len(op.results) == len(users) == 1 and len(next(iter(users)).results) < 2
    lists = [_users(result, names) or "unused" for result in op.results]
    listed = ", ".join([f"({each})" for each in lists]) if len(lists) > 1 else lists[0]
    return f" // {'user' if is_one else 'users'}: {listed}"


def _users(value: Value, names: Names) -> str:
    """An op goes by its results, or else by its number. The newest user comes first."""
    found: list[str] = []
    for user in reversed(value.users):
        ids = [names.values.get(result) for result in user.results] or [names.op_numbers.get(user)]
        found += [id or "<<UNKNOWN OPERATION>>" for id in ids]
    return ", ".join(found)
