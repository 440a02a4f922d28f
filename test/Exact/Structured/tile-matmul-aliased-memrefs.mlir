// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2691869513881777892 : i64

// A matmul on memrefs accumulates into its own left operand, so the order of its loops matters.

memref.global "private" @data0 : memref<4x4xi64> = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]>
memref.global "private" @data1 : memref<4x4xi64> = dense<[[21, 22, 23, 24], [25, 26, 27, 28], [29, 30, 31, 32], [33, 34, 35, 36]]>

func.func @kernel(%a: memref<4x4xi64>, %b: memref<4x4xi64>, %c: memref<4x4xi64>) {
  linalg.matmul ins(%a, %b : memref<4x4xi64>, memref<4x4xi64>) outs(%c : memref<4x4xi64>)
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4x4xi64>
  %arg1 = memref.get_global @data1 : memref<4x4xi64>
  func.call @kernel(%arg0, %arg1, %arg0) : (memref<4x4xi64>, memref<4x4xi64>, memref<4x4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c4 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<4x4xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  %hash1 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %part_j = scf.for %j = %c0 to %c4 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg1[%i, %j] : memref<4x4xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash1 : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // Declining is a right answer.
    transform.sequence %root : !transform.any_op failures(suppress) {
    ^bb0(%payload: !transform.any_op):
      %h = transform.structured.match ops{["linalg.matmul"]} in %payload : (!transform.any_op) -> !transform.any_op
      %tiled, %loop = transform.structured.tile_using_for %h tile_sizes [0, 0, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    }
    transform.yield
  }
}
