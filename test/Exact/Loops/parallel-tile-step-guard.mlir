// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-parallel-loop-tiling='parallel-loop-tile-sizes=3 no-min-max-bounds=true' | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}199290 : i64

// The in-bounds guard multiplies an already strided index by the step again, so valid iterations are skipped.

memref.global "private" @data : memref<12xi64> = dense<[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]>

func.func @kernel(%a: memref<12xi64>, %lb: index, %ub: index) -> i64 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i64
  %k1 = arith.constant 1 : i64
  scf.parallel (%i) = (%lb) to (%ub) step (%c2) {
    %at = arith.addi %i, %c1 : index
    memref.store %k1, %a[%at] : memref<12xi64>
    scf.reduce
  }
  return %k0 : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %buf = memref.get_global @data : memref<12xi64>
  %lb = arith.constant 0 : index
  %ub = arith.constant 11 : index
  %r = func.call @kernel(%buf, %lb, %ub) : (memref<12xi64>, index, index) -> i64
  %all = vector.load %buf[%c0] : memref<12xi64>, vector<12xi64>
  %weights = arith.constant dense<[1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683, 59049, 177147]> : vector<12xi64>
  %terms = arith.muli %all, %weights : vector<12xi64>
  %sum = vector.reduction <add>, %terms, %r : vector<12xi64> into i64
  return %sum : i64
}
