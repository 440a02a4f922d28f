// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --loop-invariant-code-motion | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// An affine modulo by a symbol is hoisted out of a loop that is empty exactly when the symbol is zero.

func.func @kernel(%n: index, %x: index, %d: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %c7) -> (index) {
    %part = scf.for %j = %c0 to %d step %c1 iter_args(%sum = %acc) -> (index) {
      %q = affine.apply affine_map<()[s0, s1] -> (s0 mod s1)>()[%x, %d]
      %next = arith.addi %sum, %q : index
      scf.yield %next : index
    }
    scf.yield %part : index
  }
  %out = arith.index_cast %r : index to i64
  return %out : i64
}

func.func @main() -> i64 {
  %n = arith.constant 3 : index
  %x = arith.constant 17 : index
  %d = arith.constant 0 : index
  %r = func.call @kernel(%n, %x, %d) : (index, index, index) -> i64
  return %r : i64
}
