// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK:      module {
// CHECK-NEXT: func.func @there_and_back(%arg0: i32, %arg1: f32) -> (i32, f32, i32) {
// CHECK-NEXT: return %arg0, %arg1, %arg0 : i32, f32, i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @there_and_back(%a: i32, %b: f32) -> (i32, f32, i32) {
  %pair:2 = builtin.unrealized_conversion_cast %a, %b : i32, f32 to i64, f64
  %back:2 = builtin.unrealized_conversion_cast %pair#0, %pair#1 : i64, f64 to i32, f32
  %same = builtin.unrealized_conversion_cast %a : i32 to i32
  return %back#0, %back#1, %same : i32, f32, i32
}

// -----

// CHECK:      module {
// CHECK-NEXT: func.func @swapped(%arg0: i32, %arg1: i32) -> (i32, i32) {
// CHECK-NEXT: %0:2 = builtin.unrealized_conversion_cast %arg0, %arg1 : i32, i32 to i64, i64
// CHECK-NEXT: %1:2 = builtin.unrealized_conversion_cast %0#1, %0#0 : i64, i64 to i32, i32
// CHECK-NEXT: return %1#0, %1#1 : i32, i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @swapped(%a: i32, %b: i32) -> (i32, i32) {
  %pair:2 = builtin.unrealized_conversion_cast %a, %b : i32, i32 to i64, i64
  %back:2 = builtin.unrealized_conversion_cast %pair#1, %pair#0 : i64, i64 to i32, i32
  return %back#0, %back#1 : i32, i32
}
