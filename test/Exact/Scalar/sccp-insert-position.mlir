// RUN: pyopt %s --sccp | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}21 : i64

// A lane index is 0 only on the first trip round a loop, and that guess must not be folded into
// vector.insert.

func.func @kernel(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i64
  %zeros = arith.constant dense<0> : vector<4xi64>
  cf.br ^body(%c0, %zeros : index, vector<4xi64>)
^body(%i: index, %lanes: vector<4xi64>):
  %set = vector.insert %k7, %lanes[%i] : i64 into vector<4xi64>
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %next, %n : index
  cf.cond_br %more, ^body(%next, %set : index, vector<4xi64>), ^done
^done:
  %r = vector.reduction <add>, %set : vector<4xi64> into i64
  return %r : i64
}

func.func @main() -> i64 {
  %arg0 = arith.constant 3 : index
  %r = func.call @kernel(%arg0) : (index) -> i64
  return %r : i64
}
