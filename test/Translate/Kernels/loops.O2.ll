; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: %run-check 311848524 %t.theirs.bc %t.ours.bc %t.khronos.bc
; ModuleID = 'loops.cl'
source_filename = "loops.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: nofree noinline norecurse nosync nounwind readnone
define dso_local spir_func i32 @collatz(i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp.not7 = icmp eq i32 %n, 1
  br i1 %cmp.not7, label %while.end, label %while.body

while.body:                                       ; preds = %entry, %while.body
  %steps.09 = phi i32 [ %inc, %while.body ], [ 0, %entry ]
  %n.addr.08 = phi i32 [ %cond, %while.body ], [ %n, %entry ]
  %and = and i32 %n.addr.08, 1
  %tobool.not = icmp eq i32 %and, 0
  %mul = mul i32 %n.addr.08, 3
  %add = add i32 %mul, 1
  %div6 = lshr i32 %n.addr.08, 1
  %cond = select i1 %tobool.not, i32 %div6, i32 %add
  %inc = add i32 %steps.09, 1
  %cmp.not = icmp eq i32 %cond, 1
  br i1 %cmp.not, label %while.end, label %while.body, !llvm.loop !4

while.end:                                        ; preds = %while.body, %entry
  %steps.0.lcssa = phi i32 [ 0, %entry ], [ %inc, %while.body ]
  ret i32 %steps.0.lcssa
}

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: convergent nofree noinline norecurse nosync nounwind readnone
define dso_local spir_func i32 @mix_up(i32 noundef %h, i32 noundef %n) local_unnamed_addr #2 {
entry:
  %cmp31 = icmp sgt i32 %n, 1
  br i1 %cmp31, label %for.body.preheader, label %for.cond8.preheader

for.body.preheader:                               ; preds = %entry
  %0 = add nsw i32 %n, -1
  %xtraiter = and i32 %0, 1
  %1 = icmp eq i32 %n, 2
  br i1 %1, label %do.body.preheader.epil, label %for.body.preheader.new

for.body.preheader.new:                           ; preds = %for.body.preheader
  %unroll_iter = and i32 %0, -2
  br label %for.body

for.cond8.preheader.loopexit.unr-lcssa:           ; preds = %for.inc.1
  %lcmp.mod.not = icmp eq i32 %xtraiter, 0
  %rem.epil = urem i32 %inc7.1, 7
  %cmp1.epil = icmp eq i32 %rem.epil, 3
  %or.cond49 = select i1 %lcmp.mod.not, i1 true, i1 %cmp1.epil
  br i1 %or.cond49, label %for.cond8.preheader, label %do.body.preheader.epil

do.body.preheader.epil:                           ; preds = %for.cond8.preheader.loopexit.unr-lcssa, %for.body.preheader
  %i.033.unr4148 = phi i32 [ 1, %for.body.preheader ], [ %inc7.1, %for.cond8.preheader.loopexit.unr-lcssa ]
  %h.addr.032.unr4247 = phi i32 [ %h, %for.body.preheader ], [ %h.addr.2.1, %for.cond8.preheader.loopexit.unr-lcssa ]
  %rem5.epil = urem i32 %i.033.unr4148, 5
  br label %do.body.epil

do.body.epil:                                     ; preds = %do.body.epil, %do.body.preheader.epil
  %h.addr.1.epil = phi i32 [ %h.addr.032.unr4247, %do.body.preheader.epil ], [ %mul.epil, %do.body.epil ]
  %j.0.epil = phi i32 [ 0, %do.body.preheader.epil ], [ %inc.epil, %do.body.epil ]
  %add.epil = add nuw nsw i32 %j.0.epil, %i.033.unr4148
  %call.epil = tail call spir_func i32 @collatz(i32 noundef %add.epil)
  %xor.epil = xor i32 %call.epil, %h.addr.1.epil
  %mul.epil = mul i32 %xor.epil, 16777619
  %and.epil = and i32 %mul.epil, 31
  %cmp2.epil = icmp ne i32 %and.epil, 5
  %inc.epil = add nuw nsw i32 %j.0.epil, 1
  %cmp6.epil = icmp ult i32 %inc.epil, %rem5.epil
  %or.cond.epil = select i1 %cmp2.epil, i1 %cmp6.epil, i1 false
  br i1 %or.cond.epil, label %do.body.epil, label %for.cond8.preheader, !llvm.loop !6

for.cond8.preheader:                              ; preds = %do.body.epil, %for.cond8.preheader.loopexit.unr-lcssa, %entry
  %h.addr.0.lcssa = phi i32 [ %h, %entry ], [ %h.addr.2.1, %for.cond8.preheader.loopexit.unr-lcssa ], [ %mul.epil, %do.body.epil ]
  %shr = lshr i32 %h.addr.0.lcssa, 3
  %add13 = add i32 %shr, %h.addr.0.lcssa
  %shr.1 = lshr i32 %add13, 4
  %add13.1 = add i32 %shr.1, %add13
  %shr.2 = lshr i32 %add13.1, 5
  %add13.2 = add i32 %shr.2, %add13.1
  %shr.3 = lshr i32 %add13.2, 6
  %add13.3 = add i32 %shr.3, %add13.2
  ret i32 %add13.3

