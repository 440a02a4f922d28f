// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @constant_type() {
  // expected-error@+1 {{failed to verify that all of {value, result} have same type}}
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i16
  return
}

// -----

func.func @signed_constant() {
  // expected-error@+1 {{integer return type must be signless}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @string_constant() {
  // expected-error@+1 {{value must be an integer, float, or elements attribute}}
  %0 = arith.constant "one" : i8
  return
}

// -----

func.func @scalable_constant() {
  // expected-error@+1 {{intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
  %0 = arith.constant dense<[4, 5]> : vector<[2]xi8>
  return
}

// -----

func.func @float_operand(%x: f16) {
  // expected-error@+1 {{operand #0 must be signless-integer-like, but got 'f16'}}
  %0 = arith.xori %x, %x : f16
  return
}

// -----

func.func @integer_operand(%x: i8) {
  // expected-error@+1 {{operand #0 must be floating-point-like, but got 'i8'}}
  %0 = arith.negf %x : i8
  return
}

// -----

func.func @mixed_types(%x: i8, %y: i9) {
  // expected-error@+1 {{requires the same type for all operands and results}}
  %0 = "arith.muli"(%x, %y) : (i8, i9) -> i8
  return
}

// -----

func.func @refined_result(%x: tensor<?xi8>) {
  // expected-error@+2 {{inferred type(s) 'tensor<?xi8>' are incompatible with return type(s) of operation 'tensor<3xi8>'}}
  // expected-error@+1 {{failed to infer returned types}}
  %0 = "arith.muli"(%x, %x) : (tensor<?xi8>, tensor<?xi8>) -> tensor<3xi8>
  return
}

// -----

func.func @carry_shape(%x: vector<3xi8>) {
  // expected-error@+1 {{if an operand is non-scalar, then all results must be non-scalar}}
  %0:2 = arith.addui_extended %x, %x : vector<3xi8>, i1
  return
}

// -----

func.func @predicate(%x: i8) {
  // expected-error@+1 {{expected string or keyword containing one of the following enum values for attribute 'predicate'}}
  %0 = arith.cmpi olt, %x, %x : i8
  return
}

// -----

func.func @comparison_shape(%x: vector<3xi8>) {
  // expected-error@+1 {{result type has i1 element type and same shape as operands}}
  %0 = "arith.cmpi"(%x, %x) <{predicate = 0}> : (vector<3xi8>, vector<3xi8>) -> i1
  return
}

// -----

func.func @select_shape(%c: vector<2xi1>, %x: vector<3xi8>) {
  // expected-error@+1 {{failed to verify that condition is signless i1 or has matching shape}}
  %0 = arith.select %c, %x, %x : vector<2xi1>, vector<3xi8>
  return
}

// -----

func.func @select_encoding(%c: tensor<3xi1>, %x: tensor<3xi8, "packed">) {
  // expected-error@+1 {{expected condition type to have the same shape as the result type}}
  %0 = arith.select %c, %x, %x : tensor<3xi1>, tensor<3xi8, "packed">
  return
}

// -----

func.func @narrowing_extension(%x: i8) {
  // expected-error@+1 {{operand type 'i8' and result type 'i7' are cast incompatible}}
  %0 = arith.extui %x : i8 to i7
  return
}

// -----

func.func @same_width(%x: f16) {
  // expected-error@+1 {{operand type 'f16' and result type 'bf16' are cast incompatible}}
  %0 = arith.truncf %x : f16 to bf16
  return
}

// -----

func.func @extended_index(%x: index) {
  // expected-error@+1 {{operand #0 must be signless-fixed-width-integer-like}}
  %0 = arith.extsi %x : index to i128
  return
}

// -----

func.func @no_index(%x: i8) {
  // expected-error@+1 {{are cast incompatible}}
  %0 = arith.index_cast %x : i8 to i16
  return
}

// -----

func.func @cast_shape(%x: vector<3xi8>) {
  // expected-error@+1 {{requires the same shape for all operands and results}}
  %0 = arith.sitofp %x : vector<3xi8> to vector<[3]xf32>
  return
}

// -----

func.func @cast_dimensions(%x: tensor<?xi8>) {
  // expected-error@+1 {{failed to verify that input and output have the same tensor dimensions}}
  %0 = arith.extsi %x : tensor<?xi8> to tensor<3xi16>
  return
}

// -----

func.func @bitcast_width(%x: i8) {
  // expected-error@+1 {{are cast incompatible}}
  %0 = arith.bitcast %x : i8 to f16
  return
}

// -----

func.func @unknown_flag(%x: f16) {
  // expected-error @below {{failed to parse Arith_FastMathAttr parameter}}
  // expected-error@+1 {{expected ::mlir::arith::FastMathFlags to be one of}}
  %0 = arith.negf %x fastmath<quick> : f16
  return
}
