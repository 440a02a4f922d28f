// RUN: pyopt %s --affine-loop-fusion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3194588 : i64

// Between the loops a call updates the intermediate buffer through a memref.cast of it.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>

func.func private @bump_first(%m: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %k100 = arith.constant 100 : i64
  %v = memref.load %m[%c0] : memref<?xi64>
  %n = arith.addi %v, %k100 : i64
  memref.store %n, %m[%c0] : memref<?xi64>
  return
}

func.func @kernel(%out: memref<4xi64>) {
  %k7 = arith.constant 7 : i64
  %mid = memref.alloca() : memref<4xi64>
  %any = memref.cast %mid : memref<4xi64> to memref<?xi64>
  affine.for %i = 0 to 4 {
    affine.store %k7, %mid[%i] : memref<4xi64>
  }
  func.call @bump_first(%any) : (memref<?xi64>) -> ()
  affine.for %i = 0 to 4 {
    %v = affine.load %mid[%i] : memref<4xi64>
    affine.store %v, %out[%i] : memref<4xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xi64>
  func.call @kernel(%arg0) : (memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
