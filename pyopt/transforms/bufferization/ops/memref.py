"""Bufferizing the one op of the memref dialect through which tensors pass."""

from pyopt.dialects import memref
from pyopt.transforms.bufferization.interface import BUFFERIZABLE
from pyopt.transforms.bufferization.ops.regions import Conditional, Yield

BUFFERIZABLE.register(memref.ALLOCA_SCOPE)(Conditional)
BUFFERIZABLE.register(memref.ALLOCA_SCOPE_RETURN)(Yield)
