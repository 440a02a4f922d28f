// RUN: pyopt %s --affine-loop-tile=tile-size=2 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-6597260782213840892 : i64

// A float sum kept in one memory cell is added up in another order, without fastmath.
memref.global "private" @data0 : memref<2x4xf32> = dense<[[1.0, 1.0, 1.0e8, -1.0e8], [1.0, 1.0, 1.0, 1.0]]>

func.func @kernel(%a: memref<2x4xf32>) -> i64 {
  %zero = arith.constant 0.0 : f32
  %sum = memref.alloca() : memref<1xf32>
  affine.store %zero, %sum[0] : memref<1xf32>
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 4 {
      %v = affine.load %a[%i, %j] : memref<2x4xf32>
      %old = affine.load %sum[0] : memref<1xf32>
      %new = arith.addf %old, %v : f32
      affine.store %new, %sum[0] : memref<1xf32>
    }
  }
  %total = affine.load %sum[0] : memref<1xf32>
  %out = arith.fptosi %total : f32 to i64
  return %out : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<2x4xf32>
  %r = func.call @kernel(%arg0) : (memref<2x4xf32>) -> i64
  %base = arith.constant 31 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %r) -> (i64) {
    %part_j = scf.for %j = %c0 to %c4 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<2x4xf32>
      %bits = arith.bitcast %cell : f32 to i32
      %wide = arith.extui %bits : i32 to i64
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %wide : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}
