// RUN: pyopt %s --affine-parallelize=parallel-reductions | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3725894 : i64

// A signed maximum is reduced in the index type.
memref.global "private" @data0 : memref<4xindex> = dense<[1, 2, 3, 4]>

func.func @kernel(%a: memref<4xindex>, %init: index) -> i64 {
  %r = affine.for %i = 0 to 4 iter_args(%acc = %init) -> (index) {
    %v = affine.load %a[%i] : memref<4xindex>
    %next = arith.maxsi %acc, %v : index
    affine.yield %next : index
  }
  %out = arith.index_cast %r : index to i64
  return %out : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xindex>
  %arg1 = arith.constant 0 : index
  %r = func.call @kernel(%arg0, %arg1) : (memref<4xindex>, index) -> i64
  %base = arith.constant 31 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %r) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xindex>
    %wide = arith.index_cast %cell : index to i64
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %wide : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
