; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; ModuleID = 'reduction.cl'
source_filename = "reduction.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @reduction(ptr addrspace(1) nocapture noundef readonly align 4 %0, ptr addrspace(1) nocapture noundef writeonly align 4 %1, ptr addrspace(3) nocapture noundef align 4 %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %5 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %6 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #3
  %7 = zext i32 %3 to i64
  %8 = icmp ult i64 %5, %7
  br i1 %8, label %14, label %9

9:                                                ; preds = %14, %4
  %10 = phi float [ 0.000000e+00, %4 ], [ %19, %14 ]
  %11 = getelementptr inbounds float, ptr addrspace(3) %2, i64 %6
  store float %10, ptr addrspace(3) %11, align 4, !tbaa !8
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #4
  %12 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #3
  %13 = icmp ult i64 %12, 2
  br i1 %13, label %23, label %25

14:                                               ; preds = %4, %14
  %15 = phi i64 [ %21, %14 ], [ %5, %4 ]
  %16 = phi float [ %19, %14 ], [ 0.000000e+00, %4 ]
  %17 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %15
  %18 = load float, ptr addrspace(1) %17, align 4, !tbaa !8
  %19 = fadd float %16, %18
  %20 = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %21 = add i64 %20, %15
  %22 = icmp ult i64 %21, %7
  br i1 %22, label %14, label %9

23:                                               ; preds = %35, %9
  %24 = icmp eq i64 %6, 0
  br i1 %24, label %37, label %41

25:                                               ; preds = %9, %35
  %26 = phi i64 [ %27, %35 ], [ %12, %9 ]
  %27 = lshr i64 %26, 1
  %28 = icmp ult i64 %6, %27
  br i1 %28, label %29, label %35

29:                                               ; preds = %25
  %30 = add i64 %27, %6
  %31 = getelementptr inbounds float, ptr addrspace(3) %2, i64 %30
  %32 = load float, ptr addrspace(3) %31, align 4, !tbaa !8
  %33 = load float, ptr addrspace(3) %11, align 4, !tbaa !8
  %34 = fadd float %32, %33
  store float %34, ptr addrspace(3) %11, align 4, !tbaa !8
  br label %35

35:                                               ; preds = %29, %25
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #4
  %36 = icmp ult i64 %26, 4
  br i1 %36, label %23, label %25

37:                                               ; preds = %23
  %38 = load float, ptr addrspace(3) %2, align 4, !tbaa !8
  %39 = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #3
  %40 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %39
  store float %38, ptr addrspace(1) %40, align 4, !tbaa !8
  br label %41

41:                                               ; preds = %37, %23
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z15get_global_sizej(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #1

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { convergent nounwind }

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
!8 = !{!9, !9, i64 0}
!9 = !{!"float", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
