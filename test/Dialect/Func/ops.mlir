// RUN: pyopt %s --split-input-file | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file | FileCheck %s

// CHECK:      module {
// CHECK-NEXT: func.func private @declared(i32 {x.in}) -> (i32 {x.out}, f32) attributes {no_inline}
// CHECK-NEXT: func.func nested @"higher order"() -> (() -> ())
// CHECK-NEXT: }
func.func private @declared(%named: i32 {x.in}) -> (i32 {x.out}, f32) attributes {no_inline}
func.func nested @"higher order"() -> (() -> ())

// -----

// CHECK:      module {
// CHECK-NEXT: func.func @calls(%arg0: i32) -> (i32, i32) {
// CHECK-NEXT: %0:2 = call @calls(%arg0) {hot} : (i32) -> (i32, i32)
// CHECK-NEXT: %f = constant @calls : (i32) -> (i32, i32)
// CHECK-NEXT: %1:2 = call_indirect %f(%0#1) : (i32) -> (i32, i32)
// CHECK-NEXT: return %1#0, %1#1 : i32, i32
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @calls(%x: i32) -> (i32, i32) {
  %pair:2 = func.call @calls(%x) {hot} : (i32) -> (i32, i32)
  %f = constant @calls : (i32) -> (i32, i32)
  %a, %b = call_indirect %f(%pair#1) : (i32) -> (i32, i32)
  func.return %a, %b : i32, i32
}

// -----

// The entry block may declare the arguments. Inside another op, the dialect's name is needed.
// CHECK:      module {
// CHECK-NEXT: func.func @labelled(%arg0: i1) {
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: func.call @labelled(%arg0) : (i1) -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @labelled(i1) {
^entry(%c: i1):
  scf.if %c {
    func.call @labelled(%c) : (i1) -> ()
  }
  return
}
