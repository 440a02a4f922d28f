// RUN: pyopt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// CHECK-LABEL: @fresh_variables
// CHECK-NEXT:    %[[U:.*]] = llvm.mlir.undef : f64
// CHECK-NEXT:    return %[[U]], %[[U]]
func.func @fresh_variables() -> (f64, f64) {
  %a = llvm.mlir.undef : f64
  %b = llvm.mlir.undef : f64
  %unused = llvm.mlir.undef : !llvm.ptr
  return %a, %b : f64, f64
}

// -----

// expected-error@+1 {{must be LLVM dialect-compatible type, but got 'index'}}
%i = llvm.mlir.undef : index
