// RUN: pyopt %s --affine-loop-normalize --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --affine-loop-normalize --mlir-print-local-scope --assume=no-overflow \
// RUN:   | FileCheck %s --check-prefix=ASSUMED

func.func private @use(index)

// CHECK-LABEL: func @constant
// CHECK-NEXT:    affine.for %arg0 = 0 to 4 {
// CHECK-NEXT:      %0 = affine.apply affine_map<(d0) -> (d0 * 5 - 3)>(%arg0)
// CHECK-NEXT:      call @use(%0)
func.func @constant() {
  affine.for %i = -3 to 13 step 5 {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// %n - 3 wraps to a huge count if %n is the most negative index.
// CHECK-LABEL: func @clamped
// CHECK-NEXT:    %0 = affine.max affine_map<()[s0] -> (s0, 3)>()[%arg0]
// CHECK-NEXT:    = 0 to affine_map<()[s0] -> (s0 - 3)>()[%0]
// ASSUMED-LABEL: func @clamped
// ASSUMED-NEXT:    = 0 to affine_map<()[s0] -> (s0 - 3)>()[%arg0]
func.func @clamped(%n: index) {
  affine.for %i = 3 to %n {
    func.call @use(%i) : (index) -> ()
  }
  return
}

// 7 - %n overflows for a very negative %n, although the loop is defined.
// CHECK-LABEL: func @declined
// CHECK-NEXT:    = %arg0 to 7 step 5
// ASSUMED-LABEL: func @declined
// ASSUMED-NEXT:    = 0 to affine_map<()[s0] -> ((-s0 + 7) ceildiv 5)>()[%arg0]
// ASSUMED-NEXT:    affine.apply affine_map<(d0)[s0] -> (d0 * 5 + s0)>(%arg1)[%arg0]
func.func @declined(%n: index) {
  affine.for %i = %n to 7 step 5 {
    func.call @use(%i) : (index) -> ()
  }
  return
}
