// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}-31071 : i64

// A signed cast to a narrow type and back is removed, losing the truncation.

func.func @kernel(%x: index) -> i64 {
  %c1 = arith.constant 1 : index
  %narrow = arith.index_cast %x : index to i16
  %back = arith.index_cast %narrow : i16 to index
  %sum = arith.addi %back, %c1 : index
  %out = arith.index_cast %sum : index to i64
  return %out : i64
}

func.func @main() -> i64 {
  %x = arith.constant 100000 : index
  %r = func.call @kernel(%x) : (index) -> i64
  return %r : i64
}
