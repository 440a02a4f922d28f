; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; RUN: llvm-dis-15 %t.khronos.bc -o - | grep "define spir_kernel"
; ModuleID = 'matmul.cl'
source_filename = "matmul.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @matmul(float addrspace(1)* noundef align 4 %a, float addrspace(1)* noundef align 4 %b, float addrspace(1)* noundef align 4 %c, i32 noundef %n) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %a.addr = alloca float addrspace(1)*, align 8
  %b.addr = alloca float addrspace(1)*, align 8
  %c.addr = alloca float addrspace(1)*, align 8
  %n.addr = alloca i32, align 4
  %r = alloca i32, align 4
  %col = alloca i32, align 4
  %s = alloca float, align 4
  %k = alloca i32, align 4
  store float addrspace(1)* %a, float addrspace(1)** %a.addr, align 8
  store float addrspace(1)* %b, float addrspace(1)** %b.addr, align 8
  store float addrspace(1)* %c, float addrspace(1)** %c.addr, align 8
  store i32 %n, i32* %n.addr, align 4
  %call = call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #3
  %conv = trunc i64 %call to i32
  store i32 %conv, i32* %r, align 4
  %call1 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %conv2 = trunc i64 %call1 to i32
  store i32 %conv2, i32* %col, align 4
  store float 0.000000e+00, float* %s, align 4
  store i32 0, i32* %k, align 4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, i32* %k, align 4
  %1 = load i32, i32* %n.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load float addrspace(1)*, float addrspace(1)** %a.addr, align 8
  %3 = load i32, i32* %r, align 4
  %4 = load i32, i32* %n.addr, align 4
  %mul = mul nsw i32 %3, %4
  %5 = load i32, i32* %k, align 4
  %add = add nsw i32 %mul, %5
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds float, float addrspace(1)* %2, i64 %idxprom
  %6 = load float, float addrspace(1)* %arrayidx, align 4
  %7 = load float addrspace(1)*, float addrspace(1)** %b.addr, align 8
  %8 = load i32, i32* %k, align 4
  %9 = load i32, i32* %n.addr, align 4
  %mul4 = mul nsw i32 %8, %9
  %10 = load i32, i32* %col, align 4
  %add5 = add nsw i32 %mul4, %10
  %idxprom6 = sext i32 %add5 to i64
  %arrayidx7 = getelementptr inbounds float, float addrspace(1)* %7, i64 %idxprom6
  %11 = load float, float addrspace(1)* %arrayidx7, align 4
  %12 = load float, float* %s, align 4
  %13 = call float @llvm.fmuladd.f32(float %6, float %11, float %12)
  store float %13, float* %s, align 4
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %14 = load i32, i32* %k, align 4
  %inc = add nsw i32 %14, 1
  store i32 %inc, i32* %k, align 4
  br label %for.cond, !llvm.loop !8

for.end:                                          ; preds = %for.cond
  %15 = load float, float* %s, align 4
  %16 = load float addrspace(1)*, float addrspace(1)** %c.addr, align 8
  %17 = load i32, i32* %r, align 4
  %18 = load i32, i32* %n.addr, align 4
  %mul9 = mul nsw i32 %17, %18
  %19 = load i32, i32* %col, align 4
  %add10 = add nsw i32 %mul9, %19
  %idxprom11 = sext i32 %add10 to i64
  %arrayidx12 = getelementptr inbounds float, float addrspace(1)* %16, i64 %idxprom11
  store float %15, float addrspace(1)* %arrayidx12, align 4
  ret void
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #2

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { convergent nounwind readnone willreturn }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = !{i32 1, i32 1, i32 1, i32 0}
!5 = !{!"none", !"none", !"none", !"none"}
!6 = !{!"float*", !"float*", !"float*", !"int"}
!7 = !{!"const", !"const", !"", !""}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.unroll.count", i32 4}
