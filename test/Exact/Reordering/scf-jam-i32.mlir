// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}0 : i64

// The outer induction variable is an i32, so the offsets and the new step must be too.
memref.global "private" @data0 : memref<4x2xi64> = dense<[[1, 2], [3, 4], [5, 6], [7, 8]]>

func.func @kernel(%a: memref<4x2xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i64
  %lo = arith.constant 0 : i32
  %hi = arith.constant 4 : i32
  %one = arith.constant 1 : i32
  scf.for %i = %lo to %hi step %one : i32 {
    %row = arith.index_cast %i : i32 to index
    scf.for %j = %c0 to %c2 step %c1 {
      memref.store %k0, %a[%row, %j] : memref<4x2xi64>
    }
  } {outer}
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4x2xi64>
  func.call @kernel(%arg0) : (memref<4x2xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c2 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<4x2xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // Declining is a right answer.
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%payload: !transform.any_op):
      %h = transform.structured.match ops{["scf.for"]} attributes {outer} in %payload : (!transform.any_op) -> !transform.any_op
      transform.loop.unroll_and_jam %h {factor = 2} : !transform.any_op
    }
    transform.yield
  }
}
