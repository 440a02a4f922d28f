// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}52 : i64

// After composition, x + ((x floordiv y) * y - 1) is mistaken for the expansion of x mod y.

func.func @kernel(%x: index, %y: index) -> i64 {
  %q = affine.apply affine_map<()[s0, s1] -> ((s0 floordiv s1) * s1 - 1)>()[%x, %y]
  %v = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%x, %q]
  %out = arith.index_cast %v : index to i64
  return %out : i64
}

func.func @main() -> i64 {
  %x = arith.constant 29 : index
  %y = arith.constant 8 : index
  %r = func.call @kernel(%x, %y) : (index, index) -> i64
  return %r : i64
}
