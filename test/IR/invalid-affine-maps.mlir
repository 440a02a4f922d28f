// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{non-affine expression: at least one of the multiply operands has to be either a constant or symbolic}}
#map = affine_map<(i, j) -> (i * j)>

// -----

// expected-error @below {{non-affine expression: right operand of mod has to be either a constant or symbolic}}
#map = affine_map<(i, j) -> (i mod j)>

// -----

// expected-error @below {{redefinition of identifier 'i'}}
#map = affine_map<(i, i) -> (i)>

// -----

// expected-error @below {{use of undeclared identifier}}
#map = affine_map<(i) -> (j)>

// -----

// expected-error @below {{missing right operand of binary operator}}
#map = affine_map<(i) -> (i +)>

// -----

// expected-error @below {{missing left operand of binary operator}}
#map = affine_map<(i) -> (+ i)>

// -----

// expected-error @below {{expected affine expression}}
// expected-error @below {{missing operand of negation}}
#map = affine_map<(i) -> (-)>

// -----

// expected-error @below {{missing right operand of binary operator}}
// expected-error @below {{missing operand of negation}}
#map = affine_map<(i) -> (i + -)>

// -----

// expected-error @below {{no expression inside parentheses}}
#map = affine_map<(i) -> (())>

// -----

// expected-error @below {{expected ')' in affine map range}}
#map = affine_map<(i) -> ((i)>

// -----

// expected-error @below {{expected affine expression}}
#map = affine_map<(i) -> (i,)>

// -----

// expected-error @below {{expected '(' in affine map range}}
#map = affine_map<(i) -> i>

// -----

// expected-error @below {{expected '->' or ':'}}
#map = affine_map<(i) (i)>

// -----

// expected-error @below {{expected '(' in dimensional identifier list}}
#map = affine_map<i -> (i)>

// -----

// expected-error @below {{expected ')' in dimensional identifier list}}
#map = affine_map<(i j) -> (i)>

// -----

// expected-error @below {{expected ']' in symbol list}}
#map = affine_map<(i)[s -> (i)>

// -----

// expected-error @below {{expected bare identifier}}
#map = affine_map<(1) -> (i)>

// -----

// expected-error @below {{unexpected ssa identifier}}
#map = affine_map<(i) -> (%a)>

// -----

// expected-error @below {{constant too large for index}}
#map = affine_map<(i) -> (9223372036854775808)>

// -----

// expected-error @below {{expected AffineMap, but got IntegerSet}}
#map = affine_map<(i) : (i >= 0)>

// -----

// expected-error @below {{expected IntegerSet, but got AffineMap}}
#set = affine_set<(i) -> (i)>

// -----

// expected-error @below {{expected '== affine-expr' or '>= affine-expr' at end of affine constraint}}
#set = affine_set<(i) : (i)>

// -----

// expected-error @below {{expected '(' in integer set constraint list}}
#set = affine_set<(i) : i >= 0>
