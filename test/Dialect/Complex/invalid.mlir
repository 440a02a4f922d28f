// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%z: complex<f32>) {
  // expected-error @below {{'complex.bitcast' op casting bitwidths do not match}}
  %r = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{'complex.bitcast' op requires that either input or output has a complex type}}
  %r = complex.bitcast %x : f32 to i32
  return
}
