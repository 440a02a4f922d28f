// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --fold-memref-alias-ops | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}176577822108243 : i64

// A transfer hangs over the end of a row of an expanded view and must read padding there, not the next row.

memref.global "private" @data0 : memref<8xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>

func.func @kernel(%a: memref<8xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k100 = arith.constant 100 : i64
  %grid = memref.expand_shape %a [[0, 1]] output_shape [4, 2] : memref<8xi64> into memref<4x2xi64>
  %v = vector.transfer_read %grid[%c1, %c0], %k100 : memref<4x2xi64>, vector<4xi64>
  %r = vector.reduction <add>, %v : vector<4xi64> into i64
  return %r : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %arg0 = memref.get_global @data0 : memref<8xi64>
  %r = func.call @kernel(%arg0) : (memref<8xi64>) -> i64
  %base = arith.constant 31 : i64
  %hash0 = scf.for %i = %c0 to %c8 step %c1 iter_args(%h_i = %r) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<8xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
