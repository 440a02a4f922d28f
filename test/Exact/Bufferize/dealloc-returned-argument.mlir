// RUN: pyopt %s --buffer-deallocation-pipeline | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3102 : i64

// A function returns its argument, and the caller writes through the result and reads through the
// original.

memref.global "private" @data0 : memref<2xi64> = dense<[1, 2]>

func.func private @same(%a: memref<2xi64>) -> memref<2xi64> {
  return %a : memref<2xi64>
}

func.func @kernel(%a: memref<2xi64>) {
  %c0 = arith.constant 0 : index
  %k100 = arith.constant 100 : i64
  %b = func.call @same(%a) : (memref<2xi64>) -> memref<2xi64>
  memref.store %k100, %b[%c0] : memref<2xi64>
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %arg0 = memref.get_global @data0 : memref<2xi64>
  func.call @kernel(%arg0) : (memref<2xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<2xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
