// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}32836 : i64

// The body reads a table at i + i, which is not a contiguous load.

func.func @kernel(%table: tensor<8xi64>, %out: tensor<4xi64>) -> tensor<4xi64> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%out : tensor<4xi64>) {
  ^bb0(%o: i64):
    %i = linalg.index 0 : index
    %at = arith.addi %i, %i : index
    %v = tensor.extract %table[%at] : tensor<8xi64>
    linalg.yield %v : i64
  } -> tensor<4xi64>
  return %r : tensor<4xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 8]> : tensor<8xi64>
  %arg1 = arith.constant dense<[21, 22, 23, 24]> : tensor<4xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<8xi64>, tensor<4xi64>) -> tensor<4xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<4xi64>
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
      transform.structured.vectorize %h {vectorize_nd_extract} : !transform.any_op
    }
    transform.yield
  }
}
