// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}20529 : i64

// Three elements are divided in a vector of four, and the spare lane must not divide by its
// padding.

func.func @kernel(%in: tensor<3xi64>, %out: tensor<3xi64>) -> tensor<3xi64> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%in : tensor<3xi64>) outs(%out : tensor<3xi64>) {
  ^bb0(%x: i64, %o: i64):
    %q = arith.divsi %o, %x : i64
    linalg.yield %q : i64
  } -> tensor<3xi64>
  return %r : tensor<3xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %arg0 = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
  %arg1 = arith.constant dense<[21, 22, 23]> : tensor<3xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<3xi64>, tensor<3xi64>) -> tensor<3xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<3xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // Declining is a right answer.
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%payload: !transform.any_op):
      %h = transform.structured.match ops{["linalg.generic"]} in %payload : (!transform.any_op) -> !transform.any_op
      transform.structured.vectorize %h vector_sizes [4] : !transform.any_op
    }
    transform.yield
  }
}
