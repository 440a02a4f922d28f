"""`linalg.generic`, which lists its maps, its loops and its body."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.dialects.linalg.structured import (
    VariadicOp,
    argument_namer,
    define_structured,
    maps_in,
)
from pyopt.dialects.linalg.syntax import parse_variadic_operands, print_operands
from pyopt.ir import constraints as c
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr, Attribute, DictionaryAttr, StringAttr
from pyopt.ir.enums import Enum, EnumAttr
from pyopt.ir.fields import Attr, OptionalAttr

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer

ITERATOR_TYPE = Enum(
    "linalg.iterator_type",
    "Iterator type",
    "parallel reduction",
    cpp_name="::mlir::utils::IteratorType",
    def_name="IteratorTypeEnum",
)


class GenericOp(VariadicOp):
    indexing_maps = Attr(c.AFFINE_MAP_ARRAY)
    iterator_types = Attr(c.array_of(ITERATOR_TYPE, "Iterator type should be an enum."))
    doc = OptionalAttr(c.STRING_ATTR)
    library_call = OptionalAttr(c.STRING_ATTR)

    def maps(self) -> list[AffineMap]:
        return maps_in(self.indexing_maps)

    def num_loops(self) -> int:
        return len(self.iterator_types.items)

    def iterators(self) -> list[str]:
        return [item.keyword for item in self.iterator_types.items if isinstance(item, EnumAttr)]


GENERIC = define_structured("generic", GenericOp)
GENERIC.argument_names(argument_namer("out"))


@GENERIC.parser
def parse_generic(p: Parser, state: OpState) -> None:
    at, trait = p.pos, p.attribute()
    if not isinstance(trait, DictionaryAttr):
        raise p.error("invalid kind of attribute specified", at)
    words = trait.entries.get("iterator_types")
    if not isinstance(words, ArrayAttr):
        raise p.error('expected "iterator_types" array attribute', at)
    iterators = ArrayAttr.get([_iterator(p, word) for word in words.items])
    state.attrs = trait.entries | {"iterator_types": iterators}
    parse_variadic_operands(p, state)
    if p.accept("attrs"):
        p.expect("=")
        state.attrs |= p.attr_dict()
    state.regions = (p.region(),)
    state.types = p.optional_arrow_types()


def _iterator(p: Parser, word: Attribute) -> Attribute:
    text = word.value if isinstance(word, StringAttr) else str(word)
    if text not in ITERATOR_TYPE.keywords.numbers:
        raise p.error(f"unexpected iterator_type ({text})")
    return ITERATOR_TYPE.get(text)


@GENERIC.printer
def print_generic(op: GenericOp, p: Printer) -> str:
    trait = {name: attr for name, attr in op.attrs.items() if name in GENERIC.schema.attrs}
    trait["iterator_types"] = ArrayAttr.get([StringAttr.get(word) for word in op.iterators()])
    text = p.attr_dict(trait) + print_operands(op, p)
    if others := p.attr_dict(op.discardable_attrs()):
        text += f" attrs = {others}"
    return f"{text} {p.region(op.region)}{p.optional_arrow_types(op.result_types)}"
