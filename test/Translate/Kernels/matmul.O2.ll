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

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_kernel void @matmul(float addrspace(1)* nocapture noundef readonly align 4 %a, float addrspace(1)* nocapture noundef readonly align 4 %b, float addrspace(1)* nocapture noundef writeonly align 4 %c, i32 noundef %n) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #3
  %conv = trunc i64 %call to i32
  %call1 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %conv2 = trunc i64 %call1 to i32
  %cmp26 = icmp sgt i32 %n, 0
  %mul = mul nsw i32 %conv, %n
  br i1 %cmp26, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:                                   ; preds = %entry
  %0 = add nsw i32 %n, -1
  %xtraiter = and i32 %n, 3
  %1 = icmp ult i32 %0, 3
  br i1 %1, label %for.cond.cleanup.loopexit.unr-lcssa, label %for.body.lr.ph.new

for.body.lr.ph.new:                               ; preds = %for.body.lr.ph
  %unroll_iter = and i32 %n, -4
  br label %for.body

for.cond.cleanup.loopexit.unr-lcssa:              ; preds = %for.body, %for.body.lr.ph
  %.lcssa.ph = phi float [ undef, %for.body.lr.ph ], [ %16, %for.body ]
  %k.028.unr = phi i32 [ 0, %for.body.lr.ph ], [ %inc.3, %for.body ]
  %s.027.unr = phi float [ 0.000000e+00, %for.body.lr.ph ], [ %16, %for.body ]
  %lcmp.mod.not = icmp eq i32 %xtraiter, 0
  br i1 %lcmp.mod.not, label %for.cond.cleanup, label %for.body.epil

for.body.epil:                                    ; preds = %for.cond.cleanup.loopexit.unr-lcssa, %for.body.epil
  %k.028.epil = phi i32 [ %inc.epil, %for.body.epil ], [ %k.028.unr, %for.cond.cleanup.loopexit.unr-lcssa ]
  %s.027.epil = phi float [ %4, %for.body.epil ], [ %s.027.unr, %for.cond.cleanup.loopexit.unr-lcssa ]
  %epil.iter = phi i32 [ %epil.iter.next, %for.body.epil ], [ 0, %for.cond.cleanup.loopexit.unr-lcssa ]
  %add.epil = add nsw i32 %k.028.epil, %mul
  %idxprom.epil = sext i32 %add.epil to i64
  %arrayidx.epil = getelementptr inbounds float, float addrspace(1)* %a, i64 %idxprom.epil
  %2 = load float, float addrspace(1)* %arrayidx.epil, align 4, !tbaa !8
  %mul4.epil = mul nsw i32 %k.028.epil, %n
  %add5.epil = add nsw i32 %mul4.epil, %conv2
  %idxprom6.epil = sext i32 %add5.epil to i64
  %arrayidx7.epil = getelementptr inbounds float, float addrspace(1)* %b, i64 %idxprom6.epil
  %3 = load float, float addrspace(1)* %arrayidx7.epil, align 4, !tbaa !8
  %4 = tail call float @llvm.fmuladd.f32(float %2, float %3, float %s.027.epil)
  %inc.epil = add nuw nsw i32 %k.028.epil, 1
  %epil.iter.next = add nuw nsw i32 %epil.iter, 1
  %epil.iter.cmp.not = icmp eq i32 %epil.iter.next, %xtraiter
  br i1 %epil.iter.cmp.not, label %for.cond.cleanup, label %for.body.epil, !llvm.loop !12

for.cond.cleanup:                                 ; preds = %for.body.epil, %entry, %for.cond.cleanup.loopexit.unr-lcssa
  %s.0.lcssa = phi float [ %.lcssa.ph, %for.cond.cleanup.loopexit.unr-lcssa ], [ 0.000000e+00, %entry ], [ %4, %for.body.epil ]
  %add10 = add nsw i32 %mul, %conv2
  %idxprom11 = sext i32 %add10 to i64
  %arrayidx12 = getelementptr inbounds float, float addrspace(1)* %c, i64 %idxprom11
  store float %s.0.lcssa, float addrspace(1)* %arrayidx12, align 4, !tbaa !8
  ret void

