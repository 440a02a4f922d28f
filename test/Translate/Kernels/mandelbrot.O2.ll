; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; RUN: llvm-dis-15 %t.khronos.bc -o - | grep "define spir_kernel"
; ModuleID = 'mandelbrot.cl'
source_filename = "mandelbrot.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent nofree norecurse nounwind
define dso_local spir_kernel void @mandelbrot(i32 addrspace(1)* nocapture noundef writeonly align 4 %out, i32 noundef %w, i32 noundef %limit) local_unnamed_addr #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
entry:
  %call = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %conv = trunc i64 %call to i32
  %call1 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #4
  %conv2 = trunc i64 %call1 to i32
  %conv3 = sitofp i32 %conv to float
  %mul = fmul float %conv3, 3.000000e+00
  %conv4 = sitofp i32 %w to float
  %div = fdiv float %mul, %conv4, !fpmath !8
  %sub = fadd float %div, -2.000000e+00
  %conv5 = sitofp i32 %conv2 to float
  %mul6 = fmul float %conv5, 3.000000e+00
  %div8 = fdiv float %mul6, %conv4, !fpmath !8
  %sub9 = fadd float %div8, -1.500000e+00
  %smax = tail call i32 @llvm.smax.i32(i32 %limit, i32 1)
  br label %do.body

do.body:                                          ; preds = %do.cond, %entry
  %0 = phi float [ 0.000000e+00, %entry ], [ %add.i, %do.cond ]
  %1 = phi float [ 0.000000e+00, %entry ], [ %4, %do.cond ]
  %k.0 = phi i32 [ 0, %entry ], [ %inc, %do.cond ]
  %2 = fneg float %1
  %neg.i = fmul float %1, %2
  %3 = tail call float @llvm.fmuladd.f32(float %0, float %0, float %neg.i)
  %add.i = fadd float %sub, %3
  %mul.i = fmul float %0, 2.000000e+00
  %4 = tail call float @llvm.fmuladd.f32(float %mul.i, float %1, float %sub9)
  %call11 = tail call spir_func float @_Z4fabsf(float noundef %add.i) #4
  %cmp = fcmp ogt float %call11, 2.000000e+00
  br i1 %cmp, label %do.end, label %lor.lhs.false

lor.lhs.false:                                    ; preds = %do.body
  %call14 = tail call spir_func float @_Z4fabsf(float noundef %4) #4
  %cmp15 = fcmp ogt float %call14, 2.000000e+00
  br i1 %cmp15, label %do.end, label %do.cond

do.cond:                                          ; preds = %lor.lhs.false
  %inc = add nuw nsw i32 %k.0, 1
  %cmp17 = icmp slt i32 %inc, %limit
  br i1 %cmp17, label %do.body, label %do.end, !llvm.loop !9

do.end:                                           ; preds = %do.body, %lor.lhs.false, %do.cond
  %k.1 = phi i32 [ %k.0, %do.body ], [ %k.0, %lor.lhs.false ], [ %smax, %do.cond ]
  %mul19 = mul nsw i32 %conv2, %w
  %add = add nsw i32 %mul19, %conv
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, i32 addrspace(1)* %out, i64 %idxprom
  store i32 %k.1, i32 addrspace(1)* %arrayidx, align 4, !tbaa !11
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func float @_Z4fabsf(float noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fmuladd.f32(float, float, float) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #3

attributes #0 = { convergent nofree norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { convergent nounwind readnone willreturn }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = !{i32 1, i32 0, i32 0}
!5 = !{!"none", !"none", !"none"}
!6 = !{!"int*", !"int", !"int"}
!7 = !{!"", !"", !""}
!8 = !{float 2.500000e+00}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.unroll.disable"}
!11 = !{!12, !12, i64 0}
!12 = !{!"int", !13, i64 0}
!13 = !{!"omnipotent char", !14, i64 0}
!14 = !{!"Simple C/C++ TBAA"}
