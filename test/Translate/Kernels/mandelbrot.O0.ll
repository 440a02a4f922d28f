; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; RUN: llvm-dis-15 %t.khronos.bc -o - | grep "define spir_kernel"
; ModuleID = 'mandelbrot.cl'
source_filename = "mandelbrot.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.cplx = type { float, float }

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @mandelbrot(i32 addrspace(1)* noundef align 4 %out, i32 noundef %w, i32 noundef %limit) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %out.addr = alloca i32 addrspace(1)*, align 8
  %w.addr = alloca i32, align 4
  %limit.addr = alloca i32, align 4
  %x = alloca i32, align 4
  %y = alloca i32, align 4
  %k = alloca i32, align 4
  %c = alloca %struct.cplx, align 4
  %z = alloca %struct.cplx, align 4
  %tmp = alloca %struct.cplx, align 4
  store i32 addrspace(1)* %out, i32 addrspace(1)** %out.addr, align 8
  store i32 %w, i32* %w.addr, align 4
  store i32 %limit, i32* %limit.addr, align 4
  %call = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #6
  %conv = trunc i64 %call to i32
  store i32 %conv, i32* %x, align 4
  %call1 = call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #6
  %conv2 = trunc i64 %call1 to i32
  store i32 %conv2, i32* %y, align 4
  store i32 0, i32* %k, align 4
  %re = getelementptr inbounds %struct.cplx, %struct.cplx* %c, i32 0, i32 0
  %0 = load i32, i32* %x, align 4
  %conv3 = sitofp i32 %0 to float
  %mul = fmul float 3.000000e+00, %conv3
  %1 = load i32, i32* %w.addr, align 4
  %conv4 = sitofp i32 %1 to float
  %div = fdiv float %mul, %conv4, !fpmath !8
  %sub = fsub float %div, 2.000000e+00
  store float %sub, float* %re, align 4
  %im = getelementptr inbounds %struct.cplx, %struct.cplx* %c, i32 0, i32 1
  %2 = load i32, i32* %y, align 4
  %conv5 = sitofp i32 %2 to float
  %mul6 = fmul float 3.000000e+00, %conv5
  %3 = load i32, i32* %w.addr, align 4
  %conv7 = sitofp i32 %3 to float
  %div8 = fdiv float %mul6, %conv7, !fpmath !8
  %sub9 = fsub float %div8, 1.500000e+00
  store float %sub9, float* %im, align 4
  %4 = bitcast %struct.cplx* %z to i8*
  call void @llvm.memset.p0i8.i64(i8* align 4 %4, i8 0, i64 8, i1 false)
  br label %do.body

do.body:                                          ; preds = %do.cond, %entry
  call spir_func void @step_once(%struct.cplx* sret(%struct.cplx) align 4 %tmp, %struct.cplx* noundef byval(%struct.cplx) align 4 %z, %struct.cplx* noundef byval(%struct.cplx) align 4 %c) #7
  %5 = bitcast %struct.cplx* %z to i8*
  %6 = bitcast %struct.cplx* %tmp to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 4 %5, i8* align 4 %6, i64 8, i1 false)
  %re10 = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 0
  %7 = load float, float* %re10, align 4
  %call11 = call spir_func float @_Z4fabsf(float noundef %7) #6
  %cmp = fcmp ogt float %call11, 2.000000e+00
  br i1 %cmp, label %if.then, label %lor.lhs.false

lor.lhs.false:                                    ; preds = %do.body
  %im13 = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 1
  %8 = load float, float* %im13, align 4
  %call14 = call spir_func float @_Z4fabsf(float noundef %8) #6
  %cmp15 = fcmp ogt float %call14, 2.000000e+00
  br i1 %cmp15, label %if.then, label %if.end

if.then:                                          ; preds = %lor.lhs.false, %do.body
  br label %do.end

if.end:                                           ; preds = %lor.lhs.false
  br label %do.cond

do.cond:                                          ; preds = %if.end
  %9 = load i32, i32* %k, align 4
  %inc = add nsw i32 %9, 1
  store i32 %inc, i32* %k, align 4
  %10 = load i32, i32* %limit.addr, align 4
  %cmp17 = icmp slt i32 %inc, %10
  br i1 %cmp17, label %do.body, label %do.end, !llvm.loop !9

do.end:                                           ; preds = %do.cond, %if.then
  %11 = load i32, i32* %k, align 4
  %12 = load i32 addrspace(1)*, i32 addrspace(1)** %out.addr, align 8
  %13 = load i32, i32* %y, align 4
  %14 = load i32, i32* %w.addr, align 4
  %mul19 = mul nsw i32 %13, %14
  %15 = load i32, i32* %x, align 4
  %add = add nsw i32 %mul19, %15
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %12, i64 %idxprom
  store i32 %11, i32 addrspace(1)* %arrayidx, align 4
  ret void
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #1

; Function Attrs: argmemonly nocallback nofree nounwind willreturn writeonly
declare void @llvm.memset.p0i8.i64(i8* nocapture writeonly, i8, i64, i1 immarg) #2

; Function Attrs: convergent noinline norecurse nounwind optnone
define internal spir_func void @step_once(%struct.cplx* noalias sret(%struct.cplx) align 4 %agg.result, %struct.cplx* noundef byval(%struct.cplx) align 4 %z, %struct.cplx* noundef byval(%struct.cplx) align 4 %c) #3 {
entry:
  %re = getelementptr inbounds %struct.cplx, %struct.cplx* %agg.result, i32 0, i32 0
  %re1 = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 0
  %0 = load float, float* %re1, align 4
  %re2 = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 0
  %1 = load float, float* %re2, align 4
  %im = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 1
  %2 = load float, float* %im, align 4
  %im3 = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 1
  %3 = load float, float* %im3, align 4
  %mul4 = fmul float %2, %3
  %neg = fneg float %mul4
  %4 = call float @llvm.fmuladd.f32(float %0, float %1, float %neg)
  %re5 = getelementptr inbounds %struct.cplx, %struct.cplx* %c, i32 0, i32 0
  %5 = load float, float* %re5, align 4
  %add = fadd float %4, %5
  store float %add, float* %re, align 4
  %im6 = getelementptr inbounds %struct.cplx, %struct.cplx* %agg.result, i32 0, i32 1
  %re7 = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 0
  %6 = load float, float* %re7, align 4
  %mul = fmul float 2.000000e+00, %6
  %im8 = getelementptr inbounds %struct.cplx, %struct.cplx* %z, i32 0, i32 1
  %7 = load float, float* %im8, align 4
  %im10 = getelementptr inbounds %struct.cplx, %struct.cplx* %c, i32 0, i32 1
  %8 = load float, float* %im10, align 4
  %9 = call float @llvm.fmuladd.f32(float %mul, float %7, float %8)
  store float %9, float* %im6, align 4
  ret void
}

; Function Attrs: argmemonly nocallback nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #4

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func float @_Z4fabsf(float noundef) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #5

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { argmemonly nocallback nofree nounwind willreturn writeonly }
attributes #3 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { argmemonly nocallback nofree nounwind willreturn }
attributes #5 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #6 = { convergent nounwind readnone willreturn }
attributes #7 = { convergent }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = !{i32 1, i32 0, i32 0}
!5 = !{!"none", !"none", !"none"}
!6 = !{!"int*", !"int", !"int"}
!7 = !{!"", !"", !""}
!8 = !{float 2.500000e+00}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.unroll.disable"}
