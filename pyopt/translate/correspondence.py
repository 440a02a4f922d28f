"""Which name in LLVM and OpenCL C stands for which in SPIR-V. Both directions read these tables."""

from typing import TypeVar

from pyopt.translate.llvm import types
from pyopt.translate.spirv.grammar import SCOPE, SEMANTICS

K = TypeVar("K")
V = TypeVar("V")


def inverse(table: dict[K, V]) -> dict[V, K]:
    """Where two keys share a value, the first stands for it."""
    return {value: key for key, value in reversed(table.items())}


# Instructions

INTEGER_OPS = {
    "add": "IAdd",
    "sub": "ISub",
    "mul": "IMul",
    "udiv": "UDiv",
    "sdiv": "SDiv",
    "urem": "UMod",
    "srem": "SRem",
    "shl": "ShiftLeftLogical",
    "lshr": "ShiftRightLogical",
    "ashr": "ShiftRightArithmetic",
    "and": "BitwiseAnd",
    "or": "BitwiseOr",
    "xor": "BitwiseXor",
}
LOGICAL_OPS = {"and": "LogicalAnd", "or": "LogicalOr", "xor": "LogicalNotEqual"}
FLOAT_OPS = {
    "fadd": "FAdd",
    "fsub": "FSub",
    "fmul": "FMul",
    "fdiv": "FDiv",
    "frem": "FRem",
    "fneg": "FNegate",
}

_ORDER = {"gt": "GreaterThan", "ge": "GreaterThanEqual", "lt": "LessThan", "le": "LessThanEqual"}
_RELATIONS = {"eq": "Equal", "ne": "NotEqual", **_ORDER}
INTEGER_COMPARISONS = {
    "eq": "IEqual",
    "ne": "INotEqual",
    **{sign + short: sign.upper() + long for sign in "us" for short, long in _ORDER.items()},
}
FLOAT_COMPARISONS = {
    **{f"o{short}": f"FOrd{long}" for short, long in _RELATIONS.items()},
    **{f"u{short}": f"FUnord{long}" for short, long in _RELATIONS.items()},
    "ord": "Ordered",
    "uno": "Unordered",
}
CONVERSIONS = {
    "fptoui": "ConvertFToU",
    "fptosi": "ConvertFToS",
    "uitofp": "ConvertUToF",
    "sitofp": "ConvertSToF",
    "ptrtoint": "ConvertPtrToU",
    "inttoptr": "ConvertUToPtr",
    "bitcast": "Bitcast",
}

# Flags, attributes and address spaces

WRAP_FLAGS = {"nsw": "NoSignedWrap", "nuw": "NoUnsignedWrap"}
FAST_MATH_FLAGS = {
    "nnan": "NotNaN",
    "ninf": "NotInf",
    "nsz": "NSZ",
    "arcp": "AllowRecip",
    "fast": "Fast",
}
PARAMETER_ATTRIBUTES = {
    "zeroext": "Zext",
    "signext": "Sext",
    "byval": "ByVal",
    "sret": "Sret",
    "noalias": "NoAlias",
    "nocapture": "NoCapture",
    "readonly": "NoWrite",
}
FUNCTION_CONTROLS = {"noinline": "DontInline", "alwaysinline": "Inline"}  # the first one wins
STORAGE_CLASSES = {
    types.PRIVATE: "Function",
    types.GLOBAL: "CrossWorkgroup",
    types.CONSTANT: "UniformConstant",
    types.LOCAL: "Workgroup",
    types.GENERIC: "Generic",
}

# The metadata that holds what LLVM has no word for. Each entry is a node of a number from
# SPIR-V's grammar and its operands; that of an execution mode starts with the kernel.
DECORATIONS = "spirv.Decorations"
PARAMETER_DECORATIONS = "spirv.ParameterDecorations"
EXECUTION_MODES = "spirv.ExecutionMode"

# Kernels

SIZE_MODES = {
    "reqd_work_group_size": "LocalSize",
    "work_group_size_hint": "LocalSizeHint",
    "intel_reqd_sub_group_size": "SubgroupSize",
}
HINTED_TYPES = "i8 i16 i32 i64 half float double".split()  # by their number in VecTypeHint
# Travel in an OpString, `kernel_arg_type.name.int,float*,`.
ARGUMENT_STRINGS = ("kernel_arg_type", "kernel_arg_type_qual")

