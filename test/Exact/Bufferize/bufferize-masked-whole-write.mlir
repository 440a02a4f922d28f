// RUN: pyopt %s --one-shot-bufferize=bufferize-function-boundaries | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}3075297 : i64

// A masked write is as wide as its constant destination, but the masked-off cells must still be
// copied.

func.func @kernel(%t: tensor<4xi64>, %n: index) -> tensor<4xi64> {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %n : vector<4xi1>
  %v = arith.constant dense<100> : vector<4xi64>
  %r = vector.transfer_write %v, %t[%c0], %mask {in_bounds = [true]} : vector<4xi64>, tensor<4xi64>
  return %r : tensor<4xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %arg0 = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi64>
  %arg1 = arith.constant 2 : index
  %r = func.call @kernel(%arg0, %arg1) : (tensor<4xi64>, index) -> tensor<4xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c4 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<4xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
