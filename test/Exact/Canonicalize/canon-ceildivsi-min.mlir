// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-6553 : i64

// Rounding up the most negative value must not go through a negation that overflows.

func.func @kernel() -> i64 {
  %min = arith.constant -32768 : i16
  %five = arith.constant 5 : i16
  %q = arith.ceildivsi %min, %five : i16
  %out = arith.extsi %q : i16 to i64
  return %out : i64
}

func.func @main() -> i64 {
  %r = func.call @kernel() : () -> i64
  return %r : i64
}
