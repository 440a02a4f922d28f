// RUN: pyopt %s --affine-super-vectorize=virtual-vector-size=4 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}944272219321 : i64

// Source and destination are one buffer, so each lane needs the previous lane's result.
memref.global "private" @data0 : memref<9xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9]>

func.func @kernel(%src: memref<9xi64>, %dst: memref<9xi64>) {
  %k3 = arith.constant 3 : i64
  affine.for %i = 0 to 8 {
    %v = affine.load %src[%i] : memref<9xi64>
    %n = arith.muli %v, %k3 : i64
    affine.store %n, %dst[%i + 1] : memref<9xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %arg0 = memref.get_global @data0 : memref<9xi64>
  func.call @kernel(%arg0, %arg0) : (memref<9xi64>, memref<9xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c9 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<9xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
