"""The two readings of an integer's bits. The checker also calls these on symbolic terms."""


def to_unsigned(value: int, width: int) -> int:
    return value & ((1 << width) - 1)


def to_signed(value: int, width: int) -> int:
    half = (1 << width) >> 1
    return ((value + half) & ((1 << width) - 1)) - half
