// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// A read and write are moved out of an empty loop and touch an address the source never accesses.

// BEFORE
memref.global "private" @data : memref<2xi64> = dense<[1, 2]>
func.func @kernel(%arg0: memref<2xi64>, %arg1: index, %arg2: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i64 = arith.constant 0 : i64
  %cst = arith.constant dense<1> : vector<2xi64>
  scf.for %arg3 = %c0 to %arg1 step %c1 {
    %0 = vector.transfer_read %arg0[%arg2], %c0_i64 {in_bounds = [true]} : memref<2xi64>, vector<2xi64>
    %1 = arith.addi %0, %cst : vector<2xi64>
    vector.transfer_write %1, %arg0[%arg2] {in_bounds = [true]} : vector<2xi64>, memref<2xi64>
  }
  return %c0_i64 : i64
}

// AFTER
memref.global "private" @data : memref<2xi64> = dense<[1, 2]>
func.func @kernel(%arg0: memref<2xi64>, %arg1: index, %arg2: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i64 = arith.constant 0 : i64
  %cst = arith.constant dense<1> : vector<2xi64>
  %0 = vector.transfer_read %arg0[%arg2], %c0_i64 {in_bounds = [true]} : memref<2xi64>, vector<2xi64>
  %1 = scf.for %arg3 = %c0 to %arg1 step %c1 iter_args(%arg4 = %0) -> (vector<2xi64>) {
    %2 = arith.addi %arg4, %cst : vector<2xi64>
    scf.yield %2 : vector<2xi64>
  }
  vector.transfer_write %1, %arg0[%arg2] {in_bounds = [true]} : vector<2xi64>, memref<2xi64>
  return %c0_i64 : i64
}
