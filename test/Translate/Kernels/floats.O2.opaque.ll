; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: %run-check 138942 %t.theirs.bc %t.ours.bc
; ModuleID = 'floats.cl'
source_filename = "floats.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: argmemonly nofree noinline norecurse nosync nounwind
define dso_local spir_func void @product(ptr nocapture noundef readonly %0, ptr nocapture noundef readonly %1, ptr nocapture noundef writeonly %2, i32 noundef %3) local_unnamed_addr #0 {
  %5 = icmp sgt i32 %3, 0
  br i1 %5, label %6, label %14

6:                                                ; preds = %4
  %7 = and i32 %3, 1
  %8 = icmp eq i32 %3, 1
  %9 = and i32 %3, -2
  %10 = icmp eq i32 %7, 0
  br label %11

11:                                               ; preds = %17, %6
  %12 = phi i32 [ 0, %6 ], [ %18, %17 ]
  %13 = mul nsw i32 %12, %3
  br label %15

14:                                               ; preds = %17, %4
  ret void

15:                                               ; preds = %35, %11
  %16 = phi i32 [ 0, %11 ], [ %40, %35 ]
  br i1 %8, label %21, label %42

17:                                               ; preds = %35
  %18 = add nuw nsw i32 %12, 1
  %19 = icmp slt i32 %18, %3
  br i1 %19, label %11, label %14

20:                                               ; preds = %42
  br i1 %10, label %35, label %21

21:                                               ; preds = %15, %20
  %22 = phi float [ %68, %20 ], [ 0.000000e+00, %15 ]
  %23 = phi i32 [ %69, %20 ], [ 0, %15 ]
  %24 = add nsw i32 %23, %13
  %25 = sext i32 %24 to i64
  %26 = getelementptr inbounds float, ptr %0, i64 %25
  %27 = load float, ptr %26, align 4, !tbaa !4
  %28 = mul nsw i32 %23, %3
  %29 = add nsw i32 %28, %16
  %30 = sext i32 %29 to i64
  %31 = getelementptr inbounds float, ptr %1, i64 %30
  %32 = load float, ptr %31, align 4, !tbaa !4
  %33 = fmul float %27, %32
  %34 = fadd float %22, %33
  br label %35

35:                                               ; preds = %21, %20
  %36 = phi float [ %68, %20 ], [ %34, %21 ]
  %37 = add nsw i32 %16, %13
  %38 = sext i32 %37 to i64
  %39 = getelementptr inbounds float, ptr %2, i64 %38
  store float %36, ptr %39, align 4, !tbaa !4
  %40 = add nuw nsw i32 %16, 1
  %41 = icmp slt i32 %40, %3
  br i1 %41, label %15, label %17

42:                                               ; preds = %15, %42
  %43 = phi i32 [ %69, %42 ], [ 0, %15 ]
  %44 = phi float [ %68, %42 ], [ 0.000000e+00, %15 ]
  %45 = phi i32 [ %70, %42 ], [ 0, %15 ]
  %46 = add nsw i32 %43, %13
  %47 = sext i32 %46 to i64
  %48 = getelementptr inbounds float, ptr %0, i64 %47
  %49 = load float, ptr %48, align 4, !tbaa !4
  %50 = mul nsw i32 %43, %3
  %51 = add nsw i32 %50, %16
  %52 = sext i32 %51 to i64
  %53 = getelementptr inbounds float, ptr %1, i64 %52
  %54 = load float, ptr %53, align 4, !tbaa !4
  %55 = fmul float %49, %54
  %56 = fadd float %44, %55
  %57 = or i32 %43, 1
  %58 = add nsw i32 %57, %13
  %59 = sext i32 %58 to i64
  %60 = getelementptr inbounds float, ptr %0, i64 %59
  %61 = load float, ptr %60, align 4, !tbaa !4
  %62 = mul nsw i32 %57, %3
  %63 = add nsw i32 %62, %16
  %64 = sext i32 %63 to i64
  %65 = getelementptr inbounds float, ptr %1, i64 %64
  %66 = load float, ptr %65, align 4, !tbaa !4
  %67 = fmul float %61, %66
  %68 = fadd float %56, %67
  %69 = add nuw nsw i32 %43, 2
  %70 = add i32 %45, 2
  %71 = icmp eq i32 %70, %9
  br i1 %71, label %20, label %42, !llvm.loop !8
}

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_func i32 @check() local_unnamed_addr #2 {
  %1 = alloca i32, align 4
  %2 = alloca [36 x float], align 4
  %3 = alloca [36 x float], align 4
  %4 = alloca [36 x float], align 4
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %1)
  store volatile i32 6, ptr %1, align 4, !tbaa !10
  %5 = load volatile i32, ptr %1, align 4, !tbaa !10
  call void @llvm.lifetime.start.p0(i64 144, ptr nonnull %2) #3
  call void @llvm.lifetime.start.p0(i64 144, ptr nonnull %3) #3
  call void @llvm.lifetime.start.p0(i64 144, ptr nonnull %4) #3
  %6 = mul nsw i32 %5, %5
  %7 = icmp eq i32 %6, 0
  br i1 %7, label %8, label %10

