// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @parts(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: f32, [[V1:%[-a-zA-Z0-9_$.]+]]: f32, [[V2:%[-a-zA-Z0-9_$.]+]]: complex<f32>, [[V3:%[-a-zA-Z0-9_$.]+]]: i64) -> (f32, f32, f32, complex<f32>, complex<f32>, f64, complex<f32>, i64) {
// CHECK-NEXT:   [[V4:%[-a-zA-Z0-9_$.]+]] = arith.constant 2.500000e+00 : f32
// CHECK-NEXT:   [[V5:%[-a-zA-Z0-9_$.]+]] = arith.negf [[V1]] : f32
// CHECK-NEXT:   [[V6:%[-a-zA-Z0-9_$.]+]] = arith.bitcast [[V3]] : i64 to f64
// CHECK-NEXT:   [[V7:%[-a-zA-Z0-9_$.]+]] = complex.bitcast [[V3]] : i64 to complex<f32>
// CHECK-NEXT:   [[V8:%[-a-zA-Z0-9_$.]+]] = complex.bitcast [[V2]] : complex<f32> to i64
// CHECK-NEXT:   return [[V0]], [[V4]], [[V5]], [[V2]], [[V2]], [[V6]], [[V7]], [[V8]] : f32, f32, f32, complex<f32>, complex<f32>, f64, complex<f32>, i64
// CHECK-NEXT: }
func.func @parts(%a: f32, %b: f32, %z: complex<f32>, %i: i64) -> (f32, f32, f32, complex<f32>, complex<f32>, f64, complex<f32>, i64) {
  %w = complex.create %a, %b : complex<f32>
  %k = complex.constant [1.5 : f32, 2.5 : f32] : complex<f32>
  %0 = complex.re %w : complex<f32>
  %1 = complex.im %k : complex<f32>
  %n = complex.neg %w : complex<f32>
  %2 = complex.im %n : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %3 = complex.create %re, %im : complex<f32>
  %c = complex.conj %z : complex<f32>
  %4 = complex.conj %c : complex<f32>
  %bits = complex.bitcast %i : i64 to complex<f32>
  %5 = complex.bitcast %bits : complex<f32> to f64
  %f = arith.bitcast %i : i64 to f64
  %6 = complex.bitcast %f : f64 to complex<f32>
  %g = complex.bitcast %z : complex<f32> to f64
  %7 = arith.bitcast %g : f64 to i64
  return %0, %1, %2, %3, %4, %5, %6, %7 : f32, f32, f32, complex<f32>, complex<f32>, f64, complex<f32>, i64
}

// Each of these would change the result for some operand: -0, an infinity, or by rounding.
// CHECK-LABEL: func.func @inexact(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: complex<f32>, [[V1:%[-a-zA-Z0-9_$.]+]]: complex<f32>) -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
// CHECK-NEXT:   [[V2:%[-a-zA-Z0-9_$.]+]] = complex.constant [0.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT:   [[V3:%[-a-zA-Z0-9_$.]+]] = complex.constant [1.000000e+00 : f32, 0.000000e+00 : f32] : complex<f32>
// CHECK-NEXT:   [[V4:%[-a-zA-Z0-9_$.]+]] = complex.add [[V0]], [[V2]] : complex<f32>
// CHECK-NEXT:   [[V5:%[-a-zA-Z0-9_$.]+]] = complex.mul [[V0]], [[V3]] : complex<f32>
// CHECK-NEXT:   [[V6:%[-a-zA-Z0-9_$.]+]] = complex.add [[V0]], [[V1]] : complex<f32>
// CHECK-NEXT:   [[V7:%[-a-zA-Z0-9_$.]+]] = complex.sub [[V6]], [[V1]] : complex<f32>
// CHECK-NEXT:   [[V8:%[-a-zA-Z0-9_$.]+]] = complex.log [[V0]] : complex<f32>
// CHECK-NEXT:   [[V9:%[-a-zA-Z0-9_$.]+]] = complex.exp [[V8]] : complex<f32>
// CHECK-NEXT:   [[V10:%[-a-zA-Z0-9_$.]+]] = complex.exp [[V0]] fastmath<fast> : complex<f32>
// CHECK-NEXT:   [[V11:%[-a-zA-Z0-9_$.]+]] = complex.log [[V10]] fastmath<fast> : complex<f32>
// CHECK-NEXT:   return [[V4]], [[V5]], [[V7]], [[V9]], [[V11]] : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>
// CHECK-NEXT: }
func.func @inexact(%a: complex<f32>, %b: complex<f32>)
    -> (complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.add %a, %zero : complex<f32>
  %1 = complex.mul %a, %one : complex<f32>
  %sum = complex.add %a, %b : complex<f32>
  %2 = complex.sub %sum, %b : complex<f32>
  %log = complex.log %a : complex<f32>
  %3 = complex.exp %log : complex<f32>
  %exp = complex.exp %a fastmath<fast> : complex<f32>
  %4 = complex.log %exp fastmath<fast> : complex<f32>
  return %0, %1, %2, %3, %4 : complex<f32>, complex<f32>, complex<f32>, complex<f32>, complex<f32>
}

// CHECK-LABEL: func.func @allowed(
// CHECK-SAME: [[V0:%[-a-zA-Z0-9_$.]+]]: complex<f32>, [[V1:%[-a-zA-Z0-9_$.]+]]: complex<f32>) -> complex<f32> {
// CHECK-NEXT:   return [[V0]] : complex<f32>
// CHECK-NEXT: }
func.func @allowed(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %minus = complex.constant [-0.0 : f32, -0.0 : f32] : complex<f32>
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %0 = complex.sub %a, %zero : complex<f32>
  %1 = complex.add %0, %minus : complex<f32>
  %2 = complex.add %1, %zero fastmath<nsz> : complex<f32>
  %3 = complex.mul %2, %one fastmath<fast> : complex<f32>
  %4 = complex.div %3, %one fastmath<fast> : complex<f32>
  %5 = complex.sub %4, %b : complex<f32>
  %6 = complex.add %b, %5 fastmath<fast> : complex<f32>
  %7 = complex.add %6, %b : complex<f32>
  %8 = complex.sub %7, %b fastmath<fast> : complex<f32>
  %9 = complex.log %8 : complex<f32>
  %10 = complex.exp %9 fastmath<fast> : complex<f32>
  return %10 : complex<f32>
}
