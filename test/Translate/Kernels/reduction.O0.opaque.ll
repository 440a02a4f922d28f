; RUN: pyopt-spirv %s -o %t.spv && spirv-val %t.spv
; RUN: llvm-spirv-15 -r %t.spv -o %t.theirs.bc && pyopt-spirv -r %t.spv -o %t.ours.bc
; RUN: llvm-dis-15 %t.ours.bc -o - | grep "define spir_kernel"
; ModuleID = 'reduction.cl'
source_filename = "reduction.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @reduction(ptr addrspace(1) noundef align 4 %0, ptr addrspace(1) noundef align 4 %1, ptr addrspace(3) noundef align 4 %2, i32 noundef %3) #0 !kernel_arg_addr_space !4 !kernel_arg_access_qual !5 !kernel_arg_type !6 !kernel_arg_base_type !6 !kernel_arg_type_qual !7 {
  %5 = alloca ptr addrspace(1), align 8
  %6 = alloca ptr addrspace(1), align 8
  %7 = alloca ptr addrspace(3), align 8
  %8 = alloca i32, align 4
  %9 = alloca i64, align 8
  %10 = alloca i64, align 8
  %11 = alloca float, align 4
  %12 = alloca i64, align 8
  %13 = alloca i64, align 8
  store ptr addrspace(1) %0, ptr %5, align 8
  store ptr addrspace(1) %1, ptr %6, align 8
  store ptr addrspace(3) %2, ptr %7, align 8
  store i32 %3, ptr %8, align 4
  %14 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  store i64 %14, ptr %9, align 8
  %15 = call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #3
  store i64 %15, ptr %10, align 8
  store float 0.000000e+00, ptr %11, align 4
  %16 = load i64, ptr %9, align 8
  store i64 %16, ptr %12, align 8
  br label %17

17:                                               ; preds = %29, %4
  %18 = load i64, ptr %12, align 8
  %19 = load i32, ptr %8, align 4
  %20 = zext i32 %19 to i64
  %21 = icmp ult i64 %18, %20
  br i1 %21, label %22, label %33

22:                                               ; preds = %17
  %23 = load ptr addrspace(1), ptr %5, align 8
  %24 = load i64, ptr %12, align 8
  %25 = getelementptr inbounds float, ptr addrspace(1) %23, i64 %24
  %26 = load float, ptr addrspace(1) %25, align 4
  %27 = load float, ptr %11, align 4
  %28 = fadd float %27, %26
  store float %28, ptr %11, align 4
  br label %29

29:                                               ; preds = %22
  %30 = call spir_func i64 @_Z15get_global_sizej(i32 noundef 0) #3
  %31 = load i64, ptr %12, align 8
  %32 = add i64 %31, %30
  store i64 %32, ptr %12, align 8
  br label %17

33:                                               ; preds = %17
  %34 = load float, ptr %11, align 4
  %35 = load ptr addrspace(3), ptr %7, align 8
  %36 = load i64, ptr %10, align 8
  %37 = getelementptr inbounds float, ptr addrspace(3) %35, i64 %36
  store float %34, ptr addrspace(3) %37, align 4
  call spir_func void @_Z7barrierj(i32 noundef 1) #4
  %38 = call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #3
  %39 = udiv i64 %38, 2
  store i64 %39, ptr %13, align 8
  br label %40

40:                                               ; preds = %60, %33
  %41 = load i64, ptr %13, align 8
  %42 = icmp ugt i64 %41, 0
  br i1 %42, label %43, label %63

43:                                               ; preds = %40
  %44 = load i64, ptr %10, align 8
  %45 = load i64, ptr %13, align 8
  %46 = icmp ult i64 %44, %45
  br i1 %46, label %47, label %59

47:                                               ; preds = %43
  %48 = load ptr addrspace(3), ptr %7, align 8
  %49 = load i64, ptr %10, align 8
  %50 = load i64, ptr %13, align 8
  %51 = add i64 %49, %50
  %52 = getelementptr inbounds float, ptr addrspace(3) %48, i64 %51
  %53 = load float, ptr addrspace(3) %52, align 4
  %54 = load ptr addrspace(3), ptr %7, align 8
  %55 = load i64, ptr %10, align 8
  %56 = getelementptr inbounds float, ptr addrspace(3) %54, i64 %55
  %57 = load float, ptr addrspace(3) %56, align 4
  %58 = fadd float %57, %53
  store float %58, ptr addrspace(3) %56, align 4
  br label %59

59:                                               ; preds = %47, %43
  call spir_func void @_Z7barrierj(i32 noundef 1) #4
  br label %60

60:                                               ; preds = %59
  %61 = load i64, ptr %13, align 8
  %62 = lshr i64 %61, 1
  store i64 %62, ptr %13, align 8
  br label %40

63:                                               ; preds = %40
  %64 = load i64, ptr %10, align 8
  %65 = icmp eq i64 %64, 0
  br i1 %65, label %66, label %73

66:                                               ; preds = %63
  %67 = load ptr addrspace(3), ptr %7, align 8
  %68 = getelementptr inbounds float, ptr addrspace(3) %67, i64 0
  %69 = load float, ptr addrspace(3) %68, align 4
  %70 = load ptr addrspace(1), ptr %6, align 8
  %71 = call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #3
  %72 = getelementptr inbounds float, ptr addrspace(1) %70, i64 %71
  store float %69, ptr addrspace(1) %72, align 4
  br label %73

73:                                               ; preds = %66, %63
  ret void
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #1

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) #1

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z15get_global_sizej(i32 noundef) #1

; Function Attrs: convergent
declare dso_local spir_func void @_Z7barrierj(i32 noundef) #2

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) #1

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) #1

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { convergent }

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
