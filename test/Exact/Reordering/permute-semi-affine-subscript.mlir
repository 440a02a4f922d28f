// RUN: pyopt %s --test-loop-permutation='permutation-map=1,0 check-validity' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-4877912172844795544 : i64

// A symbolic row pitch defeats the dependence test, and an unanswered test is taken for
// independence.
memref.global "private" @data0 : memref<20xi64> = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]>

func.func @kernel(%a: memref<20xi64>, %pitch: index) {
  %k3 = arith.constant 3 : i64
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to 3 {
      %v = affine.load %a[%i * symbol(%pitch) + %j + 1] : memref<20xi64>
      %n = arith.muli %v, %k3 : i64
      affine.store %n, %a[(%i + 1) * symbol(%pitch) + %j] : memref<20xi64>
    }
  }
  return
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %arg0 = memref.get_global @data0 : memref<20xi64>
  %arg1 = arith.constant 4 : index
  func.call @kernel(%arg0, %arg1) : (memref<20xi64>, index) -> ()
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c20 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = memref.load %arg0[%i] : memref<20xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
