; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: %run-check 138942 %t.theirs.bc %t.ours.bc
; ModuleID = 'floats.cl'
source_filename = "floats.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func void @product(ptr noundef %0, ptr noundef %1, ptr noundef %2, i32 noundef %3) #0 {
  %5 = alloca ptr, align 8
  %6 = alloca ptr, align 8
  %7 = alloca ptr, align 8
  %8 = alloca i32, align 4
  %9 = alloca i32, align 4
  %10 = alloca i32, align 4
  %11 = alloca float, align 4
  %12 = alloca i32, align 4
  store ptr %0, ptr %5, align 8
  store ptr %1, ptr %6, align 8
  store ptr %2, ptr %7, align 8
  store i32 %3, ptr %8, align 4
  store i32 0, ptr %9, align 4
  br label %13

13:                                               ; preds = %66, %4
  %14 = load i32, ptr %9, align 4
  %15 = load i32, ptr %8, align 4
  %16 = icmp slt i32 %14, %15
  br i1 %16, label %17, label %69

17:                                               ; preds = %13
  store i32 0, ptr %10, align 4
  br label %18

18:                                               ; preds = %62, %17
  %19 = load i32, ptr %10, align 4
  %20 = load i32, ptr %8, align 4
  %21 = icmp slt i32 %19, %20
  br i1 %21, label %22, label %65

22:                                               ; preds = %18
  store float 0.000000e+00, ptr %11, align 4
  store i32 0, ptr %12, align 4
  br label %23

23:                                               ; preds = %49, %22
  %24 = load i32, ptr %12, align 4
  %25 = load i32, ptr %8, align 4
  %26 = icmp slt i32 %24, %25
  br i1 %26, label %27, label %52

27:                                               ; preds = %23
  %28 = load ptr, ptr %5, align 8
  %29 = load i32, ptr %9, align 4
  %30 = load i32, ptr %8, align 4
  %31 = mul nsw i32 %29, %30
  %32 = load i32, ptr %12, align 4
  %33 = add nsw i32 %31, %32
  %34 = sext i32 %33 to i64
  %35 = getelementptr inbounds float, ptr %28, i64 %34
  %36 = load float, ptr %35, align 4
  %37 = load ptr, ptr %6, align 8
  %38 = load i32, ptr %12, align 4
  %39 = load i32, ptr %8, align 4
  %40 = mul nsw i32 %38, %39
  %41 = load i32, ptr %10, align 4
  %42 = add nsw i32 %40, %41
  %43 = sext i32 %42 to i64
  %44 = getelementptr inbounds float, ptr %37, i64 %43
  %45 = load float, ptr %44, align 4
  %46 = fmul float %36, %45
  %47 = load float, ptr %11, align 4
  %48 = fadd float %47, %46
  store float %48, ptr %11, align 4
  br label %49

49:                                               ; preds = %27
  %50 = load i32, ptr %12, align 4
  %51 = add nsw i32 %50, 1
  store i32 %51, ptr %12, align 4
  br label %23, !llvm.loop !4

52:                                               ; preds = %23
  %53 = load float, ptr %11, align 4
  %54 = load ptr, ptr %7, align 8
  %55 = load i32, ptr %9, align 4
  %56 = load i32, ptr %8, align 4
  %57 = mul nsw i32 %55, %56
  %58 = load i32, ptr %10, align 4
  %59 = add nsw i32 %57, %58
  %60 = sext i32 %59 to i64
  %61 = getelementptr inbounds float, ptr %54, i64 %60
  store float %53, ptr %61, align 4
  br label %62

62:                                               ; preds = %52
  %63 = load i32, ptr %10, align 4
  %64 = add nsw i32 %63, 1
  store i32 %64, ptr %10, align 4
  br label %18

65:                                               ; preds = %18
  br label %66

66:                                               ; preds = %65
  %67 = load i32, ptr %9, align 4
  %68 = add nsw i32 %67, 1
  store i32 %68, ptr %9, align 4
  br label %13

69:                                               ; preds = %13
  ret void
}

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @check() #0 {
  %1 = alloca i32, align 4
  %2 = alloca i32, align 4
  %3 = alloca [36 x float], align 4
  %4 = alloca [36 x float], align 4
  %5 = alloca [36 x float], align 4
  %6 = alloca i32, align 4
  %7 = alloca <4 x float>, align 16
  %8 = alloca double, align 8
  %9 = alloca i32, align 4
  %10 = alloca float, align 4
  %11 = alloca <4 x float>, align 16
  store volatile i32 6, ptr %1, align 4
  %12 = load volatile i32, ptr %1, align 4
  store i32 %12, ptr %2, align 4
  store i32 0, ptr %6, align 4
  br label %13

13:                                               ; preds = %36, %0
  %14 = load i32, ptr %6, align 4
  %15 = load i32, ptr %2, align 4
  %16 = load i32, ptr %2, align 4
  %17 = mul nsw i32 %15, %16
  %18 = icmp slt i32 %14, %17
  br i1 %18, label %19, label %39

