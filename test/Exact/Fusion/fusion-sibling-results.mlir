// RUN: pyopt %s --affine-loop-fusion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}12961104 : i64

// Two loops read one buffer and each returns a value that is used afterwards.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func @kernel(%a: memref<4xi64>) -> i64 {
  %k0 = arith.constant 0 : i64
  %k1 = arith.constant 1 : i64
  %sum = affine.for %i = 0 to 4 iter_args(%x = %k0) -> (i64) {
    %v = affine.load %a[%i] : memref<4xi64>
    %n = arith.addi %x, %v : i64
    affine.yield %n : i64
  }
  %product = affine.for %i = 0 to 4 iter_args(%x = %k1) -> (i64) {
    %v = affine.load %a[%i] : memref<4xi64>
    %n = arith.muli %x, %v : i64
    affine.yield %n : i64
  }
  %r = arith.subi %product, %sum : i64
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
