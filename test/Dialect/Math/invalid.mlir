// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @integer_root(%x: i8) {
  // expected-error@+1 {{operand #0 must be floating-point-like, but got 'i8'}}
  %0 = math.sqrt %x : i8
  return
}

// -----

func.func @float_bits(%x: f32) {
  // expected-error@+1 {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = math.ctpop %x : f32
  return
}

// -----

func.func @exponent_shape(%x: vector<2xf32>, %n: i8) {
  // expected-error@+1 {{requires the same shape for all operands and results}}
  %0 = math.fpowi %x, %n : vector<2xf32>, i8
  return
}

// -----

func.func @class_shape(%x: vector<2xf32>) {
  // expected-error@+1 {{result type has i1 element type and same shape as operands}}
  %0 = "math.isnan"(%x) : (vector<2xf32>) -> i1
  return
}
