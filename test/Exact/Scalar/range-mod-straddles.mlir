// RUN: pyopt %s --int-range-optimizations | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}22 : i64

// A short range that crosses a multiple of the modulus does not map to a short range.

func.func @kernel(%x: index) -> i64 {
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %c9 = arith.constant 9 : index
  %k11 = arith.constant 11 : i64
  %k22 = arith.constant 22 : i64
  %floor = arith.maxui %x, %c6 : index
  %near = arith.minui %floor, %c9 : index
  %m = affine.apply affine_map<(d0) -> (d0 mod 8)>(%near)
  %small = arith.cmpi ult, %m, %c3 : index
  %r = arith.select %small, %k11, %k22 : i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 7 : index
  %r = func.call @kernel(%arg0) : (index) -> i64
  return %r : i64
}
