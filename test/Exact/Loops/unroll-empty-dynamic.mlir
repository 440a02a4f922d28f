// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// The run-time trip count of an empty strided loop is computed with unsigned division, so iterations appear.

func.func @kernel(%lb: index, %ub: index) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 3 : index
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_cast %i : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 9 : index
  %ub = arith.constant 6 : index
  %r = func.call @kernel(%lb, %ub) : (index, index) -> i64
  return %r : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %h {factor = 4} : !transform.any_op
    transform.yield
  }
}
