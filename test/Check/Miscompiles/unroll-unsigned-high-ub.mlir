// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// An unsigned upper bound with its top bit set is read as negative, so the leftover iterations are dropped.

// BEFORE
func.func @kernel() -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c0_i8 = arith.constant 0 : i8
  %c-126_i8 = arith.constant -126 : i8
  %c10_i8 = arith.constant 10 : i8
  %0 = scf.for unsigned %arg0 = %c0_i8 to %c-126_i8 step %c10_i8 iter_args(%arg1 = %c7_i64) -> (i64)  : i8 {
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
  %c0_i8 = arith.constant 0 : i8
  %c-126_i8 = arith.constant -126 : i8
  %c10_i8 = arith.constant 10 : i8
  %c40_i8 = arith.constant 40 : i8
  %0 = scf.for unsigned %arg0 = %c0_i8 to %c-126_i8 step %c40_i8 iter_args(%arg1 = %c7_i64) -> (i64)  : i8 {
    %1 = arith.extui %arg0 : i8 to i64
    %2 = arith.muli %arg1, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    %c1_i8 = arith.constant 1 : i8
    %4 = arith.muli %c10_i8, %c1_i8 : i8
    %5 = arith.addi %arg0, %4 : i8
    %6 = arith.extui %5 : i8 to i64
    %7 = arith.muli %3, %c3_i64 : i64
    %8 = arith.addi %7, %6 : i64
    %c2_i8 = arith.constant 2 : i8
    %9 = arith.muli %c10_i8, %c2_i8 : i8
    %10 = arith.addi %arg0, %9 : i8
    %11 = arith.extui %10 : i8 to i64
    %12 = arith.muli %8, %c3_i64 : i64
    %13 = arith.addi %12, %11 : i64
    %c3_i8 = arith.constant 3 : i8
    %14 = arith.muli %c10_i8, %c3_i8 : i8
    %15 = arith.addi %arg0, %14 : i8
    %16 = arith.extui %15 : i8 to i64
    %17 = arith.muli %13, %c3_i64 : i64
    %18 = arith.addi %17, %16 : i64
    scf.yield %18 : i64
  }
  return %0 : i64
}
