"""The attributes that hold compiled kernels: `#gpu.object` and what describes it."""

from __future__ import annotations

import re
from typing import TypeVar

from pyopt.dialects.gpu.attributes import parse_struct
from pyopt.ir import constraints as c
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, Show, StringAttr, intern
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import Type
from pyopt.syntax.parser import Parser
from pyopt.syntax.type_parser import DIALECT_PARSERS

A = TypeVar("A", bound=Attribute)

# pyopt keeps most targets as text, so it knows them by that.
_TARGET = re.compile(r"#((nvvm|rocdl|xevm)\.target|spirv\.target_env)\b")
TARGET: c.Constraint[Attribute] = c.Constraint("", lambda attr: bool(_TARGET.match(str(attr))))
_FORMATS = ("offload", "assembly", "bin", "fatbin")


def _attribute(p: Parser, kind: type[A]) -> A:
    at, attr = p.pos, p.attribute()
    if not isinstance(attr, kind):
        raise p.error("invalid kind of attribute specified", at)
    return attr


class KernelMetadataAttr(Attribute):
    __slots__ = ("name", "function_type", "arg_attrs", "metadata")

    def __init__(
        self,
        name: StringAttr,
        function_type: Type,
        arg_attrs: ArrayAttr | None,
        metadata: DictionaryAttr | None,
    ) -> None:
        self.name = name
        self.function_type = function_type
        self.arg_attrs = arg_attrs
        self.metadata = metadata

    def to_text(self, show: Show) -> str:
        parts = [show(self.name), show(self.function_type)]
        parts += [f"arg_attrs = {show(self.arg_attrs)}"] if self.arg_attrs else []
        parts += [f"metadata = {show(self.metadata)}"] if self.metadata else []
        return f"#gpu.kernel_metadata<{', '.join(parts)}>"


def _parse_kernel_metadata(p: Parser) -> KernelMetadataAttr:
    at = p.pos
    p.expect("<")
    name = _attribute(p, StringAttr)
    p.expect(",")
    type = p.type()
    parsers = {
        "arg_attrs": lambda: _attribute(p, ArrayAttr),
        "metadata": lambda: _attribute(p, DictionaryAttr),
    }
    parts = parse_struct(p, parsers) if p.accept(",") else {}
    p.expect(">")
    if not name.value:
        raise p.syntax_error("the kernel name can't be empty", at)
    if "arg_attrs" in parts and not c.DICTIONARY_ARRAY.admits(parts["arg_attrs"]):
        raise p.syntax_error("all attributes in the array must be a dictionary attribute", at)
    return intern(KernelMetadataAttr, name, type, parts.get("arg_attrs"), parts.get("metadata"))


class KernelTableAttr(Attribute):
    """Its kernels are sorted by name."""

    __slots__ = ("kernels",)

    def __init__(self, kernels: tuple[KernelMetadataAttr, ...]) -> None:
        self.kernels = kernels

    def to_text(self, show: Show) -> str:
        listed = f"[{', '.join(map(show, self.kernels))}]" if self.kernels else ""
        return f"#gpu.kernel_table<{listed}>"


def _parse_kernel_table(p: Parser) -> KernelTableAttr:
    def kernel() -> KernelMetadataAttr:
        return _parse_kernel_metadata(p) if p.peek() == "<" else _attribute(p, KernelMetadataAttr)

    at = p.pos
    p.expect("<")
    kernels = p.delimited("[]", kernel) if p.peek() == "[" else []
    p.expect(">")
    if len({kernel.name for kernel in kernels}) < len(kernels):
        raise p.syntax_error("expected all kernels to be uniquely named", at)
    return intern(KernelTableAttr, tuple(sorted(kernels, key=lambda kernel: kernel.name.value)))


class ObjectAttr(Attribute):
    __slots__ = ("target", "format", "object", "properties", "kernels")

    def __init__(
        self,
        target: Attribute,
        format: str,
        object: StringAttr,
        properties: DictionaryAttr | None,
        kernels: KernelTableAttr | None,
    ) -> None:
        self.target = target
        self.format = format
        self.object = object
        self.properties = properties
        self.kernels = kernels

    def to_text(self, show: Show) -> str:
        parts = [show(self.target)]
        if self.properties:
            parts.append(f"properties = {show(self.properties)}")
        if self.kernels:
            parts.append(f"kernels = {show(self.kernels).removeprefix('#gpu.kernel_table')}")
        format = "" if self.format == "fatbin" else f"{self.format} = "
        return f"#gpu.object<{', '.join(parts)}, {format}{show(self.object)}>"


def _parse_object(p: Parser) -> ObjectAttr:
    at, properties, kernels, format = p.pos, None, None, "fatbin"
    p.expect("<")
    target = p.attribute()
    p.expect(",")
    if p.accept("properties"):
        p.expect("=")
        properties = _attribute(p, DictionaryAttr)
        p.expect(",")
    if p.accept("kernels"):
        p.expect("=")
        kernels = _parse_kernel_table(p) if p.peek() == "<" else _attribute(p, KernelTableAttr)
        p.expect(",")
    if p.peek() in _FORMATS:
        format = p.take()
        p.expect("=")
    object = _attribute(p, StringAttr)
    p.expect(">")
    if not TARGET.admits(target):
        raise p.syntax_error(
            "the target attribute must implement or promise the `gpu::TargetAttrInterface`", at
        )
    return intern(ObjectAttr, target, format, object, properties, kernels)


class SelectObjectAttr(Attribute):
    """Which object of a binary to embed: by position, by target, or else the first."""

    __slots__ = ("target",)

    def __init__(self, target: Attribute | None) -> None:
        self.target = target

    def to_text(self, show: Show) -> str:
        return "#gpu.select_object" + (f"<{show(self.target)}>" if self.target else "")


FIRST_OBJECT = intern(SelectObjectAttr, None)


def _parse_select_object(p: Parser) -> SelectObjectAttr:
    if not p.accept("<"):
        return FIRST_OBJECT
    at, target = p.pos, p.attribute()
    p.expect(">")
    if isinstance(target, IntegerAttr):
        if target.value < 0:
            raise p.syntax_error("the object index must be positive", at)
    elif not TARGET.admits(target):
        raise p.syntax_error("the target attribute must be a GPU Target attribute", at)
    return intern(SelectObjectAttr, target)


DIALECT_PARSERS["#gpu.kernel_metadata"] = _parse_kernel_metadata
DIALECT_PARSERS["#gpu.kernel_table"] = _parse_kernel_table
DIALECT_PARSERS["#gpu.object"] = _parse_object
DIALECT_PARSERS["#gpu.select_object"] = _parse_select_object
