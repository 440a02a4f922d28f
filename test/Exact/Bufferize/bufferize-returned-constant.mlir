// RUN: pyopt %s --one-shot-bufferize=bufferize-function-boundaries | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3104 : i64

// A function returns a constant tensor, and the caller inserts into it.

func.func private @table() -> tensor<2xi64> {
  %t = arith.constant dense<[3, 4]> : tensor<2xi64>
  return %t : tensor<2xi64>
}

func.func @kernel() -> tensor<2xi64> {
  %c0 = arith.constant 0 : index
  %k100 = arith.constant 100 : i64
  %t = func.call @table() : () -> tensor<2xi64>
  %u = tensor.insert %k100 into %t[%c0] : tensor<2xi64>
  return %u : tensor<2xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = func.call @kernel() : () -> tensor<2xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<2xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
