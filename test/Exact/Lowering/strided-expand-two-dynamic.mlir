// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --expand-strided-metadata | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}4468087976 : i64

// One dimension is expanded into two that are both dynamic.

memref.global "private" @data0 : memref<6xi64> = dense<[1, 2, 3, 4, 5, 6]>

func.func @kernel(%a: memref<?xi64>, %rows: index, %cols: index) -> i64 {
  %c1 = arith.constant 1 : index
  %grid = memref.expand_shape %a [[0, 1]] output_shape [%rows, %cols] : memref<?xi64> into memref<?x?xi64>
  %r = memref.load %grid[%c1, %c1] : memref<?x?xi64>
  return %r : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %whole0 = memref.get_global @data0 : memref<6xi64>
  %arg0 = memref.cast %whole0 : memref<6xi64> to memref<?xi64>
  %arg1 = arith.constant 2 : index
  %arg2 = arith.constant 3 : index
  %r = func.call @kernel(%arg0, %arg1, %arg2) : (memref<?xi64>, index, index) -> i64
  %base = arith.constant 31 : i64
  %hash0 = scf.for %i = %c0 to %c6 step %c1 iter_args(%h_i = %r) -> (i64) {
    %cell = memref.load %whole0[%i] : memref<6xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
