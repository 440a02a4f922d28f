// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @one_for_each_type
// CHECK-DAG: %[[BYTE:.*]] = ub.poison : i8
// CHECK-DAG: %[[HALF:.*]] = ub.poison : f16
// CHECK: return %[[BYTE]], %[[BYTE]], %[[HALF]]
func.func @one_for_each_type() -> (i8, i8, f16) {
  %0 = ub.poison : i8
  %1 = ub.poison : i8
  %2 = arith.uitofp %1 : i8 to f16
  return %0, %1, %2 : i8, i8, f16
}
