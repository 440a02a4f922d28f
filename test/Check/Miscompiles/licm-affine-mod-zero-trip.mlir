// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// An affine modulo by a symbol is hoisted out of a loop that is empty exactly when the symbol is zero.

// BEFORE
func.func @kernel(%arg0: index, %arg1: index, %arg2: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %0 = scf.for %arg3 = %c0 to %arg0 step %c1 iter_args(%arg4 = %c7) -> (index) {
    %2 = scf.for %arg5 = %c0 to %arg2 step %c1 iter_args(%arg6 = %arg4) -> (index) {
      %3 = affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%arg1, %arg2]
      %4 = arith.addi %arg6, %3 : index
      scf.yield %4 : index
    }
    scf.yield %2 : index
  }
  %1 = arith.index_cast %0 : index to i64
  return %1 : i64
}

// AFTER
func.func @kernel(%arg0: index, %arg1: index, %arg2: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%arg1, %arg2]
  %1 = scf.for %arg3 = %c0 to %arg0 step %c1 iter_args(%arg4 = %c7) -> (index) {
    %3 = scf.for %arg5 = %c0 to %arg2 step %c1 iter_args(%arg6 = %arg4) -> (index) {
      %4 = arith.addi %arg6, %0 : index
      scf.yield %4 : index
    }
    scf.yield %3 : index
  }
  %2 = arith.index_cast %1 : index to i64
  return %2 : i64
}
