; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-as-15 %s -o %t.bc && llvm-spirv-15 %t.bc -o %t.khronos.spv
; RUN: pyopt-spirv -r %t.khronos.spv -o %t.khronos.bc
; RUN: %run-check 138942 %t.theirs.bc %t.ours.bc %t.khronos.bc
; ModuleID = 'floats.cl'
source_filename = "floats.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func void @product(float* noundef %a, float* noundef %b, float* noundef %c, i32 noundef %n) #0 {
entry:
  %a.addr = alloca float*, align 8
  %b.addr = alloca float*, align 8
  %c.addr = alloca float*, align 8
  %n.addr = alloca i32, align 4
  %i = alloca i32, align 4
  %j = alloca i32, align 4
  %s = alloca float, align 4
  %k = alloca i32, align 4
  store float* %a, float** %a.addr, align 8
  store float* %b, float** %b.addr, align 8
  store float* %c, float** %c.addr, align 8
  store i32 %n, i32* %n.addr, align 4
  store i32 0, i32* %i, align 4
  br label %for.cond

for.cond:                                         ; preds = %for.inc20, %entry
  %0 = load i32, i32* %i, align 4
  %1 = load i32, i32* %n.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end22

for.body:                                         ; preds = %for.cond
  store i32 0, i32* %j, align 4
  br label %for.cond1

for.cond1:                                        ; preds = %for.inc17, %for.body
  %2 = load i32, i32* %j, align 4
  %3 = load i32, i32* %n.addr, align 4
  %cmp2 = icmp slt i32 %2, %3
  br i1 %cmp2, label %for.body3, label %for.end19

for.body3:                                        ; preds = %for.cond1
  store float 0.000000e+00, float* %s, align 4
  store i32 0, i32* %k, align 4
  br label %for.cond4

for.cond4:                                        ; preds = %for.inc, %for.body3
  %4 = load i32, i32* %k, align 4
  %5 = load i32, i32* %n.addr, align 4
  %cmp5 = icmp slt i32 %4, %5
  br i1 %cmp5, label %for.body6, label %for.end

for.body6:                                        ; preds = %for.cond4
  %6 = load float*, float** %a.addr, align 8
  %7 = load i32, i32* %i, align 4
  %8 = load i32, i32* %n.addr, align 4
  %mul = mul nsw i32 %7, %8
  %9 = load i32, i32* %k, align 4
  %add = add nsw i32 %mul, %9
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds float, float* %6, i64 %idxprom
  %10 = load float, float* %arrayidx, align 4
  %11 = load float*, float** %b.addr, align 8
  %12 = load i32, i32* %k, align 4
  %13 = load i32, i32* %n.addr, align 4
  %mul7 = mul nsw i32 %12, %13
  %14 = load i32, i32* %j, align 4
  %add8 = add nsw i32 %mul7, %14
  %idxprom9 = sext i32 %add8 to i64
  %arrayidx10 = getelementptr inbounds float, float* %11, i64 %idxprom9
  %15 = load float, float* %arrayidx10, align 4
  %mul11 = fmul float %10, %15
  %16 = load float, float* %s, align 4
  %add12 = fadd float %16, %mul11
  store float %add12, float* %s, align 4
  br label %for.inc

for.inc:                                          ; preds = %for.body6
  %17 = load i32, i32* %k, align 4
  %inc = add nsw i32 %17, 1
  store i32 %inc, i32* %k, align 4
  br label %for.cond4, !llvm.loop !4

for.end:                                          ; preds = %for.cond4
  %18 = load float, float* %s, align 4
  %19 = load float*, float** %c.addr, align 8
  %20 = load i32, i32* %i, align 4
  %21 = load i32, i32* %n.addr, align 4
  %mul13 = mul nsw i32 %20, %21
  %22 = load i32, i32* %j, align 4
  %add14 = add nsw i32 %mul13, %22
  %idxprom15 = sext i32 %add14 to i64
  %arrayidx16 = getelementptr inbounds float, float* %19, i64 %idxprom15
  store float %18, float* %arrayidx16, align 4
  br label %for.inc17

