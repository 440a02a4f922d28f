// RUN: pyopt --allow-unregistered-dialect %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt --allow-unregistered-dialect %s --mlir-print-op-generic | pyopt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @arithmetic
func.func @arithmetic(%x: index, %n: index) {
  // CHECK: affine.apply affine_map<(d0)[s0] -> (d0 * 5 - s0 floordiv 2 + 1)>(%arg0)[%arg1] {tag}
  %0 = affine.apply affine_map<(i)[n] -> (1 + 2 * i + i * 3 - n floordiv 2)>(%x)[%n] {tag}
  // CHECK: affine.min affine_map<(d0) -> (d0 mod 6, 4)>(%arg0)
  %1 = affine.min affine_map<(i) -> (i - (i floordiv 6) * 6, 4)>(%x)
  // CHECK: affine.max affine_map<()[s0] -> (0, -s0)>()[%arg1]
  %2 = affine.max affine_map<()[n] -> (0, n * -1)>()[%n]
  // CHECK: %3:3 = affine.delinearize_index %arg0 into (6, %arg1) : index, index, index
  %3:3 = affine.delinearize_index %x into (6, %n) : index, index, index
  // CHECK: affine.linearize_index [%3#0, %3#2] by (%arg1) : index
  %4 = affine.linearize_index [%3#0, %3#2] by (%n) : index
  // CHECK: affine.linearize_index disjoint [%3#1, %3#2] by (6, %arg1) : index
  %5 = affine.linearize_index disjoint [%3#1, %3#2] by (6, %n) : index
  return
}

// CHECK-LABEL: func @control
func.func @control(%n: index, %v: f32) {
  // CHECK: affine.for %arg2 = -3 to %arg0 step 2 {
  affine.for %i = affine_map<() -> (-3)>() to min %n step 2 {
    // CHECK-NEXT: %1 = affine.for %arg3 = max affine_map<(d0) -> (0, d0)>(%arg2) to 9
    // CHECK-SAME: iter_args(%arg4 = %arg1) -> (f32) {
    %r = affine.for %j = max affine_map<(i) -> (0, i)>(%i) to 9 iter_args(%a = %v) -> f32 {
      // CHECK-NEXT: affine.if affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 mod 2 == 0)>(%arg3)[%arg0] -> f32 {
      %s = affine.if affine_set<(j)[n] : (j <= n, j mod 2 == 0)>(%j)[%n] -> f32 {
        // CHECK-NEXT: affine.yield %arg4 : f32
        affine.yield %a : f32
      // CHECK-NEXT: } else {
      } else {
        affine.yield %v : f32
      }
      affine.yield %s : f32
    }
  // CHECK: } {tag}
  } {tag}
  // CHECK-NEXT: affine.parallel (%arg2, %arg3) = (0, max(%arg0, 1)) to (min(symbol(%arg0), 8), 5)
  // CHECK-SAME: step (1, 3) reduce ("mulf") -> (f32) {
  %p = affine.parallel (%i, %j) = (0, max(%n, 1)) to (min(symbol(%n), 8), 5) step (1, 3)
      reduce ("mulf") -> f32 {
    affine.yield %v : f32
  }
  return
}

// CHECK-LABEL: func @memory
func.func @memory(%a: memref<?x8xf32>, %tag: memref<1xi32>, %n: index) {
  affine.for %i = 0 to 8 {
    // A pure op of symbols is a symbol, and so is a size of a memref made from them.
    %twice = arith.addi %n, %n : index
    %c0 = arith.constant 0 : index
    %local = memref.alloc(%twice) : memref<?xf32>
    %size = memref.dim %local, %c0 : memref<?xf32>
    // CHECK: affine.load %arg0[%arg3 + symbol(%dim), 7] : memref<?x8xf32>
    %0 = affine.load %a[symbol(%size) + %i, 7] : memref<?x8xf32>
    // CHECK-NEXT: affine.store %1, %arg0[%arg3, %arg3] {tag} : memref<?x8xf32>
    affine.store %0, %a[%i, %i] {tag} : memref<?x8xf32>
    // CHECK-NEXT: affine.vector_load %arg0[%arg3, 0] : memref<?x8xf32>, vector<4xf32>
    %1 = affine.vector_load %a[%i, 0] : memref<?x8xf32>, vector<4xf32>
    // CHECK-NEXT: affine.vector_store %2, %arg0[%arg3, 4] : memref<?x8xf32>, vector<4xf32>
    affine.vector_store %1, %a[%i, 4] : memref<?x8xf32>, vector<4xf32>
    // CHECK-NEXT: affine.prefetch %arg0[%arg3 + 1, 0], write, locality<2>, data : memref<?x8xf32>
    affine.prefetch %a[%i + 1, 0], write, locality<2>, data : memref<?x8xf32>
    // CHECK-NEXT: affine.dma_start %arg0[%arg3, 0], %alloc[0], %arg1[0], %arg2, %0, %dim :
    affine.dma_start %a[%i, 0], %local[0], %tag[0], %n, %twice, %size
        : memref<?x8xf32>, memref<?xf32>, memref<1xi32>
    // CHECK-NEXT: affine.dma_wait %arg1[0], %arg2 : memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
  }
  return
}

// What a scope takes from outside does not change while it runs.
// CHECK-LABEL: func @nested_scope
func.func @nested_scope(%n: index) {
  scf.for %i = %n to %n step %n {
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      // CHECK: affine.for %{{.*}} = 0 to %arg1
      affine.for %j = 0 to %i {
      }
      gpu.terminator
    }
  }
  return
}
