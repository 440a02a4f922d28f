"""Debug info: attributes that mirror LLVM's `!DI` nodes, and the ops that tie them to values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from pyopt.dialects.llvm import records as r
from pyopt.dialects.llvm.enums import bits, numbered
from pyopt.dialects.llvm.records import Parameter, Record, listed, optional, stripped
from pyopt.ir.attributes import DistinctAttr, Show
from pyopt.ir.enums import Keywords

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser


def _dwarf(prefix: str, noun: str) -> Parameter:
    """A constant of DWARF, kept as its name."""

    def parse(p: Parser) -> str:
        at, name = p.pos, p.keyword()
        if not name.startswith(f"DW_{prefix}_"):
            raise p.syntax_error(f"invalid debug info {noun} name: {name}", at)
        return name

    return Parameter(parse, lambda name, show: name)


_OPERATION: Final = _dwarf("OP", "operation encoding")
_ENCODINGS: Final = Keywords(
    numbered(
        "address boolean complex_float float signed signed_char unsigned unsigned_char "
        "imaginary_float packed_decimal numeric_string edited signed_fixed unsigned_fixed "
        "decimal_float UTF UCS ASCII",
        1,
    )
)

# An operation of an expression, and then its arguments.
Step = tuple[str, ...]


def _parse_step(p: Parser) -> Step:
    name: str = _OPERATION.parse(p)

    def argument() -> str:
        is_encoding = name == "DW_OP_LLVM_convert" and p.peek().startswith("DW_ATE_")
        return p.take() if is_encoding else str(r.U64.parse(p))

    arguments = p.delimited("()", argument) if p.peek() == "(" else []
    if name == "DW_OP_LLVM_convert" and len(arguments) == 2 and arguments[1].isdigit():
        encoding = _ENCODINGS.words.get(int(arguments[1]))
        arguments[1] = f"DW_ATE_{encoding}" if encoding else arguments[1]
    return name, *arguments


def _print_steps(steps: tuple[Step, ...], show: Show) -> str:
    texts = [name + (f"({', '.join(rest)})" if rest else "") for name, *rest in steps]
    return f"[{', '.join(texts)}]" if steps else ""


def _parse_steps(p: Parser) -> tuple[Step, ...]:
    return tuple(p.delimited("[]", lambda: _parse_step(p))) if p.peek() == "[" else ()


EXPRESSION: Final = Record(
    "di_expression", syntax="<$>", steps=Parameter(_parse_steps, _print_steps)
)
NO_EXPRESSION: Final = EXPRESSION.get(steps=())

_INHERITANCE: Final = ("SingleInheritance", "MultipleInheritance", "VirtualInheritance")
FLAGS: Final = Keywords(
    {
        "Zero": 0,
        **bits("Bit0 Bit1"),
        **bits(
            "Private Protected FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit "
            "Prototyped ObjcClassComplete ObjectPointer Vector StaticMember LValueReference "
            "RValueReference ExportSymbols SingleInheritance - IntroducedVirtual BitField "
            "NoReturn - TypePassByValue TypePassByReference EnumClass Thunk NonTrivial BigEndian "
            "LittleEndian AllCallsDescribed"
        ),
        "Public": 3,
        # MLIR gives the three the same bit, and so prints them all.
        **dict.fromkeys([*_INHERITANCE, "|".join(_INHERITANCE)], 1 << 16),
    },
    "|",
)
SUBPROGRAM_FLAGS: Final = Keywords(
    bits(
        "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive "
        "MainSubprogram Deleted - ObjCDirect"
    ),
    "|",
)
EMISSION_KINDS: Final = Keywords("None Full LineTablesOnly DebugDirectivesOnly")
NAME_TABLE_KINDS: Final = Keywords("Default GNU None Apple")

_TYPES: Final = [
    f"di_{kind}_type" for kind in ("null", "basic", "composite", "derived", "subroutine", "string")
]
LOCAL_SCOPES: Final = ("di_subprogram", "di_lexical_block", "di_lexical_block_file")
_SCOPES: Final = [
    *LOCAL_SCOPES,
    *[f"di_{kind}" for kind in ("file", "compile_unit", "module", "namespace", "common_block")],
    "di_composite_type",
    "di_derived_type",
]
_VARIABLES: Final = ("di_local_variable", "di_global_variable")
_OTHER_NODES: Final = [
    f"di_{kind}"
    for kind in ("imported_entity", "annotation", "subrange", "generic_subrange", "label")
]

_TYPE: Final = r.one_of(*_TYPES)
_SCOPE: Final = r.one_of(*_SCOPES)
_NODE: Final = r.one_of(*_TYPES, *_SCOPES, *_VARIABLES, *_OTHER_NODES)
_NODES: Final = optional(listed(_NODE), ())
_FILE: Final = optional(stripped("di_file"))
_NAME: Final = optional(r.STRING_ATTR)
_SMALL: Final = optional(r.U32, 0)
_LARGE: Final = optional(r.U64, 0)
_FLAG: Final = optional(r.BOOL, False)
_ID: Final = r.instance(DistinctAttr)
_TAG: Final = optional(_dwarf("TAG", "tag"))
_ENCODING: Final = optional(_dwarf("ATE", "encoding"))
_EXPRESSION: Final = optional(stripped("di_expression"))
_FLAGS: Final = optional(r.keyword(FLAGS, "LLVM DI flags"), 0)
_BOUND: Final = optional(r.ANY_ATTR)


def _node(kind: str, /, **parameters: Parameter) -> Record:
    return Record(f"di_{kind}", "", "", True, **parameters)


Record("di_file", syntax="<$ in $>", has_alias=True, name=r.STRING_ATTR, directory=r.STRING_ATTR)
Record("di_annotation", name=r.STRING_ATTR, value=r.STRING_ATTR)
Record("di_subrange", count=_BOUND, lowerBound=_BOUND, upperBound=_BOUND, stride=_BOUND)
Record(
    "di_generic_subrange", count=_BOUND, lowerBound=r.ANY_ATTR, upperBound=_BOUND, stride=r.ANY_ATTR
)

# Types. One that is part of itself has a `recId`, and within it `isRecSelf` stands for the whole.

_node("null_type")
_node("basic_type", tag=_TAG, name=r.STRING_ATTR, sizeInBits=_LARGE, encoding=_ENCODING)
_node(
    "composite_type",
    recId=optional(_ID),
    isRecSelf=_FLAG,
    tag=_TAG,
    name=_NAME,
    file=_FILE,
    line=_SMALL,
    scope=optional(_SCOPE),
    baseType=optional(_TYPE),
    flags=_FLAGS,
    sizeInBits=_LARGE,
    alignInBits=_LARGE,
    dataLocation=_EXPRESSION,
    rank=_EXPRESSION,
    allocated=_EXPRESSION,
    associated=_EXPRESSION,
    elements=_NODES,
)
_node(
    "derived_type",
    tag=_TAG,
    name=_NAME,
    baseType=optional(_TYPE),
    sizeInBits=_LARGE,
    alignInBits=_SMALL,
    offsetInBits=_LARGE,
    dwarfAddressSpace=optional(r.U32),
    extraData=optional(_NODE),
)
_node(
    "subroutine_type",
    callingConvention=optional(_dwarf("CC", "calling convention")),
    types=optional(listed(_TYPE), ()),
)
_node(
    "string_type",
    tag=_TAG,
    name=r.STRING_ATTR,
    sizeInBits=_LARGE,
    alignInBits=_SMALL,
    stringLength=optional(r.one_of(*_VARIABLES)),
    stringLengthExp=_EXPRESSION,
    stringLocationExp=_EXPRESSION,
    encoding=_ENCODING,
)

# Scopes

_node(
    "compile_unit",
    id=_ID,
    sourceLanguage=_dwarf("LANG", "language"),
    file=stripped("di_file"),
    producer=_NAME,
    isOptimized=r.BOOL,
    emissionKind=r.keyword(EMISSION_KINDS, "LLVM debug emission kind"),
    nameTableKind=optional(r.keyword(NAME_TABLE_KINDS, "LLVM debug name table kind"), 0),
    splitDebugFilename=_NAME,
)
SUBPROGRAM: Final = _node(
    "subprogram",
    recId=optional(_ID),
    isRecSelf=_FLAG,
    id=optional(_ID),
    compileUnit=optional(stripped("di_compile_unit")),
    scope=optional(_SCOPE),
    name=_NAME,
    linkageName=_NAME,
    file=_FILE,
    line=_SMALL,
    scopeLine=_SMALL,
    subprogramFlags=optional(r.keyword(SUBPROGRAM_FLAGS, "LLVM DISubprogram flags"), 0),
    type=optional(stripped("di_subroutine_type")),
    retainedNodes=_NODES,
    annotations=_NODES,
)
_node("lexical_block", scope=_SCOPE, file=_FILE, line=_SMALL, column=_SMALL)
_node("lexical_block_file", scope=_SCOPE, file=_FILE, discriminator=r.U32)
_node(
    "module",
    file=_FILE,
    scope=optional(_SCOPE),
    name=_NAME,
    configMacros=_NAME,
    includePath=_NAME,
    apinotes=_NAME,
    line=_SMALL,
    isDecl=_FLAG,
)
_node("namespace", name=_NAME, scope=optional(_SCOPE), exportSymbols=r.BOOL)
_node(
    "common_block",
    scope=_SCOPE,
    decl=optional(stripped("di_global_variable")),
    name=r.STRING_ATTR,
    file=_FILE,
    line=_SMALL,
)

# What is declared in a scope

_node(
    "imported_entity",
    tag=_TAG,
    scope=_SCOPE,
    entity=_NODE,
    file=_FILE,
    line=_SMALL,
    name=_NAME,
    elements=_NODES,
)
_node(
    "global_variable",
    scope=optional(_SCOPE),
    name=_NAME,
    linkageName=_NAME,
    file=stripped("di_file"),
    line=r.U32,
    type=_TYPE,
    isLocalToUnit=_FLAG,
    isDefined=_FLAG,
    alignInBits=_SMALL,
)
GLOBAL_VARIABLE_EXPRESSION: Final = _node(
    "global_variable_expression", var=stripped("di_global_variable"), expr=_EXPRESSION
)
LOCAL_VARIABLE: Final = _node(
    "local_variable",
    scope=_SCOPE,
    name=_NAME,
    file=_FILE,
    line=_SMALL,
    arg=_SMALL,
    alignInBits=_SMALL,
    type=optional(_TYPE),
    flags=_FLAGS,
)
LABEL: Final = _node("label", scope=_SCOPE, name=_NAME, file=_FILE, line=_SMALL)
