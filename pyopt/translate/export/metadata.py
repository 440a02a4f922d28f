"""The module's metadata nodes, and those that say what a memory access may alias."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from pyopt.dialects.llvm.attributes import ALIAS_SCOPE, MMRA_TAG, TBAA_ROOT
from pyopt.dialects.llvm.records import RecordAttr
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr
from pyopt.ir.core import Operation
from pyopt.translate.export.types import Untranslatable
from pyopt.translate.llvm.types import format_string


def string(text: str) -> str:
    return f"!{format_string(text)}"


def tuple_of(operands: Iterable[str]) -> str:
    return f"!{{{', '.join(operands)}}}"


def records_in(array: Attribute | None) -> list[RecordAttr]:
    items = array.items if isinstance(array, ArrayAttr) else ()
    return [item for item in items if isinstance(item, RecordAttr)]


class Metadata:
    """Each method returns the name of a node, such as `!3`."""

    def __init__(self) -> None:
        self.bodies: list[str] = []
        self.named: dict[str, list[str]] = {}
        self._names: dict[Hashable, str] = {}

    def lines(self) -> list[str]:
        named = [f"!{name} = {tuple_of(nodes)}" for name, nodes in self.named.items()]
        return named + [f"!{number} = {body}" for number, body in enumerate(self.bodies)]

    def once(self, key: Hashable, make_body: Callable[[str], str]) -> str:
        """The one node for `key`. Its body is made from its name, so it can refer to itself."""
        if key not in self._names:
            number = len(self.bodies)
            self._names[key] = f"!{number}"
            self.bodies.append("")
            self.bodies[number] = make_body(f"!{number}")
        return self._names[key]

    def node(self, *operands: str) -> str:
        return self.once(operands, lambda _: tuple_of(operands))

    def add_named(self, name: str, *operands: str) -> None:
        self.named.setdefault(name, []).append(self.node(*operands))

    def access_group(self, group: RecordAttr) -> str:
        return self.once(group, lambda _: "distinct !{}")

    def alias_scope(self, scope: RecordAttr) -> str:
        """A scope or a domain. One that has no string for its identity has itself."""

        def body(name: str) -> str:
            id, description = scope["id"], scope["description"]
            rest = [self.alias_scope(scope["domain"])] if ALIAS_SCOPE.admits(scope) else []
            rest += [string(description.value)] if description else []
            if isinstance(id, StringAttr):
                return tuple_of([string(id.value), *rest])
            return f"distinct {tuple_of([name, *rest])}"

        return self.once(scope, body)

    def _tbaa_type(self, type: RecordAttr) -> str:
        if TBAA_ROOT.admits(type):
            if type["id"]:
                return self.node(string(type["id"].value))
            return self.once(type, lambda name: f"distinct {tuple_of([name])}")
        members = [f"{self._tbaa_type(m['type'])}, i64 {m['offset']}" for m in type["members"]]
        return self.node(string(type["id"]), *members)

    def _one_or_list(self, nodes: list[str]) -> str:
        return nodes[0] if len(nodes) == 1 else self.node(*nodes)

    def of_access(self, op: Operation) -> dict[str, str]:
        """What an op promises about the memory that it touches, by the kind of attachment."""
        attrs, found = op.attrs, {}
        # LLVM takes one tag; with several, to promise nothing is safe.
        if len(tags := records_in(attrs.get("tbaa"))) == 1:
            types = [self._tbaa_type(tags[0][key]) for key in ("base_type", "access_type")]
            numbers = [tags[0]["offset"], *[1] * tags[0]["constant"]]
            found["tbaa"] = self.node(*types, *[f"i64 {number}" for number in numbers])
        for key, kind in [("alias_scopes", "alias.scope"), ("noalias_scopes", "noalias")]:
            if scopes := records_in(attrs.get(key)):
                found[kind] = self.node(*map(self.alias_scope, scopes))
        if groups := records_in(attrs.get("access_groups")):
            found["llvm.access.group"] = self._one_or_list([*map(self.access_group, groups)])
        if "nontemporal" in attrs:
            found["nontemporal"] = self.node("i32 1")
        for key, kind in [("invariant", "invariant.load"), ("invariantGroup", "invariant.group")]:
            if key in attrs:
                found[kind] = self.node()
        if isinstance(size := attrs.get("dereferenceable"), RecordAttr):
            kind = "dereferenceable" + "_or_null" * size["mayBeNull"]
            found[kind] = self.node(f"i64 {size['bytes']}")
        if relaxations := attrs.get("llvm.mmra"):
            found |= self._relaxations(relaxations)
        return found

    def _relaxations(self, attr: Attribute) -> dict[str, str]:
        tags = attr.items if isinstance(attr, ArrayAttr) else (attr,)
        if not all(map(MMRA_TAG.admits, tags)):
            raise Untranslatable("'llvm.mmra' must be a '#llvm.mmra_tag' or an array of them")
        pairs = dict.fromkeys(
            (tag["prefix"], tag["suffix"]) for tag in records_in(ArrayAttr.get(tags))
        )
        nodes = [self.node(*map(string, pair)) for pair in sorted(pairs)]
        return {"mmra": self._one_or_list(nodes)} if nodes else {}
