// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// A negative multiplier is moved into the bounds and step, which turns the range around.

// BEFORE
func.func @kernel(%arg0: index) -> i64 {
  %c-3 = arith.constant -3 : index
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c1 = arith.constant 1 : index
  %c1_0 = arith.constant 1 : index
  %0 = scf.for %arg1 = %c1 to %arg0 step %c1_0 iter_args(%arg2 = %c7_i64) -> (i64) {
    %1 = arith.muli %arg1, %c-3 : index
    %2 = arith.index_cast %1 : index to i64
    %3 = arith.muli %arg2, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    scf.yield %4 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: index) -> i64 {
  %c-3 = arith.constant -3 : index
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c1 = arith.constant 1 : index
  %c1_0 = arith.constant 1 : index
  %0 = arith.muli %c1, %c-3 : index
  %1 = arith.muli %arg0, %c-3 : index
  %2 = arith.muli %c1_0, %c-3 : index
  %3 = scf.for %arg1 = %0 to %1 step %2 iter_args(%arg2 = %c7_i64) -> (i64) {
    %4 = arith.index_cast %arg1 : index to i64
    %5 = arith.muli %arg2, %c3_i64 : i64
    %6 = arith.addi %5, %4 : i64
    scf.yield %6 : i64
  }
  return %3 : i64
}
