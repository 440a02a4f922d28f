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

// The launch's own sizes count, not those of the function around it.
// CHECK-LABEL: func @inside_a_launch
//       CHECK:   "test.use"(%c64{{.*}}, %c64{{.*}}, %c8{{.*}}, %c8{{.*}}, %c32{{.*}})
func.func @inside_a_launch(%n: index) attributes {gpu.known_block_size = array<i32: 2, 2, 1>} {
  %wide = arith.constant 64 : index
  %few = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %few, %gz = %n)
             threads(%tx, %ty, %tz) in (%sx = %wide, %sy = %n, %sz = %n) {
    %thread = gpu.thread_id x
    %lane = gpu.lane_id upper_bound 32
    %0 = "test.reify_bound"(%tx) {type = "UB", constant} : (index) -> index
    %1 = "test.reify_bound"(%thread) {type = "UB", constant} : (index) -> index
    %2 = "test.reify_bound"(%by) {type = "UB", constant} : (index) -> index
    %3 = "test.reify_bound"(%gy) {constant} : (index) -> index
    %4 = "test.reify_bound"(%lane) {type = "UB", constant} : (index) -> index
    "test.use"(%0, %1, %2, %3, %4) : (index, index, index, index, index) -> ()
    gpu.terminator
  }
  return
}
