// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2969 : i64

// A known trip count is taken to mean constant bounds, and the missing constants are read anyway.

func.func @kernel(%lb: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %ub = arith.addi %lb, %c5 overflow<nsw> : index
  %r = scf.for %i = %lb to %ub step %c1 iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_cast %i : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 10 : index
  %r = func.call @kernel(%lb) : (index) -> i64
  return %r : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %h {factor = 2} : !transform.any_op
    transform.yield
  }
}
