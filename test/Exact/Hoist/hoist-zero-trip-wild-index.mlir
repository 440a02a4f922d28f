// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --hoist-vector-transfers | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}7 : i64

// A read and write are moved out of an empty loop and touch an address the source never accesses.

memref.global "private" @data : memref<2xi64> = dense<[1, 2]>

func.func @kernel(%a: memref<2xi64>, %n: index, %at: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i64
  %one = arith.constant dense<1> : vector<2xi64>
  scf.for %i = %c0 to %n step %c1 {
    %old = vector.transfer_read %a[%at], %k0 {in_bounds = [true]} : memref<2xi64>, vector<2xi64>
    %new = arith.addi %old, %one : vector<2xi64>
    vector.transfer_write %new, %a[%at] {in_bounds = [true]} : vector<2xi64>, memref<2xi64>
  }
  return %k0 : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %buf = memref.get_global @data : memref<2xi64>
  %n = arith.constant 0 : index
  %at = arith.constant 17592186044416 : index
  %r = func.call @kernel(%buf, %n, %at) : (memref<2xi64>, index, index) -> i64
  %all = vector.load %buf[%c0] : memref<2xi64>, vector<2xi64>
  %weights = arith.constant dense<[1, 3]> : vector<2xi64>
  %terms = arith.muli %all, %weights : vector<2xi64>
  %sum = vector.reduction <add>, %terms, %r : vector<2xi64> into i64
  return %sum : i64
}
