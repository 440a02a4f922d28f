// RUN: pyopt %s --affine-loop-fusion=maximal | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2732094015957 : i64

// The consumer reads two neighbouring cells of an in-place update, so overlapping slices would
// apply it twice.

memref.global "private" @data0 : memref<5xi64> = dense<[1, 2, 3, 4, 5]>
memref.global "private" @data1 : memref<4xi64> = dense<[21, 22, 23, 24]>

func.func @kernel(%a: memref<5xi64>, %out: memref<4xi64>) {
  %k3 = arith.constant 3 : i64
  affine.for %i = 0 to 5 {
    %v = affine.load %a[%i] : memref<5xi64>
    %n = arith.muli %v, %k3 : i64
    affine.store %n, %a[%i] : memref<5xi64>
  }
  affine.for %i = 0 to 4 {
    %left = affine.load %a[%i] : memref<5xi64>
    %right = affine.load %a[%i + 1] : memref<5xi64>
    %s = arith.addi %left, %right : i64
    affine.store %s, %out[%i] : memref<4xi64>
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
