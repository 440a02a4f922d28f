// RUN: pyopt %s --linalg-fuse-elementwise-ops | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}1952514054 : i64

// The producer adds into its init, and a broadcasting consumer would repeat that addition for each
// column.

func.func @kernel(%in: tensor<2xi64>, %init: tensor<2xi64>) -> tensor<2x3xi64> {
  %k3 = arith.constant 3 : i64
  %mid = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%in : tensor<2xi64>) outs(%init : tensor<2xi64>) {
  ^bb0(%x: i64, %o: i64):
    %s = arith.addi %x, %o : i64
    linalg.yield %s : i64
  } -> tensor<2xi64>
  %empty = tensor.empty() : tensor<2x3xi64>
  %r = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%mid : tensor<2xi64>) outs(%empty : tensor<2x3xi64>) {
  ^bb0(%x: i64, %o: i64):
    %s = arith.muli %x, %k3 : i64
    linalg.yield %s : i64
  } -> tensor<2x3xi64>
  return %r : tensor<2x3xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %arg0 = arith.constant dense<[1, 2]> : tensor<2xi64>
  %arg1 = arith.constant dense<[21, 22]> : tensor<2xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<2xi64>, tensor<2xi64>) -> tensor<2x3xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c3 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = tensor.extract %r[%i, %j] : tensor<2x3xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}
