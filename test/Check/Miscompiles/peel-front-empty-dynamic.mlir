// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The split-off first iteration is not guarded, so it runs for a loop that is empty at run time.

// BEFORE
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c2 = arith.constant 2 : index
  %0 = scf.for %arg2 = %arg0 to %arg1 step %c2 iter_args(%arg3 = %c7_i64) -> (i64) {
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
  %c2 = arith.constant 2 : index
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%arg0, %c2]
  %1 = scf.for %arg2 = %arg0 to %0 step %c2 iter_args(%arg3 = %c7_i64) -> (i64) {
    %3 = arith.index_cast %arg2 : index to i64
    %4 = arith.muli %arg3, %c3_i64 : i64
    %5 = arith.addi %4, %3 : i64
    scf.yield %5 : i64
  }
  %2 = scf.for %arg2 = %0 to %arg1 step %c2 iter_args(%arg3 = %1) -> (i64) {
    %3 = arith.index_cast %arg2 : index to i64
    %4 = arith.muli %arg3, %c3_i64 : i64
    %5 = arith.addi %4, %3 : i64
    scf.yield %5 : i64
  }
  return %2 : i64
}
