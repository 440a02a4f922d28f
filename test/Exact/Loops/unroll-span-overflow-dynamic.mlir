// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2582222440800747755 : i64

// The run-time trip count wraps in the narrow loop type.

func.func @kernel(%lb: i8, %ub: i8) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 1 : i8
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) : i8 {
    %wide = arith.extsi %i : i8 to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant -100 : i8
  %ub = arith.constant 100 : i8
  %r = func.call @kernel(%lb, %ub) : (i8, i8) -> i64
  return %r : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %h {factor = 3} : !transform.any_op
    transform.yield
  }
}
