"""Arrays in this process's memory: NumPy's, any other buffer, and the results of native code."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Sequence
from math import prod
from numbers import Number
from operator import mul
from typing import Any, Final

from pyopt.execute.interpreter.layouts import static_layout
from pyopt.execute.interpreter.stops import InputError
from pyopt.execute.interpreter.values import Shape, positions, row_major, shape_of, wrapped
from pyopt.ir.types import (
    DYNAMIC,
    F16,
    F32,
    F64,
    I1,
    ComplexType,
    FloatType,
    IntegralType,
    MemRefType,
    ShapedType,
    Type,
    bit_width,
    element_type,
)

# NumPy's name of each element type, and its format in `struct`.
_FORMATS = {"bool": "?", "float16": "e", "float32": "f", "float64": "d"}
_FORMATS |= {"int8": "b", "int16": "h", "int32": "i", "int64": "q"}
_FORMATS |= {"uint8": "B", "uint16": "H", "uint32": "I", "uint64": "Q"}
_FORMATS |= {"complex64": "ff", "complex128": "dd"}
# The kind of number behind each format of the buffer protocol.
_KINDS = dict.fromkeys("bhilqn", "int") | dict.fromkeys("BHILQNc", "uint")
_KINDS |= dict.fromkeys("efd", "float") | dict.fromkeys(["Zf", "Zd"], "complex")
_WORDS: Final = {1: "B", 2: "H", 4: "I", 8: "Q"}
_STRIDED_READ: Final = 0x18  # PyBUF_STRIDES


class Array:
    """Elements at `address`, `strides` bytes apart, which stay valid as long as `owner` lives.

    `numpy.asarray` views one without copying.
    """

    def __init__(
        self,
        address: int,
        dtype: str,
        shape: Sequence[int],
        strides: Sequence[int],
        is_writable: bool = True,
        owner: object = None,
    ) -> None:
        self.address = address
        self.dtype = dtype
        self.shape = tuple(shape)
        self.strides = tuple(strides)
        self.is_writable = is_writable
        self.owner = owner

    @property
    def itemsize(self) -> int:
        return itemsize(self.dtype)

    @property
    def __array_interface__(self) -> dict[str, object]:
        return {
            "version": 3,
            "data": (self.address, not self.is_writable),
            "typestr": f"<{self.dtype[0]}{self.itemsize}",
            "shape": self.shape,
            "strides": self.strides,
        }

    def addresses(self) -> list[int]:
        """Of its elements, in row-major order."""
        return [self.address + sum(map(mul, at, self.strides)) for at in positions(self.shape)]

    def span(self) -> range:
        """The bytes from its lowest element to its highest."""
        if 0 in self.shape:
            return range(0)
        steps = [(size - 1) * stride for size, stride in zip(self.shape, self.strides)]
        low, high = sum([s for s in steps if s < 0]), sum([s for s in steps if s > 0])
        return range(self.address + low, self.address + high + self.itemsize)

    def overlaps(self, other: Array) -> bool:
        first, second = self.span(), other.span()
        return max(first.start, second.start) < min(first.stop, second.stop)

    def tolist(self) -> Any:
        """Nested lists of Python's numbers."""
        if not self.shape:
            parts = struct.unpack(
                _FORMATS[self.dtype], ctypes.string_at(self.address, self.itemsize)
            )
            return complex(*parts) if len(parts) > 1 else parts[0]
        starts = [self.address + row * self.strides[0] for row in range(self.shape[0])]
        return [Array(at, self.dtype, self.shape[1:], self.strides[1:]).tolist() for at in starts]

    def __repr__(self) -> str:
        return f"<array of {self.dtype}, shape {self.shape}>"


def itemsize(dtype: str) -> int:
    return struct.calcsize(_FORMATS[dtype])


