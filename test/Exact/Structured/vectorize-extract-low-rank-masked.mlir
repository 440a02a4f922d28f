// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}1026 : i64

// A masked two-dimensional loop reads a one-dimensional table contiguously.

func.func @kernel(%table: tensor<8xi64>, %out: tensor<1x?xi64>) -> tensor<1x?xi64> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} outs(%out : tensor<1x?xi64>) {
  ^bb0(%o: i64):
    %j = linalg.index 1 : index
    %v = tensor.extract %table[%j] : tensor<8xi64>
    linalg.yield %v : i64
  } -> tensor<1x?xi64>
  return %r : tensor<1x?xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %arg0 = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi64>
  %whole1 = arith.constant dense<[[21, 22, 23]]> : tensor<1x3xi64>
  %arg1 = tensor.cast %whole1 : tensor<1x3xi64> to tensor<1x?xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<8xi64>, tensor<1x?xi64>) -> tensor<1x?xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %size0_1 = tensor.dim %r, %c1 : tensor<1x?xi64>
  %hash0 = scf.for %i = %c0 to %c1 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %size0_1 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = tensor.extract %r[%i, %j] : tensor<1x?xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // Declining is a right answer.
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%payload: !transform.any_op):
      %h = transform.structured.match ops{["linalg.generic"]} in %payload : (!transform.any_op) -> !transform.any_op
      transform.structured.vectorize %h vector_sizes [1, 4] {vectorize_nd_extract} : !transform.any_op
    }
    transform.yield
  }
}
