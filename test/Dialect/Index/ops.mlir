// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @forms
func.func @forms(%n: index) {
  // CHECK: %idx-6 = index.constant -6
  %0 = index.constant -6
  // CHECK: %false = index.bool.constant false
  %1 = index.bool.constant false
  // CHECK: index.floordivs %arg0, %idx-6 {note}
  %2 = index.floordivs %n, %0 {note}
  // CHECK: index.cmp uge(%arg0, %idx-6)
  %3 = index.cmp uge(%n, %0)
  // CHECK: index.castu %arg0 : index to ui8
  %4 = index.castu %n : index to ui8
  // CHECK: index.sizeof
  %5 = index.sizeof
  return
}
