; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: %run-check 311848524 %t.theirs.bc %t.ours.bc
; ModuleID = 'loops.cl'
source_filename = "loops.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: nofree noinline norecurse nosync nounwind readnone
define dso_local spir_func i32 @collatz(i32 noundef %0) local_unnamed_addr #0 {
  %2 = icmp eq i32 %0, 1
  br i1 %2, label %14, label %3

3:                                                ; preds = %1, %3
  %4 = phi i32 [ %12, %3 ], [ 0, %1 ]
  %5 = phi i32 [ %11, %3 ], [ %0, %1 ]
  %6 = and i32 %5, 1
  %7 = icmp eq i32 %6, 0
  %8 = mul i32 %5, 3
  %9 = add i32 %8, 1
  %10 = lshr i32 %5, 1
  %11 = select i1 %7, i32 %10, i32 %9
  %12 = add i32 %4, 1
  %13 = icmp eq i32 %11, 1
  br i1 %13, label %14, label %3, !llvm.loop !4

14:                                               ; preds = %3, %1
  %15 = phi i32 [ 0, %1 ], [ %12, %3 ]
  ret i32 %15
}

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: convergent nofree noinline norecurse nosync nounwind readnone
define dso_local spir_func i32 @mix_up(i32 noundef %0, i32 noundef %1) local_unnamed_addr #2 {
  %3 = icmp sgt i32 %1, 1
  br i1 %3, label %4, label %31

4:                                                ; preds = %2
  %5 = add nsw i32 %1, -1
  %6 = and i32 %5, 1
  %7 = icmp eq i32 %1, 2
  br i1 %7, label %15, label %8

8:                                                ; preds = %4
  %9 = and i32 %5, -2
  br label %41

10:                                               ; preds = %80
  %11 = icmp eq i32 %6, 0
  %12 = urem i32 %82, 7
  %13 = icmp eq i32 %12, 3
  %14 = select i1 %11, i1 true, i1 %13
  br i1 %14, label %31, label %15

15:                                               ; preds = %10, %4
  %16 = phi i32 [ 1, %4 ], [ %82, %10 ]
  %17 = phi i32 [ %0, %4 ], [ %81, %10 ]
  %18 = urem i32 %16, 5
  br label %19

19:                                               ; preds = %19, %15
  %20 = phi i32 [ %17, %15 ], [ %25, %19 ]
  %21 = phi i32 [ 0, %15 ], [ %28, %19 ]
  %22 = add nuw nsw i32 %21, %16
  %23 = tail call spir_func i32 @collatz(i32 noundef %22)
  %24 = xor i32 %23, %20
  %25 = mul i32 %24, 16777619
  %26 = and i32 %25, 31
  %27 = icmp ne i32 %26, 5
  %28 = add nuw nsw i32 %21, 1
  %29 = icmp ult i32 %28, %18
  %30 = select i1 %27, i1 %29, i1 false
  br i1 %30, label %19, label %31, !llvm.loop !6

31:                                               ; preds = %19, %10, %2
  %32 = phi i32 [ %0, %2 ], [ %81, %10 ], [ %25, %19 ]
  %33 = lshr i32 %32, 3
  %34 = add i32 %33, %32
  %35 = lshr i32 %34, 4
  %36 = add i32 %35, %34
  %37 = lshr i32 %36, 5
  %38 = add i32 %37, %36
  %39 = lshr i32 %38, 6
  %40 = add i32 %39, %38
  ret i32 %40

41:                                               ; preds = %80, %8
  %42 = phi i32 [ 1, %8 ], [ %82, %80 ]
  %43 = phi i32 [ %0, %8 ], [ %81, %80 ]
  %44 = phi i32 [ 0, %8 ], [ %83, %80 ]
  %45 = urem i32 %42, 7
  %46 = icmp eq i32 %45, 3
  br i1 %46, label %61, label %47

47:                                               ; preds = %41
  %48 = urem i32 %42, 5
  br label %49

49:                                               ; preds = %49, %47
  %50 = phi i32 [ %43, %47 ], [ %55, %49 ]
  %51 = phi i32 [ 0, %47 ], [ %58, %49 ]
  %52 = add nuw nsw i32 %51, %42
  %53 = tail call spir_func i32 @collatz(i32 noundef %52)
  %54 = xor i32 %53, %50
  %55 = mul i32 %54, 16777619
  %56 = and i32 %55, 31
  %57 = icmp ne i32 %56, 5
  %58 = add nuw nsw i32 %51, 1
  %59 = icmp ult i32 %58, %48
  %60 = select i1 %57, i1 %59, i1 false
  br i1 %60, label %49, label %61, !llvm.loop !6

61:                                               ; preds = %49, %41
  %62 = phi i32 [ %43, %41 ], [ %55, %49 ]
  %63 = add nuw nsw i32 %42, 1
  %64 = urem i32 %63, 7
  %65 = icmp eq i32 %64, 3
  br i1 %65, label %80, label %66

66:                                               ; preds = %61
  %67 = urem i32 %63, 5
  br label %68

68:                                               ; preds = %68, %66
  %69 = phi i32 [ %62, %66 ], [ %74, %68 ]
  %70 = phi i32 [ 0, %66 ], [ %77, %68 ]
  %71 = add nuw nsw i32 %70, %63
  %72 = tail call spir_func i32 @collatz(i32 noundef %71)
  %73 = xor i32 %72, %69
  %74 = mul i32 %73, 16777619
  %75 = and i32 %74, 31
  %76 = icmp ne i32 %75, 5
  %77 = add nuw nsw i32 %70, 1
  %78 = icmp ult i32 %77, %67
  %79 = select i1 %76, i1 %78, i1 false
  br i1 %79, label %68, label %80, !llvm.loop !6

80:                                               ; preds = %68, %61
  %81 = phi i32 [ %62, %61 ], [ %74, %68 ]
  %82 = add nuw nsw i32 %42, 2
  %83 = add i32 %44, 2
  %84 = icmp eq i32 %83, %9
  br i1 %84, label %10, label %41, !llvm.loop !7
}

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_func i32 @check() local_unnamed_addr #3 {
  %1 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %1)
  store volatile i32 40, ptr %1, align 4, !tbaa !8
  %2 = load volatile i32, ptr %1, align 4, !tbaa !8
  %3 = tail call spir_func i32 @mix_up(i32 noundef -2128831035, i32 noundef %2) #4
  %4 = and i32 %3, 2147483647
  call void @llvm.lifetime.end.p0(i64 4, ptr nonnull %1)
  ret i32 %4
}

attributes #0 = { nofree noinline norecurse nosync nounwind readnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { argmemonly mustprogress nocallback nofree nosync nounwind willreturn }
attributes #2 = { convergent nofree noinline norecurse nosync nounwind readnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { argmemonly convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !5}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
