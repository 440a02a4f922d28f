// RUN: pyopt %s --affine-scalrep | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2769920 : i64

// A wide vector store is followed by a narrower one at the same position, which does not make it
// dead.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @kernel(%a: memref<4xi64>) {
  %wide = arith.constant dense<70> : vector<4xi64>
  %narrow = arith.constant dense<90> : vector<2xi64>
  affine.vector_store %wide, %a[0] : memref<4xi64>, vector<4xi64>
  affine.vector_store %narrow, %a[0] : memref<4xi64>, vector<2xi64>
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xi64>
  func.call @kernel(%arg0) : (memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
