// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}652805283 : i64

// The input is indexed by d0 mod 3, which wraps around inside a tile.

func.func @kernel(%in: tensor<4xi64>, %out: tensor<6xi64>) -> tensor<6xi64> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 mod 3)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%in : tensor<4xi64>) outs(%out : tensor<6xi64>) {
  ^bb0(%x: i64, %o: i64):
    %s = arith.addi %x, %o : i64
    linalg.yield %s : i64
  } -> tensor<6xi64>
  return %r : tensor<6xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %arg0 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  %arg1 = arith.constant dense<[21, 22, 23, 24, 25, 26]> : tensor<6xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<4xi64>, tensor<6xi64>) -> tensor<6xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c6 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<6xi64>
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
