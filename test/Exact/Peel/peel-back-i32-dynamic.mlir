// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-peeling | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}227 : i64

// The split point of a non-index loop is built with an op that only takes index operands.

func.func @kernel(%ub: i32) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant 1 : i32
  %step = arith.constant 5 : i32
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) : i32 {
    %wide = arith.extsi %i : i32 to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %ub = arith.constant 12 : i32
  %r = func.call @kernel(%ub) : (i32) -> i64
  return %r : i64
}
