// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2 : i64

// Two chained unsigned remainders collapse only when the outer modulus divides the inner one.

func.func @kernel(%x: i64) -> i64 {
  %three = spirv.Constant 3 : i64
  %twelve = spirv.Constant 12 : i64
  %first = spirv.UMod %x, %three : i64
  %second = spirv.UMod %first, %twelve : i64
  return %second : i64
}

func.func @main() -> i64 {
  %x = arith.constant 29 : i64
  %r = func.call @kernel(%x) : (i64) -> i64
  return %r : i64
}
