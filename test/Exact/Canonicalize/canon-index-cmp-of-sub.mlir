// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}11 : i64

// Comparing a difference with zero is turned into comparing its operands, which is wrong once it wraps.

func.func @kernel(%x: index, %y: index) -> i64 {
  %k11 = arith.constant 11 : i64
  %k22 = arith.constant 22 : i64
  %zero = index.constant 0
  %diff = index.sub %x, %y
  %above = index.cmp ugt(%diff, %zero)
  %out = arith.select %above, %k11, %k22 : i64
  return %out : i64
}

func.func @main() -> i64 {
  %x = arith.constant 4 : index
  %y = arith.constant 9 : index
  %r = func.call @kernel(%x, %y) : (index, index) -> i64
  return %r : i64
}
