; Each kind of instruction and constant comes back as it went.
; RUN: pyopt-spirv %s -o %t.spv
; RUN: pyopt-spirv -r %t.spv -S -o - | FileCheck %s
; RUN: %if spirv-val %{ spirv-val %t.spv %}
; RUN: %if llvm-as-15 %{ pyopt-spirv -r %t.spv -o %t.bc %}

target triple = "spir64"

; CHECK-DAG: %list = type { %list addrspace(1)*, %pair }
; CHECK-DAG: %pair = type <{ i8, float }>
%pair = type <{ i8, float }>
%list = type { %list addrspace(1)*, %pair }

; CHECK: @text = addrspace(2) constant [3 x i8] c"a\22\00", align 1
; CHECK: @second = addrspace(1) global i8 addrspace(2)* getelementptr inbounds ([3 x i8], [3 x i8] addrspace(2)* @text, i64 0, i64 1)
; CHECK: @head = internal addrspace(1) global %list { %list addrspace(1)* null, %pair <{ i8 -1, float 0x7FF4000000000000 }> }
; CHECK: @elsewhere = external addrspace(1) global i32
@second = addrspace(1) global i8 addrspace(2)* getelementptr inbounds ([3 x i8], [3 x i8] addrspace(2)* @text, i64 0, i64 1)
@text = addrspace(2) constant [3 x i8] c"a\22\00", align 1
@head = internal addrspace(1) global %list { %list addrspace(1)* null, %pair <{ i8 255, float 0x7FF4000000000000 }> }
@elsewhere = external addrspace(1) global i32
@table = private constant [2 x i16] [i16 5, i16 6]

declare signext i8 @import(%pair* byval(%pair) align 4)
declare float @llvm.fmuladd.f32(float, float, float)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare i32 @llvm.umin.i32(i32, i32)

; CHECK-LABEL: define spir_func float @arithmetic(
; CHECK: %sum = add nsw nuw i32 %n, -7
; CHECK: %least = select i1
; CHECK: %real = sitofp i32 %least to float
; CHECK: %quick = fdiv arcp nnan float %real, 0x3FB99999A0000000
; CHECK: %small = fptrunc float %quick to half
; CHECK: %less = fcmp ult half %small, 0xH3C00
; CHECK: %fused = call float @llvm.fmuladd.f32(float %x, float %quick, float %minus)
define float @arithmetic(i32 %n, float %x) {
  %sum = add nuw nsw i32 %n, -7
  %least = call i32 @llvm.umin.i32(i32 %sum, i32 9)
  %real = sitofp i32 %least to float
  %quick = fdiv nnan arcp float %real, 0x3FB99999A0000000
  %small = fptrunc float %quick to half
  %less = fcmp ult half %small, 1.0
  %minus = fneg float %x
  %fused = call float @llvm.fmuladd.f32(float %x, float %quick, float %minus)
  %result = select i1 %less, float %fused, float -0.0
  ret float %result
}

; Variables come first, wherever they stood.
; CHECK-LABEL: define internal spir_func i8 @memory(
; CHECK: %table = alloca [2 x i16]
; CHECK-NEXT: %early = alloca %pair, align 4
; CHECK-NEXT: %late = alloca i64
; CHECK: call void @llvm.lifetime.start.p0i8(i64 5, i8* %bytes)
; CHECK: call void @llvm.memset.p0i8.i64(i8* %bytes, i8 %fill, i64 %size, i1 false)
; CHECK: call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 2 %bytes, i8* align 2 %more, i64 5, i1 true)
; CHECK: %generic = addrspacecast i64* %late to i64 addrspace(4)*
; CHECK: store volatile i64 %size, i64 addrspace(4)* %generic, align 8
; CHECK: call spir_func i32 @_Z10atomic_addPU3AS1Vii(i32 addrspace(1)* @elsewhere, i32 1)
; CHECK: @_Z39atomic_compare_exchange_strong_explicit{{.*}}, i32 2, i32 4, i32 2, i32 2)
; CHECK: %answer = call spir_func signext i8 @import(%pair* byval(%pair) align 4 %early)
define internal i8 @memory(i8 %fill, i64 %size) {
  %early = alloca %pair, align 4
  %bytes = bitcast %pair* %early to i8*
  %late = alloca i64
  %more = bitcast i64* %late to i8*
  call void @llvm.lifetime.start.p0i8(i64 5, i8* %bytes)
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 %fill, i64 %size, i1 false)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %bytes, i8* align 2 %more, i64 5, i1 true)
  %generic = addrspacecast i64* %late to i64 addrspace(4)*
  store volatile i64 %size, i64 addrspace(4)* %generic, align 8
  %entry = load i16, i16* getelementptr ([2 x i16], [2 x i16]* @table, i32 0, i32 1)
  %old = atomicrmw add i32 addrspace(1)* @elsewhere, i32 1 monotonic
  %swapped = cmpxchg i32 addrspace(1)* @elsewhere, i32 %old, i32 2 acq_rel acquire
  %answer = call i8 @import(%pair* byval(%pair) %early)
  ret i8 %answer
}

; CHECK-LABEL: define spir_func %pair @composites(
; CHECK: %mixed = shufflevector <4 x float> %v, <4 x float> zeroinitializer, <2 x i32> <i32 5, i32 undef>
; CHECK: %set = insertelement <2 x float> %mixed, float 0x4000000000000000, i32 %lane
; CHECK: %got = extractelement <2 x float> %set, i32 1
; CHECK: %built = insertvalue %pair undef, float %got, 1
define %pair @composites(<4 x float> %v, i32 %lane) {
  %mixed = shufflevector <4 x float> %v, <4 x float> zeroinitializer, <2 x i32> <i32 5, i32 undef>
  %set = insertelement <2 x float> %mixed, float 2.0, i32 %lane
  %got = extractelement <2 x float> %set, i64 1
  %built = insertvalue %pair undef, float %got, 1
  ret %pair %built
}

; A block follows its dominator, and the cases that lead to a phi meet in a block before it.
; CHECK-LABEL: define spir_kernel void @control(
; CHECK-SAME: !reqd_work_group_size
; CHECK: first:
; CHECK: i64 4294967296, label %[[JUNCTION:[0-9]+]]
; CHECK-NEXT: i64 -1, label %[[JUNCTION]]
; CHECK: join:
; CHECK-NEXT: %from = phi i32 [ 2, %other ], [ 1, %[[JUNCTION]] ]
; CHECK-NOT: dead:
define spir_kernel void @control(i64 %key) !reqd_work_group_size !{i32 4, i32 2, i32 1} {
  br label %first
join:
  %from = phi i32 [ 1, %first ], [ 1, %first ], [ 2, %other ], [ 3, %dead ]
  ret void
first:
  switch i64 %key, label %other [ i64 4294967296, label %join i64 -1, label %join ]
other:
  br label %join
dead:
  br label %join
}
