// RUN: pyopt %s --affine-loop-fusion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}1 : i64

// Producer and consumer reach one global through two memref.get_global ops.

memref.global "private" @table : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @kernel() -> i64 {
  %c3 = arith.constant 3 : index
  %src = memref.get_global @table : memref<4xi64>
  %dst = memref.get_global @table : memref<4xi64>
  %mid = memref.alloc() : memref<4xi64>
  affine.for %i = 0 to 4 {
    %v = affine.load %src[3 - %i] : memref<4xi64>
    affine.store %v, %mid[%i] : memref<4xi64>
  }
  affine.for %i = 0 to 4 {
    %v = affine.load %mid[%i] : memref<4xi64>
    affine.store %v, %dst[%i] : memref<4xi64>
  }
  %r = memref.load %src[%c3] : memref<4xi64>
  return %r : i64
}

func.func @main() -> i64 {
  %r = func.call @kernel() : () -> i64
  return %r : i64
}
