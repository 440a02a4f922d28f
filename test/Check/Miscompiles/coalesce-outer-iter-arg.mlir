// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The outer carried value is merged with the inner one although the inner body reads both.

// BEFORE
func.func @kernel(%arg0: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c2_i64 = arith.constant 2 : i64
  %c7_i64 = arith.constant 7 : i64
  %0 = scf.for %arg1 = %c0 to %arg0 step %c1 iter_args(%arg2 = %c7_i64) -> (i64) {
    %1 = scf.for %arg3 = %c0 to %c3 step %c1 iter_args(%arg4 = %arg2) -> (i64) {
      %2 = arith.muli %arg4, %c2_i64 : i64
      %3 = arith.addi %2, %arg2 : i64
      scf.yield %3 : i64
    }
    scf.yield %1 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c2_i64 = arith.constant 2 : i64
  %c7_i64 = arith.constant 7 : i64
  %c0_0 = arith.constant 0 : index
  %c1_1 = arith.constant 1 : index
  %c0_2 = arith.constant 0 : index
  %c3_3 = arith.constant 3 : index
  %c1_4 = arith.constant 1 : index
  %0 = affine.apply affine_map<()[s0] -> (s0 * 3)>()[%arg0]
  %1 = scf.for %arg1 = %c0_0 to %0 step %c1_1 iter_args(%arg2 = %c7_i64) -> (i64) {
    %2:2 = affine.delinearize_index %arg1 into (%arg0, 3) : index, index
    %3 = arith.muli %arg2, %c2_i64 : i64
    %4 = arith.addi %3, %arg2 : i64
    scf.yield %4 : i64
  }
  return %1 : i64
}
