// RUN: pyopt %s --affine-simplify-structures | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3 : i64

// Dividing (s ceildiv 4) * s by s cancels the factor outside the ceildiv, not the one inside it.
func.func @kernel(%s: index) -> i64 {
  %v = affine.apply affine_map<()[s0] -> (((s0 ceildiv 4) * s0) ceildiv s0)>()[%s]
  %r = arith.index_cast %v : index to i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 9 : index
  %r = func.call @kernel(%arg0) : (index) -> i64
  return %r : i64
}
