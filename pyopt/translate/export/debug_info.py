"""Debug info attributes as `!DI` nodes, and locations as `!DILocation`.

A location counts only inside a scope, which comes from the `#llvm.di_subprogram` or lexical block
that is fused into it or into its function's.
"""

from __future__ import annotations

from typing import Any, Final, NamedTuple

from pyopt.dialects.llvm import RecordAttr, debug_info
from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.locations import CallSiteLocation, FileLocation, FusedLocation, Location, NameLocation
from pyopt.ir.numbers import IntegerAttr
from pyopt.translate.export.metadata import Metadata, string
from pyopt.translate.export.types import Untranslatable
from pyopt.translate.llvm.types import format_string

# The names of the fields in LLVM, where they differ. An empty one is left out.
_FIELDS: Final = {
    "id": "",
    "recId": "",
    "isRecSelf": "",
    "sizeInBits": "size",
    "alignInBits": "align",
    "offsetInBits": "offset",
    "sourceLanguage": "language",
    "compileUnit": "unit",
    "subprogramFlags": "spFlags",
    "callingConvention": "cc",
    "isLocalToUnit": "isLocal",
    "isDefined": "isDefinition",
    "decl": "declaration",
    "stringLengthExp": "stringLengthExpression",
    "stringLocationExp": "stringLocationExpression",
}
# The fields that LLVM's parser wants even if they are empty, or to which it gives another default.
_ALWAYS: Final = {
    "di_derived_type": "baseType",
    "di_subroutine_type": "types",
    "di_subprogram": "subprogramFlags",
    "di_namespace": "scope",
    "di_module": "scope name",
    "di_label": "name file line",
    "di_global_variable": "isDefined",
    "di_global_variable_expression": "expr",
}
_DISTINCT: Final = ("di_compile_unit", "di_global_variable", *debug_info.LOCAL_SCOPES[1:])
_DISTINCT_TAGS: Final = [
    f"DW_TAG_{kind}_type" for kind in ("class", "enumeration", "structure", "union")
]
_EMISSION_KINDS: Final = ("NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly")
_DEFINITION: Final = debug_info.SUBPROGRAM_FLAGS.numbers["Definition"]


class _Position(NamedTuple):
    line: int
    column: int
    scope: RecordAttr
    inlined_at: str | None


