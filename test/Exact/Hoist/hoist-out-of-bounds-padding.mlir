// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --hoist-vector-transfers | pyopt-run - --rewritten | FileCheck %s
// CHECK: {{^}}52 : i64

// Lanes past the end of the buffer should return to the padding value on every read, but they are carried between iterations.

memref.global "private" @data : memref<3xi64> = dense<[1, 2, 5]>

func.func @kernel(%a: memref<3xi64>, %at: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i64
  scf.for %i = %c0 to %c3 step %c1 {
    %old = vector.transfer_read %a[%at], %k0 : memref<3xi64>, vector<2xi64>
    %swapped = vector.shuffle %old, %old [1, 0] : vector<2xi64>, vector<2xi64>
    %new = arith.addi %old, %swapped : vector<2xi64>
    vector.transfer_write %new, %a[%at] : vector<2xi64>, memref<3xi64>
  }
  return %k0 : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %buf = memref.get_global @data : memref<3xi64>
  %at = arith.constant 2 : index
  %r = func.call @kernel(%buf, %at) : (memref<3xi64>, index) -> i64
  %all = vector.load %buf[%c0] : memref<3xi64>, vector<3xi64>
  %weights = arith.constant dense<[1, 3, 9]> : vector<3xi64>
  %terms = arith.muli %all, %weights : vector<3xi64>
  %sum = vector.reduction <add>, %terms, %r : vector<3xi64> into i64
  return %sum : i64
}
