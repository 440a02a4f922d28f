"""The async dialect, whose name is a keyword in Python."""

from pyopt.dialects.async_ import runtime
from pyopt.dialects.async_.tasks import (
    ADD_TO_GROUP,
    AWAIT,
    AWAIT_ALL,
    CALL,
    CREATE_GROUP,
    EXECUTE,
    FUNC,
    RETURN,
    YIELD,
    CreateGroupOp,
    ExecuteOp,
    FuncOp,
)

__all__ = [
    "ADD_TO_GROUP",
    "AWAIT",
    "AWAIT_ALL",
    "CALL",
    "CREATE_GROUP",
    "EXECUTE",
    "FUNC",
    "RETURN",
    "YIELD",
    "CreateGroupOp",
    "ExecuteOp",
    "FuncOp",
    "runtime",
]
