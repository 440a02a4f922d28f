// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-range-folding | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}393 : i64

// A negative multiplier is moved into the bounds and step, which turns the range around.

func.func @kernel(%ub: index) -> i64 {
  %cm3 = arith.constant -3 : index
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant 1 : index
  %step = arith.constant 1 : index
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %v = arith.muli %i, %cm3 : index
    %wide = arith.index_cast %v : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %ub = arith.constant 5 : index
  %r = func.call @kernel(%ub) : (index) -> i64
  return %r : i64
}
