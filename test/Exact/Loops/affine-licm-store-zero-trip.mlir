// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --affine-loop-invariant-code-motion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// A store is hoisted out of a loop with constant empty bounds.

memref.global "private" @data : memref<2xi64> = dense<[1, 2]>

func.func @kernel(%a: memref<2xi64>) -> i64 {
  %k0 = arith.constant 0 : i64
  %k50 = arith.constant 50 : i64
  affine.for %i = 3 to 3 {
    affine.store %k50, %a[1] : memref<2xi64>
  }
  return %k0 : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %buf = memref.get_global @data : memref<2xi64>
  %r = func.call @kernel(%buf) : (memref<2xi64>) -> i64
  %all = vector.load %buf[%c0] : memref<2xi64>, vector<2xi64>
  %weights = arith.constant dense<[1, 3]> : vector<2xi64>
  %terms = arith.muli %all, %weights : vector<2xi64>
  %sum = vector.reduction <add>, %terms, %r : vector<2xi64> into i64
  return %sum : i64
}
