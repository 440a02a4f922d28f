// Upstream's hoisting takes it for granted that arguments do not alias. `--validate` does not,
// unless it is told to.

// RUN: not pyopt %s --transform-interpreter --validate=60 2>&1 | FileCheck %s
// RUN: pyopt %s --transform-interpreter --validate --assume=no-alias -o /dev/null
// CHECK:      error: validating 'transform-interpreter' on @accumulate: counterexample
// CHECK-NEXT:   arguments:  dense<{{.*}}> : tensor<2xi32>, %arg0
// CHECK-NEXT:   difference: %arg0[
// CHECK-NOT:  module

func.func @accumulate(%sum: memref<2xi32>, %term: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %pad = arith.constant 0 : i32
  scf.for %i = %c0 to %c3 step %c1 {
    %old = vector.transfer_read %sum[%c0], %pad {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
    %more = vector.load %term[%c0] : memref<2xi32>, vector<2xi32>
    %new = arith.addi %old, %more : vector<2xi32>
    vector.transfer_write %new, %sum[%c0] {in_bounds = [true]} : vector<2xi32>, memref<2xi32>
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %done = transform.structured.hoist_redundant_vector_transfers %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
