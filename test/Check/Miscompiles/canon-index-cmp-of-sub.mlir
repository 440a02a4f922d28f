// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// Comparing a difference with zero is turned into comparing its operands, which is wrong once it wraps.

// BEFORE
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %c11_i64 = arith.constant 11 : i64
  %c22_i64 = arith.constant 22 : i64
  %idx0 = index.constant 0
  %0 = index.sub %arg0, %arg1
  %1 = index.cmp ugt(%0, %idx0)
  %2 = arith.select %1, %c11_i64, %c22_i64 : i64
  return %2 : i64
}

// AFTER
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %c11_i64 = arith.constant 11 : i64
  %c22_i64 = arith.constant 22 : i64
  %0 = index.cmp ugt(%arg0, %arg1)
  %1 = arith.select %0, %c11_i64, %c22_i64 : i64
  return %1 : i64
}
