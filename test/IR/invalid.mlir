// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{custom op 'nonsense' is unknown (tried 'builtin.nonsense' as well)}}
nonsense

// -----

!a = i32
// expected-error @below {{redefinition of type alias id 'a'}}
!a = i32

// -----

// expected-error @below {{expected '=' in type alias definition}}
!a i32

// -----

// expected-error @below {{type names with a '.' are reserved for dialect-defined names}}
!a.b = i32

// -----

#a = 1
// expected-error @below {{redefinition of attribute alias id 'a'}}
#a = 1

// -----

// expected-error @below {{expected '=' in attribute alias definition}}
#a 1

// -----

// expected-error @below {{attribute names with a '.' are reserved for dialect-defined names}}
#a.b = 1

// -----

// expected-error @below {{expected non-function type}}
!a = 1

// -----

#a = 1
// expected-error @below {{expected '}' in attribute dictionary}}
"test.make"() {a = #a : i32} : () -> ()

// -----

#l = 1
// expected-error @below {{expected location, but found '1 : i64'}}
"test.make"() : () -> () loc(#l)

// -----

#l = 1
// expected-error @below {{expected location attribute, but got1 : i64}}
"test.make"() : () -> () loc("a"(#l))

// -----

// expected-error @below {{expected '(' in location}}
"test.make"() : () -> () loc "a"

// -----

func.func @f() {
^a:
// expected-error @below {{redefinition of block '^a'}}
^a:
  return
}

// -----

func.func @f() {
  // expected-error @below {{reference to an undefined block}}
  cf.br ^b
}

// -----

// expected-error @below {{entry block of region may not have predecessors}}
func.func @f() {
^a:
  cf.br ^a
}

// -----

func.func @f() {
// expected-error @below {{expected ':' after block name}}
^a
  return
}

// -----

func.func @f() {
// expected-error @below {{expected ':' and type for SSA operand}}
^a(%x):
  return
}

// -----

func.func @f() {
// expected-error @below {{expected ')'}}
^a(%x: i32
  return
}

// -----

func.func @f() {
// expected-error @below {{expected SSA operand}}
^a(x: i32):
  return
}

// -----

func.func @f(%a: i32) {
// expected-error @below {{invalid block name in region with named arguments}}
^a(%x: i32):
  return
}

// -----

// expected-error @below {{region entry argument '%a' is already in use}}
// expected-note @below {{previously referenced here}}
func.func @f(%a: i32, %a: i32) {
  return
}

// -----

// expected-error @below {{expected ':'}}
func.func @f(%a) {
  return
}

// -----

// expected-error @below {{result number not allowed in argument list}}
func.func @f(%a#0: i32) {
  return
}

// -----

// expected-error @below {{empty block: expect at least a terminator}}
func.func @f(%a: i32) {}

// -----

// expected-error @below {{expected '('}}
func.func @f

// -----

// expected-error @below {{expected '{' in attribute dictionary}}
func.func private @f() attributes

// -----

// expected-note @below {{see existing symbol definition here}}
func.func private @f()
// expected-error @below {{redefinition of symbol named 'f'}}
func.func private @f()

// -----

// expected-error @below {{custom op 'return' is unknown (tried 'builtin.return' as well)}}
return

// -----

// expected-note @below {{see existing symbol definition here}}
module @a {}
// expected-error @below {{redefinition of symbol named 'a'}}
module @a {}

// -----

// expected-error @below {{expected '{' to begin a region}}
module

// -----

// expected-note @below {{previously defined here}}
func.func @f(%a: i32) {
  // expected-error @below {{redefinition of SSA value '%a'}}
  %a = "test.make"() : () -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{redefinition of SSA value '%b'}}
  // expected-note @below {{previously defined here}}
  %b, %b = "test.make"() : () -> (i32, i32)
  return
}

// -----

func.func @f() {
  // expected-error @below {{operation defines 1 results but was provided 2 to bind}}
  %b:2 = "test.make"() : () -> (i32)
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected named operation to have at least 1 result}}
  %b:0 = "test.make"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected integer number of results}}
  %b:a = "test.make"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected valid ssa identifier}}
  %b, = "test.make"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected '=' after SSA name}}
  %b "test.make"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{cannot name an operation with no results}}
  %b = "test.make"() : () -> ()
  return
}

