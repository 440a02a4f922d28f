// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-parallel-loop-specialization | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}10 : i64

// A parallel loop with a reduction is erased while its result is still used.

func.func @kernel(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i64
  %ub = affine.min affine_map<()[s0] -> (16, s0)>()[%n]
  %r = scf.parallel (%i) = (%c0) to (%ub) step (%c1) init (%k0) -> i64 {
    %v = arith.index_cast %i : index to i64
    scf.reduce(%v : i64) {
    ^bb0(%x: i64, %y: i64):
      %s = arith.addi %x, %y : i64
      scf.reduce.return %s : i64
    }
  }
  return %r : i64
}

func.func @main() -> i64 {
  %n = arith.constant 5 : index
  %r = func.call @kernel(%n) : (index) -> i64
  return %r : i64
}
