// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}88131986134310 : i64

// The second loop reads one cell ahead of what the first has written.

memref.global "private" @data0 : memref<5xi64> = dense<[1, 2, 3, 4, 5]>
memref.global "private" @data1 : memref<4xi64> = dense<[21, 22, 23, 24]>

func.func @kernel(%a: memref<5xi64>, %out: memref<4xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k100 = arith.constant 100 : i64
  scf.for %i = %c0 to %c4 step %c1 {
    memref.store %k100, %a[%i] : memref<5xi64>
  } {first}
  scf.for %i = %c0 to %c4 step %c1 {
    %next = arith.addi %i, %c1 : index
    %v = memref.load %a[%next] : memref<5xi64>
    memref.store %v, %out[%i] : memref<4xi64>
  } {second}
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %arg0 = memref.get_global @data0 : memref<5xi64>
  %arg1 = memref.get_global @data1 : memref<4xi64>
  func.call @kernel(%arg0, %arg1) : (memref<5xi64>, memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c5 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<5xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  %hash1 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %cell = memref.load %arg1[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash1 : i64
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
