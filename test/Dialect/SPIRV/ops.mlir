// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

!floats = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>, StorageBuffer>

// CHECK: spirv.module @sums Logical GLSL450 requires #spirv.vce<v1.3, [Shader], [SPV_KHR_8bit_storage]>
// CHECK-SAME: #spirv.resource_limits<max_compute_shared_memory_size = 4096, subgroup_size = 64>>
spirv.module @sums Logical GLSL450 requires #spirv.vce<v1.3, [Shader], [SPV_KHR_8bit_storage]> attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, AMD:DiscreteGPU,
    #spirv.resource_limits<subgroup_size = 64, max_compute_workgroup_invocations = 128,
                           max_compute_shared_memory_size = 4096>>
} {
  // CHECK: spirv.GlobalVariable @data bind(0, 2) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>, StorageBuffer>
  spirv.GlobalVariable @data {binding = 2 : i32, descriptor_set = 0 : i32} : !floats
  // CHECK: spirv.GlobalVariable @lane built_in("LocalInvocationId")
  spirv.GlobalVariable @lane built_in("LocalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  // CHECK: spirv.SpecConstant @count spec_id(7) = 100 : i32
  spirv.SpecConstant @count spec_id(7) = 100 : i32
  // CHECK: spirv.SpecConstantComposite @square (@count, @count) : vector<2xi32>
  spirv.SpecConstantComposite @square (@count, @count) : vector<2xi32>

  // CHECK: spirv.func @main() "DontInline|Pure"
  spirv.func @main() "Pure|DontInline" {
    // CHECK: %cst0_i32 = spirv.Constant 0 : i32
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    // CHECK: %cst_f32 = spirv.Constant
    %nothing = spirv.Constant 0.0 : f32
    %count = spirv.mlir.referenceof @count : i32
    // CHECK: spirv.SpecConstantOperation wraps "spirv.ISub"(%0, %cst1_i32) : (i32, i32) -> i32
    %last = spirv.SpecConstantOperation wraps "spirv.ISub"(%count, %one) : (i32, i32) -> i32
    // CHECK: %data_addr = spirv.mlir.addressof @data
    %data = spirv.mlir.addressof @data : !floats
    // CHECK: spirv.Variable init(%cst_f32) : !spirv.ptr<f32, Function>
    %total = spirv.Variable init(%nothing) : !spirv.ptr<f32, Function>
    // CHECK: spirv.mlir.loop control(DontUnroll) {
    spirv.mlir.loop control(DontUnroll) {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.ULessThanEqual %i, %last : i32
      // CHECK: spirv.BranchConditional %{{.*}} [99, 1], ^bb2, ^bb3
      spirv.BranchConditional %more [99, 1], ^body, ^merge
    ^body:
      %address = spirv.AccessChain %data[%zero, %i] : !floats, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
      // CHECK: spirv.Load "StorageBuffer" %{{.*}} ["Volatile|Aligned", 4] : f32
      %item = spirv.Load "StorageBuffer" %address ["Aligned|Volatile", 4] : f32
      // CHECK: spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %{{.*}} : f32 -> f32
      %sum = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %item : f32 -> f32
      // CHECK: spirv.EXT.AtomicFAdd <Workgroup> <None> %{{.*}}, %{{.*}} : !spirv.ptr<f32, Function>
      %old = spirv.EXT.AtomicFAdd <Workgroup> <None> %total, %sum : !spirv.ptr<f32, Function>
      // CHECK: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <WorkgroupMemory|AcquireRelease>
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  // CHECK: spirv.EntryPoint "GLCompute" @main, @lane
  spirv.EntryPoint "GLCompute" @main, @lane
  // CHECK: spirv.ExecutionMode @main "LocalSize", 64, 1, 1
  spirv.ExecutionMode @main "LocalSize", 64, 1, 1
}

// CHECK-LABEL: @values
func.func @values(%v: vector<4xf32>, %n: i32, %m: !spirv.matrix<4 x vector<2xf32>>) {
  // CHECK: spirv.CompositeExtract %arg0[2 : i32] : vector<4xf32>
  %0 = spirv.CompositeExtract %v[2 : i32] : vector<4xf32>
  // CHECK: spirv.VectorShuffle [7 : i32, -1 : i32] %arg0, %arg0
  %1 = spirv.VectorShuffle [7 : i32, 0xffffffff : i32] %v, %v : vector<4xf32>, vector<4xf32> -> vector<2xf32>
  // CHECK: spirv.CL.fma %0, %0, %0 : f32
  %2 = spirv.CL.fma %0, %0, %0 : f32
  // CHECK: spirv.GL.Ldexp %0 : f32, %arg1 : i32 -> f32
  %3 = spirv.GL.Ldexp %0 : f32, %n : i32 -> f32
  // CHECK: spirv.UMulExtended %arg1, %arg1 : !spirv.struct<(i32, i32)>
  %4 = spirv.UMulExtended %n, %n : !spirv.struct<(i32, i32)>
  // CHECK: spirv.MatrixTimesVector %arg2, %arg0 : !spirv.matrix<4 x vector<2xf32>>, vector<4xf32> -> vector<2xf32>
  %5 = spirv.MatrixTimesVector %m, %v : !spirv.matrix<4 x vector<2xf32>>, vector<4xf32> -> vector<2xf32>
  // CHECK: spirv.SUDot %arg1, %arg1, <PackedVectorFormat4x8Bit> : i32 -> i32
  %6 = spirv.SUDot %n, %n, <PackedVectorFormat4x8Bit> : i32 -> i32
  // CHECK: spirv.Undef : !spirv.struct<link, (f32, !spirv.ptr<!spirv.struct<link>, Generic>)>
  %7 = spirv.Undef : !spirv.struct<link, (f32, !spirv.ptr<!spirv.struct<link>, Generic>)>
  // CHECK: spirv.Switch %arg1 : i32, [
  // CHECK-NEXT: default: ^bb1,
  // CHECK-NEXT: 4: ^bb1
  spirv.Switch %n : i32, [default: ^end, 4: ^end]
^end:
  spirv.Return
}
