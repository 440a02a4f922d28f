; RUN: pyopt-spirv %s -o %t.spv
; RUN: pyopt-spirv -r %t.spv -S -o - | FileCheck %s
; RUN: %if spirv-val %{ spirv-val %t.spv %}

target triple = "spir64"

; CHECK-LABEL: @largest(
; CHECK: %[[FIRST:[0-9]+]] = extractelement <2 x float> %v, i32 0
; CHECK: %[[SECOND:[0-9]+]] = extractelement <2 x float> %v, i32 1
; CHECK: %largest = call spir_func float @_Z4fmaxff(float %[[FIRST]], float %[[SECOND]])
define float @largest(<2 x float> %v) {
  %largest = call float @llvm.vector.reduce.fmax.v2f32(<2 x float> %v)
  ret float %largest
}

; CHECK-LABEL: @is_known(
; CHECK: ret i1 false
define i1 @is_known(i32 %n) {
  %known = call i1 @llvm.is.constant.i32(i32 %n)
  ret i1 %known
}

; A lane is no better aligned than its vector, or than its own size.
; CHECK-LABEL: @by_lanes(
; CHECK: load volatile i32, i32* %{{[0-9]+}}, align 2
; CHECK: store i32 %{{[0-9]+}}, i32* %{{[0-9]+}}, align 4
define void @by_lanes(<5 x i32>* %from, <5 x i32>* %to) {
  %v = load volatile <5 x i32>, <5 x i32>* %from, align 2
  store <5 x i32> %v, <5 x i32>* %to, align 32
  ret void
}

declare float @llvm.vector.reduce.fmax.v2f32(<2 x float>)
declare i1 @llvm.is.constant.i32(i32)
