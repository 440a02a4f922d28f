// RUN: pyopt %s --one-shot-bufferize='bufferize-function-boundaries copy-before-write' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3695770657086 : i64

// A generic writes only the diagonal and never reads its init, but a new buffer for it still needs
// the other cells.

func.func @kernel(%in: tensor<3xi64>) -> tensor<3x3xi64> {
  %k100 = arith.constant 100 : i64
  %empty = tensor.empty() : tensor<3x3xi64>
  %grid = linalg.fill ins(%k100 : i64) outs(%empty : tensor<3x3xi64>) -> tensor<3x3xi64>
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0, d0)>], iterator_types = ["parallel"]} ins(%in : tensor<3xi64>) outs(%grid : tensor<3x3xi64>) {
  ^bb0(%x: i64, %o: i64):
    linalg.yield %x : i64
  } -> tensor<3x3xi64>
  return %r : tensor<3x3xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %arg0 = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
  %r = func.call @kernel(%arg0) : (tensor<3xi64>) -> tensor<3x3xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c3 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = tensor.extract %r[%i, %j] : tensor<3x3xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}
