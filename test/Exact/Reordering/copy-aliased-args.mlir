// RUN: pyopt %s --affine-data-copy-generate='generate-dma=false fast-mem-space=0' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}1022461 : i64

// Two arguments that are one buffer get separate copies, so a recurrence reads stale cells.
memref.global "private" @data0 : memref<5xi64> = dense<[1, 2, 3, 4, 5]>

func.func @kernel(%src: memref<5xi64>, %dst: memref<5xi64>) {
  %k3 = arith.constant 3 : i64
  affine.for %i = 0 to 4 {
    %v = affine.load %src[%i] : memref<5xi64>
    %n = arith.muli %v, %k3 : i64
    affine.store %n, %dst[%i + 1] : memref<5xi64>
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %arg0 = memref.get_global @data0 : memref<5xi64>
  func.call @kernel(%arg0, %arg0) : (memref<5xi64>, memref<5xi64>) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c5 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<5xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
