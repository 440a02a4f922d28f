// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// A signed cast to a narrow type and back is removed, losing the truncation.

// BEFORE
func.func @kernel(%arg0: index) -> i64 {
  %c1 = arith.constant 1 : index
  %0 = arith.index_cast %arg0 : index to i16
  %1 = arith.index_cast %0 : i16 to index
  %2 = arith.addi %1, %c1 : index
  %3 = arith.index_cast %2 : index to i64
  return %3 : i64
}

// AFTER
func.func @kernel(%arg0: index) -> i64 {
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg0, %c1 : index
  %1 = arith.index_cast %0 : index to i64
  return %1 : i64
}
