// RUN: pyopt %s --test-affine-reify-value-bounds --split-input-file --verify-diagnostics -o %t

func.func @result_grows_slowly(%start: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c20 = arith.constant 20 : index
  %end = scf.for %at = %c0 to %c20 step %c3 iter_args(%count = %start) -> index {
    %is_hit = "test.flag"() : () -> i1
    %more = arith.addi %count, %c3 : index
    %next = arith.select %is_hit, %more, %count : index
    scf.yield %next : index
  }
  // expected-remark @below {{true}}
  "test.compare"(%end, %start) {cmp = "LE", rhs_map = affine_map<(x) -> (x + 21)>} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%end, %start) {cmp = "LE", rhs_map = affine_map<(x) -> (x + 20)>} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%end, %start) {cmp = "GE"} : (index, index) -> ()
  return
}

// -----

// Each carried value depends on all the others.
func.func @tangled(%x: index, %n: index) {
  %r:4 = scf.for %at = %x to %n step %n iter_args(%a = %x, %b = %x, %c = %x, %d = %x)
      -> (index, index, index, index) {
    %ab = arith.addi %a, %b : index
    %cd = arith.addi %c, %d : index
    %all = arith.addi %ab, %cd : index
    scf.yield %all, %all, %all, %all : index, index, index, index
  }
  // expected-error @below {{unknown}}
  "test.compare"(%r#0, %x) {cmp = "GE"} : (index, index) -> ()
  return
}

// -----

// A remainder says that its divisor is positive, but only where it is computed.
func.func @fact_of_one_branch(%x: index, %divisor: index, %is_safe: i1) {
  %c0 = arith.constant 0 : index
  %rest = scf.if %is_safe -> index {
    %mod = affine.apply affine_map<()[x, y] -> (x mod y)>()[%x, %divisor]
    scf.yield %mod : index
  } else {
    scf.yield %c0 : index
  }
  // expected-error @below {{unknown}}
  "test.compare"(%rest, %divisor) {cmp = "LT"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%rest, %c0) {cmp = "GE"} : (index, index) -> ()
  return
}

// -----

// A digit says that its number is in range, or else it is poison, which a select may pass over.
func.func @fact_of_poison(%x: index, %is_in_range: i1) {
  %c0 = arith.constant 0 : index
  %row, %column = affine.delinearize_index %x into (2, 5) : index, index
  %safe = arith.select %is_in_range, %row, %c0 : index
  // expected-error @below {{unknown}}
  "test.compare"(%x, %safe) {cmp = "LT", rhs_map = affine_map<(row) -> (row + 10)>} : (index, index) -> ()
  return
}
