// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @branches
func.func @branches(%ok: i1, %n: i16) -> i16 {
  // CHECK: cf.assert %arg0, "not \22ok\22"
  cf.assert %ok, "not \"ok\""
  // CHECK: cf.cond_br %arg0 weights([9, 1]), ^bb1, ^bb2(%arg1 : i16) {likely}
  cf.cond_br %ok weights([9, 1]), ^detour, ^end(%n : i16) {likely}
^detour:
  // CHECK: cf.br ^bb2(%arg1 : i16)
  cf.br ^end(%n : i16)
^end(%r: i16):
  return %r : i16
}

// CHECK-LABEL: @switches
func.func @switches(%key: i8, %x: f64) {
  // CHECK:      cf.switch %arg0 : i8, [
  // CHECK-NEXT:   default: ^bb1,
  // CHECK-NEXT:   3: ^bb2(%arg1, %arg0 : f64, i8),
  // CHECK-NEXT:   254: ^bb1
  // CHECK-NEXT: ] {dense}
  cf.switch %key : i8, [default: ^bare, 3: ^end(%x, %key : f64, i8), -2: ^bare] {dense}
^bare:
  // CHECK:      cf.switch %arg0 : i8, [
  // CHECK-NEXT:   default: ^bb2(%arg1, %arg0 : f64, i8)]
  cf.switch %key : i8, [default: ^end(%x, %key : f64, i8)]
^end(%y: f64, %k: i8):
  return
}
