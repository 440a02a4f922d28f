; Opaque pointers get their pointees from their uses, and the arrays of `ivdep` are seen through
; the casts that this takes. The syntax is that of recent versions of LLVM.
; RUN: pyopt-spirv %s --spirv-ext=+SPV_INTEL_fpga_loop_controls -o %t.spv
; RUN: pyopt-spirv -to-text %t.spv -o - | FileCheck %s --check-prefix=SPIRV
; RUN: pyopt-spirv -r %t.spv -S -o - | FileCheck %s

target triple = "spirv64-unknown-unknown"

; SPIRV: Name [[SLOT:[0-9]+]] "slot"
; SPIRV: LoopMerge {{[0-9]+ [0-9]+}} 17039360 1 [[SLOT]] 8 4294967295 4294967295 1 1 4294967295 4294967295

; CHECK: define spir_kernel void @fill(<2 x i32> addrspace(1)* %out, i8 addrspace(1)* %in, i32 %n)
; CHECK: %base = load i8 addrspace(1)*, i8 addrspace(1)** %slot
; CHECK: [[CAST:%[0-9]+]] = bitcast i8 addrspace(1)* %base to float addrspace(1)*
; CHECK: %at = getelementptr inbounds float, float addrspace(1)* [[CAST]], i64 %wide, !llvm.index.group ![[GROUP:[0-9]+]]
; CHECK: !{!"llvm.loop.parallel_access_indices", ![[GROUP]], i32 8}
; CHECK: !{!"llvm.loop.intel.loopcount_max", i64 4294967297}
define spir_kernel void @fill(ptr addrspace(1) captures(none) %out, ptr addrspace(1) %in, i32 range(i32 0, 9) %n) #0 {
  %slot = alloca ptr addrspace(1)
  call void @llvm.lifetime.start.p0(ptr %slot)
  store ptr addrspace(1) %in, ptr %slot
  store <2 x i32> splat (i32 3), ptr addrspace(1) %out
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %base = load ptr addrspace(1), ptr %slot
  %wide = zext nneg i32 %i to i64
  %at = getelementptr inbounds nuw float, ptr addrspace(1) %base, i64 %wide, !llvm.index.group !1
  store float 1.0, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp samesign ult i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none))

attributes #0 = { nounwind memory(argmem: readwrite) "frame-pointer"="all" }

!0 = distinct !{!0, !2, !3}
!1 = distinct !{}
!2 = !{!"llvm.loop.parallel_access_indices", !1, i32 8}
!3 = !{!"llvm.loop.intel.loopcount_max", i64 4294967297}
