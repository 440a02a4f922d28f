// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-peeling | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}314555896255609 : i64

// Bounds of an unsigned loop are read as signed when the split point is computed.

func.func @kernel() -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant 10 : i8
  %ub = arith.constant -56 : i8
  %step = arith.constant 7 : i8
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
