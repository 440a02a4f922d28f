// RUN: pyopt %s --affine-super-vectorize=virtual-vector-size=4 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}882268395397 : i64

// The subscript wraps around inside one vector.
memref.global "private" @data0 : memref<8xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8]>

func.func @kernel(%a: memref<8xi64>) -> i64 {
  %c3 = arith.constant 3 : index
  %out = memref.alloca() : memref<4xi64>
  affine.for %i = 0 to 4 {
    %v = affine.load %a[%i mod 3] : memref<8xi64>
    affine.store %v, %out[%i] : memref<4xi64>
  }
  %r = memref.load %out[%c3] : memref<4xi64>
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
