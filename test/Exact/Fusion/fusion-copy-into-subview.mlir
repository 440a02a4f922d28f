// RUN: pyopt %s --affine-loop-fusion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}30745344 : i64

// A fill is moved past a memref.copy into a window of the filled buffer.

memref.global "private" @data0 : memref<2xi64> = dense<[1, 2]>
memref.global "private" @data1 : memref<4xi64> = dense<[21, 22, 23, 24]>

func.func @kernel(%patch: memref<2xi64>, %out: memref<4xi64>) {
  %k9 = arith.constant 9 : i64
  %mid = memref.alloc() : memref<4xi64>
  affine.for %i = 0 to 4 {
    affine.store %k9, %mid[%i] : memref<4xi64>
  }
  %window = memref.subview %mid[1] [2] [1] : memref<4xi64> to memref<2xi64, strided<[1], offset: 1>>
  memref.copy %patch, %window : memref<2xi64> to memref<2xi64, strided<[1], offset: 1>>
  affine.for %i = 0 to 4 {
    %v = affine.load %mid[%i] : memref<4xi64>
    affine.store %v, %out[%i] : memref<4xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<2xi64>
  %arg1 = memref.get_global @data1 : memref<4xi64>
  func.call @kernel(%arg0, %arg1) : (memref<2xi64>, memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<2xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  %hash1 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %cell = memref.load %arg1[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash1 : i64
}
