// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @roundings
// CHECK-DAG: %[[EVEN:.*]] = arith.constant dense<[-0.000000e+00, 2.000000e+00]>
// CHECK-DAG: %[[AWAY:.*]] = arith.constant dense<[-1.000000e+00, 3.000000e+00]>
// CHECK: return %[[EVEN]], %[[AWAY]]
func.func @roundings() -> (vector<2xf32>, vector<2xf32>) {
  %halves = arith.constant dense<[-0.5, 2.5]> : vector<2xf32>
  %0 = math.roundeven %halves : vector<2xf32>
  %1 = math.round %halves : vector<2xf32>
  return %0, %1 : vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: @domains
// CHECK-DAG: %[[POLE:.*]] = arith.constant 0xFF800000 : f32
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0.000000e+00 : f32
// CHECK: %[[ROOT:.*]] = math.sqrt
// CHECK: return %[[POLE]], %[[ROOT]], %[[ZERO]]
func.func @domains() -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %negative = arith.constant -1.0 : f32
  %0 = math.log1p %negative : f32
  %1 = math.sqrt %negative : f32
  %2 = math.atan2 %zero, %zero : f32
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @integer_powers
// CHECK-DAG: %[[WRAPPED:.*]] = arith.constant -13 : i8
// CHECK: %[[UNDEFINED:.*]] = math.ipowi
// CHECK: return %[[WRAPPED]], %[[UNDEFINED]]
func.func @integer_powers() -> (i8, i8) {
  %zero = arith.constant 0 : i8
  %three = arith.constant 3 : i8
  %five = arith.constant 5 : i8
  %negative = arith.constant -2 : i8
  %0 = math.ipowi %three, %five : i8
  %1 = math.ipowi %zero, %negative : i8
  return %0, %1 : i8, i8
}
