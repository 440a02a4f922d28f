"""The long lists of SPIR-V keywords that MLIR 22 accepts, as the Khronos registry names them."""

CAPABILITIES = """
    Addresses ArbitraryPrecisionFixedPointINTEL ArbitraryPrecisionFloatingPointINTEL
    ArbitraryPrecisionIntegersINTEL AsmINTEL AtomicFloat16AddEXT AtomicFloat16MinMaxEXT
    AtomicFloat32AddEXT AtomicFloat32MinMaxEXT AtomicFloat64AddEXT AtomicFloat64MinMaxEXT
    AtomicStorage AtomicStorageOps BFloat16CooperativeMatrixKHR BFloat16DotProductKHR
    BFloat16TypeKHR Bfloat16ConversionINTEL BindlessTextureNV BitInstructions BlockingPipesALTERA
    CacheControlsINTEL ClipDistance ComputeDerivativeGroupLinearNV ComputeDerivativeGroupQuadsNV
    CooperativeMatrixKHR CullDistance DebugInfoModuleINTEL DemoteToHelperInvocation
    DenormFlushToZero DenormPreserve DerivativeControl DeviceEnqueue DeviceGroup DotProduct
    DotProductInput4x8Bit DotProductInput4x8BitPacked DotProductInputAll DrawParameters
    ExpectAssumeKHR FPFastMathModeINTEL FPGABufferLocationINTEL FPGAClusterAttributesINTEL
    FPGAKernelAttributesINTEL FPGALoopControlsINTEL FPGAMemoryAccessesINTEL
    FPGAMemoryAttributesINTEL FPGARegINTEL Float16 Float16Buffer Float16ImageAMD Float64
    FloatingPointModeINTEL FragmentBarycentricKHR FragmentDensityEXT FragmentFullyCoveredEXT
    FragmentMaskAMD FragmentShaderPixelInterlockEXT FragmentShaderSampleInterlockEXT
    FragmentShaderShadingRateInterlockEXT FragmentShadingRateKHR FunctionFloatControlINTEL
    FunctionPointersINTEL GenericPointer Geometry GeometryPointSize GeometryShaderPassthroughNV
    GeometryStreams GraphARM GroupNonUniform GroupNonUniformArithmetic GroupNonUniformBallot
    GroupNonUniformClustered GroupNonUniformPartitionedNV GroupNonUniformQuad
    GroupNonUniformRotateKHR GroupNonUniformShuffle GroupNonUniformShuffleRelative
    GroupNonUniformVote GroupUniformArithmeticKHR Groups IOPipesINTEL Image1D ImageBasic ImageBuffer
    ImageCubeArray ImageFootprintNV ImageGatherBiasLodAMD ImageGatherExtended ImageMSArray
    ImageMipmap ImageQuery ImageReadWrite ImageReadWriteLodAMD ImageRect IndirectReferencesINTEL
    InputAttachment InputAttachmentArrayDynamicIndexing InputAttachmentArrayNonUniformIndexing Int16
    Int64 Int64Atomics Int64ImageEXT Int8 IntegerFunctions2INTEL InterpolationFunction Kernel
    KernelAttributesINTEL Linkage LiteralSampler LongConstantCompositeINTEL LoopFuseINTEL Matrix
    MemoryAccessAliasingINTEL MeshShadingEXT MinLod MultiView MultiViewport NamedBarrier
    OptNoneINTEL PerViewAttributesNV PhysicalStorageBufferAddresses PipeStorage Pipes RayCullMaskKHR
    RayQueryKHR RayQueryProvisionalKHR RayTracingKHR RayTracingMotionBlurNV RayTracingNV
    RayTracingProvisionalKHR RayTraversalPrimitiveCullingKHR ReplicatedCompositesEXT
    RoundToInfinityINTEL RoundingModeRTE RoundingModeRTZ RuntimeDescriptorArray
    SampleMaskOverrideCoverageNV SampleMaskPostDepthCoverage SampleRateShading Sampled1D
    SampledBuffer SampledCubeArray SampledImageArrayDynamicIndexing
    SampledImageArrayNonUniformIndexing SampledRect Shader ShaderClockKHR ShaderLayer
    ShaderNonUniform ShaderSMBuiltinsNV ShaderStereoViewNV ShaderViewportIndex
    ShaderViewportIndexLayerEXT ShaderViewportMaskNV SignedZeroInfNanPreserve SparseResidency
    SplitBarrierINTEL StencilExportEXT StorageBuffer16BitAccess StorageBuffer8BitAccess
    StorageBufferArrayDynamicIndexing StorageBufferArrayNonUniformIndexing
    StorageImageArrayDynamicIndexing StorageImageArrayNonUniformIndexing StorageImageExtendedFormats
    StorageImageMultisample StorageImageReadWithoutFormat StorageImageWriteWithoutFormat
    StorageInputOutput16 StoragePushConstant16 StoragePushConstant8
    StorageTensorArrayDynamicIndexingEXT StorageTensorArrayNonUniformIndexingEXT
    StorageTexelBufferArrayDynamicIndexing StorageTexelBufferArrayNonUniformIndexing
    StorageUniform16 SubgroupAvcMotionEstimationChromaINTEL SubgroupAvcMotionEstimationINTEL
    SubgroupAvcMotionEstimationIntraINTEL SubgroupBallotKHR SubgroupBufferBlockIOINTEL
    SubgroupDispatch SubgroupImageBlockIOINTEL SubgroupImageMediaBlockIOINTEL SubgroupShuffleINTEL
    SubgroupVoteKHR TensorFloat32RoundingINTEL TensorsARM Tessellation TessellationPointSize
    TransformFeedback USMStorageClassesINTEL UniformAndStorageBuffer8BitAccess
    UniformBufferArrayDynamicIndexing UniformBufferArrayNonUniformIndexing UniformDecoration
    UniformTexelBufferArrayDynamicIndexing UniformTexelBufferArrayNonUniformIndexing
    UnstructuredLoopControlsINTEL VariableLengthArrayINTEL VariablePointers
    VariablePointersStorageBuffer Vector16 VectorAnyINTEL VectorComputeINTEL VulkanMemoryModel
    VulkanMemoryModelDeviceScope WorkgroupMemoryExplicitLayout16BitAccessKHR
    WorkgroupMemoryExplicitLayout8BitAccessKHR WorkgroupMemoryExplicitLayoutKHR
"""

