// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s
// RUN: pyopt %s --canonicalize | FileCheck %s --check-prefix=CLEAN

// CHECK-LABEL: @ids
// CHECK-NEXT:    %thread_id_x = gpu.thread_id x upper_bound 64
// CHECK-NEXT:    %block_id_y = gpu.block_id y
// CHECK-NEXT:    %block_dim_z = gpu.block_dim z
// CHECK-NEXT:    %grid_dim_x = gpu.grid_dim x
// CHECK-NEXT:    gpu.barrier
// CHECK-NEXT:    gpu.barrier

// CLEAN-LABEL: @ids
// CLEAN-NEXT:    gpu.thread_id
// CLEAN-NEXT:    gpu.barrier
// CLEAN-NEXT:    return
func.func @ids() -> index {
  %t = gpu.thread_id x upper_bound 64
  %b = gpu.block_id y
  %d = gpu.block_dim z
  %g = gpu.grid_dim x
  gpu.barrier
  gpu.barrier
  return %t : index
}
