// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --scf-for-loop-canonicalization | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}496 : i64

// The signed fact iv >= lb is assumed in an unsigned loop that crosses the sign bit.

func.func @kernel(%lb: index, %ub: index) -> i64 {
  %k3 = arith.constant 3 : i64
  %k7 = arith.constant 7 : i64
  %step = arith.constant 1 : index
  %r = scf.for unsigned %i = %lb to %ub step %step iter_args(%acc = %k7) -> (i64) {
    %v = affine.max affine_map<(d0)[s0] -> (d0, s0)>(%i)[%lb]
    %wide = arith.index_castui %v : index to i64
    %scaled = arith.muli %acc, %k3 : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 9223372036854775806 : index
  %ub = arith.constant -9223372036854775806 : index
  %r = func.call @kernel(%lb, %ub) : (index, index) -> i64
  return %r : i64
}