def storage_size(type: Type) -> int:
    """The bytes from one scalar in memory to the next, as LLVM lays them out."""
    size = (bit_width(type) + 7) // 8
    return 1 << max(size - 1, 0).bit_length() if size <= 16 else -(-size // 16) * 16


def encode(raw: int, type: Type) -> bytes:
    return (raw % (1 << bit_width(type))).to_bytes(storage_size(type), "little")


def decode(data: bytes, type: Type) -> int:
    return wrapped(int.from_bytes(data, "little"), type)


def encode_all(raws: Sequence[int], type: Type) -> bytes:
    size, modulus = storage_size(type), 1 << bit_width(type)
    if size not in _WORDS:
        return b"".join([encode(raw, type) for raw in raws])
    return struct.pack(f"{len(raws)}{_WORDS[size]}", *[raw % modulus for raw in raws])


def decode_all(data: bytes, type: Type) -> list[int]:
    size = storage_size(type)
    if size not in _WORDS or bit_width(type) != 8 * size:
        return [decode(data[start : start + size], type) for start in range(0, len(data), size)]
    word = _WORDS[size].lower() if isinstance(type, IntegralType) else _WORDS[size]
    return list(struct.unpack(f"{len(data) // size}{word}", data))


def read_scalar(address: int, type: Type) -> int:
    return decode(ctypes.string_at(address, storage_size(type)), type)


def write_scalar(address: int, raw: int, type: Type) -> None:
    ctypes.memmove(address, encode(raw, type), storage_size(type))


def dtypes_of(type: Type) -> list[str]:
    """What an array of such elements may hold. A float that NumPy lacks goes as its bits."""
    names: list[str] = []
    if type is I1:
        names = ["bool"]
    elif isinstance(type, IntegralType):
        kinds = {"": ["int", "uint"], "s": ["int"], "u": ["uint"]}[type.signedness]
        names = [f"{kind}{type.width}" for kind in kinds]
    elif isinstance(type, FloatType):
        names = [f"{'float' if type in (F16, F32, F64) else 'uint'}{type.width}"]
    elif isinstance(type, ComplexType) and type.element in (F32, F64):
        names = [f"complex{2 * bit_width(type.element)}"]
    if not names or names[0] not in _FORMATS:
        raise InputError(f"no array holds elements of type '{type}'")
    return names


def scalar_of(type: ShapedType) -> Type:
    return element_type(type.element)


def alignment_of(type: ShapedType) -> int:
    """Of its elements in native code, where those that are vectors must have no padding."""
    scalar, lanes = scalar_of(type), lane_shape(type)
    if lanes and (lanes[-1].bit_count() != 1 or scalar is I1):
        raise InputError(f"no array has the layout of '{type.element}'")
    return storage_size(scalar.element if isinstance(scalar, ComplexType) else scalar) * prod(
        lanes[-1:]
    )


def lane_shape(type: ShapedType) -> Shape:
    """The dimensions that elements which are vectors add to an array."""
    return () if type.element is scalar_of(type) else shape_of(type.element)


def is_array(given: Any) -> bool:
    """Whether it offers a buffer. NumPy's numbers do too, but are better taken as numbers."""
    try:
        memoryview(given)
    except (TypeError, ValueError):
        return isinstance(given, Array)
    return not isinstance(given, Number)


def borrow(given: object, type: ShapedType) -> Array:
    """The memory of `given`, which must have the elements and the shape of `type`."""
    array = given if isinstance(given, Array) else _from_buffer(given)
    dtypes, lanes = dtypes_of(scalar_of(type)), lane_shape(type)
    if array.dtype not in dtypes:
        raise InputError(f"expected an array of {dtypes[0]} for '{type}', got one of {array.dtype}")
    rank = type.rank if type.has_rank else max(len(array.shape) - len(lanes), 0)
    wanted = (*(type.shape if type.has_rank else [DYNAMIC] * rank), *lanes)
    differs = any(stated not in (size, DYNAMIC) for size, stated in zip(array.shape, wanted))
    if differs or len(wanted) != len(array.shape):
        raise InputError(f"an array of shape {array.shape} does not have the shape of '{type}'")
    return array


def element_strides(array: Array, type: MemRefType) -> tuple[Shape, Shape]:
    """The sizes and strides of a memref of that type on the array's own memory."""
    lanes = lane_shape(type)
    rank, size = len(array.shape) - len(lanes), array.itemsize * prod(lanes)
    sizes = array.shape[:rank]
    tight: list[Any] = row_major(sizes)
    stated = tight if type.has_rank and type.layout is None else static_layout(type, rank)[0]
    # NumPy's stride for a dimension of size 0 or 1 is arbitrary.
    strides = [
        stated[d] if stated[d] != DYNAMIC else array.strides[d] // size if n > 1 else tight[d]
        for d, n in enumerate(sizes)
    ]
    within: list[Any] = row_major(lanes)
    wanted = [s * size for s in strides] + [s * array.itemsize for s in within]
    if 0 not in sizes and any(
        n > 1 and a != b for n, a, b in zip(array.shape, array.strides, wanted)
    ):
        raise InputError(
            f"an array with strides of {array.strides} bytes does not have the layout of '{type}'"
        )
    if min(strides, default=0) < 0:
        raise InputError(f"an array with a negative stride cannot be a '{type}'")
    return sizes, tuple(strides)


def _from_buffer(given: Any) -> Array:
    try:
        view = memoryview(given)
    except (TypeError, ValueError):
        raise InputError(f"expected an array, got '{type(given).__name__}'") from None
    format = view.format.lstrip("@=<")
    dtype = "bool" if format == "?" else f"{_KINDS.get(format)}{8 * view.itemsize}"
    if dtype not in _FORMATS or view.suboffsets:
        raise InputError(f"cannot use a buffer whose elements have the format '{view.format}'")
    return Array(
        _address(view), dtype, view.shape or (), view.strides or (), not view.readonly, view
    )


def _address(view: memoryview) -> int:
    """ctypes gives only the address of writable, contiguous memory, so this uses the C API."""
    buffer = (ctypes.c_void_p * 16)()  # room for a `Py_buffer`, which starts with the address
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(view), buffer, _STRIDED_READ)
    address = buffer[0] or 0
    ctypes.pythonapi.PyBuffer_Release(buffer)
    return address
