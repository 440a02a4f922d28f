// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The transform op lacks the unsigned check that the pass has, and splits an unsigned loop with signed arithmetic.

// BEFORE
func.func @kernel() -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c10_i8 = arith.constant 10 : i8
  %c-56_i8 = arith.constant -56 : i8
  %c7_i8 = arith.constant 7 : i8
  %0 = scf.for unsigned %arg0 = %c10_i8 to %c-56_i8 step %c7_i8 iter_args(%arg1 = %c7_i64) -> (i64)  : i8 {
    %1 = arith.extui %arg0 : i8 to i64
    %2 = arith.muli %arg1, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    scf.yield %3 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel() -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c10_i8 = arith.constant 10 : i8
  %c-56_i8 = arith.constant -56 : i8
  %c7_i8 = arith.constant 7 : i8
  %c-60 = arith.constant -60 : index
  %c-60_i8 = arith.constant -60 : i8
  %0 = scf.for unsigned %arg0 = %c10_i8 to %c-60_i8 step %c7_i8 iter_args(%arg1 = %c7_i64) -> (i64)  : i8 {
    %2 = arith.extui %arg0 : i8 to i64
    %3 = arith.muli %arg1, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    scf.yield %4 : i64
  }
  %1 = scf.for unsigned %arg0 = %c-60_i8 to %c-56_i8 step %c7_i8 iter_args(%arg1 = %0) -> (i64)  : i8 {
    %2 = arith.extui %arg0 : i8 to i64
    %3 = arith.muli %arg1, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    scf.yield %4 : i64
  }
  return %1 : i64
}
