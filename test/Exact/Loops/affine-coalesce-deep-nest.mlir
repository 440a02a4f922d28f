// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --affine-loop-coalescing | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}728 : i64

// A four-deep affine nest with a one-trip level must visit every point once after flattening.

memref.global "private" @data : memref<6xi64> = dense<[0, 0, 0, 0, 0, 0]>

func.func @kernel(%a: memref<6xi64>) -> i64 {
  %k0 = arith.constant 0 : i64
  %k1 = arith.constant 1 : i64
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 1 {
      affine.for %l = 0 to 3 {
        affine.for %m = 0 to 2 {
          %v = affine.load %a[%i * 3 + %j + %l] : memref<6xi64>
          %n = arith.addi %v, %k1 : i64
          affine.store %n, %a[%i * 3 + %j + %l] : memref<6xi64>
        }
      }
    }
  }
  return %k0 : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %buf = memref.get_global @data : memref<6xi64>
  %r = func.call @kernel(%buf) : (memref<6xi64>) -> i64
  %all = vector.load %buf[%c0] : memref<6xi64>, vector<6xi64>
  %weights = arith.constant dense<[1, 3, 9, 27, 81, 243]> : vector<6xi64>
  %terms = arith.muli %all, %weights : vector<6xi64>
  %sum = vector.reduction <add>, %terms, %r : vector<6xi64> into i64
  return %sum : i64
}
