; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: %run-check 138942 %t.theirs.bc %t.ours.bc %t.khronos.bc
; ModuleID = 'floats.cl'
source_filename = "floats.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: argmemonly nofree noinline norecurse nosync nounwind
define dso_local spir_func void @product(float* nocapture noundef readonly %a, float* nocapture noundef readonly %b, float* nocapture noundef writeonly %c, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp49 = icmp sgt i32 %n, 0
  br i1 %cmp49, label %for.cond1.preheader.lr.ph, label %for.cond.cleanup

for.cond1.preheader.lr.ph:                        ; preds = %entry
  %xtraiter = and i32 %n, 1
  %0 = icmp eq i32 %n, 1
  %unroll_iter = and i32 %n, -2
  %lcmp.mod.not = icmp eq i32 %xtraiter, 0
  br label %for.cond5.preheader.lr.ph

for.cond5.preheader.lr.ph:                        ; preds = %for.cond.cleanup3, %for.cond1.preheader.lr.ph
  %i.050 = phi i32 [ 0, %for.cond1.preheader.lr.ph ], [ %inc23, %for.cond.cleanup3 ]
  %mul = mul nsw i32 %i.050, %n
  br label %for.body8.preheader

for.cond.cleanup:                                 ; preds = %for.cond.cleanup3, %entry
  ret void

for.body8.preheader:                              ; preds = %for.cond.cleanup7, %for.cond5.preheader.lr.ph
  %j.048 = phi i32 [ 0, %for.cond5.preheader.lr.ph ], [ %inc20, %for.cond.cleanup7 ]
  br i1 %0, label %for.body8.epil.preheader, label %for.body8

for.cond.cleanup3:                                ; preds = %for.cond.cleanup7
  %inc23 = add nuw nsw i32 %i.050, 1
  %cmp = icmp slt i32 %inc23, %n
  br i1 %cmp, label %for.cond5.preheader.lr.ph, label %for.cond.cleanup

for.cond.cleanup7.loopexit.unr-lcssa:             ; preds = %for.body8
  br i1 %lcmp.mod.not, label %for.cond.cleanup7, label %for.body8.epil.preheader

for.body8.epil.preheader:                         ; preds = %for.body8.preheader, %for.cond.cleanup7.loopexit.unr-lcssa
  %s.045.unr57 = phi float [ %add14.1, %for.cond.cleanup7.loopexit.unr-lcssa ], [ 0.000000e+00, %for.body8.preheader ]
  %k.046.unr56 = phi i32 [ %inc.1, %for.cond.cleanup7.loopexit.unr-lcssa ], [ 0, %for.body8.preheader ]
  %add.epil = add nsw i32 %k.046.unr56, %mul
  %idxprom.epil = sext i32 %add.epil to i64
  %arrayidx.epil = getelementptr inbounds float, float* %a, i64 %idxprom.epil
  %1 = load float, float* %arrayidx.epil, align 4, !tbaa !4
  %mul9.epil = mul nsw i32 %k.046.unr56, %n
  %add10.epil = add nsw i32 %mul9.epil, %j.048
  %idxprom11.epil = sext i32 %add10.epil to i64
  %arrayidx12.epil = getelementptr inbounds float, float* %b, i64 %idxprom11.epil
  %2 = load float, float* %arrayidx12.epil, align 4, !tbaa !4
  %mul13.epil = fmul float %1, %2
  %add14.epil = fadd float %s.045.unr57, %mul13.epil
  br label %for.cond.cleanup7

for.cond.cleanup7:                                ; preds = %for.body8.epil.preheader, %for.cond.cleanup7.loopexit.unr-lcssa
  %add14.lcssa = phi float [ %add14.1, %for.cond.cleanup7.loopexit.unr-lcssa ], [ %add14.epil, %for.body8.epil.preheader ]
  %add16 = add nsw i32 %j.048, %mul
  %idxprom17 = sext i32 %add16 to i64
  %arrayidx18 = getelementptr inbounds float, float* %c, i64 %idxprom17
  store float %add14.lcssa, float* %arrayidx18, align 4, !tbaa !4
  %inc20 = add nuw nsw i32 %j.048, 1
  %cmp2 = icmp slt i32 %inc20, %n
  br i1 %cmp2, label %for.body8.preheader, label %for.cond.cleanup3

for.body8:                                        ; preds = %for.body8.preheader, %for.body8
  %k.046 = phi i32 [ %inc.1, %for.body8 ], [ 0, %for.body8.preheader ]
  %s.045 = phi float [ %add14.1, %for.body8 ], [ 0.000000e+00, %for.body8.preheader ]
  %niter = phi i32 [ %niter.next.1, %for.body8 ], [ 0, %for.body8.preheader ]
  %add = add nsw i32 %k.046, %mul
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds float, float* %a, i64 %idxprom
  %3 = load float, float* %arrayidx, align 4, !tbaa !4
  %mul9 = mul nsw i32 %k.046, %n
  %add10 = add nsw i32 %mul9, %j.048
  %idxprom11 = sext i32 %add10 to i64
  %arrayidx12 = getelementptr inbounds float, float* %b, i64 %idxprom11
  %4 = load float, float* %arrayidx12, align 4, !tbaa !4
  %mul13 = fmul float %3, %4
  %add14 = fadd float %s.045, %mul13
  %inc = or i32 %k.046, 1
  %add.1 = add nsw i32 %inc, %mul
  %idxprom.1 = sext i32 %add.1 to i64
  %arrayidx.1 = getelementptr inbounds float, float* %a, i64 %idxprom.1
  %5 = load float, float* %arrayidx.1, align 4, !tbaa !4
  %mul9.1 = mul nsw i32 %inc, %n
  %add10.1 = add nsw i32 %mul9.1, %j.048
  %idxprom11.1 = sext i32 %add10.1 to i64
  %arrayidx12.1 = getelementptr inbounds float, float* %b, i64 %idxprom11.1
  %6 = load float, float* %arrayidx12.1, align 4, !tbaa !4
  %mul13.1 = fmul float %5, %6
  %add14.1 = fadd float %add14, %mul13.1
  %inc.1 = add nuw nsw i32 %k.046, 2
  %niter.next.1 = add i32 %niter, 2
  %niter.ncmp.1.not = icmp eq i32 %niter.next.1, %unroll_iter
  br i1 %niter.ncmp.1.not, label %for.cond.cleanup7.loopexit.unr-lcssa, label %for.body8, !llvm.loop !8
}

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_func i32 @check() local_unnamed_addr #2 {
entry:
  %size = alloca i32, align 4
  %a = alloca [36 x float], align 4
  %b = alloca [36 x float], align 4
  %c = alloca [36 x float], align 4
  %size.0.sroa_cast = bitcast i32* %size to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* nonnull %size.0.sroa_cast)
  store volatile i32 6, i32* %size, align 4, !tbaa !10
  %size.0.size.0.size.0. = load volatile i32, i32* %size, align 4, !tbaa !10
  %0 = bitcast [36 x float]* %a to i8*
  call void @llvm.lifetime.start.p0i8(i64 144, i8* nonnull %0) #3
  %1 = bitcast [36 x float]* %b to i8*
  call void @llvm.lifetime.start.p0i8(i64 144, i8* nonnull %1) #3
  %2 = bitcast [36 x float]* %c to i8*
  call void @llvm.lifetime.start.p0i8(i64 144, i8* nonnull %2) #3
  %mul = mul nsw i32 %size.0.size.0.size.0., %size.0.size.0.size.0.
  %cmp71.not = icmp eq i32 %mul, 0
  br i1 %cmp71.not, label %for.cond.cleanup.thread, label %for.body

