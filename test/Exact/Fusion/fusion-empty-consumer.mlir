// RUN: pyopt %s --affine-loop-fusion=maximal | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7299730234139223304 : i64

// The consumer runs zero times, and the producer's stores are still needed.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>
memref.global "private" @data1 : memref<4x4xi64> = dense<[[21, 22, 23, 24], [25, 26, 27, 28], [29, 30, 31, 32], [33, 34, 35, 36]]>

func.func @kernel(%mid: memref<4xi64>, %out: memref<4x4xi64>, %n: index) {
  %k0 = arith.constant 0 : i64
  affine.for %i = 0 to 4 {
    affine.store %k0, %mid[%i] : memref<4xi64>
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to %n {
      %v = affine.load %mid[%i] : memref<4xi64>
      affine.store %v, %out[%i, %j] : memref<4x4xi64>
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xi64>
  %arg1 = memref.get_global @data1 : memref<4x4xi64>
  %arg2 = arith.constant 0 : index
  func.call @kernel(%arg0, %arg1, %arg2) : (memref<4xi64>, memref<4x4xi64>, index) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  %hash1 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %part_j = scf.for %j = %c0 to %c4 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg1[%i, %j] : memref<4x4xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash1 : i64
}
