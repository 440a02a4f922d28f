// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The counter returned by the loop is rebuilt as the last value that ran, not the first that failed the test.

// BEFORE
func.func @kernel(%arg0: index, %arg1: index, %arg2: index) -> i64 {
  %0 = scf.while (%arg3 = %arg0) : (index) -> index {
    %2 = arith.cmpi slt, %arg3, %arg1 : index
    scf.condition(%2) %arg3 : index
  } do {
  ^bb0(%arg3: index):
    %2 = arith.addi %arg3, %arg2 : index
    scf.yield %2 : index
  }
  %1 = arith.index_cast %0 : index to i64
  return %1 : i64
}

// AFTER
func.func @kernel(%arg0: index, %arg1: index, %arg2: index) -> i64 {
  %c1 = arith.constant 1 : index
  %0 = arith.subi %arg2, %c1 : index
  %1 = arith.subi %arg1, %arg0 : index
  %2 = arith.addi %1, %0 : index
  %3 = arith.divsi %2, %arg2 : index
  %4 = arith.subi %3, %c1 : index
  %5 = arith.muli %4, %arg2 : index
  %6 = arith.addi %arg0, %5 : index
  %7 = arith.index_cast %6 : index to i64
  return %7 : i64
}