// -----

func.func @f() {
  %b:2 = "test.make"() : () -> (i32, i32)
  // expected-error @below {{reference to invalid result number}}
  "test.use"(%b#2) : (i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{use of undeclared SSA value name}}
  "test.use"(%b#1) : (i32) -> ()
  %b = "test.make"() : () -> i32
  return
}

// -----

func.func @f() {
  // expected-note @below {{previously used here with type 'i32'}}
  "test.use"(%b) : (i32) -> ()
  // expected-error @below {{definition of SSA value '%b#0' has type 'i64'}}
  %b = "test.make"() : () -> i64
  return
}

// -----

func.func @f() {
  // expected-error @below {{operand #0 does not dominate this use}}
  "test.use"(%b) : (i32) -> ()
  // expected-note @below {{operand defined here (op in the same block)}}
  %b = "test.make"() : () -> i32
  return
}

// -----

func.func @f() {
  // expected-note @below {{prior use here}}
  "test.use"(%b) : (i32) -> ()
  // expected-error @below {{use of value '%b' expects different type than prior uses: 'i64' vs 'i32'}}
  "test.use"(%b) : (i64) -> ()
  return
}

// -----

// expected-note @below {{prior use here}}
func.func @f(%a: i32) {
  // expected-error @below {{use of value '%a' expects different type than prior uses: 'i64' vs 'i32'}}
  "test.use"(%a) : (i64) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 0 operand types but had 1}}
  "test.use"() : (i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected ')' to end operand list}}
  "test.use"(a) : (i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected '(' to start operand list}}
  "test.use" : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected ':' followed by operation type}}
  "test.use"()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected function type}}
  "test.use"() : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{empty operation name is invalid}}
  ""() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{null character not allowed in operation name}}
  "a\00"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected list element}}
  "test.use"()[] : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected ',' or ']'}}
  "test.use"()[^a : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected block name}}
  "test.use"()[a] : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected ')' to end region list}}
  "test.use"() ({} : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{operand #0 does not dominate this use}}
  "test.use"() ({"test.use"(%x) : (i1) -> ()}) : () -> ()
  // expected-note @below {{operand defined here (op in a parent region)}}
  %x = "test.make"() : () -> i1
  return
}

// -----

func.func @f() {
  // expected-error @below {{operand #0 does not dominate this use}}
  "test.use"(%x) : (i1) -> ()
  // expected-note @below {{operand defined here (op in a child region)}}
  "test.use"() ({%x = "test.make"() : () -> i1}) : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected '>' to close properties}}
  "test.use"() <{a} : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected attribute value}}
  "test.use"() <> : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{unregistered operation 'arith.foo' found in dialect ('arith') that does not allow unknown operations}}
  "arith.foo"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{unregistered operation 'builtin.foo' found in dialect ('builtin') that does not allow unknown operations}}
  "builtin.foo"() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{custom op 'arith.foo' is unknown}}
  arith.foo
  return
}

// -----

func.func @f() {
  // expected-error @below {{custom op 'foo' is unknown (tried 'func.foo' as well)}}
  foo
  return
}

// -----

