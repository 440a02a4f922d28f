// RUN: pyopt %s --affine-loop-tile=tile-size=2 | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-7806825259192302646 : i64

// A scatter through a table of positions lets the last writer win, and tiling changes who is last.
memref.global "private" @data0 : memref<2x4xindex> = dense<[[0, 1, 2, 3], [2, 3, 0, 1]]>
memref.global "private" @data1 : memref<2x4xi64> = dense<[[21, 22, 23, 24], [25, 26, 27, 28]]>
memref.global "private" @data2 : memref<4xi64> = dense<[41, 42, 43, 44]>

func.func @kernel(%where: memref<2x4xindex>, %values: memref<2x4xi64>, %out: memref<4xi64>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 4 {
      %at = affine.load %where[%i, %j] : memref<2x4xindex>
      %v = affine.load %values[%i, %j] : memref<2x4xi64>
      memref.store %v, %out[%at] : memref<4xi64>
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<2x4xindex>
  %arg1 = memref.get_global @data1 : memref<2x4xi64>
  %arg2 = memref.get_global @data2 : memref<4xi64>
  func.call @kernel(%arg0, %arg1, %arg2) : (memref<2x4xindex>, memref<2x4xi64>, memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c4 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg0[%i, %j] : memref<2x4xindex>
      %wide = arith.index_cast %cell : index to i64
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %wide : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  %hash1 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %part_j = scf.for %j = %c0 to %c4 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = memref.load %arg1[%i, %j] : memref<2x4xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  %hash2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %hash1) -> (i64) {
    %cell = memref.load %arg2[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash2 : i64
}
