// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// A load is hoisted past a store made through another argument that names the same buffer.

// BEFORE
memref.global "private" @data : memref<2xi64> = dense<[1, 2]>
func.func @kernel(%arg0: memref<2xi64>, %arg1: memref<2xi64>) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %0 = affine.for %arg2 = 0 to 3 iter_args(%arg3 = %c0_i64) -> (i64) {
    %1 = affine.load %arg0[0] : memref<2xi64>
    %2 = arith.addi %arg3, %1 : i64
    affine.store %2, %arg1[0] : memref<2xi64>
    affine.yield %2 : i64
  }
  return %0 : i64
}

// AFTER
memref.global "private" @data : memref<2xi64> = dense<[1, 2]>
func.func @kernel(%arg0: memref<2xi64>, %arg1: memref<2xi64>) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %0 = affine.load %arg0[0] : memref<2xi64>
  %1 = affine.for %arg2 = 0 to 3 iter_args(%arg3 = %c0_i64) -> (i64) {
    %2 = arith.addi %arg3, %0 : i64
    affine.store %2, %arg1[0] : memref<2xi64>
    affine.yield %2 : i64
  }
  return %1 : i64
}
