// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @not_poison() {
  // expected-error@+1 {{invalid kind of attribute specified}}
  %0 = ub.poison <3> : i8
  return
}

// -----

func.func @not_last() {
  // expected-error@+1 {{must be the last operation in the parent block}}
  ub.unreachable
  return
}
