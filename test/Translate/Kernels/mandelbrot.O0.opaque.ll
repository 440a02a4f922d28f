; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; ModuleID = 'mandelbrot.cl'
source_filename = "mandelbrot.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.cplx = type { float, float }

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @mandelbrot(ptr addrspace(1) noundef align 4 %0, i32 noundef %1, i32 noundef %2) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %4 = alloca ptr addrspace(1), align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  %8 = alloca i32, align 4
  %9 = alloca i32, align 4
  %10 = alloca %struct.cplx, align 4
  %11 = alloca %struct.cplx, align 4
  %12 = alloca %struct.cplx, align 4
  store ptr addrspace(1) %0, ptr %4, align 8
  store i32 %1, ptr %5, align 4
  store i32 %2, ptr %6, align 4
  %13 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #6
  %14 = trunc i64 %13 to i32
  store i32 %14, ptr %7, align 4
  %15 = call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #6
  %16 = trunc i64 %15 to i32
  store i32 %16, ptr %8, align 4
  store i32 0, ptr %9, align 4
  %17 = getelementptr inbounds %struct.cplx, ptr %10, i32 0, i32 0
  %18 = load i32, ptr %7, align 4
  %19 = sitofp i32 %18 to float
  %20 = fmul float 3.000000e+00, %19
  %21 = load i32, ptr %5, align 4
  %22 = sitofp i32 %21 to float
  %23 = fdiv float %20, %22, !fpmath !8
  %24 = fsub float %23, 2.000000e+00
  store float %24, ptr %17, align 4
  %25 = getelementptr inbounds %struct.cplx, ptr %10, i32 0, i32 1
  %26 = load i32, ptr %8, align 4
  %27 = sitofp i32 %26 to float
  %28 = fmul float 3.000000e+00, %27
  %29 = load i32, ptr %5, align 4
  %30 = sitofp i32 %29 to float
  %31 = fdiv float %28, %30, !fpmath !8
  %32 = fsub float %31, 1.500000e+00
  store float %32, ptr %25, align 4
  call void @llvm.memset.p0.i64(ptr align 4 %11, i8 0, i64 8, i1 false)
  br label %33

33:                                               ; preds = %45, %3
  call spir_func void @step_once(ptr sret(%struct.cplx) align 4 %12, ptr noundef byval(%struct.cplx) align 4 %11, ptr noundef byval(%struct.cplx) align 4 %10) #7
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %11, ptr align 4 %12, i64 8, i1 false)
  %34 = getelementptr inbounds %struct.cplx, ptr %11, i32 0, i32 0
  %35 = load float, ptr %34, align 4
  %36 = call spir_func float @_Z4fabsf(float noundef %35) #6
  %37 = fcmp ogt float %36, 2.000000e+00
  br i1 %37, label %43, label %38

38:                                               ; preds = %33
  %39 = getelementptr inbounds %struct.cplx, ptr %11, i32 0, i32 1
  %40 = load float, ptr %39, align 4
  %41 = call spir_func float @_Z4fabsf(float noundef %40) #6
  %42 = fcmp ogt float %41, 2.000000e+00
  br i1 %42, label %43, label %44

43:                                               ; preds = %38, %33
  br label %50

44:                                               ; preds = %38
  br label %45

45:                                               ; preds = %44
  %46 = load i32, ptr %9, align 4
  %47 = add nsw i32 %46, 1
  store i32 %47, ptr %9, align 4
  %48 = load i32, ptr %6, align 4
  %49 = icmp slt i32 %47, %48
  br i1 %49, label %33, label %50, !llvm.loop !9

50:                                               ; preds = %45, %43
  %51 = load i32, ptr %9, align 4
  %52 = load ptr addrspace(1), ptr %4, align 8
  %53 = load i32, ptr %8, align 4
  %54 = load i32, ptr %5, align 4
  %55 = mul nsw i32 %53, %54
  %56 = load i32, ptr %7, align 4
  %57 = add nsw i32 %55, %56
  %58 = sext i32 %57 to i64
  %59 = getelementptr inbounds i32, ptr addrspace(1) %52, i64 %58
  store i32 %51, ptr addrspace(1) %59, align 4
  ret void
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #1

; Function Attrs: argmemonly nocallback nofree nounwind willreturn writeonly
declare void @llvm.memset.p0.i64(ptr nocapture writeonly, i8, i64, i1 immarg) #2

; Function Attrs: convergent noinline norecurse nounwind optnone
define internal spir_func void @step_once(ptr noalias sret(%struct.cplx) align 4 %0, ptr noundef byval(%struct.cplx) align 4 %1, ptr noundef byval(%struct.cplx) align 4 %2) #3 {
  %4 = getelementptr inbounds %struct.cplx, ptr %0, i32 0, i32 0
  %5 = getelementptr inbounds %struct.cplx, ptr %1, i32 0, i32 0
  %6 = load float, ptr %5, align 4
  %7 = getelementptr inbounds %struct.cplx, ptr %1, i32 0, i32 0
  %8 = load float, ptr %7, align 4
  %9 = getelementptr inbounds %struct.cplx, ptr %1, i32 0, i32 1
  %10 = load float, ptr %9, align 4
  %11 = getelementptr inbounds %struct.cplx, ptr %1, i32 0, i32 1
  %12 = load float, ptr %11, align 4
  %13 = fmul float %10, %12
  %14 = fneg float %13
  %15 = call float @llvm.fmuladd.f32(float %6, float %8, float %14)
  %16 = getelementptr inbounds %struct.cplx, ptr %2, i32 0, i32 0
  %17 = load float, ptr %16, align 4
  %18 = fadd float %15, %17
  store float %18, ptr %4, align 4
  %19 = getelementptr inbounds %struct.cplx, ptr %0, i32 0, i32 1
  %20 = getelementptr inbounds %struct.cplx, ptr %1, i32 0, i32 0
  %21 = load float, ptr %20, align 4
  %22 = fmul float 2.000000e+00, %21
  %23 = getelementptr inbounds %struct.cplx, ptr %1, i32 0, i32 1
  %24 = load float, ptr %23, align 4
  %25 = getelementptr inbounds %struct.cplx, ptr %2, i32 0, i32 1
  %26 = load float, ptr %25, align 4
  %27 = call float @llvm.fmuladd.f32(float %22, float %24, float %26)
  store float %27, ptr %19, align 4
  ret void
}

; Function Attrs: argmemonly nocallback nofree nounwind willreturn
declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #4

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
