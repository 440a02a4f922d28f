"""The counterpart of MLIR's `BufferizableOpInterface`.

An op implements it with a subclass of `Bufferizable`, its *model*, in `ops/<dialect>.py`:

    @BUFFERIZABLE.register(tensor.EXTRACT)
    class Extract(Bufferizable[tensor.ExtractOp]):
        def bufferize(self, rewriter): ...
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final, Generic, NamedTuple, TypeVar

from pyopt.dialects.common.shapes import tensor_type
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.dialects import Interface
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import MemRefType, TensorType
from pyopt.transforms.bufferization.buffer_types import with_layout

if TYPE_CHECKING:
    from pyopt.transforms.bufferization.analysis import Analysis
    from pyopt.transforms.bufferization.rewriter import BufferRewriter
    from pyopt.transforms.bufferization.state import State
    from pyopt.transforms.bufferization.type_inference import BufferTypes
    from pyopt.transforms.bufferization.use_def import UseDefChains

O = TypeVar("O", bound=Operation)  # noqa: E741


class Use(NamedTuple):
    """An operand of an op, like MLIR's `OpOperand`."""

    op: Operation
    position: int

    @property
    def value(self) -> Value:
        return self.op.operands[self.position]


class Alias(NamedTuple):
    """A value that may share an operand's buffer: all of it if `is_equivalent`, or any part."""

    value: Value
    is_equivalent: bool = True


class Carried(NamedTuple):
    """An iter_arg, and the terminator operand that yields its next value."""

    argument: Value
    yielded: Use


class Copy(NamedTuple):
    """A new buffer for `use`; or for the `view` that the op makes of it, which may be smaller."""

    use: Use
    reason: str
    keeps_contents: bool = True
    view: Value | None = None


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TensorType)


def tensors_in(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, TensorType)]


def tensor_uses(op: Operation) -> list[Use]:
    return [Use(op, position) for position, value in enumerate(op.operands) if is_tensor(value)]


def has_tensor_semantics(op: Operation) -> bool:
    if isinstance(op, FunctionLike):
        types = [*op.function_type.inputs, *op.function_type.results]
        return any(isinstance(type, TensorType) for type in types)
    arguments = [arg for region in op.regions for block in region.blocks[:1] for arg in block.args]
    return any(map(is_tensor, [*op.operands, *op.results, *arguments]))


class Bufferizable(Generic[O]):
    """By default an op reads its tensor operands, and gives each result a new buffer."""

    def __init__(self, op: O, state: State) -> None:
        self.op = op
        self.state = state

    # What it does to an operand's buffer, if that is used in place

    def reads(self, position: int) -> bool:
        """`bufferizesToMemoryRead`. A partial write also reads, as it keeps old contents."""
        return True

    def later_readers(self) -> list[Operation]:
        """The ops that access its operand's buffer through a memref that it returns."""
        return []

    def writes(self, position: int) -> bool:
        """`bufferizesToMemoryWrite`"""
        return False

    def aliases(self, position: int) -> list[Alias]:
        """`getAliasingValues`"""
        return []

    def must_be_in_place(self, position: int) -> bool:
        """`mustBufferizeInPlace`"""
        return False

    def can_be_copied(self, position: int) -> bool:
        """Whether the op still has its effect when it is given a copy of the operand."""
        return True

    def is_not_conflicting(
        self, read: Use, write: Use, chains: UseDefChains, same_iteration: bool
    ) -> bool:
        """Whether `write` preserves what `read` needs. At least one is an operand of this op."""
        return False

    # The tensors that it defines

    def is_writable(self, value: Value) -> bool:
        return True

    def is_private(self, value: Value) -> bool:
        """Whether a buffer that does not come from an operand is new, and free to be written."""
        return self.is_writable(value)

    def leaves_undefined(self) -> bool:
        """Whether its result has undefined contents, like that of `tensor.empty`."""
        return False

    def only_forwards(self) -> bool:
        """Whether a result's contents come only from the operands that it aliases."""
        return True

    def shared_results(self) -> list[list[Value]]:
        """Groups of results that may share a buffer, whatever the operands' buffers are."""
        return []

    # Its regions

    def is_repetitive(self) -> bool:
        """If not, at most one of its regions runs, once."""
        return True

    def is_parallel(self) -> bool:
        return False

    def only_wraps(self) -> bool:
        """Whether no ops may be added to its region, as in `vector.mask`."""
        return False

    def carried(self, result: Value) -> list[Carried]:
        """For a loop's result, the iter_arg and yielded operand in each of its regions."""
        return []

    def verify_analysis(self, analysis: Analysis) -> None:
        """Raise an error if the options do not allow what the analysis has decided."""

    def further_copies(self, analysis: Analysis) -> Iterator[Copy]:
        """Extra copies that make the analysis's assumptions about this op true."""
        return iter(())

    # Rewriting it

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        return with_layout(tensor_type(value), "identity-layout-map", types.default_space(value))

    def bufferize(self, rewriter: BufferRewriter) -> None:
        """Called with the insertion point before the op. The default just swaps in the buffers."""
        rewriter.use_buffers(self.op)


class UnknownOp(Bufferizable[O]):
    """An op without a model stays on tensors, and may do anything once it is bufferized."""

    def writes(self, position: int) -> bool:
        return True

    def aliases(self, position: int) -> list[Alias]:
        return [Alias(result, is_equivalent=False) for result in tensors_in(self.op.results)]

    def can_be_copied(self, position: int) -> bool:
        return False

    def is_writable(self, value: Value) -> bool:
        return False

    def is_parallel(self) -> bool:
        return not (self.op.has(traits.SAME_THREAD) or self.op.definition.is_isolated)

    def buffer_type(self, value: Value, types: BufferTypes) -> MemRefType:
        layout = self.state.options.unknown_type_conversion
        return with_layout(tensor_type(value), layout, types.default_space(value))

    def bufferize(self, rewriter: BufferRewriter) -> None:
        pass


BUFFERIZABLE: Final[Interface[type[Bufferizable[Any]]]] = Interface(
    "pyopt.transforms.bufferization.ops.{}"
)