19:                                               ; preds = %13
  %20 = load i32, ptr %6, align 4
  %21 = srem i32 %20, 7
  %22 = sub nsw i32 %21, 3
  %23 = sitofp i32 %22 to float
  %24 = fmul float %23, 5.000000e-01
  %25 = load i32, ptr %6, align 4
  %26 = sext i32 %25 to i64
  %27 = getelementptr inbounds [36 x float], ptr %3, i64 0, i64 %26
  store float %24, ptr %27, align 4
  %28 = load i32, ptr %6, align 4
  %29 = mul i32 %28, 5
  %30 = urem i32 %29, 11
  %31 = uitofp i32 %30 to float
  %32 = fdiv float %31, 4.000000e+00, !fpmath !6
  %33 = load i32, ptr %6, align 4
  %34 = sext i32 %33 to i64
  %35 = getelementptr inbounds [36 x float], ptr %4, i64 0, i64 %34
  store float %32, ptr %35, align 4
  br label %36

36:                                               ; preds = %19
  %37 = load i32, ptr %6, align 4
  %38 = add nsw i32 %37, 1
  store i32 %38, ptr %6, align 4
  br label %13

39:                                               ; preds = %13
  %40 = getelementptr inbounds [36 x float], ptr %3, i64 0, i64 0
  %41 = getelementptr inbounds [36 x float], ptr %4, i64 0, i64 0
  %42 = getelementptr inbounds [36 x float], ptr %5, i64 0, i64 0
  %43 = load i32, ptr %2, align 4
  call spir_func void @product(ptr noundef %40, ptr noundef %41, ptr noundef %42, i32 noundef %43) #1
  store <4 x float> <float 0.000000e+00, float 1.000000e+00, float 2.000000e+00, float 3.000000e+00>, ptr %7, align 16
  store double 0.000000e+00, ptr %8, align 8
  store i32 0, ptr %9, align 4
  br label %44

44:                                               ; preds = %92, %39
  %45 = load i32, ptr %9, align 4
  %46 = load i32, ptr %2, align 4
  %47 = load i32, ptr %2, align 4
  %48 = mul nsw i32 %46, %47
  %49 = icmp slt i32 %45, %48
  br i1 %49, label %50, label %95

50:                                               ; preds = %44
  %51 = load i32, ptr %9, align 4
  %52 = sext i32 %51 to i64
  %53 = getelementptr inbounds [36 x float], ptr %5, i64 0, i64 %52
  %54 = load float, ptr %53, align 4
  %55 = fcmp olt float %54, 0.000000e+00
  br i1 %55, label %56, label %63

56:                                               ; preds = %50
  %57 = load i32, ptr %9, align 4
  %58 = sext i32 %57 to i64
  %59 = getelementptr inbounds [36 x float], ptr %5, i64 0, i64 %58
  %60 = load float, ptr %59, align 4
  %61 = fneg float %60
  %62 = fmul float %61, 2.000000e+00
  br label %68

63:                                               ; preds = %50
  %64 = load i32, ptr %9, align 4
  %65 = sext i32 %64 to i64
  %66 = getelementptr inbounds [36 x float], ptr %5, i64 0, i64 %65
  %67 = load float, ptr %66, align 4
  br label %68

68:                                               ; preds = %63, %56
  %69 = phi float [ %62, %56 ], [ %67, %63 ]
  store float %69, ptr %10, align 4
  %70 = load <4 x float>, ptr %7, align 16
  %71 = shufflevector <4 x float> %70, <4 x float> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %72 = load float, ptr %10, align 4
  %73 = insertelement <4 x float> undef, float %72, i32 0
  %74 = insertelement <4 x float> %73, float 1.000000e+00, i32 1
  %75 = load i32, ptr %9, align 4
  %76 = sext i32 %75 to i64
  %77 = getelementptr inbounds [36 x float], ptr %5, i64 0, i64 %76
  %78 = load float, ptr %77, align 4
  %79 = insertelement <4 x float> %74, float %78, i32 2
  %80 = insertelement <4 x float> %79, float 2.500000e-01, i32 3
  store <4 x float> %80, ptr %11, align 16
  %81 = load <4 x float>, ptr %11, align 16
  %82 = fadd <4 x float> %71, %81
  store <4 x float> %82, ptr %7, align 16
  %83 = load <4 x float>, ptr %7, align 16
  %84 = extractelement <4 x float> %83, i64 0
  %85 = fpext float %84 to double
  %86 = load i32, ptr %9, align 4
  %87 = add nsw i32 %86, 1
  %88 = sitofp i32 %87 to double
  %89 = fmul double %85, %88
  %90 = load double, ptr %8, align 8
  %91 = fadd double %90, %89
  store double %91, ptr %8, align 8
  br label %92

92:                                               ; preds = %68
  %93 = load i32, ptr %9, align 4
  %94 = add nsw i32 %93, 1
  store i32 %94, ptr %9, align 4
  br label %44, !llvm.loop !7

95:                                               ; preds = %44
  %96 = load double, ptr %8, align 8
  %97 = fmul double %96, 8.000000e+00
  %98 = fptosi double %97 to i32
  %99 = load <4 x float>, ptr %7, align 16
  %100 = extractelement <4 x float> %99, i64 1
  %101 = load <4 x float>, ptr %7, align 16
  %102 = extractelement <4 x float> %101, i64 3
  %103 = fsub float %100, %102
  %104 = fptosi float %103 to i32
  %105 = add nsw i32 %98, %104
  ret i32 %105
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
