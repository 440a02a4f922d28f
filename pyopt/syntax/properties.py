"""The `<{...}>` of an op's generic form, as its inherent attributes."""

from __future__ import annotations

from typing import Any, Final

from pyopt.ir.attributes import Attribute, DictionaryAttr
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import error
from pyopt.ir.dialects import PROPERTIES
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import OPERAND_SEGMENTS, RESULT_SEGMENTS
from pyopt.ir.locations import Location
from pyopt.ir.types import I32

_OLD_NAMES: Final = {
    "operand_segment_sizes": OPERAND_SEGMENTS,
    "result_segment_sizes": RESULT_SEGMENTS,
}


def inherent_attrs(
    definition: OpDef[Any], properties: Attribute, loc: Location
) -> dict[str, Attribute]:
    """As in MLIR, a property that the op does not have is dropped."""
    if not definition.is_registered:
        return {PROPERTIES: properties}
    inherent = definition.schema.inherent
    if not inherent:
        fault = "this operation does not support properties"
    elif not isinstance(properties, DictionaryAttr):
        fault = "expected DictionaryAttr to set properties"
    else:
        entries = {_OLD_NAMES.get(key, key): attr for key, attr in properties.entries.items()}
        attrs = {key: attr for key, attr in entries.items() if key in inherent}
        faults = [_fault(definition, key, attr) for key, attr in attrs.items()]
        if not any(faults):
            return attrs
        fault = next(fault for fault in faults if fault)
    raise error(loc, f"invalid properties {properties} for op {definition.name}: {fault}")


def _fault(definition: OpDef[Any], key: str, attr: Attribute) -> str:
    """Why the property cannot hold the attribute, if so. The verifier judges its value."""
    schema = definition.schema
    if key in schema.attrs:
        holds = schema.attrs[key].constraint.holds(attr)
        return "" if holds else f"Invalid attribute `{key}` in property conversion: {attr}"
    if not (isinstance(attr, DenseArrayAttr) and attr.element is I32):
        return "expected DenseI32ArrayAttr for key `value`"
    count = len(schema.operands) if key == OPERAND_SEGMENTS else len(schema.results)
    if len(attr.values) != count:
        return f"size mismatch in attribute conversion: {len(attr.values)} vs {count}"
    return ""
