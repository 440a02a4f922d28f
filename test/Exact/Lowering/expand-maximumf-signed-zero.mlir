// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --arith-expand | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}0 : i64

// The maximum of +0.0 and -0.0 is +0.0, but a compare and select treats them as equal.

func.func @kernel(%x: f64, %y: f64) -> i64 {
  %m = arith.maximumf %x, %y : f64
  %r = arith.bitcast %m : f64 to i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 0.0 : f64
  %arg1 = arith.constant -0.0 : f64
  %r = func.call @kernel(%arg0, %arg1) : (f64, f64) -> i64
  return %r : i64
}