for.body:                                         ; preds = %for.inc.1, %for.body.preheader.new
  %i.033 = phi i32 [ 1, %for.body.preheader.new ], [ %inc7.1, %for.inc.1 ]
  %h.addr.032 = phi i32 [ %h, %for.body.preheader.new ], [ %h.addr.2.1, %for.inc.1 ]
  %niter = phi i32 [ 0, %for.body.preheader.new ], [ %niter.next.1, %for.inc.1 ]
  %rem = urem i32 %i.033, 7
  %cmp1 = icmp eq i32 %rem, 3
  br i1 %cmp1, label %for.inc, label %do.body.preheader

do.body.preheader:                                ; preds = %for.body
  %rem5 = urem i32 %i.033, 5
  br label %do.body

do.body:                                          ; preds = %do.body, %do.body.preheader
  %h.addr.1 = phi i32 [ %h.addr.032, %do.body.preheader ], [ %mul, %do.body ]
  %j.0 = phi i32 [ 0, %do.body.preheader ], [ %inc, %do.body ]
  %add = add nuw nsw i32 %j.0, %i.033
  %call = tail call spir_func i32 @collatz(i32 noundef %add)
  %xor = xor i32 %call, %h.addr.1
  %mul = mul i32 %xor, 16777619
  %and = and i32 %mul, 31
  %cmp2 = icmp ne i32 %and, 5
  %inc = add nuw nsw i32 %j.0, 1
  %cmp6 = icmp ult i32 %inc, %rem5
  %or.cond = select i1 %cmp2, i1 %cmp6, i1 false
  br i1 %or.cond, label %do.body, label %for.inc, !llvm.loop !6

for.inc:                                          ; preds = %do.body, %for.body
  %h.addr.2 = phi i32 [ %h.addr.032, %for.body ], [ %mul, %do.body ]
  %inc7 = add nuw nsw i32 %i.033, 1
  %rem.1 = urem i32 %inc7, 7
  %cmp1.1 = icmp eq i32 %rem.1, 3
  br i1 %cmp1.1, label %for.inc.1, label %do.body.preheader.1

do.body.preheader.1:                              ; preds = %for.inc
  %rem5.1 = urem i32 %inc7, 5
  br label %do.body.1

do.body.1:                                        ; preds = %do.body.1, %do.body.preheader.1
  %h.addr.1.1 = phi i32 [ %h.addr.2, %do.body.preheader.1 ], [ %mul.1, %do.body.1 ]
  %j.0.1 = phi i32 [ 0, %do.body.preheader.1 ], [ %inc.1, %do.body.1 ]
  %add.1 = add nuw nsw i32 %j.0.1, %inc7
  %call.1 = tail call spir_func i32 @collatz(i32 noundef %add.1)
  %xor.1 = xor i32 %call.1, %h.addr.1.1
  %mul.1 = mul i32 %xor.1, 16777619
  %and.1 = and i32 %mul.1, 31
  %cmp2.1 = icmp ne i32 %and.1, 5
  %inc.1 = add nuw nsw i32 %j.0.1, 1
  %cmp6.1 = icmp ult i32 %inc.1, %rem5.1
  %or.cond.1 = select i1 %cmp2.1, i1 %cmp6.1, i1 false
  br i1 %or.cond.1, label %do.body.1, label %for.inc.1, !llvm.loop !6

for.inc.1:                                        ; preds = %do.body.1, %for.inc
  %h.addr.2.1 = phi i32 [ %h.addr.2, %for.inc ], [ %mul.1, %do.body.1 ]
  %inc7.1 = add nuw nsw i32 %i.033, 2
  %niter.next.1 = add i32 %niter, 2
  %niter.ncmp.1.not = icmp eq i32 %niter.next.1, %unroll_iter
  br i1 %niter.ncmp.1.not, label %for.cond8.preheader.loopexit.unr-lcssa, label %for.body, !llvm.loop !7
}

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_func i32 @check() local_unnamed_addr #3 {
entry:
  %n = alloca i32, align 4
  %n.0.sroa_cast = bitcast i32* %n to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* nonnull %n.0.sroa_cast)
  store volatile i32 40, i32* %n, align 4, !tbaa !8
  %n.0.n.0.n.0. = load volatile i32, i32* %n, align 4, !tbaa !8
  %call = tail call spir_func i32 @mix_up(i32 noundef -2128831035, i32 noundef %n.0.n.0.n.0.) #4
  %and = and i32 %call, 2147483647
  call void @llvm.lifetime.end.p0i8(i64 4, i8* nonnull %n.0.sroa_cast)
  ret i32 %and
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