for.body:                                         ; preds = %for.body, %for.body.lr.ph.new
  %k.028 = phi i32 [ 0, %for.body.lr.ph.new ], [ %inc.3, %for.body ]
  %s.027 = phi float [ 0.000000e+00, %for.body.lr.ph.new ], [ %16, %for.body ]
  %niter = phi i32 [ 0, %for.body.lr.ph.new ], [ %niter.next.3, %for.body ]
  %add = add nsw i32 %k.028, %mul
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds float, float addrspace(1)* %a, i64 %idxprom
  %5 = load float, float addrspace(1)* %arrayidx, align 4, !tbaa !8
  %mul4 = mul nsw i32 %k.028, %n
  %add5 = add nsw i32 %mul4, %conv2
  %idxprom6 = sext i32 %add5 to i64
  %arrayidx7 = getelementptr inbounds float, float addrspace(1)* %b, i64 %idxprom6
  %6 = load float, float addrspace(1)* %arrayidx7, align 4, !tbaa !8
  %7 = tail call float @llvm.fmuladd.f32(float %5, float %6, float %s.027)
  %inc = or i32 %k.028, 1
  %add.1 = add nsw i32 %inc, %mul
  %idxprom.1 = sext i32 %add.1 to i64
  %arrayidx.1 = getelementptr inbounds float, float addrspace(1)* %a, i64 %idxprom.1
  %8 = load float, float addrspace(1)* %arrayidx.1, align 4, !tbaa !8
  %mul4.1 = mul nsw i32 %inc, %n
  %add5.1 = add nsw i32 %mul4.1, %conv2
  %idxprom6.1 = sext i32 %add5.1 to i64
  %arrayidx7.1 = getelementptr inbounds float, float addrspace(1)* %b, i64 %idxprom6.1
  %9 = load float, float addrspace(1)* %arrayidx7.1, align 4, !tbaa !8
  %10 = tail call float @llvm.fmuladd.f32(float %8, float %9, float %7)
  %inc.1 = or i32 %k.028, 2
  %add.2 = add nsw i32 %inc.1, %mul
  %idxprom.2 = sext i32 %add.2 to i64
  %arrayidx.2 = getelementptr inbounds float, float addrspace(1)* %a, i64 %idxprom.2
  %11 = load float, float addrspace(1)* %arrayidx.2, align 4, !tbaa !8
  %mul4.2 = mul nsw i32 %inc.1, %n
  %add5.2 = add nsw i32 %mul4.2, %conv2
  %idxprom6.2 = sext i32 %add5.2 to i64
  %arrayidx7.2 = getelementptr inbounds float, float addrspace(1)* %b, i64 %idxprom6.2
  %12 = load float, float addrspace(1)* %arrayidx7.2, align 4, !tbaa !8
  %13 = tail call float @llvm.fmuladd.f32(float %11, float %12, float %10)
  %inc.2 = or i32 %k.028, 3
  %add.3 = add nsw i32 %inc.2, %mul
  %idxprom.3 = sext i32 %add.3 to i64
  %arrayidx.3 = getelementptr inbounds float, float addrspace(1)* %a, i64 %idxprom.3
  %14 = load float, float addrspace(1)* %arrayidx.3, align 4, !tbaa !8
  %mul4.3 = mul nsw i32 %inc.2, %n
  %add5.3 = add nsw i32 %mul4.3, %conv2
  %idxprom6.3 = sext i32 %add5.3 to i64
  %arrayidx7.3 = getelementptr inbounds float, float addrspace(1)* %b, i64 %idxprom6.3
  %15 = load float, float addrspace(1)* %arrayidx7.3, align 4, !tbaa !8
  %16 = tail call float @llvm.fmuladd.f32(float %14, float %15, float %13)
  %inc.3 = add nuw nsw i32 %k.028, 4
  %niter.next.3 = add i32 %niter, 4
  %niter.ncmp.3.not = icmp eq i32 %niter.next.3, %unroll_iter
  br i1 %niter.ncmp.3.not, label %for.cond.cleanup.loopexit.unr-lcssa, label %for.body, !llvm.loop !14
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
