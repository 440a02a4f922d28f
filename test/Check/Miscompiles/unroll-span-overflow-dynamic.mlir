// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The run-time trip count wraps in the narrow loop type.

// BEFORE
func.func @kernel(%arg0: i8, %arg1: i8) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c1_i8 = arith.constant 1 : i8
  %0 = scf.for %arg2 = %arg0 to %arg1 step %c1_i8 iter_args(%arg3 = %c7_i64) -> (i64)  : i8 {
    %1 = arith.extsi %arg2 : i8 to i64
    %2 = arith.muli %arg3, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    scf.yield %3 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: i8, %arg1: i8) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c1_i8 = arith.constant 1 : i8
  %0 = arith.subi %arg1, %arg0 : i8
  %c1_i8_0 = arith.constant 1 : i8
  %1 = arith.subi %c1_i8, %c1_i8_0 : i8
  %2 = arith.addi %0, %1 : i8
  %3 = arith.divui %2, %c1_i8 : i8
  %c3_i8 = arith.constant 3 : i8
  %4 = arith.remsi %3, %c3_i8 : i8
  %5 = arith.subi %3, %4 : i8
  %6 = arith.muli %5, %c1_i8 : i8
  %7 = arith.addi %arg0, %6 : i8
  %8 = arith.muli %c1_i8, %c3_i8 : i8
  %9 = scf.for %arg2 = %arg0 to %7 step %8 iter_args(%arg3 = %c7_i64) -> (i64)  : i8 {
    %11 = arith.extsi %arg2 : i8 to i64
    %12 = arith.muli %arg3, %c3_i64 : i64
    %13 = arith.addi %12, %11 : i64
    %c1_i8_1 = arith.constant 1 : i8
    %14 = arith.muli %c1_i8, %c1_i8_1 : i8
    %15 = arith.addi %arg2, %14 : i8
    %16 = arith.extsi %15 : i8 to i64
    %17 = arith.muli %13, %c3_i64 : i64
    %18 = arith.addi %17, %16 : i64
    %c2_i8 = arith.constant 2 : i8
    %19 = arith.muli %c1_i8, %c2_i8 : i8
    %20 = arith.addi %arg2, %19 : i8
    %21 = arith.extsi %20 : i8 to i64
    %22 = arith.muli %18, %c3_i64 : i64
    %23 = arith.addi %22, %21 : i64
    scf.yield %23 : i64
  }
  %10 = scf.for %arg2 = %7 to %arg1 step %c1_i8 iter_args(%arg3 = %9) -> (i64)  : i8 {
    %11 = arith.extsi %arg2 : i8 to i64
    %12 = arith.muli %arg3, %c3_i64 : i64
    %13 = arith.addi %12, %11 : i64
    scf.yield %13 : i64
  }
  return %10 : i64
}
