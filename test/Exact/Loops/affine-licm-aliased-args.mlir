// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --affine-loop-invariant-code-motion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}14 : i64

// A load is hoisted past a store made through another argument that names the same buffer.

memref.global "private" @data : memref<2xi64> = dense<[1, 2]>

func.func @kernel(%a: memref<2xi64>, %b: memref<2xi64>) -> i64 {
  %k0 = arith.constant 0 : i64
  %r = affine.for %i = 0 to 3 iter_args(%acc = %k0) -> (i64) {
    %v = affine.load %a[0] : memref<2xi64>
    %next = arith.addi %acc, %v : i64
    affine.store %next, %b[0] : memref<2xi64>
    affine.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %buf = memref.get_global @data : memref<2xi64>
  %r = func.call @kernel(%buf, %buf) : (memref<2xi64>, memref<2xi64>) -> i64
  %all = vector.load %buf[%c0] : memref<2xi64>, vector<2xi64>
  %weights = arith.constant dense<[1, 3]> : vector<2xi64>
  %terms = arith.muli %all, %weights : vector<2xi64>
  %sum = vector.reduction <add>, %terms, %r : vector<2xi64> into i64
  return %sum : i64
}
