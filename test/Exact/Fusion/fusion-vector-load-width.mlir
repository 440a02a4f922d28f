// RUN: pyopt %s --affine-loop-fusion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}255862970534 : i64

// The consumer's affine.vector_load covers two cells, but only the first is produced in time.

memref.global "private" @data0 : memref<4xi64> = dense<[1, 2, 3, 4]>
memref.global "private" @data1 : memref<4xi64> = dense<[21, 22, 23, 24]>

func.func @kernel(%a: memref<4xi64>, %out: memref<4xi64>) {
  %k9 = arith.constant 9 : i64
  affine.for %i = 0 to 3 {
    affine.store %k9, %a[%i] : memref<4xi64>
  }
  affine.for %i = 0 to 3 {
    %pair = affine.vector_load %a[%i] : memref<4xi64>, vector<2xi64>
    %v = vector.reduction <add>, %pair : vector<2xi64> into i64
    affine.store %v, %out[%i] : memref<4xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = memref.get_global @data0 : memref<4xi64>
  %arg1 = memref.get_global @data1 : memref<4xi64>
  func.call @kernel(%arg0, %arg1) : (memref<4xi64>, memref<4xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  %hash1 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %hash0) -> (i64) {
    %cell = memref.load %arg1[%i] : memref<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash1 : i64
}
