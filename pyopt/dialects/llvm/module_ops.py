"""What a module tells the linker and the loader, and the addresses that only they know."""

from __future__ import annotations

from pyopt.dialects.llvm import attributes, symbols
from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.functions import FUNC, FuncOp
from pyopt.dialects.llvm.globals import ADDRESS_OF, AliasOp
from pyopt.ir import constraints as c
from pyopt.ir.attributes import ArrayAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Attr, Result
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import CONSTANT, Trait


class StructorsOp(Operation):
    """Functions to run before or after `main`."""

    priorities = Attr(c.I32_ARRAY)
    data = Attr(c.ARRAY_ATTR)

    @property
    def functions(self) -> ArrayAttr:
        names = self.attrs[self.name[-5:]]
        assert isinstance(names, ArrayAttr)
        return names


_FUNCTIONS = c.array_of(c.FLAT_SYMBOL_REF, "flat symbol ref array attribute")


class GlobalCtorsOp(StructorsOp):
    ctors = Attr(_FUNCTIONS)


class GlobalDtorsOp(StructorsOp):
    dtors = Attr(_FUNCTIONS)


_STRUCTORS = "`{0}` `=` ${0} `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"
GLOBAL_CTORS = define("llvm.mlir.global_ctors", GlobalCtorsOp, _STRUCTORS.format("ctors"))
GLOBAL_DTORS = define("llvm.mlir.global_dtors", GlobalDtorsOp, _STRUCTORS.format("dtors"))


@GLOBAL_CTORS.type_verifier
@GLOBAL_DTORS.type_verifier
def verify_structors(op: StructorsOp) -> None:
    if not all(isinstance(a, SymbolRefAttr) or a is attributes.ZERO_ATTR for a in op.data.items):
        raise error(op.loc, "data element must be symbol or #llvm.zero")
    if not len(op.functions.items) == len(op.priorities.items) == len(op.data.items):
        raise error(
            op.loc, f"{op.name[-5:]}, priorities, and data must have the same number of elements"
        )


@GLOBAL_CTORS.symbol_verifier
@GLOBAL_DTORS.symbol_verifier
def verify_structor_functions(op: StructorsOp, tables: SymbolTables) -> None:
    for name in op.functions.items:
        assert isinstance(name, SymbolRefAttr)
        function = tables.lookup(op, name)
        if not isinstance(function, FuncOp):
            raise op.error(f"'{name.value}' does not reference a valid LLVM function")
        if function.is_external:
            raise op.error(f"'{name.value}' does not have a definition")


def _check_module_level(op: Operation) -> None:
    if op.parent_op and not symbols.is_module(op.parent_op):
        raise op.error("must appear at the module level")


_MODULE_LEVEL = Trait(check=_check_module_level)


class LinkerOptionsOp(Operation):
    options = Attr(c.array_of(c.STRING_ATTR, "string array attribute"))


class ModuleFlagsOp(Operation):
    flags = Attr(c.ARRAY_ATTR)


LINKER_OPTIONS = define("llvm.linker_options", LinkerOptionsOp, "$options attr-dict", _MODULE_LEVEL)
MODULE_FLAGS = define("llvm.module_flags", ModuleFlagsOp, "$flags attr-dict", _MODULE_LEVEL)


@MODULE_FLAGS.type_verifier
def verify_module_flags(op: ModuleFlagsOp) -> None:
    if not all(map(attributes.MODULE_FLAG.admits, op.flags.items)):
        raise op.error("expected a module flag attribute")


class DSOLocalEquivalentOp(Operation):
    function_name = Attr(c.FLAT_SYMBOL_REF)
    result = Result(lc.POINTER)


DSO_LOCAL_EQUIVALENT = define(
    "llvm.dso_local_equivalent",
    DSOLocalEquivalentOp,
    "$function_name attr-dict `:` type($result)",
    CONSTANT,
)


@DSO_LOCAL_EQUIVALENT.symbol_verifier
def verify_local_equivalent(op: DSOLocalEquivalentOp, tables: SymbolTables) -> None:
    target = symbols.lookup_global(op, op.function_name, tables)
    if not isinstance(target, (FuncOp, AliasOp)):
        raise op.error("must reference a global defined by 'llvm.func' or 'llvm.mlir.alias'")
    if isinstance(target, AliasOp):
        addresses = [a for a in target.children() if a.definition is ADDRESS_OF]
        named = [symbols.lookup_global(op, a.global_name, tables) for a in addresses]  # type: ignore[attr-defined]
        if not any(isinstance(symbol, (FuncOp, AliasOp)) for symbol in named):
            raise op.error("must reference an alias to a function")
    if target.linkage.keyword == "extern_weak":
        raise op.error("target function with 'extern_weak' linkage not allowed")


class BlockTagOp(Operation):
    """Marks its block, so that `llvm.blockaddress` can name it."""

    tag = Attr(attributes.BLOCK_TAG)


class BlockAddressOp(Operation):
    block_addr = Attr(attributes.BLOCK_ADDRESS)
    result = Result(lc.POINTER)


BLOCK_TAG = define("llvm.blocktag", BlockTagOp, 'custom<Stripped>($tag, "blocktag") attr-dict')
BLOCK_ADDRESS = define(
    "llvm.blockaddress",
    BlockAddressOp,
    'custom<Stripped>($block_addr, "blockaddress") attr-dict `:` type($result)',
    CONSTANT,
)


@BLOCK_ADDRESS.symbol_verifier
def verify_block_address(op: BlockAddressOp, tables: SymbolTables) -> None:
    function = symbols.lookup_global(op, op.block_addr["function"], tables)
    if not isinstance(function, FuncOp):
        raise op.error("must reference a function defined by 'llvm.func'")
    if all(marker.tag is not op.block_addr["tag"] for marker in function.find(BlockTagOp)):
        raise op.error("expects an existing block label target in the referenced function")


@FUNC.region_verifier
def verify_block_tags(function: FuncOp) -> None:
    first: dict[object, BlockTagOp] = {}
    for marker in function.find(BlockTagOp):
        if first.setdefault(marker.tag, marker) is not marker:
            raise error(
                marker.loc, f"duplicate block tag '{marker.tag['id']}' in the same function: "
            )
