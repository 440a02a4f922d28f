// RUN: pyopt %s --affine-simplify-structures | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}151 : i64

// A remainder and a product of the same dimension and symbol are different terms, and must not be
// merged.
func.func @kernel(%y: index, %x: index, %t: index, %s: index) -> i64 {
  %v = affine.apply affine_map<(d0, d1)[s0, s1] -> ((d1 mod s1 + d1 * s1) * 4 + d0 + s0)>(%y, %x)[%t, %s]
  %r = arith.index_cast %v : index to i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 1 : index
  %arg1 = arith.constant 7 : index
  %arg2 = arith.constant 2 : index
  %arg3 = arith.constant 5 : index
  %r = func.call @kernel(%arg0, %arg1, %arg2, %arg3) : (index, index, index, index) -> i64
  return %r : i64
}
