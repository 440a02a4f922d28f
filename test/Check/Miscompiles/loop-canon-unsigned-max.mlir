// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The signed fact iv >= lb is assumed in an unsigned loop that crosses the sign bit.

// BEFORE
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c1 = arith.constant 1 : index
  %0 = scf.for unsigned %arg2 = %arg0 to %arg1 step %c1 iter_args(%arg3 = %c7_i64) -> (i64) {
    %1 = affine.max affine_map<(d0)[s0] -> (d0, s0)>(%arg2)[%arg0]
    %2 = arith.index_castui %1 : index to i64
    %3 = arith.muli %arg3, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    scf.yield %4 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %c1 = arith.constant 1 : index
  %0 = scf.for unsigned %arg2 = %arg0 to %arg1 step %c1 iter_args(%arg3 = %c7_i64) -> (i64) {
    %1 = arith.index_castui %arg2 : index to i64
    %2 = arith.muli %arg3, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    scf.yield %3 : i64
  }
  return %0 : i64
}
