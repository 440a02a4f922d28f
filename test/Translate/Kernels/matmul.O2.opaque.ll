; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; ModuleID = 'matmul.cl'
source_filename = "matmul.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_kernel void @matmul(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) nocapture noundef readonly align 4 %1, ptr addrspace(1) nocapture noundef writeonly align 4 %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %5 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #3
  %6 = trunc i64 %5 to i32
  %7 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %8 = trunc i64 %7 to i32
  %9 = icmp sgt i32 %3, 0
  %10 = mul nsw i32 %6, %3
  br i1 %9, label %11, label %39

11:                                               ; preds = %4
  %12 = add nsw i32 %3, -1
  %13 = and i32 %3, 3
  %14 = icmp ult i32 %12, 3
  br i1 %14, label %17, label %15

15:                                               ; preds = %11
  %16 = and i32 %3, -4
  br label %44

17:                                               ; preds = %44, %11
  %18 = phi float [ undef, %11 ], [ %90, %44 ]
  %19 = phi i32 [ 0, %11 ], [ %91, %44 ]
  %20 = phi float [ 0.000000e+00, %11 ], [ %90, %44 ]
  %21 = icmp eq i32 %13, 0
  br i1 %21, label %39, label %22

22:                                               ; preds = %17, %22
  %23 = phi i32 [ %36, %22 ], [ %19, %17 ]
  %24 = phi float [ %35, %22 ], [ %20, %17 ]
  %25 = phi i32 [ %37, %22 ], [ 0, %17 ]
  %26 = add nsw i32 %23, %10
  %27 = sext i32 %26 to i64
  %28 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %27
  %29 = load float, ptr addrspace(1) %28, align 4, !tbaa !8
  %30 = mul nsw i32 %23, %3
  %31 = add nsw i32 %30, %8
  %32 = sext i32 %31 to i64
  %33 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %32
  %34 = load float, ptr addrspace(1) %33, align 4, !tbaa !8
  %35 = tail call float @llvm.fmuladd.f32(float %29, float %34, float %24)
  %36 = add nuw nsw i32 %23, 1
  %37 = add nuw nsw i32 %25, 1
  %38 = icmp eq i32 %37, %13
  br i1 %38, label %39, label %22, !llvm.loop !12

39:                                               ; preds = %22, %4, %17
  %40 = phi float [ %18, %17 ], [ 0.000000e+00, %4 ], [ %35, %22 ]
  %41 = add nsw i32 %10, %8
  %42 = sext i32 %41 to i64
  %43 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %42
  store float %40, ptr addrspace(1) %43, align 4, !tbaa !8
  ret void

44:                                               ; preds = %44, %15
  %45 = phi i32 [ 0, %15 ], [ %91, %44 ]
  %46 = phi float [ 0.000000e+00, %15 ], [ %90, %44 ]
  %47 = phi i32 [ 0, %15 ], [ %92, %44 ]
  %48 = add nsw i32 %45, %10
  %49 = sext i32 %48 to i64
  %50 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %49
  %51 = load float, ptr addrspace(1) %50, align 4, !tbaa !8
  %52 = mul nsw i32 %45, %3
  %53 = add nsw i32 %52, %8
  %54 = sext i32 %53 to i64
  %55 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %54
  %56 = load float, ptr addrspace(1) %55, align 4, !tbaa !8
  %57 = tail call float @llvm.fmuladd.f32(float %51, float %56, float %46)
  %58 = or i32 %45, 1
  %59 = add nsw i32 %58, %10
  %60 = sext i32 %59 to i64
  %61 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %60
  %62 = load float, ptr addrspace(1) %61, align 4, !tbaa !8
  %63 = mul nsw i32 %58, %3
  %64 = add nsw i32 %63, %8
  %65 = sext i32 %64 to i64
  %66 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %65
  %67 = load float, ptr addrspace(1) %66, align 4, !tbaa !8
  %68 = tail call float @llvm.fmuladd.f32(float %62, float %67, float %57)
  %69 = or i32 %45, 2
  %70 = add nsw i32 %69, %10
  %71 = sext i32 %70 to i64
  %72 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %71
  %73 = load float, ptr addrspace(1) %72, align 4, !tbaa !8
  %74 = mul nsw i32 %69, %3
  %75 = add nsw i32 %74, %8
  %76 = sext i32 %75 to i64
  %77 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %76
  %78 = load float, ptr addrspace(1) %77, align 4, !tbaa !8
  %79 = tail call float @llvm.fmuladd.f32(float %73, float %78, float %68)
  %80 = or i32 %45, 3
  %81 = add nsw i32 %80, %10
  %82 = sext i32 %81 to i64
  %83 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %82
  %84 = load float, ptr addrspace(1) %83, align 4, !tbaa !8
  %85 = mul nsw i32 %80, %3
  %86 = add nsw i32 %85, %8
  %87 = sext i32 %86 to i64
  %88 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %87
  %89 = load float, ptr addrspace(1) %88, align 4, !tbaa !8
  %90 = tail call float @llvm.fmuladd.f32(float %84, float %89, float %79)
  %91 = add nuw nsw i32 %45, 4
  %92 = add i32 %47, 4
  %93 = icmp eq i32 %92, %16
  br i1 %93, label %17, label %44, !llvm.loop !14
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #2

attributes #0 = { argmemonly convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn }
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
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.unroll.disable"}
!14 = distinct !{!14, !13}
