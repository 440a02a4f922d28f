// RUN: pyopt %s --sccp | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}4321 : i64

// A lane index is 0 only on the first trip round a loop, and that guess must not be folded into
// vector.extract.

func.func @kernel(%lanes: vector<4xi64>, %n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i64
  %r:2 = scf.while (%i = %c0, %acc = %k0) : (index, i64) -> (index, i64) {
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %i, %acc : index, i64
  } do {
  ^bb0(%i: index, %acc: i64):
    %table = arith.constant dense<[1, 20, 300, 4000]> : vector<4xi64>
    %v = vector.extract %table[%i] : i64 from vector<4xi64>
    %sum = arith.addi %acc, %v : i64
    %next = arith.addi %i, %c1 : index
    scf.yield %next, %sum : index, i64
  }
  return %r#1 : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant dense<[1, 2, 3, 4]> : vector<4xi64>
  %arg1 = arith.constant 4 : index
  %r = func.call @kernel(%arg0, %arg1) : (vector<4xi64>, index) -> i64
  return %r : i64
}