for.inc17:                                        ; preds = %for.end
  %23 = load i32, i32* %j, align 4
  %inc18 = add nsw i32 %23, 1
  store i32 %inc18, i32* %j, align 4
  br label %for.cond1

for.end19:                                        ; preds = %for.cond1
  br label %for.inc20

for.inc20:                                        ; preds = %for.end19
  %24 = load i32, i32* %i, align 4
  %inc21 = add nsw i32 %24, 1
  store i32 %inc21, i32* %i, align 4
  br label %for.cond

for.end22:                                        ; preds = %for.cond
  ret void
}

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @check() #0 {
entry:
  %size = alloca i32, align 4
  %n = alloca i32, align 4
  %a = alloca [36 x float], align 4
  %b = alloca [36 x float], align 4
  %c = alloca [36 x float], align 4
  %i = alloca i32, align 4
  %v = alloca <4 x float>, align 16
  %d = alloca double, align 8
  %i9 = alloca i32, align 4
  %x = alloca float, align 4
  %.compoundliteral = alloca <4 x float>, align 16
  store volatile i32 6, i32* %size, align 4
  %0 = load volatile i32, i32* %size, align 4
  store i32 %0, i32* %n, align 4
  store i32 0, i32* %i, align 4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %1 = load i32, i32* %i, align 4
  %2 = load i32, i32* %n, align 4
  %3 = load i32, i32* %n, align 4
  %mul = mul nsw i32 %2, %3
  %cmp = icmp slt i32 %1, %mul
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %4 = load i32, i32* %i, align 4
  %rem = srem i32 %4, 7
  %sub = sub nsw i32 %rem, 3
  %conv = sitofp i32 %sub to float
  %mul1 = fmul float %conv, 5.000000e-01
  %5 = load i32, i32* %i, align 4
  %idxprom = sext i32 %5 to i64
  %arrayidx = getelementptr inbounds [36 x float], [36 x float]* %a, i64 0, i64 %idxprom
  store float %mul1, float* %arrayidx, align 4
  %6 = load i32, i32* %i, align 4
  %mul2 = mul i32 %6, 5
  %rem3 = urem i32 %mul2, 11
  %conv4 = uitofp i32 %rem3 to float
  %div = fdiv float %conv4, 4.000000e+00, !fpmath !6
  %7 = load i32, i32* %i, align 4
  %idxprom5 = sext i32 %7 to i64
  %arrayidx6 = getelementptr inbounds [36 x float], [36 x float]* %b, i64 0, i64 %idxprom5
  store float %div, float* %arrayidx6, align 4
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %8 = load i32, i32* %i, align 4
  %inc = add nsw i32 %8, 1
  store i32 %inc, i32* %i, align 4
  br label %for.cond

for.end:                                          ; preds = %for.cond
  %arraydecay = getelementptr inbounds [36 x float], [36 x float]* %a, i64 0, i64 0
  %arraydecay7 = getelementptr inbounds [36 x float], [36 x float]* %b, i64 0, i64 0
  %arraydecay8 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 0
  %9 = load i32, i32* %n, align 4
  call spir_func void @product(float* noundef %arraydecay, float* noundef %arraydecay7, float* noundef %arraydecay8, i32 noundef %9) #1
  store <4 x float> <float 0.000000e+00, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>, <4 x float>* %v, align 16
  store double 0.000000e+00, double* %d, align 8
  store i32 0, i32* %i9, align 4
  br label %for.cond10

for.cond10:                                       ; preds = %for.inc34, %for.end
  %10 = load i32, i32* %i9, align 4
  %11 = load i32, i32* %n, align 4
  %12 = load i32, i32* %n, align 4
  %mul11 = mul nsw i32 %11, %12
  %cmp12 = icmp slt i32 %10, %mul11
  br i1 %cmp12, label %for.body14, label %for.end36

