// RUN: pyopt %s --canonicalize=test-convergence --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @compose
func.func @compose(%x: index, %unused: index) -> (index, index) {
  %c6 = arith.constant 6 : index
  %0 = affine.apply affine_map<(d0, d1) -> (d0 * 3 + 1)>(%x, %unused)
  // CHECK: %0 = affine.apply affine_map<()[s0] -> (s0 * 7 + 8)>()[%arg0]
  %1 = affine.apply affine_map<(d0, d1)[s0] -> (d0 * 2 + d1 + s0)>(%0, %x)[%c6]
  %2 = affine.apply affine_map<(d0) -> (d0 floordiv 3)>(%0)
  // CHECK-NEXT: return %0, %arg0
  return %1, %2 : index, index
}

// CHECK-LABEL: func @constants
func.func @constants() -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %x = arith.constant -7 : index
  %0 = affine.apply affine_map<(d0) -> (d0 floordiv 2 * 100 + d0 ceildiv 2 * 10 + d0 mod 2)>(%x)
  %1 = affine.min affine_map<(d0) -> (d0, -d0, 2)>(%x)
  %2 = affine.max affine_map<(d0) -> (d0, -d0, 2)>(%x)
  // CHECK: %0 = ub.poison
  %3 = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%x)[%c0]
  // CHECK: return %c-429, %c-7, %c7, %0
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: func @extremes
func.func @extremes(%x: index, %y: index) -> (index, index) {
  %0 = affine.min affine_map<(d0) -> (d0 * 2, 9)>(%x)
  // CHECK-NEXT: affine.min affine_map<()[s0, s1] -> (9, s1, s0 * 2)>()[%arg0, %arg1]
  %1 = affine.min affine_map<(d0, d1) -> (d0, d1, 9)>(%y, %0)
  // CHECK-NEXT: affine.apply affine_map<()[s0] -> (s0 + 1)>()[%arg0]
  %2 = affine.max affine_map<(d0, d1) -> (d0 + 1, d1 + 1)>(%x, %x)
  return %1, %2 : index, index
}

