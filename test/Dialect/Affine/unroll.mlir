// RUN: pyopt %s --affine-loop-unroll=unroll-factor=2 --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --affine-loop-unroll=unroll-factor=-1 | FileCheck %s --check-prefix=FULL
// RUN: pyopt %s --affine-loop-unroll='unroll-factor=8 unroll-up-to-factor' | FileCheck %s --check-prefix=FULL
// RUN: pyopt %s --affine-loop-unroll='unroll-factor=2 cleanup-unroll' | FileCheck %s --check-prefix=FULL
// RUN: not pyopt %s --affine-loop-unroll=unroll-factor=0 2>&1 | FileCheck %s --check-prefix=ZERO

// ZERO: 'unroll-factor' should be greater than 0 or equal to -1

func.func private @use(index)

// CHECK-LABEL: func @constant
// CHECK:        affine.for %arg0 = 1 to 13 step 6 {
// CHECK-NEXT:     call @use(%arg0)
// CHECK-NEXT:     %0 = affine.apply affine_map<(d0) -> (d0 + 3)>(%arg0)
// CHECK-NEXT:     call @use(%0)
// CHECK-NEXT:   }
// CHECK-NEXT:   call @use(%c13)
// FULL-LABEL: func @constant
// FULL-NOT:     affine.for
// FULL-COUNT-5: call @use
// FULL-NEXT:    return
func.func @constant() {
  affine.for %i = 1 to 14 step 3 {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// For %n = -1 the split point is -2, from which a second loop would run once.
// CHECK-LABEL: func @may_be_negative
// CHECK-NEXT:   affine.if affine_set<()[s0] : (s0 >= 0)>()[%arg0]
// CHECK-NEXT:     = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%arg0] step 2
// CHECK:          = affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%arg0] to %arg0
func.func @may_be_negative(%n: index) {
  affine.for %i = 0 to %n {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// The test `%n - 4 >= 0` could wrap.
// CHECK-LABEL: func @span_may_wrap
// CHECK-NEXT:   = 4 to min affine_map
// CHECK:        = max affine_map
func.func @span_may_wrap(%n: index) {
  affine.for %i = 4 to %n {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @never_negative
// CHECK:        = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%dim] step 2
// CHECK:        = affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%dim] to %dim
func.func @never_negative(%a: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func @multiple_of_the_factor
// CHECK:        affine.for {{.*}} step 2
// CHECK-NOT:    affine.for
func.func @multiple_of_the_factor(%n: index) {
  affine.for %i = 0 to min affine_map<(d0) -> (d0 * 6, 64)>(%n) {
    func.call @use(%i) : (index) -> ()
  }
  return
}
