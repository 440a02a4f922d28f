; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: %run-check 1429549492 %t.theirs.bc %t.ours.bc
; ModuleID = 'memory.cl'
source_filename = "memory.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.item = type { i8, i16, i64 }

@primes = dso_local local_unnamed_addr addrspace(2) constant [8 x i32] [i32 2, i32 3, i32 5, i32 7, i32 11, i32 13, i32 17, i32 19], align 4

; Function Attrs: argmemonly nofree noinline norecurse nosync nounwind
define dso_local spir_func void @sort_items(%struct.item* nocapture noundef %v, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %cmp41 = icmp sgt i32 %n, 1
  br i1 %cmp41, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %while.end, %entry
  ret void

for.body:                                         ; preds = %entry, %while.end
  %i.042 = phi i32 [ %inc, %while.end ], [ 1, %entry ]
  %idxprom = zext i32 %i.042 to i64
  %arrayidx = getelementptr inbounds %struct.item, %struct.item* %v, i64 %idxprom
  %0 = bitcast %struct.item* %arrayidx to i64*
  %1 = load i64, i64* %0, align 8
  %t.sroa.4.0..sroa_idx23 = getelementptr inbounds %struct.item, %struct.item* %v, i64 %idxprom, i32 2
  %t.sroa.4.0.copyload = load i64, i64* %t.sroa.4.0..sroa_idx23, align 8, !tbaa.struct !4
  br label %land.rhs

land.rhs:                                         ; preds = %for.body, %while.body
  %j.0.in39 = phi i32 [ %i.042, %for.body ], [ %j.040, %while.body ]
  %j.040 = add nsw i32 %j.0.in39, -1
  %idxprom2 = zext i32 %j.040 to i64
  %key = getelementptr inbounds %struct.item, %struct.item* %v, i64 %idxprom2, i32 2
  %2 = load i64, i64* %key, align 8, !tbaa !9
  %cmp5 = icmp sgt i64 %2, %t.sroa.4.0.copyload
  br i1 %cmp5, label %while.body, label %while.end

while.body:                                       ; preds = %land.rhs
  %idxprom6 = zext i32 %j.0.in39 to i64
  %3 = getelementptr inbounds %struct.item, %struct.item* %v, i64 %idxprom6, i32 0
  %4 = getelementptr inbounds %struct.item, %struct.item* %v, i64 %idxprom2, i32 0
  tail call void @llvm.memcpy.p0i8.p0i8.i64(i8* noundef nonnull align 8 dereferenceable(16) %3, i8* noundef nonnull align 8 dereferenceable(16) %4, i64 16, i1 false), !tbaa.struct !12
  %cmp1 = icmp sgt i32 %j.0.in39, 1
  br i1 %cmp1, label %land.rhs, label %while.end, !llvm.loop !15

while.end:                                        ; preds = %while.body, %land.rhs
  %j.0.in.lcssa = phi i32 [ 0, %while.body ], [ %j.0.in39, %land.rhs ]
  %idxprom11 = sext i32 %j.0.in.lcssa to i64
  %arrayidx12 = getelementptr inbounds %struct.item, %struct.item* %v, i64 %idxprom11
  %5 = bitcast %struct.item* %arrayidx12 to i64*
  store i64 %1, i64* %5, align 8
  %t.sroa.4.0..sroa_idx24 = getelementptr inbounds %struct.item, %struct.item* %v, i64 %idxprom11, i32 2
  store i64 %t.sroa.4.0.copyload, i64* %t.sroa.4.0..sroa_idx24, align 8, !tbaa.struct !4
  %inc = add nuw nsw i32 %i.042, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup
}

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: argmemonly mustprogress nocallback nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #2

