// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The run-time trip count of an empty strided loop is computed with unsigned division, so iterations appear.

// BEFORE
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c3 = arith.constant 3 : index
  %0 = scf.for %arg2 = %arg0 to %arg1 step %c3 iter_args(%arg3 = %c7_i64) -> (i64) {
    %1 = arith.index_cast %arg2 : index to i64
    %2 = arith.muli %arg3, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    scf.yield %3 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c3 = arith.constant 3 : index
  %0 = arith.subi %arg1, %arg0 : index
  %c1 = arith.constant 1 : index
  %1 = arith.subi %c3, %c1 : index
  %2 = arith.addi %0, %1 : index
  %3 = arith.divui %2, %c3 : index
  %c4 = arith.constant 4 : index
  %4 = arith.remsi %3, %c4 : index
  %5 = arith.subi %3, %4 : index
  %6 = arith.muli %5, %c3 : index
  %7 = arith.addi %arg0, %6 : index
  %8 = arith.muli %c3, %c4 : index
  %9 = scf.for %arg2 = %arg0 to %7 step %8 iter_args(%arg3 = %c7_i64) -> (i64) {
    %11 = arith.index_cast %arg2 : index to i64
    %12 = arith.muli %arg3, %c3_i64 : i64
    %13 = arith.addi %12, %11 : i64
    %c1_0 = arith.constant 1 : index
    %14 = arith.muli %c3, %c1_0 : index
    %15 = arith.addi %arg2, %14 : index
    %16 = arith.index_cast %15 : index to i64
    %17 = arith.muli %13, %c3_i64 : i64
    %18 = arith.addi %17, %16 : i64
    %c2 = arith.constant 2 : index
    %19 = arith.muli %c3, %c2 : index
    %20 = arith.addi %arg2, %19 : index
    %21 = arith.index_cast %20 : index to i64
    %22 = arith.muli %18, %c3_i64 : i64
    %23 = arith.addi %22, %21 : i64
    %c3_1 = arith.constant 3 : index
    %24 = arith.muli %c3, %c3_1 : index
    %25 = arith.addi %arg2, %24 : index
    %26 = arith.index_cast %25 : index to i64
    %27 = arith.muli %23, %c3_i64 : i64
    %28 = arith.addi %27, %26 : i64
    scf.yield %28 : i64
  }
  %10 = scf.for %arg2 = %7 to %arg1 step %c3 iter_args(%arg3 = %9) -> (i64) {
    %11 = arith.index_cast %arg2 : index to i64
    %12 = arith.muli %arg3, %c3_i64 : i64
    %13 = arith.addi %12, %11 : i64
    scf.yield %13 : i64
  }
  return %10 : i64
}
