// RUN: pyopt %s --int-range-optimizations | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}113 : i64

// An unsigned loop from zero to an unknown bound reaches values that are negative as signed
// numbers.

func.func @kernel(%hi: i8) -> i64 {
  %k0 = arith.constant 0 : i64
  %k1 = arith.constant 1 : i64
  %k100 = arith.constant 100 : i64
  %step = arith.constant 10 : i8
  %zero = arith.constant 0 : i8
  %r = scf.for unsigned %i = %zero to %hi step %step iter_args(%acc = %k0) -> (i64) : i8 {
    %negative = arith.cmpi slt, %i, %zero : i8
    %v = arith.select %negative, %k100, %k1 : i64
    %n = arith.addi %acc, %v : i64
    scf.yield %n : i64
  }
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant -116 : i8
  %r = func.call @kernel(%arg0) : (i8) -> i64
  return %r : i64
}
