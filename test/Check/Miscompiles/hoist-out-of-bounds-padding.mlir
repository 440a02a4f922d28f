// RUN: sed -n '/^.. BEFORE/,/^.. AFTER/p' %s > %t.before
// RUN: sed -n '/^.. AFTER/,$p' %s > %t.after
// RUN: not pyopt-check %t.before %t.after | FileCheck %s
// RUN: pyopt %t.before --lower-affine --convert-scf-to-cf -o %t.lowered
// RUN: pyopt-check %t.before %t.lowered --samples=100 --iterations=2
// CHECK: @kernel: counterexample

// Lanes past the end of the buffer should return to the padding value on every read, but they are carried between iterations.

// BEFORE
memref.global "private" @data : memref<3xi64> = dense<[1, 2, 5]>
func.func @kernel(%arg0: memref<3xi64>, %arg1: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c0_i64 = arith.constant 0 : i64
  scf.for %arg2 = %c0 to %c3 step %c1 {
    %0 = vector.transfer_read %arg0[%arg1], %c0_i64 : memref<3xi64>, vector<2xi64>
    %1 = vector.shuffle %0, %0 [1, 0] : vector<2xi64>, vector<2xi64>
    %2 = arith.addi %0, %1 : vector<2xi64>
    vector.transfer_write %2, %arg0[%arg1] : vector<2xi64>, memref<3xi64>
  }
  return %c0_i64 : i64
}

// AFTER
memref.global "private" @data : memref<3xi64> = dense<[1, 2, 5]>
func.func @kernel(%arg0: memref<3xi64>, %arg1: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c0_i64 = arith.constant 0 : i64
  %0 = vector.transfer_read %arg0[%arg1], %c0_i64 : memref<3xi64>, vector<2xi64>
  %1 = scf.for %arg2 = %c0 to %c3 step %c1 iter_args(%arg3 = %0) -> (vector<2xi64>) {
    %2 = vector.shuffle %arg3, %arg3 [1, 0] : vector<2xi64>, vector<2xi64>
    %3 = arith.addi %arg3, %2 : vector<2xi64>
    scf.yield %3 : vector<2xi64>
  }
  vector.transfer_write %1, %arg0[%arg1] : vector<2xi64>, memref<3xi64>
  return %c0_i64 : i64
}
