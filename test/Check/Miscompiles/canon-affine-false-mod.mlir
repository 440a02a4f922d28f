// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// After composition, x + ((x floordiv y) * y - 1) is mistaken for the expansion of x mod y.

// BEFORE
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %0 = affine.apply affine_map<()[s0, s1] -> ((s0 floordiv s1) * s1 - 1)>()[%arg0, %arg1]
  %1 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%arg0, %0]
  %2 = arith.index_cast %1 : index to i64
  return %2 : i64
}

// AFTER
func.func @kernel(%arg0: index, %arg1: index) -> i64 {
  %0 = affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%arg0, %arg1]
  %1 = arith.index_cast %0 : index to i64
  return %1 : i64
}
