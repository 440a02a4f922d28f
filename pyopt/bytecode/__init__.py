"""MLIR's binary format. `reader` and `writer` are imported only for a file that needs them.

A file is a header and then sections: tables of strings, op names, attributes, types, properties
and resources, and the ops, which refer to all of those by number.
"""

from typing import Final

MAGIC: Final = b"ML\xefR"
VERSION: Final = 6
PRODUCER: Final = "pyopt"

# Commands pass files around as text, in which each byte that is not UTF-8 has a character.
_MAGIC_TEXT: Final = MAGIC.decode("utf-8", "surrogateescape")


def is_bytecode(text: str) -> bool:
    """A chunk of a split file starts with the end of its marker's line."""
    return text.startswith((_MAGIC_TEXT, "\n" + _MAGIC_TEXT))
