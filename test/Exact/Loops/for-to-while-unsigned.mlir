// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-to-while | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}5017 : i64

// The while condition of an unsigned loop must use an unsigned comparison.

func.func @kernel(%lb: i8, %ub: i8) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 25 : i8
  %r = scf.for unsigned %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) : i8 {
    %wide = arith.extui %i : i8 to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 100 : i8
  %ub = arith.constant -56 : i8
  %r = func.call @kernel(%lb, %ub) : (i8, i8) -> i64
  return %r : i64
}