; Function Attrs: argmemonly mustprogress nocallback nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: argmemonly convergent nofree norecurse nounwind
define dso_local spir_func i32 @check() local_unnamed_addr #3 {
entry:
  %seed = alloca i32, align 4
  %v = alloca [24 x %struct.item], align 8
  %count = alloca [4 x i32], align 4
  %seed.0.sroa_cast = bitcast i32* %seed to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* nonnull %seed.0.sroa_cast)
  store volatile i32 12345, i32* %seed, align 4, !tbaa !17
  %0 = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 0, i32 0
  call void @llvm.lifetime.start.p0i8(i64 384, i8* nonnull %0) #5
  %1 = bitcast [4 x i32]* %count to i8*
  call void @llvm.lifetime.start.p0i8(i64 16, i8* nonnull %1) #5
  call void @llvm.memset.p0i8.i64(i8* noundef nonnull align 4 dereferenceable(16) %1, i8 0, i64 16, i1 false)
  %seed.0.seed.0.seed.0. = load volatile i32, i32* %seed, align 4, !tbaa !17
  %conv = zext i32 %seed.0.seed.0.seed.0. to i64
  br label %for.body

for.cond.cleanup:                                 ; preds = %for.body
  %arraydecay = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 0
  call spir_func void @sort_items(%struct.item* noundef nonnull %arraydecay, i32 noundef 24)
  br label %for.body15

for.body:                                         ; preds = %entry, %for.body
  %i.0100 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %s.099 = phi i64 [ %conv, %entry ], [ %add, %for.body ]
  %mul = mul i64 %s.099, 6364136223846793005
  %add = add i64 %mul, 1442695040888963407
  %shr = lshr i64 %add, 56
  %conv2 = trunc i64 %shr to i8
  %idxprom = zext i32 %i.0100 to i64
  %tag = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 %idxprom, i32 0
  store i8 %conv2, i8* %tag, align 8, !tbaa !19
  %shr3 = lshr i64 %add, 33
  %conv4 = trunc i64 %shr3 to i16
  %w = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 %idxprom, i32 1
  store i16 %conv4, i16* %w, align 2, !tbaa !20
  %shr7 = ashr i64 %add, 20
  %key = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 %idxprom, i32 2
  store i64 %shr7, i64* %key, align 8, !tbaa !9
  %inc = add nuw nsw i32 %i.0100, 1
  %cmp = icmp ult i32 %i.0100, 23
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup14:                               ; preds = %for.inc60
  %shr63 = lshr i64 %h.2, 32
  %xor64 = xor i64 %shr63, %h.2
  %2 = trunc i64 %xor64 to i32
  %conv66 = and i32 %2, 2147483647
  call void @llvm.lifetime.end.p0i8(i64 16, i8* nonnull %1) #5
  call void @llvm.lifetime.end.p0i8(i64 384, i8* nonnull %0) #5
  call void @llvm.lifetime.end.p0i8(i64 4, i8* nonnull %seed.0.sroa_cast)
  ret i32 %conv66

for.body15:                                       ; preds = %for.cond.cleanup, %for.inc60
  %i10.0102 = phi i32 [ 0, %for.cond.cleanup ], [ %inc61, %for.inc60 ]
  %h.0101 = phi i64 [ 0, %for.cond.cleanup ], [ %h.2, %for.inc60 ]
  %idxprom16 = zext i32 %i10.0102 to i64
  %tag18 = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 %idxprom16, i32 0
  %3 = load i8, i8* %tag18, align 8, !tbaa !19
  %4 = and i8 %3, 3
  %idxprom20 = zext i8 %4 to i64
  %arrayidx21 = getelementptr inbounds [4 x i32], [4 x i32]* %count, i64 0, i64 %idxprom20
  %5 = load i32, i32* %arrayidx21, align 4, !tbaa !17
  %inc22 = add nsw i32 %5, 1
  store i32 %inc22, i32* %arrayidx21, align 4, !tbaa !17
  %trunc = trunc i8 %3 to i3
  switch i3 %trunc, label %sw.default [
    i3 0, label %sw.bb
    i3 1, label %sw.bb37
    i3 -4, label %sw.bb41
    i3 -2, label %sw.bb49
  ]