for.cond.cleanup.thread:                          ; preds = %entry
  %arraydecay80 = getelementptr inbounds [36 x float], [36 x float]* %a, i64 0, i64 0
  %arraydecay781 = getelementptr inbounds [36 x float], [36 x float]* %b, i64 0, i64 0
  %arraydecay882 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 0
  call spir_func void @product(float* noundef nonnull %arraydecay80, float* noundef nonnull %arraydecay781, float* noundef nonnull %arraydecay882, i32 noundef %size.0.size.0.size.0.)
  br label %for.cond.cleanup14

for.body15.preheader:                             ; preds = %for.body
  %arraydecay = getelementptr inbounds [36 x float], [36 x float]* %a, i64 0, i64 0
  %arraydecay7 = getelementptr inbounds [36 x float], [36 x float]* %b, i64 0, i64 0
  %arraydecay8 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 0
  call spir_func void @product(float* noundef nonnull %arraydecay, float* noundef nonnull %arraydecay7, float* noundef nonnull %arraydecay8, i32 noundef %size.0.size.0.size.0.)
  br label %for.body15

for.body:                                         ; preds = %entry, %for.body
  %i.072 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %rem = urem i32 %i.072, 7
  %sub = add nsw i32 %rem, -3
  %conv = sitofp i32 %sub to float
  %mul1 = fmul float %conv, 5.000000e-01
  %idxprom = zext i32 %i.072 to i64
  %arrayidx = getelementptr inbounds [36 x float], [36 x float]* %a, i64 0, i64 %idxprom
  store float %mul1, float* %arrayidx, align 4, !tbaa !4
  %mul2 = mul i32 %i.072, 5
  %rem3 = urem i32 %mul2, 11
  %conv4 = uitofp i32 %rem3 to float
  %div = fmul float %conv4, 2.500000e-01
  %arrayidx6 = getelementptr inbounds [36 x float], [36 x float]* %b, i64 0, i64 %idxprom
  store float %div, float* %arrayidx6, align 4, !tbaa !4
  %inc = add nuw nsw i32 %i.072, 1
  %cmp = icmp ult i32 %inc, %mul
  br i1 %cmp, label %for.body, label %for.body15.preheader

