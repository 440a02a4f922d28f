// RUN: pyopt %s --test-affine-reify-value-bounds | FileCheck %s

// CHECK-LABEL: func @launch
//       CHECK:   return %c32, %c2, %c4294967295, %c1000, %c1
func.func @launch() -> (index, index, index, index, index)
    attributes {gpu.known_block_size = array<i32: 32, 2, 1>} {
  %thread = gpu.thread_id x
  %rows = gpu.block_dim y
  %block = gpu.block_id z
  %global = gpu.global_id x upper_bound 1000
  %clusters = gpu.cluster_dim x
  %0 = "test.reify_bound"(%thread) {type = "UB"} : (index) -> index
  %1 = "test.reify_bound"(%rows) : (index) -> index
  %2 = "test.reify_bound"(%block) {type = "UB"} : (index) -> index
  %3 = "test.reify_bound"(%global) {type = "UB"} : (index) -> index
  %4 = "test.reify_bound"(%clusters) {type = "LB"} : (index) -> index
  return %0, %1, %2, %3, %4 : index, index, index, index, index
}
