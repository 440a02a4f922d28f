// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --canonicalize | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}12 : i64

// An scf.if result forwarded twice by scf.condition gets the else value in its second position.

func.func @kernel(%n: i64) -> i64 {
  %k0 = arith.constant 0 : i64
  %k1 = arith.constant 1 : i64
  %k500 = arith.constant 500 : i64
  %r:4 = scf.while (%i = %k0, %sum = %k0) : (i64, i64) -> (i64, i64, i64, i64) {
    %go = arith.cmpi slt, %i, %n : i64
    %bump = scf.if %go -> (i64) {
      %up = arith.addi %i, %k1 : i64
      %t = arith.muli %up, %up : i64
      %u = arith.divsi %t, %up : i64
      scf.yield %u : i64
    } else {
      scf.yield %k500 : i64
    }
    scf.condition(%go) %bump, %bump, %sum, %i : i64, i64, i64, i64
  } do {
  ^bb0(%p: i64, %q: i64, %total: i64, %prev: i64):
    %both = arith.addi %p, %q : i64
    %more = arith.addi %total, %both : i64
    %step = arith.addi %prev, %k1 : i64
    scf.yield %step, %more : i64, i64
  }
  return %r#2 : i64
}

func.func @main() -> i64 {
  %n = arith.constant 3 : i64
  %r = func.call @kernel(%n) : (i64) -> i64
  return %r : i64
}
