// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// Two negative extents multiply to a positive one, so a nest of empty loops runs.

// BEFORE
func.func @kernel(%arg0: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c7_i64 = arith.constant 7 : i64
  %c10_i64 = arith.constant 10 : i64
  %0 = scf.for %arg1 = %c4 to %arg0 step %c1 iter_args(%arg2 = %c7_i64) -> (i64) {
    %1 = scf.for %arg3 = %c3 to %arg0 step %c1 iter_args(%arg4 = %arg2) -> (i64) {
      %2 = arith.addi %arg4, %c10_i64 : i64
      scf.yield %2 : i64
    }
    scf.yield %1 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c7_i64 = arith.constant 7 : i64
  %c10_i64 = arith.constant 10 : i64
  %0 = affine.apply affine_map<()[s0] -> (s0 - 4)>()[%arg0]
  %c0 = arith.constant 0 : index
  %c1_0 = arith.constant 1 : index
  %1 = affine.apply affine_map<()[s0] -> (s0 - 3)>()[%arg0]
  %c0_1 = arith.constant 0 : index
  %c1_2 = arith.constant 1 : index
  %2 = affine.apply affine_map<()[s0] -> (s0 - 4)>()[%arg0]
  %3 = affine.apply affine_map<()[s0] -> ((s0 - 4) * (s0 - 3))>()[%arg0]
  %4 = scf.for %arg1 = %c0 to %3 step %c1_0 iter_args(%arg2 = %c7_i64) -> (i64) {
    %5:2 = affine.delinearize_index %arg1 into (%0, %1) : index, index
    %6 = affine.apply affine_map<(d0) -> (d0 + 3)>(%5#1)
    %7 = affine.apply affine_map<(d0) -> (d0 + 4)>(%5#0)
    %8 = arith.addi %arg2, %c10_i64 : i64
    scf.yield %8 : i64
  }
  return %4 : i64
}
