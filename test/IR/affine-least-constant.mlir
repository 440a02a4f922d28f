// RUN: pyopt %s --canonicalize --mlir-print-local-scope | pyopt --mlir-print-local-scope | FileCheck %s

// The most negative index has no literal in an affine expression.
// CHECK-LABEL: func @least
// CHECK: -> (s0 + (-9223372036854775807 - 1))>
// CHECK: -> (s0 + s1 * (-9223372036854775807 - 1))>
// CHECK: -> ((-9223372036854775807 - 1) floordiv s0)>
// CHECK: affine.for %{{.*}} = -9223372036854775808 to %arg0
// CHECK: affine.load %arg2[symbol(%arg0) + (-9223372036854775807 - 1)]
func.func @least(%n: index, %m: index, %a: memref<?xindex>) -> (index, index, index) {
  %least = arith.constant -9223372036854775808 : index
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%n, %least]
  %1 = affine.apply affine_map<()[s0, s1, s2] -> (s0 + s1 * s2)>()[%n, %m, %least]
  %2 = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%least, %n]
  affine.for %i = %least to %n {
    %v = affine.load %a[symbol(%0)] : memref<?xindex>
    vector.print %v : index
  }
  return %0, %1, %2 : index, index, index
}
