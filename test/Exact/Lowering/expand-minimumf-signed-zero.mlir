// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --arith-expand | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}2147483648 : i64

// The minimum of -0.0 and +0.0 is -0.0, but a compare and select treats them as equal.

func.func @kernel(%x: f32, %y: f32) -> i64 {
  %m = arith.minimumf %x, %y : f32
  %bits = arith.bitcast %m : f32 to i32
  %r = arith.extui %bits : i32 to i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant -0.0 : f32
  %arg1 = arith.constant 0.0 : f32
  %r = func.call @kernel(%arg0, %arg1) : (f32, f32) -> i64
  return %r : i64
}
