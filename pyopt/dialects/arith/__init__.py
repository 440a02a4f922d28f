"""The arith dialect: integer and float arithmetic."""

from pyopt.dialects.arith.ops import *  # noqa: F403
