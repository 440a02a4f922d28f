// RUN: pyopt %s --one-shot-bufferize=bufferize-function-boundaries | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}105 : i64

// A function returns one tensor twice, and the caller updates one result and reads the other.

func.func private @twice(%x: i64) -> (tensor<2xi64>, tensor<2xi64>) {
  %t = tensor.from_elements %x, %x : tensor<2xi64>
  return %t, %t : tensor<2xi64>, tensor<2xi64>
}

func.func @kernel(%x: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %k100 = arith.constant 100 : i64
  %a, %b = func.call @twice(%x) : (i64) -> (tensor<2xi64>, tensor<2xi64>)
  %u = tensor.insert %k100 into %a[%c0] : tensor<2xi64>
  %v = tensor.extract %b[%c0] : tensor<2xi64>
  %w = tensor.extract %u[%c0] : tensor<2xi64>
  %r = arith.addi %v, %w : i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 5 : i64
  %r = func.call @kernel(%arg0) : (i64) -> i64
  return %r : i64
}
