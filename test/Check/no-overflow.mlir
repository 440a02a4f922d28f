// RUN: pyopt %s --assume=no-overflow --scf-for-loop-range-folding --validate -o %t
// RUN: not pyopt-check %s %t | FileCheck %s

// The assumption covers the bound that the pass makes, ub + 5. Without it, that may wrap.

// CHECK: @shifted: counterexample
func.func @shifted(%lb: index, %ub: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %last = scf.for %i = %lb to %ub step %c1 iter_args(%unused = %c0) -> index {
    %j = arith.addi %i, %c5 : index
    scf.yield %j : index
  }
  return %last : index
}
