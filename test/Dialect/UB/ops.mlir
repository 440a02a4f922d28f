// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @forms
func.func @forms() {
  // CHECK: ub.poison : tensor<?xf16>
  %0 = ub.poison <#ub.poison> : tensor<?xf16>
  // CHECK: ub.unreachable {note}
  ub.unreachable {note}
}