sw.bb:                                            ; preds = %for.body15
  %w30 = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 %idxprom16, i32 1
  %6 = load i16, i16* %w30, align 2, !tbaa !20
  %conv31 = sext i16 %6 to i32
  %and32 = and i32 %i10.0102, 7
  %idxprom33 = zext i32 %and32 to i64
  %arrayidx34 = getelementptr inbounds [8 x i32], [8 x i32] addrspace(2)* @primes, i64 0, i64 %idxprom33
  %7 = load i32, i32 addrspace(2)* %arrayidx34, align 4, !tbaa !17
  %div = sdiv i32 %conv31, %7
  %conv35 = sext i32 %div to i64
  %add36 = add i64 %h.0101, %conv35
  br label %for.inc60

sw.bb37:                                          ; preds = %for.body15
  %key40 = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 %idxprom16, i32 2
  %8 = load i64, i64* %key40, align 8, !tbaa !9
  %xor = xor i64 %8, %h.0101
  br label %sw.bb41

sw.bb41:                                          ; preds = %for.body15, %sw.bb37
  %h.1 = phi i64 [ %h.0101, %for.body15 ], [ %xor, %sw.bb37 ]
  %mul42 = mul i64 %h.1, 31
  %rem98 = srem i8 %3, 5
  %conv47 = sext i8 %rem98 to i64
  %add48 = add i64 %mul42, %conv47
  br label %for.inc60

sw.bb49:                                          ; preds = %for.body15
  %w52 = getelementptr inbounds [24 x %struct.item], [24 x %struct.item]* %v, i64 0, i64 %idxprom16, i32 1
  %9 = load i16, i16* %w52, align 2, !tbaa !20
  %conv53 = zext i16 %9 to i64
  %sub = sub i64 %h.0101, %conv53
  br label %for.inc60

sw.default:                                       ; preds = %for.body15
  %mul54 = mul i64 %h.0101, 3
  %and55 = and i32 %i10.0102, 3
  %idxprom56 = zext i32 %and55 to i64
  %arrayidx57 = getelementptr inbounds [4 x i32], [4 x i32]* %count, i64 0, i64 %idxprom56
  %10 = load i32, i32* %arrayidx57, align 4, !tbaa !17
  %conv58 = sext i32 %10 to i64
  %add59 = add i64 %mul54, %conv58
  br label %for.inc60

for.inc60:                                        ; preds = %sw.bb, %sw.bb41, %sw.bb49, %sw.default
  %h.2 = phi i64 [ %add59, %sw.default ], [ %sub, %sw.bb49 ], [ %add48, %sw.bb41 ], [ %add36, %sw.bb ]
  %inc61 = add nuw nsw i32 %i10.0102, 1
  %cmp12 = icmp ult i32 %i10.0102, 23
  br i1 %cmp12, label %for.body15, label %for.cond.cleanup14
}

; Function Attrs: argmemonly mustprogress nocallback nofree nounwind willreturn writeonly
declare void @llvm.memset.p0i8.i64(i8* nocapture writeonly, i8, i64, i1 immarg) #4

attributes #0 = { argmemonly nofree noinline norecurse nosync nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { argmemonly mustprogress nocallback nofree nosync nounwind willreturn }
attributes #2 = { argmemonly mustprogress nocallback nofree nounwind willreturn }
attributes #3 = { argmemonly convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { argmemonly mustprogress nocallback nofree nounwind willreturn writeonly }
attributes #5 = { nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = !{i64 0, i64 8, !5}
!5 = !{!6, !6, i64 0}
!6 = !{!"long", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !6, i64 8}
!10 = !{!"", !7, i64 0, !11, i64 2, !6, i64 8}
!11 = !{!"short", !7, i64 0}
!12 = !{i64 0, i64 1, !13, i64 2, i64 2, !14, i64 8, i64 8, !5}
!13 = !{!7, !7, i64 0}
!14 = !{!11, !11, i64 0}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.unroll.disable"}
!17 = !{!18, !18, i64 0}
!18 = !{!"int", !7, i64 0}
!19 = !{!10, !7, i64 0}
!20 = !{!10, !11, i64 2}
