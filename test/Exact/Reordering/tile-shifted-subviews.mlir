// RUN: pyopt %s --affine-loop-tile=tile-size=2 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-1940646165455076263 : i64

// Two shifted windows of one buffer are read and written at equal subscripts, which hides a (1, -1)
// dependence.
memref.global "private" @data0 : memref<5x5xi64> = dense<[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10], [11, 12, 13, 14, 15], [16, 17, 18, 19, 20], [21, 22, 23, 24, 25]]>

func.func @kernel(%a: memref<5x5xi64>) {
  %k3 = arith.constant 3 : i64
  %src = memref.subview %a[0, 1] [4, 4] [1, 1] : memref<5x5xi64> to memref<4x4xi64, strided<[5, 1], offset: 1>>
  %dst = memref.subview %a[1, 0] [4, 4] [1, 1] : memref<5x5xi64> to memref<4x4xi64, strided<[5, 1], offset: 5>>
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %v = affine.load %src[%i, %j] : memref<4x4xi64, strided<[5, 1], offset: 1>>
      %n = arith.muli %v, %k3 : i64
      affine.store %n, %dst[%i, %j] : memref<4x4xi64, strided<[5, 1], offset: 5>>
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %arg0 = memref.get_global @data0 : memref<5x5xi64>
  func.call @kernel(%arg0) : (memref<5x5xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c5 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c5 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<5x5xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}
