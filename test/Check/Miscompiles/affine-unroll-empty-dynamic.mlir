// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// A negative symbolic trip count puts the cleanup loop below the upper bound, so an empty loop runs.

// BEFORE
func.func @kernel(%arg0: index) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %0 = affine.for %arg1 = 5 to %arg0 iter_args(%arg2 = %c7_i64) -> (i64) {
    %1 = arith.index_cast %arg1 : index to i64
    %2 = arith.muli %arg2, %c3_i64 : i64
    %3 = arith.addi %2, %1 : i64
    affine.yield %3 : i64
  }
  return %0 : i64
}

// AFTER
func.func @kernel(%arg0: index) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c7_i64 = arith.constant 7 : i64
  %0 = affine.for %arg1 = 5 to affine_map<()[s0] -> (((s0 - 5) floordiv 4) * 4 + 5)>()[%arg0] step 4 iter_args(%arg2 = %c7_i64) -> (i64) {
    %2 = arith.index_cast %arg1 : index to i64
    %3 = arith.muli %arg2, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    %5 = affine.apply affine_map<(d0) -> (d0 + 1)>(%arg1)
    %6 = arith.index_cast %5 : index to i64
    %7 = arith.muli %4, %c3_i64 : i64
    %8 = arith.addi %7, %6 : i64
    %9 = affine.apply affine_map<(d0) -> (d0 + 2)>(%arg1)
    %10 = arith.index_cast %9 : index to i64
    %11 = arith.muli %8, %c3_i64 : i64
    %12 = arith.addi %11, %10 : i64
    %13 = affine.apply affine_map<(d0) -> (d0 + 3)>(%arg1)
    %14 = arith.index_cast %13 : index to i64
    %15 = arith.muli %12, %c3_i64 : i64
    %16 = arith.addi %15, %14 : i64
    affine.yield %16 : i64
  }
  %1 = affine.for %arg1 = affine_map<()[s0] -> (((s0 - 5) floordiv 4) * 4 + 5)>()[%arg0] to %arg0 iter_args(%arg2 = %0) -> (i64) {
    %2 = arith.index_cast %arg1 : index to i64
    %3 = arith.muli %arg2, %c3_i64 : i64
    %4 = arith.addi %3, %2 : i64
    affine.yield %4 : i64
  }
  return %1 : i64
}
