// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}969273399173 : i64

// A transposing generic on memrefs reads and writes one buffer, so later elements see earlier
// writes.

memref.global "private" @data0 : memref<3x3xi64> = dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]>

func.func @kernel(%src: memref<3x3xi64>, %dst: memref<3x3xi64>) {
  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%src : memref<3x3xi64>) outs(%dst : memref<3x3xi64>) {
  ^bb0(%x: i64, %o: i64):
    linalg.yield %x : i64
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %arg0 = memref.get_global @data0 : memref<3x3xi64>
  func.call @kernel(%arg0, %arg0) : (memref<3x3xi64>, memref<3x3xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c3 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<3x3xi64>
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
      %h = transform.structured.match ops{["linalg.generic"]} in %payload : (!transform.any_op) -> !transform.any_op
      transform.structured.vectorize %h : !transform.any_op
    }
    transform.yield
  }
}
