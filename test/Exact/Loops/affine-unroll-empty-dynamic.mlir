// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll{unroll-factor=4}))' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// A negative symbolic trip count puts the cleanup loop below the upper bound, so an empty loop runs.

func.func @kernel(%n: index) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %r = affine.for %i = 5 to %n iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_cast %i : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    affine.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 2 : index
  %r = func.call @kernel(%n) : (index) -> i64
  return %r : i64
}
