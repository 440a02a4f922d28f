// RUN: pyopt %s --affine-parallelize=parallel-reductions | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}43349672960 : i64

// The initial value of a float sum is added last instead of first, without fastmath.
memref.global "private" @data0 : memref<2xf32> = dense<[1.0e8, -1.0e8]>

func.func @kernel(%a: memref<2xf32>, %init: f32) -> i64 {
  %r = affine.for %i = 0 to 2 iter_args(%acc = %init) -> (f32) {
    %v = affine.load %a[%i] : memref<2xf32>
    %next = arith.addf %acc, %v : f32
    affine.yield %next : f32
  }
  %out = arith.fptosi %r : f32 to i64
  return %out : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %arg0 = memref.get_global @data0 : memref<2xf32>
  %arg1 = arith.constant 1.0 : f32
  %r = func.call @kernel(%arg0, %arg1) : (memref<2xf32>, f32) -> i64
  %base = arith.constant 31 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %r) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<2xf32>
    %bits = arith.bitcast %cell : f32 to i32
    %wide = arith.extui %bits : i32 to i64
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %wide : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
