// RUN: pyopt %s --split-input-file --allow-unregistered-dialect | FileCheck %s

// Results are renumbered as one group, and blocks in order, with their predecessors.
// CHECK:      module {
// CHECK-NEXT: func.func @blocks(%arg0: i1) -> i32 {
// CHECK-NEXT: %0:3 = "x.three"() : () -> (i1, i32, i64)
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%0#1 : i32), ^bb2
// CHECK-NEXT: ^bb1(%1: i32):  // 2 preds: ^bb0, ^bb3
// CHECK-NEXT: return %1 : i32
// CHECK-NEXT: ^bb2:  // 3 preds: ^bb0, ^bb2, ^bb2
// CHECK-NEXT: "x.jump"(%0#2, %0#0)[^bb2, ^bb2] : (i64, i1) -> ()
// CHECK-NEXT: ^bb3:  // no predecessors
// CHECK-NEXT: "x.use"(%2) : (f32) -> ()
// CHECK-NEXT: %2 = "x.make"() : () -> f32
// CHECK-NEXT: cf.br ^bb1(%0#1 : i32)
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @blocks(%flag: i1) -> i32 {
  %a, %b:2 = "x.three"() : () -> (i1, i32, i64)
  cf.cond_br %flag, ^exit(%b#0 : i32), ^late
^exit(%r: i32):
  return %r : i32
^late:
  "x.jump"(%b#1, %a)[^late, ^late] : (i64, i1) -> ()
^unreachable:
  "x.use"(%later) : (f32) -> ()
  %later = "x.make"() : () -> f32
  cf.br ^exit(%b : i32)
}

// -----

// An unknown op keeps its properties, its empty regions and its empty blocks. It may hold a graph.
// CHECK:      module {
// CHECK-NEXT: "x.op"() <{a, z = 1 : i64}> ({
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0:
// CHECK-NEXT: }, {
// CHECK-NEXT: %0 = "x.step"(%1) : (i1) -> i1
// CHECK-NEXT: %1 = "x.step"(%0) : (i1) -> i1
// CHECK-NEXT: }) {z = 2 : i64} : () -> ()
// CHECK-NEXT: }
"x.op"() <{z = 1, a}> ({}, {^empty:}, {
  %x = "x.step"(%y) : (i1) -> i1
  %y = "x.step"(%x) : (i1) -> i1
}) {z = 2} : () -> ()

// -----

// An inherent attribute may be written among the others.
// CHECK:      module {
// CHECK-NEXT: %c1_i32 = arith.constant {note} 1 : i32
// CHECK-NEXT: %0 = arith.addi %c1_i32, %c1_i32 overflow<nuw> : i32
// CHECK-NEXT: }
%0 = "arith.constant"() {value = 1 : i32, note} : () -> i32
%1 = arith.addi %0, %0 {overflowFlags = #arith.overflow<nuw>} : i32

// -----

// Ops that differ only in the names of their operands do not read alike if a name repeats.
// CHECK:      module {
// CHECK-NEXT: func.func @repeats(%arg0: memref<?xf32>, %arg1: index, %arg2: index) {
// CHECK-NEXT: %0 = affine.load %arg0[%arg1 + %arg2] : memref<?xf32>
// CHECK-NEXT: %1 = affine.load %arg0[%arg2 * 2] : memref<?xf32>
// CHECK-NEXT: %2 = affine.load %arg0[%arg2 + %arg1] : memref<?xf32>
// CHECK-NEXT: return
// CHECK-NEXT: }
// CHECK-NEXT: }
func.func @repeats(%m: memref<?xf32>, %i: index, %j: index) {
  %0 = affine.load %m[%i + %j] : memref<?xf32>
  %1 = affine.load %m[%j + %j] : memref<?xf32>
  %2 = affine.load %m[%j + %i] : memref<?xf32>
  return
}

// -----

// Results may be named in groups, and a name that is taken gets a number.
// CHECK:      %first, %middle_results:3, %0 = "test.asm_interface_op"
// CHECK-NEXT: %first_0, %1 = "test.asm_interface_op"
// CHECK-NEXT: %Y, %Z = "test.op_norm_ret"(%middle_results#1)
%a:5 = "test.asm_interface_op"() : () -> (i1, i1, memref<f32>, i1, i1)
%b:2 = "test.asm_interface_op"() : () -> (i1, i1)
%c:2 = "test.op_norm_ret"(%a#2) : (memref<f32>) -> (memref<f32>, memref<f32>)
