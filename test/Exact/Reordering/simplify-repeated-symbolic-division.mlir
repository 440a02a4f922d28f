// RUN: pyopt %s --affine-simplify-structures | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2 : i64

// A value is rounded up to a multiple of a symbol and then divided by that symbol twice.
func.func @kernel(%x: index, %s: index) -> i64 {
  %v = affine.apply affine_map<(d0)[s0] -> ((((d0 ceildiv s0) * s0) floordiv s0) floordiv s0)>(%x)[%s]
  %r = arith.index_cast %v : index to i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 20 : index
  %arg1 = arith.constant 3 : index
  %r = func.call @kernel(%arg0, %arg1) : (index, index) -> i64
  return %r : i64
}
