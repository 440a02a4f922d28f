// RUN: pyopt %s --loop-invariant-subset-hoisting | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}1802806370 : i64

// The write is masked and the read is not, so the masked-off lanes must be read unchanged each
// time.

func.func @kernel(%t: tensor<6xi64>, %n: index) -> tensor<6xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i64
  %mask = vector.create_mask %c2 : vector<4xi1>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %t) -> (tensor<6xi64>) {
    %v = vector.transfer_read %acc[%c0], %k0 {in_bounds = [true]} : tensor<6xi64>, vector<4xi64>
    %sum = vector.reduction <add>, %v : vector<4xi64> into i64
    %w = vector.broadcast %sum : i64 to vector<4xi64>
    %u = vector.transfer_write %w, %acc[%c0], %mask {in_bounds = [true]} : vector<4xi64>, tensor<6xi64>
    scf.yield %u : tensor<6xi64>
  }
  return %r : tensor<6xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %arg0 = arith.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi64>
  %arg1 = arith.constant 3 : index
  %r = func.call @kernel(%arg0, %arg1) : (tensor<6xi64>, index) -> tensor<6xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c6 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %cell = tensor.extract %r[%i] : tensor<6xi64>
    %scaled = arith.muli %h_i, %base : i64
    %mixed = arith.addi %scaled, %cell : i64
    scf.yield %mixed : i64
  }
  return %hash0 : i64
}
