; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: %run-check 311848524 %t.theirs.bc %t.ours.bc
; ModuleID = 'loops.cl'
source_filename = "loops.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @collatz(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  store i32 0, ptr %3, align 4
  br label %4

4:                                                ; preds = %18, %1
  %5 = load i32, ptr %2, align 4
  %6 = icmp ne i32 %5, 1
  br i1 %6, label %7, label %22

7:                                                ; preds = %4
  %8 = load i32, ptr %2, align 4
  %9 = and i32 %8, 1
  %10 = icmp ne i32 %9, 0
  br i1 %10, label %11, label %15

11:                                               ; preds = %7
  %12 = load i32, ptr %2, align 4
  %13 = mul i32 3, %12
  %14 = add i32 %13, 1
  br label %18

15:                                               ; preds = %7
  %16 = load i32, ptr %2, align 4
  %17 = udiv i32 %16, 2
  br label %18

18:                                               ; preds = %15, %11
  %19 = phi i32 [ %14, %11 ], [ %17, %15 ]
  store i32 %19, ptr %2, align 4
  %20 = load i32, ptr %3, align 4
  %21 = add i32 %20, 1
  store i32 %21, ptr %3, align 4
  br label %4, !llvm.loop !4

22:                                               ; preds = %4
  %23 = load i32, ptr %3, align 4
  ret i32 %23
}

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @mix_up(i32 noundef %0, i32 noundef %1) #0 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
  store i32 %1, ptr %4, align 4
  store i32 1, ptr %5, align 4
  br label %8

8:                                                ; preds = %38, %2
  %9 = load i32, ptr %5, align 4
  %10 = load i32, ptr %4, align 4
  %11 = icmp slt i32 %9, %10
  br i1 %11, label %12, label %41

12:                                               ; preds = %8
  %13 = load i32, ptr %5, align 4
  %14 = srem i32 %13, 7
  %15 = icmp eq i32 %14, 3
  br i1 %15, label %16, label %17

16:                                               ; preds = %12
  br label %38

17:                                               ; preds = %12
  store i32 0, ptr %6, align 4
  br label %18

18:                                               ; preds = %31, %17
  %19 = load i32, ptr %3, align 4
  %20 = load i32, ptr %5, align 4
  %21 = load i32, ptr %6, align 4
  %22 = add nsw i32 %20, %21
  %23 = call spir_func i32 @collatz(i32 noundef %22) #1
  %24 = xor i32 %19, %23
  %25 = mul i32 %24, 16777619
  store i32 %25, ptr %3, align 4
  %26 = load i32, ptr %3, align 4
  %27 = and i32 %26, 31
  %28 = icmp eq i32 %27, 5
  br i1 %28, label %29, label %30

29:                                               ; preds = %18
  br label %37

30:                                               ; preds = %18
  br label %31

31:                                               ; preds = %30
  %32 = load i32, ptr %6, align 4
  %33 = add nsw i32 %32, 1
  store i32 %33, ptr %6, align 4
  %34 = load i32, ptr %5, align 4
  %35 = srem i32 %34, 5
  %36 = icmp slt i32 %33, %35
  br i1 %36, label %18, label %37, !llvm.loop !6

37:                                               ; preds = %31, %29
  br label %38

38:                                               ; preds = %37, %16
  %39 = load i32, ptr %5, align 4
  %40 = add nsw i32 %39, 1
  store i32 %40, ptr %5, align 4
  br label %8, !llvm.loop !7

41:                                               ; preds = %8
  store i32 0, ptr %7, align 4
  br label %42

42:                                               ; preds = %53, %41
  %43 = load i32, ptr %7, align 4
  %44 = icmp slt i32 %43, 4
  br i1 %44, label %45, label %56

45:                                               ; preds = %42
  %46 = load i32, ptr %3, align 4
  %47 = load i32, ptr %7, align 4
  %48 = add nsw i32 %47, 3
  %49 = and i32 %48, 31
  %50 = lshr i32 %46, %49
  %51 = load i32, ptr %3, align 4
  %52 = add i32 %51, %50
  store i32 %52, ptr %3, align 4
  br label %53

53:                                               ; preds = %45
  %54 = load i32, ptr %7, align 4
  %55 = add nsw i32 %54, 1
  store i32 %55, ptr %7, align 4
  br label %42, !llvm.loop !9

56:                                               ; preds = %42
  %57 = load i32, ptr %3, align 4
  ret i32 %57
}

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func i32 @check() #0 {
  %1 = alloca i32, align 4
  store volatile i32 40, ptr %1, align 4
  %2 = load volatile i32, ptr %1, align 4
  %3 = call spir_func i32 @mix_up(i32 noundef -2128831035, i32 noundef %2) #1
  %4 = and i32 %3, 2147483647
  ret i32 %4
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
!5 = !{!"llvm.loop.unroll.disable"}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.unroll.count", i32 2}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.unroll.enable"}
