// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @forms
func.func @forms(%x: vector<3xf16>, %n: vector<3xi8>) {
  // CHECK: math.erfc %arg0 fastmath<afn> : vector<3xf16>
  %0 = math.erfc %x fastmath<afn> : vector<3xf16>
  // CHECK: math.copysign %arg0, %0 : vector<3xf16>
  %1 = math.copysign %x, %0 : vector<3xf16>
  // CHECK: math.fma %arg0, %0, %1 : vector<3xf16>
  %2 = math.fma %x, %0, %1 : vector<3xf16>
  // CHECK: math.clampf %arg0 to [%0, %1] fastmath<nnan> : vector<3xf16>
  %3 = math.clampf %x to [%0, %1] fastmath<nnan> : vector<3xf16>
  // CHECK: %sin, %cos = math.sincos %arg0 : vector<3xf16>
  %4:2 = math.sincos %x : vector<3xf16>
  // CHECK: math.fpowi %arg0, %arg1 : vector<3xf16>, vector<3xi8>
  %5 = math.fpowi %x, %n : vector<3xf16>, vector<3xi8>
  // CHECK: math.isnormal %arg0 : vector<3xf16>
  %6 = math.isnormal %x : vector<3xf16>
  // CHECK: math.cttz %arg1 : vector<3xi8>
  %7 = math.cttz %n : vector<3xi8>
  // CHECK: math.ipowi %arg1, %arg1 : vector<3xi8>
  %8 = math.ipowi %n, %n : vector<3xi8>
  return
}
