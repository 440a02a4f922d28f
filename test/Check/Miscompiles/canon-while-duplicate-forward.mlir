// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// An scf.if result forwarded twice by scf.condition gets the else value in its second position.

// BEFORE
func.func @kernel(%arg0: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c500_i64 = arith.constant 500 : i64
  %0:4 = scf.while (%arg1 = %c0_i64, %arg2 = %c0_i64) : (i64, i64) -> (i64, i64, i64, i64) {
    %1 = arith.cmpi slt, %arg1, %arg0 : i64
    %2 = scf.if %1 -> (i64) {
      %3 = arith.addi %arg1, %c1_i64 : i64
      %4 = arith.muli %3, %3 : i64
      %5 = arith.divsi %4, %3 : i64
      scf.yield %5 : i64
    } else {
      scf.yield %c500_i64 : i64
    }
    scf.condition(%1) %2, %2, %arg2, %arg1 : i64, i64, i64, i64
  } do {
  ^bb0(%arg1: i64, %arg2: i64, %arg3: i64, %arg4: i64):
    %1 = arith.addi %arg1, %arg2 : i64
    %2 = arith.addi %arg3, %1 : i64
    %3 = arith.addi %arg4, %c1_i64 : i64
    scf.yield %3, %2 : i64, i64
  }
  return %0#2 : i64
}

// AFTER
func.func @kernel(%arg0: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c500_i64 = arith.constant 500 : i64
  %0:2 = scf.while (%arg1 = %c0_i64, %arg2 = %c0_i64) : (i64, i64) -> (i64, i64) {
    %1 = arith.cmpi slt, %arg1, %arg0 : i64
    scf.condition(%1) %arg1, %arg2 : i64, i64
  } do {
  ^bb0(%arg1: i64, %arg2: i64):
    %1 = arith.addi %arg1, %c1_i64 : i64
    %2 = arith.muli %1, %1 : i64
    %3 = arith.divsi %2, %1 : i64
    %4 = arith.addi %3, %c500_i64 : i64
    %5 = arith.addi %arg2, %4 : i64
    %6 = arith.addi %arg1, %c1_i64 : i64
    scf.yield %6, %5 : i64, i64
  }
  return %0#1 : i64
}
