"""Bufferizing the affine dialect."""

from pyopt.dialects import affine
from pyopt.transforms.bufferization.interface import BUFFERIZABLE
from pyopt.transforms.bufferization.ops.regions import Conditional, CountedLoop, Yield

BUFFERIZABLE.register(affine.FOR)(CountedLoop)
BUFFERIZABLE.register(affine.IF)(Conditional)
BUFFERIZABLE.register(affine.YIELD)(Yield)
