"""Bufferizing the affine dialect."""

from pyopt.dialects import affine
from pyopt.ir.core import Operation
from pyopt.transforms.bufferization.interface import BUFFERIZABLE, Bufferizable
from pyopt.transforms.bufferization.ops.regions import Conditional, CountedLoop, Yield

BUFFERIZABLE.register(affine.FOR)(CountedLoop)
BUFFERIZABLE.register(affine.IF)(Conditional)
BUFFERIZABLE.register(affine.YIELD)(Yield)


@BUFFERIZABLE.register(affine.PARALLEL)
class Parallel(Bufferizable[Operation]):
    """It reduces scalars only, but its body may work on tensors."""

    def is_parallel(self) -> bool:
        return True
