// RUN: pyopt %s --affine-super-vectorize=virtual-vector-size=4 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2783504666356 : i64

// A loop with a step of two is given contiguous lanes.
memref.global "private" @data0 : memref<8xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>

func.func @kernel(%a: memref<8xi64>) {
  %k100 = arith.constant 100 : i64
  affine.for %i = 0 to 8 step 2 {
    %v = affine.load %a[%i] : memref<8xi64>
    %n = arith.addi %v, %k100 : i64
    affine.store %n, %a[%i] : memref<8xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %arg0 = memref.get_global @data0 : memref<8xi64>
  func.call @kernel(%arg0) : (memref<8xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c8 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<8xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
