// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-peeling | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2340232221128655037 : i64

// The distance ub - lb wraps for a wide but well-defined loop, which misplaces the split point.

func.func @kernel(%lb: index, %ub: index) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 5000000000000000000 : index
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_cast %i : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant -6000000000000000000 : index
  %ub = arith.constant 6000000000000000000 : index
  %r = func.call @kernel(%lb, %ub) : (index, index) -> i64
  return %r : i64
}
