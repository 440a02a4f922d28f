// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// A call through a constant becomes a direct call.
// CHECK:      module {
// CHECK-NEXT: func.func @direct(%arg0: i32) -> i32 {
// CHECK-NEXT: %0 = call @direct(%arg0) : (i32) -> i32
// CHECK-NEXT: return %0 : i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @direct(%x: i32) -> i32 {
  %f = constant @direct : (i32) -> i32
  %r = call_indirect %f(%x) : (i32) -> i32
  return %r : i32
}
