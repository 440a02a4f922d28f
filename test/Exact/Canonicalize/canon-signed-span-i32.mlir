// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-14499999811 : i64

// ub - lb exceeds the signed maximum, so a loop that does run is deleted.

func.func @kernel() -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant -1500000000 : i32
  %ub = arith.constant 1500000000 : i32
  %step = arith.constant 1000000000 : i32
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) : i32 {
    %wide = arith.extsi %i : i32 to i64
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
