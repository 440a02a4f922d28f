; RUN: pyopt-spirv %s --spirv-ext=+all -o %t.spv --remarks 2> %t.remarks
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: pyopt-spirv -r %t.spv -S -o - | FileCheck %s

; A promise about dependencies never comes back stronger than it was made.

target triple = "spir64"

; The group holds %b only in the second loop, so the first promises nothing about it.
; CHECK: %marked = getelementptr i32, i32* %a, i64 %i, !llvm.index.group
; CHECK-NEXT: %unmarked = getelementptr i32, i32* %b, i64 %i{{$}}
; CHECK: %later = getelementptr i32, i32* %b, i64 %i, !llvm.index.group
define void @shared_group(i32* %a, i32* %b, i64 %i, i1 %more) {
  br label %first
first:
  %marked = getelementptr i32, i32* %a, i64 %i, !llvm.index.group !10
  %unmarked = getelementptr i32, i32* %b, i64 %i
  br i1 %more, label %first, label %second, !llvm.loop !0
second:
  %later = getelementptr i32, i32* %b, i64 %i, !llvm.index.group !10
  br i1 %more, label %second, label %done, !llvm.loop !1
done:
  ret void
}

; REMARK: an array has two safe lengths, and the shorter one holds
; CHECK: %any = getelementptr i32, i32* %a, i64 %i, !llvm.index.group ![[GROUP:[0-9]+]]
; CHECK: !{!"llvm.loop.parallel_access_indices", ![[GROUP]], i32 6}
define void @two_lengths(i32* %a, i64 %i, i1 %more) {
  br label %loop
loop:
  %any = getelementptr i32, i32* %a, i64 %i, !llvm.index.group !11
  %six = getelementptr i32, i32* %a, i64 0, !llvm.index.group !12
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.parallel_access_indices", !10}}
!1 = distinct !{!1, !{!"llvm.loop.parallel_access_indices", !10}}
!2 = distinct !{!2, !{!"llvm.loop.parallel_access_indices", !11}, !{!"llvm.loop.parallel_access_indices", !12, i32 6}}
!10 = distinct !{}
!11 = distinct !{}
!12 = distinct !{}
