; RUN: pyopt-spirv %s -spirv-text -o - --remarks 2> %t.remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: pyopt-spirv %s --spirv-ext=+SPV_KHR_linkonce_odr -o %t.spv
; RUN: %if spirv-val %{ spirv-val %t.spv %}
; RUN: pyopt-spirv -r %t.spv -S -o - | FileCheck %s --check-prefix=BACK

target triple = "spir"

; An entry point can be neither called nor exported, so a kernel that is called gets a wrapper.
; CHECK: EntryPoint 6 {{[0-9]+}} "inner"
; CHECK: EntryPoint 6 {{[0-9]+}} "outer"
; CHECK: LinkageAttributes "needed" Import
; CHECK-NEXT: LinkageAttributes "shared" Export
; CHECK-NEXT: LinkageAttributes "inner" Export
; CHECK-NOT: LinkageAttributes
; REMARK: remark: dropped 'linkonce_odr': the linkage is Export

; BACK: define linkonce_odr spir_func void @shared()
; BACK: define internal spir_func void @copy()
; BACK: define spir_kernel void @inner()
; BACK: define spir_kernel void @outer()
; BACK: call spir_kernel void @inner()
; BACK-NOT: define
define linkonce_odr void @shared() {
  call void @needed()
  ret void
}

define available_externally void @copy() {
  ret void
}

define spir_kernel void @inner() {
  ret void
}

define spir_kernel void @outer() {
  call spir_kernel void @inner()
  ret void
}

declare void @needed()
