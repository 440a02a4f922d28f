// REQUIRES: llvm-as-22
// RUN: pyopt-translate -mlir-to-llvmir %s -o %t.ll && llvm-as-22 %t.ll -o %t.bc
// RUN: FileCheck %s < %t.ll
// RUN: echo 'func.func private @f()' | not pyopt-translate --mlir-to-llvmir 2>&1 | \
// RUN:   FileCheck %s --check-prefix=UNLOWERED

// UNLOWERED: <stdin>:1:1: error: 'func.func' op cannot be translated to LLVM IR: {{.*}}--lower-to-llvm

// CHECK:      define i32 @twice(i32 %0) {
// CHECK-NEXT:   %2 = mul nsw i32 %0, 2
// CHECK-NEXT:   ret i32 %2
llvm.func @twice(%x: i32) -> i32 {
  %two = llvm.mlir.constant(2 : i32) : i32
  %product = llvm.mul %x, %two overflow<nsw> : i32
  llvm.return %product : i32
}
