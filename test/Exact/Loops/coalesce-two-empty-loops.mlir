// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --affine-loop-coalescing | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// Two negative extents multiply to a positive one, so a nest of empty loops runs.

func.func @kernel(%n: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %k7 = arith.constant 7 : i64
  %k10 = arith.constant 10 : i64
  %r = scf.for %i = %c4 to %n step %c1 iter_args(%outer = %k7) -> (i64) {
    %s = scf.for %j = %c3 to %n step %c1 iter_args(%inner = %outer) -> (i64) {
      %next = arith.addi %inner, %k10 : i64
      scf.yield %next : i64
    }
    scf.yield %s : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 1 : index
  %r = func.call @kernel(%n) : (index) -> i64
  return %r : i64
}
