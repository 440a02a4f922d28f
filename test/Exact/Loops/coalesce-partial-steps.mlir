// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --affine-loop-coalescing | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}97 : i64

// Extents that are not multiples of the step must round up when a nest is flattened.

func.func @kernel(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %k7 = arith.constant 7 : i64
  %k10 = arith.constant 10 : i64
  %r = scf.for %i = %c0 to %n step %c3 iter_args(%outer = %k7) -> (i64) {
    %s = scf.for %j = %c0 to %c5 step %c2 iter_args(%inner = %outer) -> (i64) {
      %next = arith.addi %inner, %k10 : i64
      scf.yield %next : i64
    }
    scf.yield %s : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 7 : index
  %r = func.call @kernel(%n) : (index) -> i64
  return %r : i64
}
