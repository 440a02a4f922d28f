; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; RUN: llvm-dis-15 %t.khronos.bc -o - | grep "define spir_kernel"
; ModuleID = 'histogram.cl'
source_filename = "histogram.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @histogram(i8 addrspace(1)* nocapture noundef readonly align 1 %data, i32 addrspace(1)* noundef align 4 %bins, i32 noundef %n) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %conv = trunc i64 %call to i32
  %cmp13 = icmp ult i32 %conv, %n
  br i1 %cmp13, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.body, %entry
  ret void

for.body:                                         ; preds = %entry, %for.body
  %i.014 = phi i32 [ %conv9, %for.body ], [ %conv, %entry ]
  %idxprom = zext i32 %i.014 to i64
  %arrayidx = getelementptr inbounds i8, i8 addrspace(1)* %data, i64 %idxprom
  %0 = load i8, i8 addrspace(1)* %arrayidx, align 1, !tbaa !8
  %1 = lshr i8 %0, 4
  %shr = zext i8 %1 to i32
  %call3 = tail call spir_func i32 @_Z3minjj(i32 noundef %shr, i32 noundef 14) #3
  %idxprom4 = zext i32 %call3 to i64
  %arrayidx5 = getelementptr inbounds i32, i32 addrspace(1)* %bins, i64 %idxprom4
  %call6 = tail call spir_func i32 @_Z10atomic_incPU3AS1Vj(i32 addrspace(1)* noundef %arrayidx5) #4
  %call7 = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %2 = trunc i64 %call7 to i32
  %conv9 = add i32 %i.014, %2
  %cmp = icmp ult i32 %conv9, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent
declare dso_local spir_func i32 @_Z10atomic_incPU3AS1Vj(i32 addrspace(1)* noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i32 @_Z3minjj(i32 noundef, i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z15get_global_sizej(i32 noundef) local_unnamed_addr #1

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
!4 = !{i32 1, i32 1, i32 0}
!5 = !{!"none", !"none", !"none"}
!6 = !{!"uchar*", !"uint*", !"uint"}
!7 = !{!"const", !"volatile", !""}
!8 = !{!9, !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