EXTENSIONS = """
    SPV_ALTERA_blocking_pipes SPV_AMD_gpu_shader_half_float_fetch SPV_AMD_shader_ballot
    SPV_AMD_shader_early_and_late_fragment_tests SPV_AMD_shader_explicit_vertex_parameter
    SPV_AMD_shader_fragment_mask SPV_AMD_shader_image_load_store_lod SPV_AMD_texture_gather_bias_lod
    SPV_ARM_graph SPV_ARM_tensors SPV_EXT_demote_to_helper_invocation SPV_EXT_descriptor_indexing
    SPV_EXT_fragment_fully_covered SPV_EXT_fragment_invocation_density
    SPV_EXT_fragment_shader_interlock SPV_EXT_mesh_shader SPV_EXT_physical_storage_buffer
    SPV_EXT_replicated_composites SPV_EXT_shader_atomic_float16_add SPV_EXT_shader_atomic_float_add
    SPV_EXT_shader_atomic_float_min_max SPV_EXT_shader_image_int64 SPV_EXT_shader_stencil_export
    SPV_EXT_shader_viewport_index_layer SPV_GOOGLE_decorate_string SPV_GOOGLE_hlsl_functionality1
    SPV_GOOGLE_user_type SPV_INTEL_arbitrary_precision_fixed_point
    SPV_INTEL_arbitrary_precision_floating_point SPV_INTEL_arbitrary_precision_integers
    SPV_INTEL_bfloat16_conversion SPV_INTEL_cache_controls SPV_INTEL_debug_module
    SPV_INTEL_device_side_avc_motion_estimation SPV_INTEL_float_controls2
    SPV_INTEL_fp_fast_math_mode SPV_INTEL_fpga_buffer_location SPV_INTEL_fpga_cluster_attributes
    SPV_INTEL_fpga_loop_controls SPV_INTEL_fpga_memory_accesses SPV_INTEL_fpga_memory_attributes
    SPV_INTEL_fpga_reg SPV_INTEL_function_pointers SPV_INTEL_inline_assembly SPV_INTEL_io_pipes
    SPV_INTEL_kernel_attributes SPV_INTEL_long_constant_composite SPV_INTEL_loop_fuse
    SPV_INTEL_media_block_io SPV_INTEL_memory_access_aliasing SPV_INTEL_optnone
    SPV_INTEL_shader_integer_functions2 SPV_INTEL_split_barrier SPV_INTEL_subgroups
    SPV_INTEL_tensor_float32_conversion SPV_INTEL_unstructured_loop_controls
    SPV_INTEL_usm_storage_classes SPV_INTEL_variable_length_array SPV_INTEL_vector_compute
    SPV_KHR_16bit_storage SPV_KHR_8bit_storage SPV_KHR_bfloat16 SPV_KHR_bit_instructions
    SPV_KHR_cooperative_matrix SPV_KHR_device_group SPV_KHR_expect_assume SPV_KHR_float_controls
    SPV_KHR_fragment_shader_barycentric SPV_KHR_fragment_shading_rate SPV_KHR_integer_dot_product
    SPV_KHR_linkonce_odr SPV_KHR_multiview SPV_KHR_no_integer_wrap_decoration
    SPV_KHR_non_semantic_info SPV_KHR_physical_storage_buffer SPV_KHR_post_depth_coverage
    SPV_KHR_ray_cull_mask SPV_KHR_ray_query SPV_KHR_ray_tracing SPV_KHR_shader_atomic_counter_ops
    SPV_KHR_shader_ballot SPV_KHR_shader_clock SPV_KHR_shader_draw_parameters
    SPV_KHR_storage_buffer_storage_class SPV_KHR_subgroup_rotate
    SPV_KHR_subgroup_uniform_control_flow SPV_KHR_subgroup_vote SPV_KHR_terminate_invocation
    SPV_KHR_uniform_group_instructions SPV_KHR_variable_pointers SPV_KHR_vulkan_memory_model
    SPV_KHR_workgroup_memory_explicit_layout SPV_NVX_multiview_per_view_attributes
    SPV_NV_bindless_texture SPV_NV_compute_shader_derivatives SPV_NV_cooperative_matrix
    SPV_NV_fragment_shader_barycentric SPV_NV_geometry_shader_passthrough SPV_NV_ray_tracing
    SPV_NV_ray_tracing_motion_blur SPV_NV_sample_mask_override_coverage
    SPV_NV_shader_image_footprint SPV_NV_shader_sm_builtins SPV_NV_shader_subgroup_partitioned
    SPV_NV_shading_rate SPV_NV_stereo_view_rendering SPV_NV_viewport_array2
"""

