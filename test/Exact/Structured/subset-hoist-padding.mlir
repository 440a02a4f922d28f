// RUN: pyopt %s --loop-invariant-subset-hoisting | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}66531 : i64

// A transfer hangs over the edge, so every iteration must read fresh padding in the outer lanes.

func.func @kernel(%t: tensor<3xi64>, %n: index) -> tensor<3xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i64
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %t) -> (tensor<3xi64>) {
    %v = vector.transfer_read %acc[%c0], %k1 : tensor<3xi64>, vector<4xi64>
    %sum = vector.reduction <add>, %v : vector<4xi64> into i64
    %w = vector.broadcast %sum : i64 to vector<4xi64>
    %u = vector.transfer_write %w, %acc[%c0] : vector<4xi64>, tensor<3xi64>
    scf.yield %u : tensor<3xi64>
  }
  return %r : tensor<3xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %arg0 = arith.constant dense<[1, 2, 3]> : tensor<3xi64>
  %arg1 = arith.constant 3 : index
  %r = func.call @kernel(%arg0, %arg1) : (tensor<3xi64>, index) -> tensor<3xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<3xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
