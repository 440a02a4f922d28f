"""Says what each type becomes in a conversion."""

from __future__ import annotations

from collections.abc import Iterable

from mypy_extensions import mypyc_attr

from pyopt.ir.types import Type
from pyopt.rewrite.context import NotApplicable


@mypyc_attr(allow_interpreted_subclasses=True)
class TypeConverter:
    """Keeps every type. A lowering that changes types overrides `counterpart`."""

    def __init__(self) -> None:
        self._known: dict[Type, Type | None] = {}

    def counterpart(self, type: Type) -> Type | None:
        """What `type` becomes, or None if the target has no such type."""
        return type

    def convert(self, type: Type) -> Type:
        """Refuses a type that has no counterpart."""
        if type not in self._known:
            self._known[type] = self.counterpart(type)
        converted = self._known[type]
        if converted is None:
            raise NotApplicable(f"the target has no type for '{type}'")
        return converted

    def convert_all(self, types: Iterable[Type]) -> list[Type]:
        return [self.convert(type) for type in types]
