// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// A store is hoisted out of a loop with constant empty bounds.

// BEFORE
memref.global "private" @data : memref<2xi64> = dense<[1, 2]>
func.func @kernel(%arg0: memref<2xi64>) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c50_i64 = arith.constant 50 : i64
  affine.for %arg1 = 3 to 3 {
    affine.store %c50_i64, %arg0[1] : memref<2xi64>
  }
  return %c0_i64 : i64
}

// AFTER
memref.global "private" @data : memref<2xi64> = dense<[1, 2]>
func.func @kernel(%arg0: memref<2xi64>) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c50_i64 = arith.constant 50 : i64
  affine.store %c50_i64, %arg0[1] : memref<2xi64>
  affine.for %arg1 = 3 to 3 {
  }
  return %c0_i64 : i64
}
