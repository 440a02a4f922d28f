// RUN: pyopt %s --pass-pipeline='builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}5006852527699104008 : i64

// The bounds are reversed at run time, so the clean-up loop must not run either.
memref.global "private" @data0 : memref<8x2xi64> = dense<[[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12], [13, 14], [15, 16]]>

func.func @kernel(%a: memref<8x2xi64>, %lo: index, %hi: index, %v: i64) {
  affine.for %i = %lo to %hi {
    affine.for %j = 0 to 2 {
      affine.store %v, %a[%i, %j] : memref<8x2xi64>
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %arg0 = memref.get_global @data0 : memref<8x2xi64>
  %arg1 = arith.constant 5 : index
  %arg2 = arith.constant 2 : index
  %arg3 = arith.constant 0 : i64
  func.call @kernel(%arg0, %arg1, %arg2, %arg3) : (memref<8x2xi64>, index, index, i64) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c8 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c2 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<8x2xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}
