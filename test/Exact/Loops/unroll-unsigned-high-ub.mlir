// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}15146001 : i64

// An unsigned upper bound with its top bit set is read as negative, so the leftover iterations are dropped.

func.func @kernel() -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %lb = arith.constant 0 : i8
  %ub = arith.constant -126 : i8
  %step = arith.constant 10 : i8
  %r = scf.for unsigned %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) : i8 {
    %wide = arith.extui %i : i8 to i64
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

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %h {factor = 4} : !transform.any_op
    transform.yield
  }
}
