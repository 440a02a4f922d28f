"""The choices in how IR is printed."""

from __future__ import annotations

from typing import Final, NamedTuple


class Style(NamedTuple):
    generic: bool = False
    debug_info: bool = False
    local_scope: bool = False  # no aliases and no resources
    keep_names: bool = False
    # The rest are for people to read: some of them do not read back as the same IR.
    names_from_locations: bool = False
    value_users: bool = False
    pretty_locations: bool = False
    most_elements: int | None = None  # of a constant that is no splat
    longest_resource: int | None = None  # in characters, with its quotes


PLAIN: Final = Style()
