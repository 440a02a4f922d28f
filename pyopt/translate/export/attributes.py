"""The attributes of functions, calls and their parameters, as LLVM's keywords."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from pyopt.dialects.llvm import RecordAttr, enums
from pyopt.dialects.llvm.attributes import FRAME_POINTER_KINDS, MOD_REF
from pyopt.dialects.llvm.parameters import PARAMETER_ATTRIBUTES
from pyopt.ir.attributes import UNIT, ArrayAttr, Attribute, DictionaryAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.enums import EnumAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import Type
from pyopt.translate.export.types import TypeWriter, Untranslatable
from pyopt.translate.llvm.types import format_string

_FLAGS: Final = {
    "always_inline": "alwaysinline",
    "convergent": "convergent",
    "inline_hint": "inlinehint",
    "no_inline": "noinline",
    "no_unwind": "nounwind",
    "optimize_none": "optnone",
    "will_return": "willreturn",
    "arm_streaming": '"aarch64_pstate_sm_enabled"',
    "arm_locally_streaming": '"aarch64_pstate_sm_body"',
    "arm_streaming_compatible": '"aarch64_pstate_sm_compatible"',
    **{
        f"arm_{use}_za": f'"aarch64_{use}_za"' for use in ("new", "in", "out", "inout", "preserves")
    },
}
# These are strings in LLVM, with dashes in their names.
_SETTINGS: Final = """target_cpu tune_cpu reciprocal_estimates prefer_vector_width no_infs_fp_math
    no_nans_fp_math no_signed_zeros_fp_math denormal_fp_math denormal_fp_math_f32 fp_contract
    instrument_function_entry instrument_function_exit""".split()
_MEMORY_KINDS: Final = {
    "argMem": "argmem",
    "inaccessibleMem": "inaccessiblemem",
    "errnoMem": "errnomem",
    "targetMem0": "target_mem0",
    "targetMem1": "target_mem1",
}
# LLVM's own attributes of functions; it reads any other name as a string.
_FUNCTION_KEYWORDS: Final = frozenset(
    """alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable
    minsize mustprogress naked nobuiltin nocallback nocf_check nodivergencesource noduplicate nofree
    noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone noreturn
    nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug
    optforfuzzing optnone optsize presplitcoroutine returns_twice safestack sanitize_address
    sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread shadowcallstack skipprofile
    speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable willreturn
    """.split()
)
_CONVENTION_KEYWORDS: Final = ("fastcc", "coldcc", "spir_func", "spir_kernel")


def words(*parts: str) -> str:
    return " ".join([part for part in parts if part])


def calling_convention(convention: EnumAttr) -> str:
    for keyword in _CONVENTION_KEYWORDS:
        if convention.keyword in (keyword, f"{keyword}cc"):
            return keyword
    return f"cc {convention.value}" if convention is not enums.C_CONVENTION else ""


def parameter_attributes(op: Operation, key: str, index: int, show: TypeWriter) -> str:
    """Those of one argument or result; `key` is `arg_attrs` or `res_attrs`."""
    listed = op.attrs.get(key)
    attrs = listed.items[index : index + 1] if isinstance(listed, ArrayAttr) else ()
    entries = attrs[0].entries if attrs and isinstance(attrs[0], DictionaryAttr) else {}
    return words(
        *[
            _parameter_attribute(name[5:], attr, show)
            for name, attr in entries.items()
            if name in PARAMETER_ATTRIBUTES
        ]
    )


def _parameter_attribute(keyword: str, attr: Attribute, show: TypeWriter) -> str:
    if isinstance(attr, IntegerAttr):
        return f"align {attr.value}" if keyword == "align" else f"{keyword}({attr.value})"
    if isinstance(attr, Type):
        return f"{keyword}({show(attr)})"
    if isinstance(attr, RecordAttr) and "range" in attr.values:
        return "range({} {}, {})".format(*attr["range"])
    if attr is not UNIT:
        raise Untranslatable(f"'llvm.{keyword}' cannot have the value {attr}")
    return keyword


def _setting(name: str, value: str) -> str:
    return f"{format_string(name)}={format_string(value)}"


def function_attributes(op: Operation) -> Iterator[str]:
    """Of a function or a call."""
    attrs = op.attrs
    yield from (keyword for key, keyword in _FLAGS.items() if key in attrs)
    for key in _SETTINGS:
        if value := attrs.get(key):
            text = value.value if isinstance(value, StringAttr) else str(value)
            yield _setting(key.replace("_", "-"), text)
    if isinstance(memory := attrs.get("memory_effects"), RecordAttr):
        kinds = [f"{name}: {MOD_REF.words[memory[key]]}" for key, name in _MEMORY_KINDS.items()]
        yield f"memory({', '.join([MOD_REF.words[memory['other']], *kinds])})"
    if isinstance(features := attrs.get("target_features"), RecordAttr):
        yield _setting("target-features", ",".join(features["features"]))
    if isinstance(pointer := attrs.get("frame_pointer"), RecordAttr):
        yield _setting("frame-pointer", FRAME_POINTER_KINDS.words[pointer["kind"]])
    if isinstance(range := attrs.get("vscale_range"), RecordAttr):
        yield f"vscale_range({range['minRange'].value}, {range['maxRange'].value})"
    if isinstance(table := attrs.get("uwtable_kind"), EnumAttr) and table.value:
        yield f"uwtable({table.keyword})"
    yield from passed_through(attrs.get("passthrough"))


def passed_through(listed: Attribute | None) -> Iterator[str]:
    """`["noinline", ["key", "value"]]`"""
    for item in listed.items if isinstance(listed, ArrayAttr) else ():
        parts = item.items if isinstance(item, ArrayAttr) else (item,)
        texts = [part.value for part in parts if isinstance(part, StringAttr)]
        if len(texts) != len(parts) or len(parts) != 1 + isinstance(item, ArrayAttr):
            raise Untranslatable(f"expected a string or an array of two strings, not {item}")
        name, *value = texts
        if name == "alignstack" and value:
            yield f"alignstack({value[0]})"
        elif name in _FUNCTION_KEYWORDS:
            if value:
                raise Untranslatable(f"LLVM attribute '{name}' does not expect a value")
            yield name
        else:
            yield _setting(name, value[0]) if value else format_string(name)
