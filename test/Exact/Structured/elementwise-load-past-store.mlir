// RUN: pyopt %s --linalg-fuse-elementwise-ops | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}94386922 : i64

// The producer's body loads from a memref that is overwritten before the consumer runs.

memref.global "private" @data1 : memref<1xi64> = dense<[21]>

#id = affine_map<(d0) -> (d0)>

func.func @kernel(%in: tensor<4xi64>, %cell: memref<1xi64>) -> tensor<4xi64> {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i64
  %k100 = arith.constant 100 : i64
  %empty = tensor.empty() : tensor<4xi64>
  %mid = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%in : tensor<4xi64>) outs(%empty : tensor<4xi64>) {
  ^bb0(%x: i64, %o: i64):
    %bias = memref.load %cell[%c0] : memref<1xi64>
    %s = arith.addi %x, %bias : i64
    linalg.yield %s : i64
  } -> tensor<4xi64>
  memref.store %k100, %cell[%c0] : memref<1xi64>
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%mid : tensor<4xi64>) outs(%empty : tensor<4xi64>) {
  ^bb0(%x: i64, %o: i64):
    %s = arith.muli %x, %k3 : i64
    linalg.yield %s : i64
  } -> tensor<4xi64>
  return %r : tensor<4xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  %arg1 = memref.get_global @data1 : memref<1xi64>
  %r = func.call @kernel(%arg0, %arg1) : (tensor<4xi64>, memref<1xi64>) -> tensor<4xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c1 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg1[%i] : memref<1xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  %hash1 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash1 : i64
}
