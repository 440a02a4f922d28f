// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}6553255926290448586 : i64

// The transform op splits an unsigned index loop that crosses the sign bit with signed arithmetic.

func.func @kernel(%lb: index, %ub: index) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 5000000000000000000 : index
  %r = scf.for unsigned %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %wide = arith.index_castui %i : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 1 : index
  %ub = arith.constant -6446744073709551616 : index
  %r = func.call @kernel(%lb, %ub) : (index, index) -> i64
  return %r : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %main, %rest = transform.loop.peel %h {peel_front = false} : (!transform.op<"scf.for">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
