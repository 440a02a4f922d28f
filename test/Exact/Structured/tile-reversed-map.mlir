// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}122110 : i64

// The input is read back to front, so a tile's slice does not start at the image of its first
// index.

func.func @kernel(%in: tensor<4xi64>, %out: tensor<4xi64>) -> tensor<4xi64> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (3 - d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%in : tensor<4xi64>) outs(%out : tensor<4xi64>) {
  ^bb0(%x: i64, %o: i64):
    linalg.yield %x : i64
  } -> tensor<4xi64>
  return %r : tensor<4xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  %arg1 = arith.constant dense<[21, 22, 23, 24]> : tensor<4xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<4xi64>, tensor<4xi64>) -> tensor<4xi64>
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
      %tiled, %loop = transform.structured.tile_using_for %h tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    }
    transform.yield
  }
}
