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

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @reduction(float addrspace(1)* nocapture noundef readonly align 4 %in, float addrspace(1)* nocapture noundef writeonly align 4 %out, float addrspace(3)* nocapture noundef align 4 %tmp, i32 noundef %n) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %call1 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #3
  %conv = zext i32 %n to i64
  %cmp46 = icmp ult i64 %call, %conv
  br i1 %cmp46, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %s.0.lcssa = phi float [ 0.000000e+00, %entry ], [ %add, %for.body ]
  %arrayidx5 = getelementptr inbounds float, float addrspace(3)* %tmp, i64 %call1
  store float %s.0.lcssa, float addrspace(3)* %arrayidx5, align 4, !tbaa !8
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #4
  %call6 = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #3
  %cmp8.not50 = icmp ult i64 %call6, 2
  br i1 %cmp8.not50, label %for.cond.cleanup10, label %for.body11

for.body:                                         ; preds = %entry, %for.body
  %i.048 = phi i64 [ %add4, %for.body ], [ %call, %entry ]
  %s.047 = phi float [ %add, %for.body ], [ 0.000000e+00, %entry ]
  %arrayidx = getelementptr inbounds float, float addrspace(1)* %in, i64 %i.048
  %0 = load float, float addrspace(1)* %arrayidx, align 4, !tbaa !8
  %add = fadd float %s.047, %0
  %call3 = tail call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %add4 = add i64 %call3, %i.048
  %cmp = icmp ult i64 %add4, %conv
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup10:                               ; preds = %if.end, %for.cond.cleanup
  %cmp20 = icmp eq i64 %call1, 0
  br i1 %cmp20, label %if.then22, label %if.end26

for.body11:                                       ; preds = %for.cond.cleanup, %if.end
  %h.051.in = phi i64 [ %h.051, %if.end ], [ %call6, %for.cond.cleanup ]
  %h.051 = lshr i64 %h.051.in, 1
  %cmp12 = icmp ult i64 %call1, %h.051
  br i1 %cmp12, label %if.then, label %if.end

if.then:                                          ; preds = %for.body11
  %add14 = add i64 %h.051, %call1
  %arrayidx15 = getelementptr inbounds float, float addrspace(3)* %tmp, i64 %add14
  %1 = load float, float addrspace(3)* %arrayidx15, align 4, !tbaa !8
  %2 = load float, float addrspace(3)* %arrayidx5, align 4, !tbaa !8
  %add17 = fadd float %1, %2
  store float %add17, float addrspace(3)* %arrayidx5, align 4, !tbaa !8
  br label %if.end

if.end:                                           ; preds = %if.then, %for.body11
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #4
  %cmp8.not = icmp ult i64 %h.051.in, 4
  br i1 %cmp8.not, label %for.cond.cleanup10, label %for.body11

if.then22:                                        ; preds = %for.cond.cleanup10
  %3 = load float, float addrspace(3)* %tmp, align 4, !tbaa !8
  %call24 = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #3
  %arrayidx25 = getelementptr inbounds float, float addrspace(1)* %out, i64 %call24
  store float %3, float addrspace(1)* %arrayidx25, align 4, !tbaa !8
  br label %if.end26

if.end26:                                         ; preds = %if.then22, %for.cond.cleanup10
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
