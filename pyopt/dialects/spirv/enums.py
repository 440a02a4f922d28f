"""SPIR-V's enum attributes. Only the numbers of bit enums matter: they order the printed flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.dialects.spirv import keywords
from pyopt.ir.enums import Enum, EnumAttr

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser


def _enum(mnemonic: str, name: str, cases: str | dict[str, int], separator: str = "") -> Enum:
    return Enum(
        f"spirv.{mnemonic}",
        f"valid SPIR-V {name}",
        cases,
        separator,
        cpp_name=f"::mlir::spirv::{name}",
    )


def _flags(mnemonic: str, name: str, flags: str) -> Enum:
    bits = {flag: 1 << position for position, flag in enumerate(flags.split())}
    return _enum(mnemonic, name, {"None": 0, **bits}, "|")


VERSION = _enum("version", "Version", "v1.0 v1.1 v1.2 v1.3 v1.4 v1.5 v1.6")
CAPABILITY = _enum("capability", "Capability", keywords.CAPABILITIES)
EXTENSION = _enum("ext", "Extension", keywords.EXTENSIONS)
CLIENT_API = _enum("client_api", "ClientAPI", "Metal OpenCL Vulkan WebGPU Unknown")
DEVICE_TYPE = _enum("device_type", "DeviceType", "Other IntegratedGPU DiscreteGPU CPU Unknown")
VENDOR = _enum(
    "vendor",
    "Vendor",
    "AMD Apple ARM Broadcom Imagination Intel NVIDIA Qualcomm SwiftShader Unknown",
)

ADDRESSING_MODEL = _enum(
    "addressing_model", "AddressingModel", "Logical Physical32 Physical64 PhysicalStorageBuffer64"
)
MEMORY_MODEL = _enum("memory_model", "MemoryModel", "Simple GLSL450 OpenCL Vulkan")
EXECUTION_MODEL = _enum("execution_model", "ExecutionModel", keywords.EXECUTION_MODELS)
EXECUTION_MODE = _enum("execution_mode", "ExecutionMode", keywords.EXECUTION_MODES)
STORAGE_CLASS = _enum("storage_class", "StorageClass", keywords.STORAGE_CLASSES)
BUILT_IN = _enum("built_in", "BuiltIn", keywords.BUILT_INS)
DECORATION = _enum("decoration", "Decoration", keywords.DECORATIONS)
LINKAGE_TYPE = _enum("linkage_type", "LinkageType", "Export Import LinkOnceODR")
ROUNDING_MODE = _enum("fp_rounding_mode", "FPRoundingMode", "RTE RTZ RTP RTN")
PACKED_FORMAT = _enum("packed_vector_format", "PackedVectorFormat", "PackedVectorFormat4x8Bit")
SCOPE = _enum(
    "scope", "Scope", "CrossDevice Device Workgroup Subgroup Invocation QueueFamily ShaderCallKHR"
)
GROUP_OPERATION = _enum(
    "group_operation",
    "GroupOperation",
    "Reduce InclusiveScan ExclusiveScan ClusteredReduce PartitionedReduceNV "
    "PartitionedInclusiveScanNV PartitionedExclusiveScanNV",
)
LOAD_CACHE_CONTROL = _enum(
    "load_cache_control",
    "LoadCacheControl",
    "Uncached Cached Streaming InvalidateAfterR ConstCached",
)
STORE_CACHE_CONTROL = _enum(
    "store_cache_control", "StoreCacheControl", "Uncached WriteThrough WriteBack Streaming"
)

MATRIX_USE = _enum("coop_matrix_use_khr", "CooperativeMatrixUseKHR", "MatrixA MatrixB MatrixAcc")
MATRIX_LAYOUT = _enum(
    "coop_matrix_layout_khr", "CooperativeMatrixLayoutKHR", "RowMajor ColumnMajor"
)
IMAGE_PARAMETERS = (
    _enum("dim", "Dim", "Dim1D Dim2D Dim3D Cube Rect Buffer SubpassData"),
    _enum("image_depth_info", "ImageDepthInfo", "NoDepth IsDepth DepthUnknown"),
    _enum("image_arrayed_info", "ImageArrayedInfo", "NonArrayed Arrayed"),
    _enum("image_sampling_info", "ImageSamplingInfo", "SingleSampled MultiSampled"),
    _enum("image_sampler_use_info", "ImageSamplerUseInfo", "SamplerUnknown NeedSampler NoSampler"),
    _enum("image_format", "ImageFormat", keywords.IMAGE_FORMATS),
)

FUNCTION_CONTROL = _flags(
    "function_control", "FunctionControl", "Inline DontInline Pure Const OptNoneINTEL"
)
SELECTION_CONTROL = _flags("selection_control", "SelectionControl", "Flatten DontFlatten")
LOOP_CONTROL = _flags(
    "loop_control",
    "LoopControl",
    "Unroll DontUnroll DependencyInfinite DependencyLength MinIterations MaxIterations "
    "IterationMultiple PeelCount PartialCount InitiationIntervalINTEL LoopCoalesceINTEL "
    "MaxConcurrencyINTEL MaxInterleavingINTEL DependencyArrayINTEL SpeculatedIterationsINTEL "
    "PipelineEnableINTEL NoFusionINTEL",
)
MEMORY_ACCESS = _flags(
    "memory_access",
    "MemoryAccess",
    "Volatile Aligned Nontemporal MakePointerAvailable MakePointerVisible NonPrivatePointer "
    "AliasScopeINTELMask NoAliasINTELMask",
)
MEMORY_SEMANTICS = _flags(
    "memory_semantics",
    "MemorySemantics",
    "Acquire Release AcquireRelease SequentiallyConsistent UniformMemory SubgroupMemory "
    "WorkgroupMemory CrossWorkgroupMemory AtomicCounterMemory ImageMemory OutputMemory "
    "MakeAvailable MakeVisible Volatile",
)
FAST_MATH_MODE = _flags(
    "fastmath_mode",
    "FPFastMathMode",
    "NotNaN NotInf NSZ AllowRecip Fast AllowContractFastINTEL AllowReassocINTEL",
)
MATRIX_OPERANDS = _flags(
    "cooperative_matrix_operands_khr",
    "CooperativeMatrixOperandsKHR",
    "ASigned BSigned CSigned ResultSigned AccSat",
)


def parse_case(p: Parser, enum: Enum) -> EnumAttr:
    """`Workgroup` or `"Volatile|Aligned"`, as SPIR-V's own syntax has it: without brackets."""
    at, text = p.pos, p.word_or_string()
    words = text.split("|") if enum.keywords.separator else [text]
    value = 0
    for word in map(str.strip, words):
        if word not in enum.keywords.numbers:
            mnemonic = enum.name.removeprefix("spirv.")
            raise p.error(f'invalid {mnemonic} attribute specification: "{text}"', at)
        value |= enum.keywords.numbers[word]
    return enum.get(value)
