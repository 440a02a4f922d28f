// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7871844 : i64

// The fill that starts a matmul is fused into the loop over the reduction, where it would run again
// for each tile.

func.func @kernel(%a: tensor<2x4xi64>, %b: tensor<4x2xi64>) -> tensor<2x2xi64> {
  %k5 = arith.constant 5 : i64
  %empty = tensor.empty() : tensor<2x2xi64>
  %init = linalg.fill ins(%k5 : i64) outs(%empty : tensor<2x2xi64>) -> tensor<2x2xi64>
  %r = linalg.matmul ins(%a, %b : tensor<2x4xi64>, tensor<4x2xi64>) outs(%init : tensor<2x2xi64>) -> tensor<2x2xi64>
  return %r : tensor<2x2xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %arg0 = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi64>
  %arg1 = arith.constant dense<[[21, 22], [23, 24], [25, 26], [27, 28]]> : tensor<4x2xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<2x4xi64>, tensor<4x2xi64>) -> tensor<2x2xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c2 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = tensor.extract %r[%i, %j] : tensor<2x2xi64>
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
      %h = transform.structured.match ops{["linalg.matmul"]} in %payload : (!transform.any_op) -> !transform.any_op
      %tiled, %loops:2 = transform.structured.fuse %h tile_sizes [1, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    }
    transform.yield
  }
}
