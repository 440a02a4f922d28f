// RUN: pyopt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}968780157 : i64

// The inner loop calls a function that records its arguments in order.
memref.global "private" @data0 : memref<2x3xi64> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" @data1 : memref<1xi64> = dense<[21]>

func.func private @record(%log: memref<1xi64>, %v: i64) {
  %c0 = arith.constant 0 : index
  %k10 = arith.constant 10 : i64
  %old = memref.load %log[%c0] : memref<1xi64>
  %shifted = arith.muli %old, %k10 : i64
  %new = arith.addi %shifted, %v : i64
  memref.store %new, %log[%c0] : memref<1xi64>
  return
}

func.func @kernel(%a: memref<2x3xi64>, %log: memref<1xi64>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 3 {
      %v = affine.load %a[%i, %j] : memref<2x3xi64>
      func.call @record(%log, %v) : (memref<1xi64>, i64) -> ()
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %arg0 = memref.get_global @data0 : memref<2x3xi64>
  %arg1 = memref.get_global @data1 : memref<1xi64>
  func.call @kernel(%arg0, %arg1) : (memref<2x3xi64>, memref<1xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c3 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<2x3xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  %hash1 = scf.for %i = %c0 to %c1 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %cell = memref.load %arg1[%i] : memref<1xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash1 : i64
}
