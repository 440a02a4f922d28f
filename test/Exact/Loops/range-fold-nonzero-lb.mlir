// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-range-folding | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}394 : i64

// A multiplier must scale the lower bound as well as the upper bound and step.

func.func @kernel(%lb: index, %ub: index) -> i64 {
  %c5 = arith.constant 5 : index
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 3 : index
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %v = arith.muli %i, %c5 : index
    %wide = arith.index_cast %v : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 2 : index
  %ub = arith.constant 9 : index
  %r = func.call @kernel(%lb, %ub) : (index, index) -> i64
  return %r : i64
}
