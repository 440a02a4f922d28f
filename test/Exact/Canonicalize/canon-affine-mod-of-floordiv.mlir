// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3 : i64

// Flattening a modulo must add to, not overwrite, the coefficient of a quotient it already holds.

func.func @kernel(%x: index) -> i64 {
  %v = affine.apply affine_map<(d0) -> (((d0 - (d0 + 3)) floordiv 4) mod 4)>(%x)
  %out = arith.index_cast %v : index to i64
  return %out : i64
}

func.func @main() -> i64 {
  %x = arith.constant 5 : index
  %r = func.call @kernel(%x) : (index) -> i64
  return %r : i64
}
