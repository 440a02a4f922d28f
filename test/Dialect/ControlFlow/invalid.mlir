// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @missing_operand() {
  // expected-error@+1 {{branch has 0 operands for successor #0, but target block has 1}}
  cf.br ^end
^end(%x: index):
  return
}

// -----

func.func @operand_type(%c: i1) {
  // expected-error@+1 {{type mismatch for bb argument #0 of successor #1}}
  cf.cond_br %c, ^other, ^end(%c : i1)
^other:
  return
^end(%x: index):
  return
}

// -----

func.func @three_weights(%c: i1) {
  // expected-error@+1 {{number of branch weights to match number of successors: 3 vs 2}}
  cf.cond_br %c weights([1, 2, 3]), ^end, ^end
^end:
  return
}

// -----

func.func @weightless(%c: i1) {
  // expected-error@+1 {{branch weights cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^end, ^end
^end:
  return
}

// -----

func.func @float_flag(%x: f16) {
  // expected-error@+1 {{expected builtin.integer, but found 'f16'}}
  cf.switch %x : f16, [default: ^end]
^end:
  return
}

// -----

func.func @case_type(%key: i8) {
  // expected-error@+1 {{'flag' type ('i8') should match case value type ('i16')}}
  "cf.switch"(%key)[^end, ^end] <{case_operand_segments = array<i32: 0>,
      case_values = dense<1> : vector<1xi16>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^end:
  return
}

// -----

func.func @case_count(%key: i8) {
  // expected-error@+1 {{number of case values (2) should match number of case destinations (1)}}
  "cf.switch"(%key)[^end, ^end] <{case_operand_segments = array<i32: 0>,
      case_values = dense<[1, 2]> : vector<2xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^end:
  return
}
