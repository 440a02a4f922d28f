// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// The in-bounds guard multiplies an already strided index by the step again, so valid iterations are skipped.

// BEFORE
memref.global "private" @data : memref<12xi64> = dense<0>
func.func @kernel(%arg0: memref<12xi64>, %arg1: index, %arg2: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  scf.parallel (%arg3) = (%arg1) to (%arg2) step (%c2) {
    %0 = arith.addi %arg3, %c1 : index
    memref.store %c1_i64, %arg0[%0] : memref<12xi64>
    scf.reduce 
  }
  return %c0_i64 : i64
}

// AFTER
memref.global "private" @data : memref<12xi64> = dense<0>
func.func @kernel(%arg0: memref<12xi64>, %arg1: index, %arg2: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %0 = arith.muli %c2, %c3 : index
  scf.parallel (%arg3) = (%arg1) to (%arg2) step (%0) {
    scf.parallel (%arg4) = (%c0) to (%0) step (%c2) {
      %1 = arith.addi %arg4, %arg3 : index
      %true = arith.constant true
      %2 = arith.muli %arg4, %c2 : index
      %3 = arith.addi %2, %arg3 : index
      %4 = arith.cmpi ult, %3, %arg2 : index
      %5 = arith.andi %true, %4 : i1
      scf.if %5 {
        %6 = arith.addi %1, %c1 : index
        memref.store %c1_i64, %arg0[%6] : memref<12xi64>
      }
      scf.reduce 
    }
    scf.reduce 
  }
  return %c0_i64 : i64
}
