// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-peeling=peel-front=true | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2248 : i64

// Uses of the upper bound inside the body are rewritten to the split point in the peeled copy.

func.func @kernel() -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant 0 : index
  %ub = arith.constant 5 : index
  %step = arith.constant 1 : index
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %v = arith.subi %ub, %i : index
    %wide = arith.index_cast %v : index to i64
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
