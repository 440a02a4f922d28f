; RUN: pyopt-spirv %s -o %t.spv
; RUN: pyopt-spirv -r %t.spv -S -o - | FileCheck %s
; RUN: %if spirv-val %{ spirv-val %t.spv %}

; The optimiser has merged the headers of two nested loops. Each keeps its own hints.

target triple = "spir64"

; CHECK: %[[START:[0-9]+]] = phi i32 [ 0, %entry ], [ 5, %after ]
; CHECK: %i = phi i32 [ %next, %header ], [ %[[START]], %[[OUTER:[0-9]+]] ]
; CHECK: br i1 %inner, label %header, label %{{[0-9]+}}, !llvm.loop ![[INNER_ID:[0-9]+]]
; CHECK: br i1 %outer, label %[[OUTER]], label %done, !llvm.loop ![[OUTER_ID:[0-9]+]]
define i32 @nest(i1 %inner, i1 %outer) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %header ], [ 5, %after ]
  %next = add i32 %i, 1
  br i1 %inner, label %header, label %after, !llvm.loop !0
after:
  br i1 %outer, label %header, label %done, !llvm.loop !1
done:
  ret i32 %next
}

; CHECK: ![[INNER_ID]] = distinct !{![[INNER_ID]], ![[COUNT:[0-9]+]]}
; CHECK: ![[OUTER_ID]] = distinct !{![[OUTER_ID]], ![[DISABLE:[0-9]+]]}
; CHECK: ![[COUNT]] = !{!"llvm.loop.unroll.count", i32 4}
; CHECK: ![[DISABLE]] = !{!"llvm.loop.unroll.disable"}
!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 4}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
