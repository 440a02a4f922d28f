// RUN: pyopt %s --affine-scalrep | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}66801350 : i64

// A vector store that starts at an earlier cell overwrites a value before it is loaded.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @kernel(%a: memref<4xi64>) -> i64 {
  %k5 = arith.constant 5 : i64
  %wide = arith.constant dense<70> : vector<4xi64>
  affine.store %k5, %a[2] : memref<4xi64>
  affine.vector_store %wide, %a[0] : memref<4xi64>, vector<4xi64>
  %r = affine.load %a[2] : memref<4xi64>
  return %r : i64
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
