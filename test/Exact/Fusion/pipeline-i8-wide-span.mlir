// RUN: pyopt %s --test-scf-pipelining | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-100 : i64

// An i8 loop spans more than 127, so the trip count that guards the epilogue wraps.

func.func @kernel(%lo: i8, %hi: i8) -> i64 {
  %k0 = arith.constant 0 : i64
  %step = arith.constant 25 : i8
  %r = scf.for %i = %lo to %hi step %step iter_args(%acc = %k0) -> (i64) : i8 {
    %v = arith.extsi %i {__test_pipelining_stage__ = 0, __test_pipelining_op_order__ = 1} : i8 to i64
    %n = arith.addi %acc, %v {__test_pipelining_stage__ = 1, __test_pipelining_op_order__ = 0} : i64
    scf.yield %n : i64
  } {__test_pipelining_loop__}
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant -100 : i8
  %arg1 = arith.constant 100 : i8
  %r = func.call @kernel(%arg0, %arg1) : (i8, i8) -> i64
  return %r : i64
}
