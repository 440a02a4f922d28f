// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}183 : i64

// The trip count of an unsigned loop must be computed with unsigned division.

func.func @kernel() -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant 0 : i8
  %ub = arith.constant -56 : i8
  %step = arith.constant 120 : i8
  %r = scf.for unsigned %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) : i8 {
    %wide = arith.extui %i : i8 to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %r = func.call @kernel() : () -> i64
  return %r : i64
}
