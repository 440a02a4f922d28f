// RUN: pyopt %s --affine-super-vectorize=virtual-vector-size=4 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}85318481101831 : i64

// The cells after the last iteration hold zeros, which the spare lanes divide by.
memref.global "private" @data0 : memref<8xi64> = dense<[1, 2, 3, 4, 5, 6, 0, 0]>

func.func @kernel(%a: memref<8xi64>) -> i64 {
  %c5 = arith.constant 5 : index
  %k600 = arith.constant 600 : i64
  %out = memref.alloca() : memref<6xi64>
  affine.for %i = 0 to 6 {
    %v = affine.load %a[%i] : memref<8xi64>
    %q = arith.divsi %k600, %v : i64
    affine.store %q, %out[%i] : memref<6xi64>
  }
  %r = memref.load %out[%c5] : memref<6xi64>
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
