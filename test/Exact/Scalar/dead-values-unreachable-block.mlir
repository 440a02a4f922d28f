// RUN: pyopt %s --remove-dead-values | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}5 : i64

// A block behind a constant false branch uses a value that nothing else needs.

func.func @kernel(%x: i64) -> i64 {
  %never = arith.constant false
  %square = arith.muli %x, %x : i64
  cf.cond_br %never, ^cold, ^hot
^cold:
  %more = arith.addi %square, %x : i64
  return %more : i64
^hot:
  return %x : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 5 : i64
  %r = func.call @kernel(%arg0) : (i64) -> i64
  return %r : i64
}