8:                                                ; preds = %0
  call spir_func void @product(ptr noundef nonnull %2, ptr noundef nonnull %3, ptr noundef nonnull %4, i32 noundef %5)
  br label %28

9:                                                ; preds = %10
  call spir_func void @product(ptr noundef nonnull %2, ptr noundef nonnull %3, ptr noundef nonnull %4, i32 noundef %5)
  br label %36

10:                                               ; preds = %0, %10
  %11 = phi i32 [ %23, %10 ], [ 0, %0 ]
  %12 = urem i32 %11, 7
  %13 = add nsw i32 %12, -3
  %14 = sitofp i32 %13 to float
  %15 = fmul float %14, 5.000000e-01
  %16 = zext i32 %11 to i64
  %17 = getelementptr inbounds [36 x float], ptr %2, i64 0, i64 %16
  store float %15, ptr %17, align 4, !tbaa !4
  %18 = mul i32 %11, 5
  %19 = urem i32 %18, 11
  %20 = uitofp i32 %19 to float
  %21 = fmul float %20, 2.500000e-01
  %22 = getelementptr inbounds [36 x float], ptr %3, i64 0, i64 %16
  store float %21, ptr %22, align 4, !tbaa !4
  %23 = add nuw nsw i32 %11, 1
  %24 = icmp ult i32 %23, %6
  br i1 %24, label %10, label %9

25:                                               ; preds = %36
  %26 = fmul double %55, 8.000000e+00
  %27 = fptosi double %26 to i32
  br label %28

28:                                               ; preds = %8, %25
  %29 = phi i32 [ %27, %25 ], [ 0, %8 ]
  %30 = phi <4 x float> [ %49, %25 ], [ <float 0.000000e+00, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>, %8 ]
  %31 = shufflevector <4 x float> %30, <4 x float> poison, <4 x i32> <i32 undef, i32 3, i32 undef, i32 undef>
  %32 = fsub <4 x float> %30, %31
  %33 = extractelement <4 x float> %32, i64 1
  %34 = fptosi float %33 to i32
  %35 = add nsw i32 %29, %34
  call void @llvm.lifetime.end.p0(i64 144, ptr nonnull %4) #3
  call void @llvm.lifetime.end.p0(i64 144, ptr nonnull %3) #3
  call void @llvm.lifetime.end.p0(i64 144, ptr nonnull %2) #3
  call void @llvm.lifetime.end.p0(i64 4, ptr nonnull %1)
  ret i32 %35

36:                                               ; preds = %9, %36
  %37 = phi <4 x float> [ %49, %36 ], [ <float 0.000000e+00, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>, %9 ]
  %38 = phi i32 [ %52, %36 ], [ 0, %9 ]
  %39 = phi double [ %55, %36 ], [ 0.000000e+00, %9 ]
  %40 = zext i32 %38 to i64
  %41 = getelementptr inbounds [36 x float], ptr %4, i64 0, i64 %40
  %42 = load float, ptr %41, align 4, !tbaa !4
  %43 = fcmp olt float %42, 0.000000e+00
  %44 = fmul float %42, -2.000000e+00
  %45 = select i1 %43, float %44, float %42
  %46 = shufflevector <4 x float> %37, <4 x float> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %47 = insertelement <4 x float> <float poison, float 1.000000e+00, float poison, float 2.500000e-01>, float %45, i64 0
  %48 = insertelement <4 x float> %47, float %42, i64 2
  %49 = fadd <4 x float> %46, %48
  %50 = extractelement <4 x float> %49, i64 0
  %51 = fpext float %50 to double
  %52 = add nuw nsw i32 %38, 1
  %53 = sitofp i32 %52 to double
  %54 = fmul double %53, %51
  %55 = fadd double %39, %54
  %56 = icmp ult i32 %52, %6
  br i1 %56, label %36, label %25, !llvm.loop !12
}

attributes #0 = { argmemonly nofree noinline norecurse nosync nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { argmemonly mustprogress nocallback nofree nosync nounwind willreturn }
attributes #2 = { argmemonly convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = !{!5, !5, i64 0}
!5 = !{!"float", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.unroll.disable"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !6, i64 0}
!12 = distinct !{!12, !9}
