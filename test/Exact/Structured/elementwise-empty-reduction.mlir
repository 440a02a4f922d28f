// RUN: pyopt %s --linalg-fuse-elementwise-ops | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}100 : i64

// A reduction that keeps the last element never reads its init, but returns it when the input is
// empty.

func.func @kernel(%in: tensor<?xi64>) -> tensor<i64> {
  %k100 = arith.constant 100 : i64
  %empty = tensor.empty() : tensor<i64>
  %init = linalg.fill ins(%k100 : i64) outs(%empty : tensor<i64>) -> tensor<i64>
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%in : tensor<?xi64>) outs(%init : tensor<i64>) {
  ^bb0(%x: i64, %o: i64):
    linalg.yield %x : i64
  } -> tensor<i64>
  return %r : tensor<i64>
}

func.func @main() -> i64 {
  %whole0 = arith.constant dense<[]> : tensor<0xi64>
  %arg0 = tensor.cast %whole0 : tensor<0xi64> to tensor<?xi64>
  %r = func.call @kernel(%arg0) : (tensor<?xi64>) -> tensor<i64>
  %base = arith.constant 31 : i64
  %seed = arith.constant 0 : i64
  %cell0 = tensor.extract %r[] : tensor<i64>
  %scaled0 = arith.muli %seed, %base : i64
  %hash0 = arith.addi %scaled0, %cell0 : i64
  return %hash0 : i64
}
