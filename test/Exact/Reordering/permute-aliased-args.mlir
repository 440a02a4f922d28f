// RUN: pyopt %s --test-loop-permutation='permutation-map=1,0 check-validity' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}4928088722795596916 : i64

// Source and destination are one buffer, which gives a (1, -1) dependence.
memref.global "private" @data0 : memref<4x4xi64> = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]>

func.func @kernel(%src: memref<4x4xi64>, %dst: memref<4x4xi64>) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 3 {
      %v = affine.load %src[%i, %j + 1] : memref<4x4xi64>
      affine.store %v, %dst[%i + 1, %j] : memref<4x4xi64>
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4x4xi64>
  func.call @kernel(%arg0, %arg0) : (memref<4x4xi64>, memref<4x4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c4 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<4x4xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}
