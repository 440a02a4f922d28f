// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-specialization | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}194 : i64

// A loop with results is cloned into a result-less scf.if and erased while its results are still used.

func.func @kernel(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %ub = affine.min affine_map<()[s0] -> (8, s0)>()[%n]
  %r = scf.for %i = %c0 to %ub step %c1 iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_cast %i : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 3 : index
  %r = func.call @kernel(%n) : (index) -> i64
  return %r : i64
}
