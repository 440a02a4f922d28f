// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-range-folding | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}4491 : i64

// A wrapping addition on the induction variable is moved into the bounds, where the wrap empties the loop.

func.func @kernel(%lb: i8, %ub: i8) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 10 : i8
  %off = arith.constant 100 : i8
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) : i8 {
    %v = arith.addi %i, %off : i8
    %wide = arith.extsi %v : i8 to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 0 : i8
  %ub = arith.constant 40 : i8
  %r = func.call @kernel(%lb, %ub) : (i8, i8) -> i64
  return %r : i64
}
