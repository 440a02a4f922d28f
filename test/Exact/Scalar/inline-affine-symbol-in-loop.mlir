// RUN: pyopt %s --inline | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}8343499 : i64

// The callee uses its argument as an affine symbol, and the caller passes a value loaded inside an
// affine loop.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func private @pick(%a: memref<4xi64>, %at: index) -> i64 {
  %v = affine.load %a[symbol(%at)] : memref<4xi64>
  return %v : i64
}

func.func @kernel(%a: memref<4xi64>) -> i64 {
  %k0 = arith.constant 0 : i64
  %r = affine.for %i = 0 to 3 iter_args(%acc = %k0) -> (i64) {
    %raw = affine.load %a[%i] : memref<4xi64>
    %at = arith.index_cast %raw : i64 to index
    %v = func.call @pick(%a, %at) : (memref<4xi64>, index) -> i64
    %next = arith.addi %acc, %v : i64
    affine.yield %next : i64
  }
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
