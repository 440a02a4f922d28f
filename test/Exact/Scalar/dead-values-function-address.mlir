// RUN: pyopt %s --remove-dead-values | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}5 : i64

// A private function with an unused argument is called through func.constant.

func.func private @second(%ignored: i64, %x: i64) -> i64 {
  return %x : i64
}

func.func @kernel(%x: i64) -> i64 {
  %k7 = arith.constant 7 : i64
  %f = func.constant @second : (i64, i64) -> i64
  %r = func.call_indirect %f(%k7, %x) : (i64, i64) -> i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 5 : i64
  %r = func.call @kernel(%arg0) : (i64) -> i64
  return %r : i64
}
