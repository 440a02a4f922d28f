// RUN: pyopt %s --test-scf-pipelining | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3295874 : i64

// The first stage reads an iter_arg that is the initial value once and a value from outside the
// loop after that.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @kernel(%a: memref<4xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k7 = arith.constant 7 : i64
  %k9 = arith.constant 9 : i64
  %k100 = arith.constant 100 : i64
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%acc = %k7) -> (i64) {
    %next = arith.addi %acc, %k100 {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 1} : i64
    memref.store %next, %a[%i] {__test_pipelining_stage__ = 1, __test_pipelining_op_order__ = 0} : memref<4xi64>
    scf.yield %k9 : i64
  } {__test_pipelining_loop__}
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xi64>
  func.call @kernel(%arg0) : (memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