for.cond.cleanup14.loopexit:                      ; preds = %for.body15
  %phi.bo = fmul double %add34, 8.000000e+00
  %phi.cast = fptosi double %phi.bo to i32
  br label %for.cond.cleanup14

for.cond.cleanup14:                               ; preds = %for.cond.cleanup.thread, %for.cond.cleanup14.loopexit
  %d.0.lcssa = phi i32 [ %phi.cast, %for.cond.cleanup14.loopexit ], [ 0, %for.cond.cleanup.thread ]
  %v.0.lcssa = phi <4 x float> [ %add, %for.cond.cleanup14.loopexit ], [ <float 0.000000e+00, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>, %for.cond.cleanup.thread ]
  %shift = shufflevector <4 x float> %v.0.lcssa, <4 x float> poison, <4 x i32> <i32 undef, i32 3, i32 undef, i32 undef>
  %3 = fsub <4 x float> %v.0.lcssa, %shift
  %sub40 = extractelement <4 x float> %3, i64 1
  %conv41 = fptosi float %sub40 to i32
  %add42 = add nsw i32 %d.0.lcssa, %conv41
  call void @llvm.lifetime.end.p0i8(i64 144, i8* nonnull %2) #3
  call void @llvm.lifetime.end.p0i8(i64 144, i8* nonnull %1) #3
  call void @llvm.lifetime.end.p0i8(i64 144, i8* nonnull %0) #3
  call void @llvm.lifetime.end.p0i8(i64 4, i8* nonnull %size.0.sroa_cast)
  ret i32 %add42

for.body15:                                       ; preds = %for.body15.preheader, %for.body15
  %v.076 = phi <4 x float> [ %add, %for.body15 ], [ <float 0.000000e+00, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>, %for.body15.preheader ]
  %i9.075 = phi i32 [ %add31, %for.body15 ], [ 0, %for.body15.preheader ]
  %d.074 = phi double [ %add34, %for.body15 ], [ 0.000000e+00, %for.body15.preheader ]
  %idxprom16 = zext i32 %i9.075 to i64
  %arrayidx17 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 %idxprom16
  %4 = load float, float* %arrayidx17, align 4, !tbaa !4
  %cmp18 = fcmp olt float %4, 0.000000e+00
  %mul22 = fmul float %4, -2.000000e+00
  %cond = select i1 %cmp18, float %mul22, float %4
  %5 = shufflevector <4 x float> %v.076, <4 x float> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %6 = insertelement <4 x float> <float poison, float 1.000000e+00, float poison, float 2.500000e-01>, float %cond, i64 0
  %vecinit29 = insertelement <4 x float> %6, float %4, i64 2
  %add = fadd <4 x float> %5, %vecinit29
  %7 = extractelement <4 x float> %add, i64 0
  %conv30 = fpext float %7 to double
  %add31 = add nuw nsw i32 %i9.075, 1
  %conv32 = sitofp i32 %add31 to double
  %mul33 = fmul double %conv32, %conv30
  %add34 = fadd double %d.074, %mul33
  %cmp12 = icmp ult i32 %add31, %mul
  br i1 %cmp12, label %for.body15, label %for.cond.cleanup14.loopexit, !llvm.loop !12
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