for.body14:                                       ; preds = %for.cond10
  %13 = load i32, i32* %i9, align 4
  %idxprom15 = sext i32 %13 to i64
  %arrayidx16 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 %idxprom15
  %14 = load float, float* %arrayidx16, align 4
  %cmp17 = fcmp olt float %14, 0.000000e+00
  br i1 %cmp17, label %cond.true, label %cond.false

cond.true:                                        ; preds = %for.body14
  %15 = load i32, i32* %i9, align 4
  %idxprom19 = sext i32 %15 to i64
  %arrayidx20 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 %idxprom19
  %16 = load float, float* %arrayidx20, align 4
  %fneg = fneg float %16
  %mul21 = fmul float %fneg, 2.000000e+00
  br label %cond.end

cond.false:                                       ; preds = %for.body14
  %17 = load i32, i32* %i9, align 4
  %idxprom22 = sext i32 %17 to i64
  %arrayidx23 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 %idxprom22
  %18 = load float, float* %arrayidx23, align 4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi float [ %mul21, %cond.true ], [ %18, %cond.false ]
  store float %cond, float* %x, align 4
  %19 = load <4 x float>, <4 x float>* %v, align 16
  %20 = shufflevector <4 x float> %19, <4 x float> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %21 = load float, float* %x, align 4
  %vecinit = insertelement <4 x float> undef, float %21, i32 0
  %vecinit24 = insertelement <4 x float> %vecinit, float 1.000000e+00, i32 1
  %22 = load i32, i32* %i9, align 4
  %idxprom25 = sext i32 %22 to i64
  %arrayidx26 = getelementptr inbounds [36 x float], [36 x float]* %c, i64 0, i64 %idxprom25
  %23 = load float, float* %arrayidx26, align 4
  %vecinit27 = insertelement <4 x float> %vecinit24, float %23, i32 2
  %vecinit28 = insertelement <4 x float> %vecinit27, float 2.500000e-01, i32 3
  store <4 x float> %vecinit28, <4 x float>* %.compoundliteral, align 16
  %24 = load <4 x float>, <4 x float>* %.compoundliteral, align 16
  %add = fadd <4 x float> %20, %24
  store <4 x float> %add, <4 x float>* %v, align 16
  %25 = load <4 x float>, <4 x float>* %v, align 16
  %26 = extractelement <4 x float> %25, i64 0
  %conv29 = fpext float %26 to double
  %27 = load i32, i32* %i9, align 4
  %add30 = add nsw i32 %27, 1
  %conv31 = sitofp i32 %add30 to double
  %mul32 = fmul double %conv29, %conv31
  %28 = load double, double* %d, align 8
  %add33 = fadd double %28, %mul32
  store double %add33, double* %d, align 8
  br label %for.inc34

for.inc34:                                        ; preds = %cond.end
  %29 = load i32, i32* %i9, align 4
  %inc35 = add nsw i32 %29, 1
  store i32 %inc35, i32* %i9, align 4
  br label %for.cond10, !llvm.loop !7

for.end36:                                        ; preds = %for.cond10
  %30 = load double, double* %d, align 8
  %mul37 = fmul double %30, 8.000000e+00
  %conv38 = fptosi double %mul37 to i32
  %31 = load <4 x float>, <4 x float>* %v, align 16
  %32 = extractelement <4 x float> %31, i64 1
  %33 = load <4 x float>, <4 x float>* %v, align 16
  %34 = extractelement <4 x float> %33, i64 3
  %sub39 = fsub float %32, %34
  %conv40 = fptosi float %sub39 to i32
  %add41 = add nsw i32 %conv38, %conv40
  ret i32 %add41
}

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { convergent }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"Debian clang version 15.0.6"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.unroll.count", i32 2}
!6 = !{float 2.500000e+00}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.unroll.disable"}
