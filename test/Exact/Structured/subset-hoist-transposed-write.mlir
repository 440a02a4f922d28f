// RUN: pyopt %s --loop-invariant-subset-hoisting | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}127240 : i64

// The read and the write cover the same square, but the write transposes it.

func.func @kernel(%t: tensor<2x2xi64>, %n: index) -> tensor<2x2xi64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i64
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %t) -> (tensor<2x2xi64>) {
    %v = vector.transfer_read %acc[%c0, %c0], %k0 {in_bounds = [true, true]} : tensor<2x2xi64>, vector<2x2xi64>
    %w = arith.addi %v, %v : vector<2x2xi64>
    %u = vector.transfer_write %w, %acc[%c0, %c0] {in_bounds = [true, true], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : vector<2x2xi64>, tensor<2x2xi64>
    scf.yield %u : tensor<2x2xi64>
  }
  return %r : tensor<2x2xi64>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %arg0 = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi64>
  %arg1 = arith.constant 2 : index
  %r = func.call @kernel(%arg0, %arg1) : (tensor<2x2xi64>, index) -> tensor<2x2xi64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %hash0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%h_i = %seed) -> (i64) {
    %part_j = scf.for %j = %c0 to %c2 step %c1 iter_args(%h_j = %h_i) -> (i64) {
      %cell = tensor.extract %r[%i, %j] : tensor<2x2xi64>
      %scaled = arith.muli %h_j, %base : i64
      %mixed = arith.addi %scaled, %cell : i64
      scf.yield %mixed : i64
    }
    scf.yield %part_j : i64
  }
  return %hash0 : i64
}
