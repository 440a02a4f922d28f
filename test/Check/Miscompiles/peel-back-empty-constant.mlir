// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// Even with constant bounds, an empty loop gains a remainder iteration.

// BEFORE
func.func @kernel() -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c9 = arith.constant 9 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %arg0 = %c9 to %c3 step %c4 iter_args(%arg1 = %c7_i64) -> (i64) {
    %1 = arith.index_cast %arg0 : index to i64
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
  %c9 = arith.constant 9 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %0 = scf.for %arg0 = %c9 to %c1 step %c4 iter_args(%arg1 = %c7_i64) -> (i64) {
    %2 = arith.index_cast %arg0 : index to i64
    %3 = arith.muli %arg1, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    scf.yield %4 : i64
  }
  %1 = scf.for %arg0 = %c1 to %c3 step %c4 iter_args(%arg1 = %0) -> (i64) {
    %2 = arith.index_cast %arg0 : index to i64
    %3 = arith.muli %arg1, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    scf.yield %4 : i64
  }
  return %1 : i64
}
