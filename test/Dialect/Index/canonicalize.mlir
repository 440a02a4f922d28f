// RUN: pyopt %s --canonicalize | FileCheck %s --check-prefixes=CHECK,WRAPS
// RUN: pyopt %s --canonicalize --assume=no-overflow | FileCheck %s --check-prefixes=CHECK,EXACT

// CHECK-LABEL: @either_width
// CHECK: %[[KEPT:.*]] = index.divu %idx4294967296, %idx8
// CHECK-NEXT: return %idx4294967304, %[[KEPT]]
func.func @either_width() -> (index, index) {
  %wide = index.constant 4294967296
  %eight = index.constant 8
  %0 = index.add %wide, %eight
  %1 = index.divu %wide, %eight
  return %0, %1 : index, index
}

// CHECK-LABEL: @gathered
// CHECK: index.mul %arg0, %idx35
func.func @gathered(%n: index) -> index {
  %five = index.constant 5
  %seven = index.constant 7
  %0 = index.mul %five, %n
  %1 = index.mul %0, %seven
  return %1 : index
}

// CHECK-LABEL: @clamped
// CHECK: return %true
func.func @clamped(%n: index) -> i1 {
  %five = index.constant 5
  %seven = index.constant 7
  %0 = index.minu %n, %five
  %1 = index.cmp slt(%0, %seven)
  return %1 : i1
}

// CHECK-LABEL: @difference
// CHECK: index.cmp ne(%arg0, %arg1)
// WRAPS: index.cmp sgt(%0, %idx0)
// EXACT: index.cmp sgt(%arg0, %arg1)
func.func @difference(%a: index, %b: index) -> (i1, i1) {
  %zero = index.constant 0
  %difference = index.sub %a, %b
  %0 = index.cmp ne(%difference, %zero)
  %1 = index.cmp sgt(%difference, %zero)
  return %0, %1 : i1, i1
}
