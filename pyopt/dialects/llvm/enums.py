"""The keywords and flags of the llvm dialect."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from pyopt.ir import constraints as c
from pyopt.ir.enums import Enum, IntegerEnum, Keywords
from pyopt.ir.types import I32

NSW: Final = 1
NUW: Final = 2
OVERFLOW: Final = Enum(
    "llvm.overflow",
    "LLVM integer overflow flags",
    {"none": 0, "nsw": NSW, "nuw": NUW},
    ", ",
    cpp_name="::mlir::LLVM::IntegerOverflowFlags",
)
_OVERFLOW_BITS: Final = c.IntegerOf(I32, OVERFLOW.summary, lambda bits: 0 <= bits < 4)
# MLIR writes an integer, and also reads the enum that it once wrote. Both have the bits as `value`.
OVERFLOW_FLAGS: Final = c.any_of(_OVERFLOW_BITS, OVERFLOW, summary=OVERFLOW.summary)
OVERFLOW_FLAGS.convert = _OVERFLOW_BITS.convert

GEP_NUSW: Final = 2
INBOUNDS: Final = 1 | GEP_NUSW
GEP_NUW: Final = 4
NO_WRAP: Final = Keywords(
    {"none": 0, "inbounds_flag": 1, "nusw": GEP_NUSW, "nuw": GEP_NUW, "inbounds": INBOUNDS}, "|"
)
NO_WRAP_FLAGS: Final = c.IntegerOf(I32, "::mlir::LLVM::GEPNoWrapFlags", lambda bits: 0 <= bits < 8)


def bits(words: str) -> dict[str, int]:
    """A bit for each word, from the lowest up; `-` skips one."""
    return {word: 1 << position for position, word in enumerate(words.split()) if word != "-"}


def numbered(words: str, first: int = 0) -> dict[str, int]:
    """A number for each word; `-` skips one."""
    return {word: number for number, word in enumerate(words.split(), first) if word != "-"}


FASTMATH: Final = Enum(
    "llvm.fastmath",
    "LLVM fastmath flags",
    {"none": 0, **bits("nnan ninf nsz arcp contract afn reassoc"), "fast": 127},
    ", ",
    cpp_name="::mlir::LLVM::FastmathFlags",
)
NO_FASTMATH: Final = FASTMATH.get("none")

ICMP_PREDICATE: Final = IntegerEnum(
    "llvm.icmp comparison predicate", "eq ne slt sle sgt sge ult ule ugt uge"
)
FCMP_PREDICATE: Final = IntegerEnum(
    "llvm.fcmp comparison predicate",
    "_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true",
)
ORDERING: Final = IntegerEnum(
    "Atomic ordering for LLVM's memory model",
    numbered("not_atomic unordered monotonic - acquire release acq_rel seq_cst"),
)
NOT_ATOMIC: Final = ORDERING.get("not_atomic")
ATOMIC_OPERATION: Final = IntegerEnum(
    "llvm.atomicrmw binary operations",
    "xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin "
    "uinc_wrap udec_wrap usub_cond usub_sat fmaximum fminimum",
)

LINKAGE: Final = Enum(
    "llvm.linkage",
    "LLVM Linkage specification",
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal "
    "private extern_weak common",
    cpp_name="::mlir::LLVM::linkage::Linkage",
)
EXTERNAL: Final = LINKAGE.get("external")

# Numbered as in LLVM.
_CONVENTIONS: Final[Mapping[str, int]] = {
    "ccc": 0,
    **numbered(
        "fastcc coldcc cc_10 cc_11 - anyregcc preserve_mostcc preserve_allcc swiftcc "
        "cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc",
        8,
    ),
    **numbered(
        "x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc "
        "x86_thiscallcc ptx_kernelcc ptx_devicecc - - spir_funccc spir_kernelcc intel_ocl_bicc "
        "x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc - "
        "avr_builtincc amdgpu_vscc amdgpu_gscc - amdgpu_cscc amdgpu_kernelcc x86_regcallcc "
        "amdgpu_hscc msp430_builtincc amdgpu_lscc amdgpu_escc aarch64_vectorcallcc "
        "aarch64_sve_vectorcallcc wasm_emscripten_invokecc amdgpu_gfxcc m68k_intrcc",
        64,
    ),
}
CALLING_CONVENTION: Final = Enum(
    "llvm.cconv",
    "LLVM Calling Convention specification",
    _CONVENTIONS,
    cpp_name="::mlir::LLVM::cconv::CConv",
)
C_CONVENTION: Final = CALLING_CONVENTION.get("ccc")
TAIL_CALL_KIND: Final = Enum(
    "llvm.tailcallkind",
    "LLVM Calling Convention specification",
    "none tail musttail notail",
    cpp_name="::mlir::LLVM::tailcallkind::TailCallKind",
)
NO_TAIL_CALL_KIND: Final = TAIL_CALL_KIND.get("none")
UNWIND_TABLE_KIND: Final = Enum(
    "llvm.uwtableKind",
    "LLVM Unwind Behavior",
    "none sync async",
    cpp_name="::mlir::LLVM::uwtable::UWTableKind",
)

UNNAMED_ADDR: Final = IntegerEnum(
    "LLVM GlobalValue UnnamedAddr", {"": 0, "local_unnamed_addr": 1, "unnamed_addr": 2}
)
VISIBILITY: Final = IntegerEnum("LLVM GlobalValue Visibility", {"": 0, "hidden": 1, "protected": 2})
COMDAT_KIND: Final = IntegerEnum(
    "LLVM Comdat Types", "any exactmatch largest nodeduplicate samesize"
)
ASM_DIALECT: Final = IntegerEnum("ATT (0) or Intel (1) asm dialect", "att intel")
ROUNDING_MODE: Final = IntegerEnum(
    "LLVM Rounding Mode whose minimum value is 0",
    numbered("towardzero tonearest upward downward tonearestaway - - dynamic"),
)
FP_EXCEPTIONS: Final = IntegerEnum("LLVM Exception Behavior", "ignore maytrap strict")
