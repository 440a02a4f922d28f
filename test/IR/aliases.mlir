// RUN: pyopt %s --split-input-file --allow-unregistered-dialect | FileCheck %s

// Names are made anew, in order of use, and unused aliases go.
// CHECK:      #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #map1 = affine_map<() -> (3)>
// CHECK-NEXT: #set = affine_set<(d0) : (d0 >= 0)>
// CHECK-NEXT: module {
// CHECK-NEXT: "x.op"() {a = #set, b = memref<4xf32, #map>, c = [#map1, #map]} : () -> ()
// CHECK-NEXT: }
#unused = affine_map<(i) -> (i * 9)>
#shift = affine_map<(i) -> (i + 1)>
!buffer = memref<4xf32, #shift>
"x.op"() {a = affine_set<(i) : (i >= 0)>, b = !buffer, c = [affine_map<() -> (3)>, #shift]} : () -> ()

// -----

// CHECK:      #distinct = distinct[0]<1 : i64>
// CHECK-NEXT: #distinct1 = distinct[1]<[#distinct]>
// CHECK-NEXT: module {
// CHECK-NEXT: "x.op"() {a = [#distinct1, #distinct, distinct[2]<>]} : () -> ()
// CHECK-NEXT: }
"x.op"() {a = [distinct[9]<[distinct[4]<1>]>, distinct[4]<1>, distinct[5]<>]} : () -> ()

// -----

// An alias inside a type or attribute of another dialect is not left dangling.
// CHECK:      #loop_unroll = #llvm.loop_unroll<disable = true>
// CHECK-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: #loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll>
// CHECK-NEXT: module {
// CHECK-NEXT: "x.op"() {a = !llvm.struct<(i32, i32)>, b = #loop_annotation, c = #dlti.dl_entry<"#shift", #map>} : () -> ()
// CHECK-NEXT: }
!word = i32
#shift = affine_map<(i) -> (i + 1)>
#hint = #llvm.loop_unroll<disable = true>
"x.op"() {
  a = !llvm.struct<(!word, !word)>,
  b = #llvm.loop_annotation<unroll = #hint>,
  c = #dlti.dl_entry<"#shift", #shift>
} : () -> ()

// -----

// Only the blobs that are used stay.
// CHECK:      module {
// CHECK-NEXT: "x.op"() {a = dense_resource<weights> : tensor<1xi8>, b = dense_resource<absent> : tensor<1xi8>} : () -> ()
// CHECK-NEXT: }
// CHECK:      {-#
// CHECK-NEXT: dialect_resources: {
// CHECK-NEXT: builtin: {
// CHECK-NEXT: weights: "0x04000000AB"
// CHECK-NEXT: }
// CHECK-NEXT: },
// CHECK-NEXT: external_resources: {
// CHECK-NEXT: tool: {
// CHECK-NEXT: verbose: true
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: #-}
"x.op"() {a = dense_resource<weights> : tensor<1xi8>, b = dense_resource<absent> : tensor<1xi8>} : () -> ()
{-#
  dialect_resources: {builtin: {unused: "0x0100000001", weights: "0x04000000ab"}},
  external_resources: {tool: {verbose: true}}
#-}
