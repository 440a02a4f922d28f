// RUN: pyopt %s --test-affine-reify-value-bounds --split-input-file --verify-diagnostics -o %t

func.func @extremes(%x: index, %y: index) {
  %low = affine.min affine_map<()[x, y] -> (x, y)>()[%x, %y]
  %high = affine.max affine_map<()[x] -> (x + 1, 0)>()[%x]
  // expected-remark @below {{true}}
  "test.compare"(%low, %high) {cmp = "LT"} : (index, index) -> ()
  // expected-remark @below {{false}}
  "test.compare"(%low, %high) {cmp = "EQ"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%y, %high) {cmp = "LE"} : (index, index) -> ()
  return
}

// -----

func.func @digits(%second: index) {
  %hour, %minute, %rest = affine.delinearize_index %second into (24, 60, 60) : index, index, index
  %again = affine.linearize_index disjoint [%hour, %minute, %rest] by (24, 60, 60) : index
  // expected-remark @below {{true}}
  "test.compare"(%minute) {cmp = "LE", rhs_map = affine_map<() -> (59)>} : (index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%again) {cmp = "LT", rhs_map = affine_map<() -> (86400)>} : (index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%again, %second) {cmp = "EQ"} : (index, index) -> ()
  return
}

// -----

// Only integers make this hold: the counter is a multiple of 6.
func.func @counter(%n: index) {
  affine.for %at = 0 to affine_map<()[n] -> (n * 6)>()[%n] step 6 {
    // expected-remark @below {{true}}
    "test.compare"(%at, %n) {cmp = "LE", rhs_map = affine_map<(n) -> (n * 6 - 6)>} : (index, index) -> ()
  }
  return
}
