// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --transform-interpreter | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// A write guarded by scf.if is paired with the read and becomes unconditional.

memref.global "private" @data : memref<2xi64> = dense<[1, 2]>

func.func @kernel(%a: memref<2xi64>, %n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i64
  %one = arith.constant dense<1> : vector<2xi64>
  scf.for %i = %c0 to %c3 step %c1 {
    %old = vector.transfer_read %a[%c0], %k0 {in_bounds = [true]} : memref<2xi64>, vector<2xi64>
    %new = arith.addi %old, %one : vector<2xi64>
    %late = arith.cmpi sgt, %i, %n : index
    scf.if %late {
      vector.transfer_write %new, %a[%c0] {in_bounds = [true]} : vector<2xi64>, memref<2xi64>
    }
  }
  return %k0 : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %buf = memref.get_global @data : memref<2xi64>
  %n = arith.constant 3 : index
  %r = func.call @kernel(%buf, %n) : (memref<2xi64>, index) -> i64
  %all = vector.load %buf[%c0] : memref<2xi64>, vector<2xi64>
  %weights = arith.constant dense<[1, 3]> : vector<2xi64>
  %terms = arith.muli %all, %weights : vector<2xi64>
  %sum = vector.reduction <add>, %terms, %r : vector<2xi64> into i64
  return %sum : i64
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %h = transform.structured.match ops{["func.func"]} attributes {sym_name = "kernel"} in %root : (!transform.any_op) -> !transform.any_op
    %done = transform.structured.hoist_redundant_vector_transfers %h {verify_non_zero_trip} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