// CHECK-LABEL: func @tiles
func.func @tiles(%n: index, %a: memref<4x4xf32>, %v: f32) {
  %cast = memref.cast %a : memref<4x4xf32> to memref<?x?xf32>
  // CHECK-NEXT: affine.for %[[I:.*]] = 0 to %arg0 step 4
  affine.for %i = 0 to affine_map<(d0) -> (d0)>(%n) step 4 {
    affine.for %j = 0 to 4 {
      %k = affine.apply affine_map<(d0, d1) -> (d0 + d1)>(%i, %j)
      // CHECK: affine.store %arg2, %arg1[%[[I]] floordiv 4, %arg4] : memref<4x4xf32>
      affine.store %v, %cast[%k floordiv 4, %k mod 4] : memref<?x?xf32>
      // CHECK-NEXT: affine.for %{{.*}} = 0 to affine_map<(d0) -> (d0 + 1)>(%arg4)
      affine.for %l = max affine_map<(d0) -> (0, d0 - 3)>(%j)
          to min affine_map<(d0) -> (d0 + 1, 4)>(%j) {
        affine.store %v, %a[%l, 0] : memref<4x4xf32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @loops_that_only_yield
func.func @loops_that_only_yield(%n: index, %x: f32, %y: f32) -> (f32, f32, f32, f32) {
  %0 = affine.for %i = 5 to 2 iter_args(%a = %x) -> f32 {
    %twice = arith.addf %a, %a : f32
    affine.yield %twice : f32
  }
  %1 = affine.for %i = -9223372036854775807 to 9223372036854775807 iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  // CHECK-NEXT: %0 = affine.for %{{.*}} = 0 to %arg0
  %2 = affine.for %i = 0 to %n iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  %3:2 = affine.for %i = 0 to 3 step 3 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    affine.yield %b, %a : f32, f32
  }
  // CHECK: return %arg1, %arg2, %0, %arg2
  return %0, %1, %2, %3#0 : f32, f32, f32, f32
}

// CHECK-LABEL: func @conditions
func.func @conditions(%n: index, %a: memref<f32>, %v: f32) {
  %c2 = arith.constant 2 : index
  // CHECK-NEXT: affine.store
  affine.if affine_set<(d0) : (d0 - 2 == 0)>(%c2) {
    affine.store %v, %a[] : memref<f32>
  }
  affine.if affine_set<(d0) : (d0 - 1 == 0)>(%c2) {
    affine.store %v, %a[] : memref<f32>
  }
  %m = affine.apply affine_map<(d0) -> (d0 - 4)>(%n)
  // CHECK-NEXT: affine.if affine_set<()[s0] : (s0 - 4 >= 0)>()[%arg0] {
  // CHECK-NOT: else
  affine.if affine_set<(d0) : (d0 >= 0)>(%m) {
    affine.store %v, %a[] : memref<f32>
  } else {
  }
  return
}

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: func @constant_global
func.func @constant_global() -> (i32, i32) {
  %table = memref.get_global @table : memref<2x2xi32>
  %0 = affine.load %table[1, 0] : memref<2x2xi32>
  // CHECK: %1 = affine.load %0[0, 2]
  %1 = affine.load %table[0, 2] : memref<2x2xi32>
  // CHECK-NEXT: return %c3_i32, %1
  return %0, %1 : i32, i32
}

// CHECK-LABEL: func @digits
func.func @digits(%x: index, %i: index, %j: index) -> (index, index, index, index, index) {
  %d:3 = affine.delinearize_index %x into (3, 7) : index, index, index
  %0 = affine.linearize_index [%d#0, %d#1, %d#2] by (3, 7) : index
  %1 = affine.apply affine_map<(a, b, c) -> (c + a * 21 + b * 7)>(%d#0, %d#1, %d#2)
  %l = affine.linearize_index disjoint [%i, %j] by (5, 6) : index
  // CHECK-NEXT: %0:2 = affine.delinearize_index %arg2 into (2, 3)
  %e:3 = affine.delinearize_index %l into (5, 2, 3) : index, index, index
  // CHECK-NEXT: return %arg0, %arg0, %arg1, %0#0, %0#1
  return %0, %1, %e#0, %e#1, %e#2 : index, index, index, index, index
}

// CHECK-LABEL: func @merged_digits
func.func @merged_digits(%x: index, %y: index) -> index {
  %c0 = arith.constant 0 : index
  // CHECK-NEXT: %0:2 = affine.delinearize_index %arg0 into (21)
  %d:4 = affine.delinearize_index %x into (1, 3, 7) : index, index, index, index
  // CHECK-NEXT: affine.linearize_index [%arg1, %0#1] by (5, 21)
  %0 = affine.linearize_index [%c0, %y, %d#2, %d#3] by (5, 3, 7) : index
  return %0 : index
}

// The size of the merged digit is not known yet where the digits are made.
// CHECK-LABEL: func @late_size
func.func @late_size(%x: index, %a: memref<index>) -> index {
  // CHECK-NEXT: affine.delinearize_index %arg0 into (3, 7)
  %d:3 = affine.delinearize_index %x into (3, 7) : index, index, index
  %n = memref.load %a[] : memref<index>
  %0 = affine.linearize_index [%d#0, %d#1] by (%n, 3) : index
  return %0 : index
}

// A dimension cannot take the place of a divisor.
// CHECK-LABEL: func @stays_affine
func.func @stays_affine(%n: index, %a: memref<index>) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    // CHECK: %0 = affine.apply affine_map<(d0) -> (d0 + 1)>
    %0 = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    // CHECK-NEXT: affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%arg0, %0]
    %1 = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%n, %0]
    memref.store %1, %a[] : memref<index>
  }
  return
}
