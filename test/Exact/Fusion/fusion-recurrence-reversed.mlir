// RUN: pyopt %s --affine-loop-fusion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}941054502849 : i64

// The producer is a running sum, and the consumer asks for its cells from the far end.

memref.global "private" @data0 : memref<5xi64> = dense<[1, 2, 3, 4, 5]>
memref.global "private" @data1 : memref<4xi64> = dense<[21, 22, 23, 24]>

func.func @kernel(%a: memref<5xi64>, %out: memref<4xi64>) {
  affine.for %i = 1 to 5 {
    %left = affine.load %a[%i - 1] : memref<5xi64>
    %here = affine.load %a[%i] : memref<5xi64>
    %n = arith.addi %left, %here : i64
    affine.store %n, %a[%i] : memref<5xi64>
  }
  affine.for %i = 0 to 4 {
    %v = affine.load %a[4 - %i] : memref<5xi64>
    affine.store %v, %out[%i] : memref<4xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %arg0 = memref.get_global @data0 : memref<5xi64>
  %arg1 = memref.get_global @data1 : memref<4xi64>
  func.call @kernel(%arg0, %arg1) : (memref<5xi64>, memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c5 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<5xi64>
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