// expected-error @below {{expected operation name in quotes}}
func.func @f() {
  i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{custom op 'arith.addi' 'arith.addi' op attribute 'overflowFlags' failed to satisfy constraint: Integer overflow arith flags}}
  %b = arith.addi %a, %a {overflowFlags = 1} : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{custom op 'arith.addi' expected ::mlir::arith::IntegerOverflowFlags to be one of: none, nsw, nuw}}
  // expected-error @below {{custom op 'arith.addi' failed to parse Arith_IntegerOverflowAttr parameter 'value' which is to be a `::mlir::arith::IntegerOverflowFlags`}}
  %b = arith.addi %a, %a overflow<foo> : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{expected ','}}
  %b = arith.addi %a : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{custom op 'arith.cmpi' expected string or keyword containing one of the following enum values for attribute 'predicate' [eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge]}}
  %b = arith.cmpi foo, %a, %a : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{'arith.constant' op value must be an integer, float, or elements attribute}}
  %b = arith.constant "a"
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{custom op 'memref.load' 'memref.load' op attribute 'nontemporal' failed to satisfy constraint: bool attribute}}
  %b = memref.load %m[%i] {nontemporal = 1} : memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{custom op 'memref.load' invalid kind of type specified: expected builtin.memref, but found 'i32'}}
  %b = memref.load %m[%i] : i32
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{expected ']'}}
  %b = memref.load %m[%i : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{custom op 'memref.alloc' 'memref.alloc' op attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute whose value is positive and whose value is a power of two > 0}}
  %b = memref.alloc() {alignment = "a"} : memref<4xf32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{invalid properties {overflowFlags = 1 : i64} for op arith.addi: Invalid attribute `overflowFlags` in property conversion: 1 : i64}}
  %b = "arith.addi"(%a, %a) <{overflowFlags = 1}> : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'arith.addi' op attribute 'overflowFlags' failed to satisfy constraint: Integer overflow arith flags}}
  %b = "arith.addi"(%a, %a) {overflowFlags = 1} : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{invalid properties 1 : i64 for op arith.addi: expected DictionaryAttr to set properties}}
  %b = "arith.addi"(%a, %a) <1> : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{invalid properties {} for op arith.andi: this operation does not support properties}}
  %b = "arith.andi"(%a, %a) <{}> : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{invalid properties {a} for op arith.andi: this operation does not support properties}}
  %b = "arith.andi"(%a, %a) <{a}> : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{invalid properties {predicate = 77 : i64} for op arith.cmpi: Invalid attribute `predicate` in property conversion: 77 : i64}}
  %b = "arith.cmpi"(%a, %a) <{predicate = 77}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{invalid properties {predicate = "a"} for op arith.cmpi: Invalid attribute `predicate` in property conversion: "a"}}
  %b = "arith.cmpi"(%a, %a) <{predicate = "a"}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{'arith.cmpi' op requires attribute 'predicate'}}
  %b = "arith.cmpi"(%a, %a) <{}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{'memref.alloc' op operand count (1) does not match with the total size (0) specified in attribute 'operandSegmentSizes'}}
  %b = "memref.alloc"(%i) : (index) -> memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{invalid properties {operandSegmentSizes = array<i32: 0>} for op memref.alloc: size mismatch in attribute conversion: 1 vs 2}}
  %b = "memref.alloc"() <{operandSegmentSizes = array<i32: 0>}> : () -> memref<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{invalid properties {operandSegmentSizes = array<i64: 0, 0>} for op memref.alloc: expected DenseI32ArrayAttr for key `value`}}
  %b = "memref.alloc"() <{operandSegmentSizes = array<i64: 0, 0>}> : () -> memref<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{'memref.alloc' op 'operandSegmentSizes' attribute cannot have negative elements}}
  %b = "memref.alloc"() <{operandSegmentSizes = array<i32: 1, -1>}> : () -> memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{custom op 'memref.subview' expected integer value}}
  // expected-error @below {{custom op 'memref.subview' expected SSA value or integer}}
  %b = memref.subview %m[a] [1] [1] : memref<4xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{expected ']' in dynamic index list}}
  // expected-error @below {{custom op 'memref.subview' expected SSA value or integer}}
  %b = memref.subview %m[0 [1] [1] : memref<4xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{expected '[' in dynamic index list}}
  // expected-error @below {{custom op 'memref.subview' expected SSA value or integer}}
  %b = memref.subview %m 0 : memref<4xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{successors in non-terminator}}
  "arith.addi"(%a, %a)[^b] : (i32, i32) -> i32
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{use of undeclared identifier}}
  %b = affine.load %m[d0] : memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @below {{expected '(' at start of SSA symbol}}
  %b = affine.load %m[symbol %i] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{expected ssa identifier}}
  %b = affine.load %m[symbol(1)] : memref<4xf32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{custom op 'module' is unknown (tried 'func.module' as well)}}
  module {
  "test.use"(%a) : (i32) -> ()
  }
  return
}

// -----

// expected-error @below {{unexpected character}}
$

// -----

// expected-error @below {{invalid SSA name}}
%
