// RUN: pyopt %s --split-input-file | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file | FileCheck %s

// A lone module is not wrapped in another.
// CHECK:      module @outer attributes {x.version = 1 : i64} {
// CHECK-NEXT: module @inner attributes {sym_visibility = "private"} {
// CHECK-NEXT: }
// CHECK-NEXT: }
builtin.module @outer attributes {x.version = 1} {
  module attributes {sym_name = "inner", sym_visibility = "private"} {}
}

// -----

// CHECK:      module {
// CHECK-NEXT: %0:2 = unrealized_conversion_cast to i32, f32
// CHECK-NEXT: %1 = unrealized_conversion_cast %0#0, %0#1 : i32, f32 to tuple<i32, f32> {why}
// CHECK-NEXT: }
%a, %b = builtin.unrealized_conversion_cast to i32, f32
%c = unrealized_conversion_cast %a, %b : i32, f32 to tuple<i32, f32> {why}
