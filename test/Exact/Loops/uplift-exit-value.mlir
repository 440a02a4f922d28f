// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --test-scf-uplift-while-to-for | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}24 : i64

// The counter returned by the loop is rebuilt as the last value that ran, not the first that failed the test.

func.func @kernel(%lb: index, %ub: index, %step: index) -> i64 {
  %last = scf.while (%i = %lb) : (index) -> index {
    %go = arith.cmpi slt, %i, %ub : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%j: index):
    %next = arith.addi %j, %step : index
    scf.yield %next : index
  }
  %out = arith.index_cast %last : index to i64
  return %out : i64
}

func.func @main() -> i64 {
  %lb = arith.constant 3 : index
  %ub = arith.constant 20 : index
  %step = arith.constant 7 : index
  %r = func.call @kernel(%lb, %ub, %step) : (index, index, index) -> i64
  return %r : i64
}
