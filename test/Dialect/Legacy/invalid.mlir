// RUN: pyopt %s --split-input-file --verify-diagnostics

func @narrow_counter(%k: i32) {
  // expected-error@+1 {{operand #0 must be index, but got 'i32'}}
  scf.for %i = %k to %k step %k : i32 {
  }
  return
}

// -----

func @negative_step(%n: index) {
  // expected-error@+1 {{constant step operand must be positive}}
  scf.for %i = %n to %n step %back {
  }
  %back = constant -1 : index
  return
}

// -----

func @yields_nothing(%n: index) {
  // expected-error@+1 {{edge from Region #0 to Region #0: source has 0 operands, but target successor needs 1}}
  %r = scf.for %i = %n to %n step %n iter_args(%x = %n) -> index {
  }
  return
}

// -----

func @branch_type(%n: index, %c: i1) {
  // expected-error@+1 {{edge from Region #1 to parent results: source type #0 'i1' should match input type #0 'index'}}
  %r = scf.if %c -> index {
    scf.yield %n : index
  } else {
    scf.yield %c : i1
  }
  return
}

// -----

func @no_reduction(%n: index) {
  // expected-error@+1 {{expects number of results: 1 to be the same as number of reductions: 0}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {
  }
  return
}

// -----

func @lost_result(%n: index, %c: i1) {
  // expected-error@+1 {{same number of trailing operands of the 'before' block terminator and op results}}
  %r = scf.while : () -> index {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// -----

func @dim_of_scalar(%n: index) {
  // expected-error@+1 {{custom op 'std.dim' invalid kind of type specified}}
  %d = dim %n, 0 : index
  return
}

// -----

func @reduction_kind(%v: vector<2xi8>) {
  // expected-error@+1 {{unknown reduction kind: mean}}
  %r = vector.reduction "mean", %v : vector<2xi8> into i8
  return
}

// -----

func @permuted_copy(%m: memref<2x2xi8>) {
  // expected-error@+1 {{with a permutation cannot be upgraded}}
  linalg.copy(%m, %m) {inputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x2xi8>, memref<2x2xi8>
  return
}

// -----

// The first function decides, so the old names are unknown here.
func.func @today(%x: f32) {
  // expected-error@+1 {{custom op 'addf' is unknown}}
  %y = addf %x, %x : f32
  return
}
