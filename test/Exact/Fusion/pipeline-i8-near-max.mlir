// RUN: pyopt %s --test-scf-pipelining | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}101 : i64

// An i8 loop ends near the largest value, so the prologue's look-ahead positions wrap and pass the
// bound test.

func.func @kernel(%lo: i8, %hi: i8) -> i64 {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i64
  %k1 = arith.constant 1 : i64
  %k3 = arith.constant 3 : i64
  %k100 = arith.constant 100 : i64
  %step = arith.constant 3 : i8
  %count = memref.alloca() : memref<1xi64>
  memref.store %k0, %count[%c0] : memref<1xi64>
  %r = scf.for %i = %lo to %hi step %step iter_args(%acc = %k0) -> (i64) : i8 {
    %v = memref.atomic_rmw addi %k100, %count[%c0] {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 3} : (i64, memref<1xi64>) -> i64
    %w = arith.muli %v, %k3 {__test_pipelining_stage__ = 1, __test_pipelining_op_order__ = 2} : i64
    %x = arith.addi %w, %k1 {__test_pipelining_stage__ = 2, __test_pipelining_op_order__ = 1} : i64
    %n = arith.addi %acc, %x {__test_pipelining_stage__ = 3, __test_pipelining_op_order__ = 0} : i64
    scf.yield %n : i64
  } {__test_pipelining_loop__}
  %calls = memref.load %count[%c0] : memref<1xi64>
  %out = arith.addi %r, %calls : i64
  return %out : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 122 : i8
  %arg1 = arith.constant 125 : i8
  %r = func.call @kernel(%arg0, %arg1) : (i8, i8) -> i64
  return %r : i64
}