BUILT_INS = """
    BaryCoordKHR BaryCoordNoPerspAMD BaryCoordNoPerspCentroidAMD BaryCoordNoPerspKHR
    BaryCoordNoPerspSampleAMD BaryCoordPullModelAMD BaryCoordSmoothAMD BaryCoordSmoothCentroidAMD
    BaryCoordSmoothSampleAMD BaseInstance BaseVertex ClipDistance CullDistance CullMaskKHR
    CullPrimitiveEXT CurrentRayTimeNV DeviceIndex DrawIndex EnqueuedWorkgroupSize FragCoord
    FragDepth FragInvocationCountEXT FragSizeEXT FragStencilRefEXT FrontFacing FullyCoveredEXT
    GlobalInvocationId GlobalLinearId GlobalOffset GlobalSize HelperInvocation HitKindKHR HitTNV
    IncomingRayFlagsKHR InstanceCustomIndexKHR InstanceId InstanceIndex InvocationId LaunchIdKHR
    LaunchSizeKHR Layer LocalInvocationId LocalInvocationIndex NumEnqueuedSubgroups NumSubgroups
    NumWorkgroups ObjectRayDirectionKHR ObjectRayOriginKHR ObjectToWorldKHR PatchVertices PointCoord
    PointSize Position PositionPerViewNV PrimitiveId PrimitiveLineIndicesEXT
    PrimitivePointIndicesEXT PrimitiveShadingRateKHR PrimitiveTriangleIndicesEXT RayGeometryIndexKHR
    RayTmaxKHR RayTminKHR SMCountNV SMIDNV SampleId SampleMask SamplePosition SecondaryPositionNV
    SecondaryViewportMaskNV ShadingRateKHR SubgroupEqMask SubgroupGeMask SubgroupGtMask SubgroupId
    SubgroupLeMask SubgroupLocalInvocationId SubgroupLtMask SubgroupMaxSize SubgroupSize TessCoord
    TessLevelInner TessLevelOuter VertexId VertexIndex ViewIndex ViewportIndex ViewportMaskNV
    ViewportMaskPerViewNV WarpIDNV WarpsPerSMNV WorkDim WorkgroupId WorkgroupSize
    WorldRayDirectionKHR WorldRayOriginKHR WorldToObjectKHR
"""

