// The worked example of docs/translator.md: a kernel's loop hints reach its OpLoopMerge.
// REQUIRES: spirv-val
// RUN: pyopt %s --lower-to-llvm=use-bare-ptr-memref-call-conv | pyopt-translate --mlir-to-llvmir | \
// RUN:   pyopt-spirv --spirv-ext=+SPV_INTEL_fpga_loop_controls -o %t.spv
// RUN: spirv-val %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// CHECK: OpEntryPoint Kernel %scale
// CHECK: OpLoopMerge {{%[0-9]+ %[0-9]+}} DependencyInfinite|PartialCount|InitiationIntervalINTEL 4 2
module attributes {llvm.target_triple = "spir64-unknown-unknown"} {
  func.func @scale(%x: memref<1024xf32, 1>, %a: f32)
      attributes {CConv = #llvm.cconv<spir_kernelcc>} {
    affine.for %i = 0 to 1024 {
      %v = affine.load %x[%i] : memref<1024xf32, 1>
      %w = arith.mulf %v, %a : f32
      affine.store %w, %x[%i] : memref<1024xf32, 1>
    } {llvm.loop_annotation = #llvm.loop_annotation<unroll = <count = 4 : i32>>,
       pyopt.loop_hints = {ii.count = 2, ivdep.enable}}
    return
  }
}
