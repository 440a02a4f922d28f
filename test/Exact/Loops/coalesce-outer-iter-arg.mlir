// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --affine-loop-coalescing | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}1575 : i64

// The outer carried value is merged with the inner one although the inner body reads both.

func.func @kernel(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k2 = arith.constant 2 : i64
  %k7 = arith.constant 7 : i64
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%outer = %k7) -> (i64) {
    %s = scf.for %j = %c0 to %c3 step %c1 iter_args(%inner = %outer) -> (i64) {
      %twice = arith.muli %inner, %k2 : i64
      %next = arith.addi %twice, %outer : i64
      scf.yield %next : i64
    }
    scf.yield %s : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 2 : index
  %r = func.call @kernel(%n) : (index) -> i64
  return %r : i64
}
