// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// ub - lb exceeds the signed maximum, so a loop that does run is deleted.

// BEFORE
func.func @kernel() -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c-1500000000_i32 = arith.constant -1500000000 : i32
  %c1500000000_i32 = arith.constant 1500000000 : i32
  %c1000000000_i32 = arith.constant 1000000000 : i32
  %0 = scf.for %arg0 = %c-1500000000_i32 to %c1500000000_i32 step %c1000000000_i32 iter_args(%arg1 = %c7_i64) -> (i64)  : i32 {
    %1 = arith.extsi %arg0 : i32 to i64
    %2 = arith.muli %arg1, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    scf.yield %3 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel() -> i64 {
  %c7_i64 = arith.constant 7 : i64
  return %c7_i64 : i64
}