class DebugInfo:
    def __init__(self, metadata: Metadata) -> None:
        self.metadata = metadata
        self._recursive: dict[Attribute, str] = {}  # by `recId`
        self._units: dict[RecordAttr, list[str]] = {}  # with their global variables

    def node(self, attr: RecordAttr) -> str:
        kind = attr.record.mnemonic
        if kind == "di_null_type":
            return "null"
        if kind == "di_expression":
            return f"!DIExpression({', '.join([word for step in attr['steps'] for word in step])})"
        if kind == "di_annotation":
            return self.metadata.node(string(attr["name"].value), string(attr["value"].value))
        if attr.values.get("recId") in self._recursive:
            return self._recursive[attr["recId"]]
        if attr.values.get("isRecSelf"):
            raise Untranslatable(f"{attr} is not inside the node that it stands for")
        if kind == "di_compile_unit":
            self._units.setdefault(attr, [])
        return self.metadata.once(attr, lambda name: self._body(attr, name))

    def _body(self, attr: RecordAttr, name: str, *more: str) -> str:
        kind, values = attr.record.mnemonic, attr.values
        if values.get("recId"):
            self._recursive[attr["recId"]] = name
        shown = [*attr.given(), *_ALWAYS.get(kind, "").split()]
        renamed = _FIELDS | ({"name": "filename"} if kind == "di_file" else {})
        fields = [
            f"{renamed.get(key, key)}: {self._field(key, value)}"
            for key, value in values.items()
            if key in shown and renamed.get(key, key)
        ]
        is_distinct = (
            kind in _DISTINCT
            or (kind == "di_composite_type" and values["tag"] in _DISTINCT_TAGS)
            or bool(values.get("subprogramFlags", 0) & _DEFINITION)
        )
        title = "DI" + kind.removeprefix("di_").title().replace("_", "")
        return f"{'distinct ' * is_distinct}!{title}({', '.join([*fields, *more])})"

    def _field(self, key: str, value: Any) -> str:
        if isinstance(value, RecordAttr):
            return self.node(value)
        if isinstance(value, tuple):
            return self.metadata.node(*map(self.node, value))
        if isinstance(value, StringAttr):
            return format_string(value.value)
        if isinstance(value, IntegerAttr):
            return str(value.value)
        if isinstance(value, Attribute):
            raise Untranslatable(f"the '{key}' of a debug info node cannot be {value}")
        if value is None:
            return {"name": '""', "expr": "!DIExpression()"}.get(key, "null")
        if key == "emissionKind":
            return _EMISSION_KINDS[value]
        if key == "nameTableKind":
            return debug_info.NAME_TABLE_KINDS.words[value]
        return str(value).lower() if isinstance(value, bool) else str(value)

    def global_variable(self, expression: RecordAttr) -> str:
        """Its compile unit lists it too."""
        name, scope = self.node(expression), expression["var"]["scope"]
        while scope is not None and scope not in self._units:
            scope = scope.values.get("compileUnit") or scope.values.get("scope")
        if scope is not None:
            self._units[scope].append(name)
        return name

    def finish(self, has_version: bool) -> None:
        """List the compile units. Without a version, LLVM would drop all debug info."""
        for unit, variables in list(self._units.items()):
            name = self.node(unit)
            self.metadata.named.setdefault("llvm.dbg.cu", []).append(name)
            if variables:
                listed = f"globals: {self.metadata.node(*variables)}"
                self.metadata.bodies[int(name[1:])] = self._body(unit, name, listed)
        is_used = any("!DI" in body for body in self.metadata.bodies)
        if is_used and not has_version:
            version = string("Debug Info Version")
            self.metadata.add_named("llvm.module.flags", "i32 2", version, "i32 3")

    def location(self, loc: Location, scope: RecordAttr | None) -> str | None:
        return self._named(self._position(loc, scope, None))

    def _named(self, position: _Position | None) -> str | None:
        if position is None:
            return None
        line, column, scope, caller = position
        text = f"line: {line}, column: {column if column < 2**16 else 0}, scope: {self.node(scope)}"
        text += f", inlinedAt: {caller}" if caller else ""
        return self.metadata.once(position, lambda _: f"!DILocation({text})")

    def _position(
        self, loc: Location, scope: RecordAttr | None, inlined_at: str | None
    ) -> _Position | None:
        loc = loc.resolve()
        if isinstance(loc, FileLocation):
            return _Position(loc.line, loc.column, scope, inlined_at) if scope else None
        if isinstance(loc, NameLocation):
            return self._position(loc.child, scope, inlined_at)
        if isinstance(loc, CallSiteLocation):
            caller = self._position(loc.caller, scope, inlined_at)
            site = self._named(caller) or inlined_at
            return (self._position(loc.callee, None, site) or caller) if site else None
        if not isinstance(loc, FusedLocation):
            return None
        own = loc.metadata
        if isinstance(own, RecordAttr) and own.record.mnemonic in debug_info.LOCAL_SCOPES:
            scope = own
        parts = [self._position(part, scope, inlined_at) for part in loc.parts]
        known = [part for part in parts if part]
        if len(known) < len(parts):
            return None
        # Of several positions, what they have in common stays.
        first = known[0]
        if any(part[2:] != first[2:] for part in known):
            return _Position(0, 0, scope, inlined_at) if scope else None
        if any(part.line != first.line for part in known):
            return first._replace(line=0, column=0)
        return first if len(set(known)) == 1 else first._replace(column=0)