DECORATIONS = """
    AliasScopeINTEL Aliased AliasedPointer Alignment AlignmentId ArrayStride BankBitsINTEL
    BankwidthINTEL Binding BindlessImageNV BindlessSamplerNV Block BoundImageNV BoundSamplerNV
    BufferBlock BufferLocationINTEL BuiltIn BurstCoalesceINTEL CPacked CacheControlLoadINTEL
    CacheControlStoreINTEL CacheSizeINTEL Centroid ClobberINTEL Coherent ColMajor Component Constant
    CounterBuffer DescriptorSet DontStaticallyCoalesceINTEL DoublepumpINTEL ExplicitInterpAMD
    FPFastMathMode FPRoundingMode Flat ForcePow2DepthINTEL FuncParamAttr FuncParamIOKindINTEL
    FunctionDenormModeINTEL FunctionFloatingPointModeINTEL FunctionRoundingModeINTEL
    FuseLoopsInFunctionINTEL GLSLPacked GLSLShared GlobalVariableOffsetINTEL IOPipeStorageINTEL
    Index InputAttachmentIndex Invariant LinkageAttributes Location MatrixStride MaxByteOffset
    MaxByteOffsetId MaxPrivateCopiesINTEL MaxReplicatesINTEL MediaBlockIOINTEL MemoryINTEL
    MergeINTEL NoAliasINTEL NoContraction NoPerspective NoSignedWrap NoUnsignedWrap NonReadable
    NonUniform NonWritable NumbanksINTEL Offset OverrideCoverageNV PassthroughNV Patch
    PerPrimitiveEXT PerVertexKHR PrefetchINTEL ReferencedIndirectlyINTEL RegisterINTEL
    RelaxedPrecision Restrict RestrictPointer RowMajor SIMTCallINTEL Sample SaturatedConversion
    SecondaryViewportRelativeNV SideEffectsINTEL SimpleDualPortINTEL SingleElementVectorINTEL
    SinglepumpINTEL SpecId StackCallINTEL StallEnableINTEL Stream Uniform UniformId UserSemantic
    UserTypeGOOGLE VectorComputeCallableFunctionINTEL VectorComputeFunctionINTEL
    VectorComputeVariableINTEL ViewportRelativeNV Volatile XfbBuffer XfbStride
"""

EXECUTION_MODES = """
    ContractionOff DenormFlushToZero DenormPreserve DepthGreater DepthLess DepthReplacing
    DepthUnchanged DerivativeGroupLinearNV DerivativeGroupQuadsNV EarlyAndLateFragmentTestsAMD
    EarlyFragmentTests Finalizer FloatingPointModeALTINTEL FloatingPointModeIEEEINTEL Initializer
    InputLines InputLinesAdjacency InputPoints InputTrianglesAdjacency Invocations Isolines
    LocalSize LocalSizeHint LocalSizeHintId LocalSizeId MaxWorkDimINTEL MaxWorkgroupSizeINTEL
    NamedBarrierCountINTEL NoGlobalOffsetINTEL NumSIMDWorkitemsINTEL OriginLowerLeft OriginUpperLeft
    OutputLineStrip OutputLinesEXT OutputPoints OutputPrimitivesEXT OutputTriangleStrip
    OutputTrianglesEXT OutputVertices PixelCenterInteger PixelInterlockOrderedEXT
    PixelInterlockUnorderedEXT PointMode PostDepthCoverage Quads RoundingModeRTE
    RoundingModeRTNINTEL RoundingModeRTPINTEL RoundingModeRTZ SampleInterlockOrderedEXT
    SampleInterlockUnorderedEXT SchedulerTargetFmaxMhzINTEL ShadingRateInterlockOrderedEXT
    ShadingRateInterlockUnorderedEXT SharedLocalMemorySizeINTEL SignedZeroInfNanPreserve
    SpacingEqual SpacingFractionalEven SpacingFractionalOdd StencilRefGreaterBackAMD
    StencilRefGreaterFrontAMD StencilRefLessBackAMD StencilRefLessFrontAMD StencilRefReplacingEXT
    StencilRefUnchangedBackAMD StencilRefUnchangedFrontAMD StreamingInterfaceINTEL SubgroupSize
    SubgroupUniformControlFlowKHR SubgroupsPerWorkgroup SubgroupsPerWorkgroupId Triangles
    VecTypeHint VertexOrderCcw VertexOrderCw Xfb
"""

EXECUTION_MODELS = """
    AnyHitKHR CallableKHR ClosestHitKHR Fragment GLCompute Geometry IntersectionKHR Kernel MeshEXT
    MissKHR RayGenerationKHR TaskEXT TessellationControl TessellationEvaluation Vertex
"""

STORAGE_CLASSES = """
    AtomicCounter CallableDataKHR CodeSectionINTEL CrossWorkgroup DeviceOnlyINTEL Function Generic
    HitAttributeKHR HostOnlyINTEL Image IncomingCallableDataKHR IncomingRayPayloadKHR Input Output
    PhysicalStorageBuffer Private PushConstant RayPayloadKHR ShaderRecordBufferKHR StorageBuffer
    TaskPayloadWorkgroupEXT Uniform UniformConstant Workgroup
"""

IMAGE_FORMATS = """
    R11fG11fB10f R16 R16Snorm R16f R16i R16ui R32f R32i R32ui R64i R64ui R8 R8Snorm R8i R8ui Rg16
    Rg16Snorm Rg16f Rg16i Rg16ui Rg32f Rg32i Rg32ui Rg8 Rg8Snorm Rg8i Rg8ui Rgb10A2 Rgb10a2ui Rgba16
    Rgba16Snorm Rgba16f Rgba16i Rgba16ui Rgba32f Rgba32i Rgba32ui Rgba8 Rgba8Snorm Rgba8i Rgba8ui
    Unknown
"""
