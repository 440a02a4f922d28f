// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// A wrapping addition on the induction variable is moved into the bounds, where the wrap empties the loop.

// BEFORE
func.func @kernel(%arg0: i8, %arg1: i8) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c10_i8 = arith.constant 10 : i8
  %c100_i8 = arith.constant 100 : i8
  %0 = scf.for %arg2 = %arg0 to %arg1 step %c10_i8 iter_args(%arg3 = %c7_i64) -> (i64)  : i8 {
    %1 = arith.addi %arg2, %c100_i8 : i8
    %2 = arith.extsi %1 : i8 to i64
    %3 = arith.muli %arg3, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    scf.yield %4 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: i8, %arg1: i8) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c10_i8 = arith.constant 10 : i8
  %c100_i8 = arith.constant 100 : i8
  %0 = arith.addi %arg0, %c100_i8 : i8
  %1 = arith.addi %arg1, %c100_i8 : i8
  %2 = scf.for %arg2 = %0 to %1 step %c10_i8 iter_args(%arg3 = %c7_i64) -> (i64)  : i8 {
    %3 = arith.extsi %arg2 : i8 to i64
    %4 = arith.muli %arg3, %c3_i64 : i64
    %5 = arith.addi %4, %3 : i64
    scf.yield %5 : i64
  }
  return %2 : i64
}
