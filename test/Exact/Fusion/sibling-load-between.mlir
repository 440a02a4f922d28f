// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}95430500 : i64

// A load between two independent loops needs the first loop to have finished.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @kernel(%a: memref<4xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %k7 = arith.constant 7 : i64
  %k100 = arith.constant 100 : i64
  %other = memref.alloca() : memref<4xi64>
  scf.for %i = %c0 to %c4 step %c1 {
    memref.store %k100, %a[%i] : memref<4xi64>
  } {first}
  %seen = memref.load %a[%c2] : memref<4xi64>
  scf.for %i = %c0 to %c4 step %c1 {
    memref.store %k7, %other[%i] : memref<4xi64>
  } {second}
  return %seen : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xi64>
  %r = func.call @kernel(%arg0) : (memref<4xi64>) -> i64
  %base = arith.constant 31 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %r) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // Declining is a right answer.
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%payload: !transform.any_op):
      %a = transform.structured.match ops{["scf.for"]} attributes {first} in %payload : (!transform.any_op) -> !transform.any_op
      %b = transform.structured.match ops{["scf.for"]} attributes {second} in %payload : (!transform.any_op) -> !transform.any_op
      %fused = transform.loop.fuse_sibling %a into %b : (!transform.any_op, !transform.any_op) -> !transform.any_op
    }
    transform.yield
  }
}
