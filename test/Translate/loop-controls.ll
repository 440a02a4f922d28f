; RUN: pyopt-spirv %s --spirv-ext=+all -o %t.spv --remarks 2> %t.remarks
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: pyopt-spirv -to-text %t.spv -o - | FileCheck %s
; RUN: pyopt-spirv -r %t.spv -S -o - | FileCheck %s --check-prefix=BACK
; RUN: %if spirv-val %{ spirv-val %t.spv %}

; What the target does not allow is dropped, and is not declared.
; RUN: pyopt-spirv %s --spirv-max-version=1.0 -spirv-text -o %t.spt --remarks 2> %t.remarks
; RUN: FileCheck %s --check-prefix=PLAIN-REMARK < %t.remarks
; RUN: FileCheck %s --check-prefix=PLAIN < %t.spt

target triple = "spir64"

; `ivdep.safelen` needs 1.1, and nothing here needs more.
; CHECK: 119734787 65792
; CHECK: Capability UnstructuredLoopControlsINTEL
; CHECK: Capability FPGALoopControlsINTEL
; CHECK-DAG: Name [[BODY:[0-9]+]] "body"
; CHECK-DAG: Name [[EXIT:[0-9]+]] "exit"
; PLAIN: 119734787 65536
; PLAIN-NOT: INTEL
; PLAIN: 4 LoopMerge {{[0-9]+ [0-9]+}} 2
; PLAIN-NOT: Loop

; A header that exits on true still merges at its exit. The count that `unroll.disable` overrides
; leaves no word behind.
; CHECK: 5 LoopMerge [[EXIT]] [[BODY]] 65538 7
; CHECK-NEXT: BranchConditional {{[0-9]+}} [[EXIT]] [[BODY]]
; REMARK: loop-controls.ll:38:3: remark: dropped 'llvm.loop.unroll.count': 'llvm.loop.unroll.disable' overrides it
; PLAIN-REMARK: remark: dropped 'llvm.loop.unroll.count': it needs SPIR-V 1.4
; PLAIN-REMARK: remark: dropped 'llvm.loop.ii.count': it needs --spirv-ext=+SPV_INTEL_fpga_loop_controls
; BACK: br label %header, !llvm.loop ![[CONTRADICTED:[0-9]+]]
define void @contradicted(i1 %done) {
  br label %header
header:
  br i1 %done, label %exit, label %body
body:
  br label %header, !llvm.loop !0
exit:
  ret void
}

; A repeated hint counts once, and does not shift the parameters after it.
; CHECK: 6 LoopMerge {{[0-9]+ [0-9]+}} 131080 3 9
; REMARK: remark: dropped 'llvm.loop.mustprogress': SPIR-V has no such loop control
; REMARK: remark: dropped 'llvm.loop.ivdep.safelen': the loop already has it, with 3
; PLAIN-REMARK: remark: dropped 'llvm.loop.ivdep.safelen': it needs SPIR-V 1.1
; BACK: label %again, label %out, !llvm.loop ![[REPEATED:[0-9]+]]
define void @repeated(i1 %more) {
  br label %again
again:
  br i1 %more, label %again, label %out, !llvm.loop !1
out:
  ret void
}

; CHECK-NOT: LoopMerge
; CHECK: 2 LoopControlINTEL 1
; CHECK-NEXT: 2 Branch
; PLAIN-REMARK: remark: dropped 'llvm.loop.unroll.enable': a loop whose header and latch branch unconditionally needs --spirv-ext=+SPV_INTEL_unstructured_loop_controls
; BACK: br label %top, !llvm.loop
define void @unstructured(i1 %done) {
  br label %top
top:
  br label %test
test:
  br i1 %done, label %out, label %bottom
bottom:
  br label %top, !llvm.loop !2
out:
  ret void
}

; CHECK-NOT: Loop
; REMARK: remark: dropped 'llvm.loop.unroll.enable': the branch does not close a natural loop
define void @irreducible(i1 %left) {
  br i1 %left, label %a, label %b
a:
  br label %b
b:
  br label %a, !llvm.loop !2
}

; BACK: ![[CONTRADICTED]] = distinct !{![[CONTRADICTED]], ![[DISABLE:[0-9]+]], ![[II:[0-9]+]]}
; BACK: ![[REPEATED]] = distinct !{![[REPEATED]], ![[SAFELEN:[0-9]+]], ![[CONCURRENCY:[0-9]+]]}
; BACK: ![[DISABLE]] = !{!"llvm.loop.unroll.disable"}
; BACK: ![[II]] = !{!"llvm.loop.ii.count", i32 7}
; BACK: ![[SAFELEN]] = !{!"llvm.loop.ivdep.safelen", i32 3}
; BACK: ![[CONCURRENCY]] = !{!"llvm.loop.max_concurrency.count", i32 9}
!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}, !{!"llvm.loop.unroll.disable"}, !{!"llvm.loop.ii.count", i32 7}}
!1 = distinct !{!1, !{!"llvm.loop.mustprogress"}, !3, !3, !4, !{!"llvm.loop.max_concurrency.count", i32 9}}
!2 = distinct !{!2, !{!"llvm.loop.unroll.enable"}}
!3 = !{!"llvm.loop.ivdep.safelen", i32 3}
!4 = !{!"llvm.loop.ivdep.safelen", i32 5}
