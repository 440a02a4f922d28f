; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; ModuleID = 'mandelbrot.cl'
source_filename = "mandelbrot.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent nofree norecurse nounwind
define dso_local spir_kernel void @mandelbrot(ptr addrspace(1) nocapture noundef writeonly align 4 %0, i32 noundef %1, i32 noundef %2) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %4 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %5 = trunc i64 %4 to i32
  %6 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #4
  %7 = trunc i64 %6 to i32
  %8 = sitofp i32 %5 to float
  %9 = fmul float %8, 3.000000e+00
  %10 = sitofp i32 %1 to float
  %11 = fdiv float %9, %10, !fpmath !8
  %12 = fadd float %11, -2.000000e+00
  %13 = sitofp i32 %7 to float
  %14 = fmul float %13, 3.000000e+00
  %15 = fdiv float %14, %10, !fpmath !8
  %16 = fadd float %15, -1.500000e+00
  %17 = tail call i32 @llvm.smax.i32(i32 %2, i32 1)
  br label %18

18:                                               ; preds = %33, %3
  %19 = phi float [ 0.000000e+00, %3 ], [ %25, %33 ]
  %20 = phi float [ 0.000000e+00, %3 ], [ %27, %33 ]
  %21 = phi i32 [ 0, %3 ], [ %34, %33 ]
  %22 = fneg float %20
  %23 = fmul float %20, %22
  %24 = tail call float @llvm.fmuladd.f32(float %19, float %19, float %23)
  %25 = fadd float %12, %24
  %26 = fmul float %19, 2.000000e+00
  %27 = tail call float @llvm.fmuladd.f32(float %26, float %20, float %16)
  %28 = tail call spir_func float @_Z4fabsf(float noundef %25) #4
  %29 = fcmp ogt float %28, 2.000000e+00
  br i1 %29, label %36, label %30

30:                                               ; preds = %18
  %31 = tail call spir_func float @_Z4fabsf(float noundef %27) #4
  %32 = fcmp ogt float %31, 2.000000e+00
  br i1 %32, label %36, label %33

33:                                               ; preds = %30
  %34 = add nuw nsw i32 %21, 1
  %35 = icmp slt i32 %34, %2
  br i1 %35, label %18, label %36, !llvm.loop !9

36:                                               ; preds = %18, %30, %33
  %37 = phi i32 [ %21, %18 ], [ %21, %30 ], [ %17, %33 ]
  %38 = mul nsw i32 %7, %1
  %39 = add nsw i32 %38, %5
  %40 = sext i32 %39 to i64
  %41 = getelementptr inbounds i32, ptr addrspace(1) %0, i64 %40
  store i32 %37, ptr addrspace(1) %41, align 4, !tbaa !11
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z4fabsf(float noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #3

attributes #0 = { convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { convergent nounwind readnone willreturn }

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
!11 = !{!12, !12, i64 0}
!12 = !{!"int", !13, i64 0}
!13 = !{!"omnipotent char", !14, i64 0}
!14 = !{!"Simple C/C++ TBAA"}