# The work-item functions that take a dimension, with their value beyond the third.
WORK_ITEM_VECTORS = {
    "get_global_id": ("GlobalInvocationId", 0),
    "get_local_id": ("LocalInvocationId", 0),
    "get_group_id": ("WorkgroupId", 0),
    "get_global_offset": ("GlobalOffset", 0),
    "get_global_size": ("GlobalSize", 1),
    "get_local_size": ("WorkgroupSize", 1),
    "get_enqueued_local_size": ("EnqueuedWorkgroupSize", 1),
    "get_num_groups": ("NumWorkgroups", 1),
}
WORK_ITEM_SCALARS = {
    "get_work_dim": "WorkDim",
    "get_global_linear_id": "GlobalLinearId",
    "get_local_linear_id": "LocalInvocationIndex",
    "get_sub_group_size": "SubgroupSize",
    "get_max_sub_group_size": "SubgroupMaxSize",
    "get_num_sub_groups": "NumSubgroups",
    "get_enqueued_num_sub_groups": "NumEnqueuedSubgroups",
    "get_sub_group_id": "SubgroupId",
    "get_sub_group_local_id": "SubgroupLocalInvocationId",
}
SUBGROUP_MASKS = {
    f"get_sub_group_{relation}_mask": f"Subgroup{relation.title()}Mask"
    for relation in ("eq", "ge", "gt", "le", "lt")
}

# Barriers and atomics. The keys are the values of OpenCL C's enumerations.

RELAXED, ACQUIRE, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL = 0, 2, 3, 4, 5
MEMORY_ORDERS = {
    RELAXED: SEMANTICS["Relaxed"],
    ACQUIRE: SEMANTICS["Acquire"],
    RELEASE: SEMANTICS["Release"],
    ACQUIRE_RELEASE: SEMANTICS["AcquireRelease"],
    SEQUENTIAL: SEMANTICS["SequentiallyConsistent"],
}
MEMORY_SCOPES = {
    value: SCOPE[name]
    for value, name in enumerate(["Invocation", "Workgroup", "Device", "CrossDevice", "Subgroup"])
}
_FENCED = {1: "WorkgroupMemory", 2: "CrossWorkgroupMemory", 4: "ImageMemory"}
FENCE_FLAGS = {
    flags: sum(SEMANTICS[memory] for flag, memory in _FENCED.items() if flags & flag)
    for flags in range(8)
}
FENCES = {"mem_fence": ACQUIRE_RELEASE, "read_mem_fence": ACQUIRE, "write_mem_fence": RELEASE}
BARRIERS = {"work_group_barrier": SCOPE["Workgroup"], "sub_group_barrier": SCOPE["Subgroup"]}

# By the names of `atomicrmw`, which OpenCL shares but for the `u`.
ATOMIC_UPDATES = {
    "xchg": "AtomicExchange",
    "add": "AtomicIAdd",
    "sub": "AtomicISub",
    "and": "AtomicAnd",
    "or": "AtomicOr",
    "xor": "AtomicXor",
    "min": "AtomicSMin",
    "max": "AtomicSMax",
    "umin": "AtomicUMin",
    "umax": "AtomicUMax",
}
ATOMIC_STEPS = {"inc": "AtomicIIncrement", "dec": "AtomicIDecrement"}

# Math

FLOAT_TESTS = {
    "isnan": "IsNan",
    "isinf": "IsInf",
    "isfinite": "IsFinite",
    "isnormal": "IsNormal",
    "signbit": "SignBitSet",
}
BIT_COUNTS = {"ctpop": "popcount", "ctlz": "clz", "cttz": "ctz"}
# The extended instructions whose float form is not named as in OpenCL C.
COMMON_FUNCTIONS = {"min": "fmin_common", "max": "fmax_common", "clamp": "fclamp"}

# How the name of a function that does the work of llvm.memset starts: here, and in Khronos'
# translator, which insists that its own be exported.
MEMSET_PREFIX = "spirv.memset_"
MEMSET_PREFIXES = (MEMSET_PREFIX, "spirv.llvm_memset_")
