// RUN: pyopt %s --affine-loop-fusion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}122110 : i64

// A reversal through a temporary is fused away although its source and destination are one buffer.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @kernel(%src: memref<4xi64>, %dst: memref<4xi64>) {
  %mid = memref.alloc() : memref<4xi64>
  affine.for %i = 0 to 4 {
    %v = affine.load %src[3 - %i] : memref<4xi64>
    affine.store %v, %mid[%i] : memref<4xi64>
  }
  affine.for %i = 0 to 4 {
    %v = affine.load %mid[%i] : memref<4xi64>
    affine.store %v, %dst[%i] : memref<4xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xi64>
  func.call @kernel(%arg0, %arg0) : (memref<4xi64>, memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
