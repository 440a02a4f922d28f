// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-peeling | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// Even with constant bounds, an empty loop gains a remainder iteration.

func.func @kernel() -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant 9 : index
  %ub = arith.constant 3 : index
  %step = arith.constant 4 : index
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_cast %i : index to i64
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
