// RUN: pyopt %s --assume=no-overflow --scf-for-loop-range-folding --validate -o %t
// RUN: pyopt-run %t 9223372036854775802 9223372036854775803 | FileCheck %s

// The assumption covers the bound that the pass makes, ub + 5. Where that wraps, the two
// programs differ, and --validate must leave those inputs out.

// CHECK: {{^}}0 : index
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
