// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-peeling=peel-front=true | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// For an empty loop near the index maximum lb + step wraps, and the main loop restarts from a hugely negative value.

func.func @kernel(%lb: index, %ub: index) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 4000000000000000000 : index
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_cast %i : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 9000000000000000000 : index
  %ub = arith.constant 0 : index
  %r = func.call @kernel(%lb, %ub) : (index, index) -> i64
  return %r : i64
}
