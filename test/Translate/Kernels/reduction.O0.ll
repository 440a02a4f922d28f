; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; RUN: llvm-dis-15 %t.khronos.bc -o - | grep "define spir_kernel"
; ModuleID = 'reduction.cl'
source_filename = "reduction.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @reduction(float addrspace(1)* noundef align 4 %in, float addrspace(1)* noundef align 4 %out, float addrspace(3)* noundef align 4 %tmp, i32 noundef %n) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %in.addr = alloca float addrspace(1)*, align 8
  %out.addr = alloca float addrspace(1)*, align 8
  %tmp.addr = alloca float addrspace(3)*, align 8
  %n.addr = alloca i32, align 4
  %g = alloca i64, align 8
  %l = alloca i64, align 8
  %s = alloca float, align 4
  %i = alloca i64, align 8
  %h = alloca i64, align 8
  store float addrspace(1)* %in, float addrspace(1)** %in.addr, align 8
  store float addrspace(1)* %out, float addrspace(1)** %out.addr, align 8
  store float addrspace(3)* %tmp, float addrspace(3)** %tmp.addr, align 8
  store i32 %n, i32* %n.addr, align 4
  %call = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  store i64 %call, i64* %g, align 8
  %call1 = call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #3
  store i64 %call1, i64* %l, align 8
  store float 0.000000e+00, float* %s, align 4
  %0 = load i64, i64* %g, align 8
  store i64 %0, i64* %i, align 8
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i64, i64* %i, align 8
  %2 = load i32, i32* %n.addr, align 4
  %conv = zext i32 %2 to i64
  %cmp = icmp ult i64 %1, %conv
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %3 = load float addrspace(1)*, float addrspace(1)** %in.addr, align 8
  %4 = load i64, i64* %i, align 8
  %arrayidx = getelementptr inbounds float, float addrspace(1)* %3, i64 %4
  %5 = load float, float addrspace(1)* %arrayidx, align 4
  %6 = load float, float* %s, align 4
  %add = fadd float %6, %5
  store float %add, float* %s, align 4
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %call3 = call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %7 = load i64, i64* %i, align 8
  %add4 = add i64 %7, %call3
  store i64 %add4, i64* %i, align 8
  br label %for.cond

for.end:                                          ; preds = %for.cond
  %8 = load float, float* %s, align 4
  %9 = load float addrspace(3)*, float addrspace(3)** %tmp.addr, align 8
  %10 = load i64, i64* %l, align 8
  %arrayidx5 = getelementptr inbounds float, float addrspace(3)* %9, i64 %10
  store float %8, float addrspace(3)* %arrayidx5, align 4
  call spir_func void @_Z7barrierj(i32 noundef 1) #4
  %call6 = call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #3
  %div = udiv i64 %call6, 2
  store i64 %div, i64* %h, align 8
  br label %for.cond7

for.cond7:                                        ; preds = %for.inc17, %for.end
  %11 = load i64, i64* %h, align 8
  %cmp8 = icmp ugt i64 %11, 0
  br i1 %cmp8, label %for.body10, label %for.end18

for.body10:                                       ; preds = %for.cond7
  %12 = load i64, i64* %l, align 8
  %13 = load i64, i64* %h, align 8
  %cmp11 = icmp ult i64 %12, %13
  br i1 %cmp11, label %if.then, label %if.end

if.then:                                          ; preds = %for.body10
  %14 = load float addrspace(3)*, float addrspace(3)** %tmp.addr, align 8
  %15 = load i64, i64* %l, align 8
  %16 = load i64, i64* %h, align 8
  %add13 = add i64 %15, %16
  %arrayidx14 = getelementptr inbounds float, float addrspace(3)* %14, i64 %add13
  %17 = load float, float addrspace(3)* %arrayidx14, align 4
  %18 = load float addrspace(3)*, float addrspace(3)** %tmp.addr, align 8
  %19 = load i64, i64* %l, align 8
  %arrayidx15 = getelementptr inbounds float, float addrspace(3)* %18, i64 %19
  %20 = load float, float addrspace(3)* %arrayidx15, align 4
  %add16 = fadd float %20, %17
  store float %add16, float addrspace(3)* %arrayidx15, align 4
  br label %if.end

if.end:                                           ; preds = %if.then, %for.body10
  call spir_func void @_Z7barrierj(i32 noundef 1) #4
  br label %for.inc17

for.inc17:                                        ; preds = %if.end
  %21 = load i64, i64* %h, align 8
  %shr = lshr i64 %21, 1
  store i64 %shr, i64* %h, align 8
  br label %for.cond7

for.end18:                                        ; preds = %for.cond7
  %22 = load i64, i64* %l, align 8
  %cmp19 = icmp eq i64 %22, 0
  br i1 %cmp19, label %if.then21, label %if.end25

if.then21:                                        ; preds = %for.end18
  %23 = load float addrspace(3)*, float addrspace(3)** %tmp.addr, align 8
  %arrayidx22 = getelementptr inbounds float, float addrspace(3)* %23, i64 0
  %24 = load float, float addrspace(3)* %arrayidx22, align 4
  %25 = load float addrspace(1)*, float addrspace(1)** %out.addr, align 8
  %call23 = call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #3
  %arrayidx24 = getelementptr inbounds float, float addrspace(1)* %25, i64 %call23
  store float %24, float addrspace(1)* %arrayidx24, align 4
  br label %if.end25

if.end25:                                         ; preds = %if.then21, %for.end18
  ret void
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #1

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) #1

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z15get_global_sizej(i32 noundef) #1

; Function Attrs: convergent
declare dso_local spir_func void @_Z7barrierj(i32 noundef) #2

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) #1

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) #1

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { convergent }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = !{i32 1, i32 1, i32 3, i32 0}
!5 = !{!"none", !"none", !"none", !"none"}
!6 = !{!"float*", !"float*", !"float*", !"uint"}
!7 = !{!"const", !"", !"", !""}
