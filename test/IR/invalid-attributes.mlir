// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{expected ::mlir::arith::FastMathFlags to be one of: none, reassoc, nnan, ninf, nsz, arcp, contract, afn, fast}}
// expected-error @below {{failed to parse Arith_FastMathAttr parameter 'value' which is to be a `::mlir::arith::FastMathFlags`}}
#a = #arith.fastmath<foo>

// -----

// expected-error @below {{expected valid keyword or string}}
// expected-error @below {{failed to parse Arith_FastMathAttr parameter 'value' which is to be a `::mlir::arith::FastMathFlags`}}
#a = #arith.fastmath<>

// -----

// expected-error @below {{unknown attribute `foo` in dialect `arith`}}
#a = #arith.foo

// -----

// expected-error @below {{undefined symbol alias id 'foo'}}
#a = #foo

// -----

// expected-error @below {{hexadecimal float constant out of range for type}}
#a = 0x7FC000000 : f32

// -----

// expected-error @below {{hexadecimal float literal should not have a leading minus}}
#a = -0x7FC0 : f16

// -----

// expected-error @below {{unexpected decimal integer literal for a floating point value}}
// expected-note @below {{add a trailing dot to make the literal a float}}
#a = 1 : f32

// -----

// expected-error @below {{integer literal not valid for specified type}}
#a = 1 : none

// -----

// expected-error @below {{integer constant out of range for attribute}}
#a = -0

// -----

// expected-error @below {{negative integer literal not valid for unsigned integer type}}
#a = -0 : ui8

// -----

// expected-error @below {{custom op 'x' is unknown (tried 'builtin.x' as well)}}
#a = 0x

// -----

// expected-error @below {{custom op 'e3' is unknown (tried 'builtin.e3' as well)}}
#a = 1e3

// -----

// expected-error @below {{expected constant integer or floating point value}}
#a = -a

// -----

// expected-error @below {{expected operation name in quotes}}
#a = true : i1

// -----

// expected-error @below {{expected attribute value}}
#a = [1,]

// -----

// expected-error @below {{expected ',' or ']'}}
#a = [1 2]

// -----

// expected-error @below {{duplicate key 'a' in dictionary attribute}}
#a = {a = 1, a = 2}

// -----

// expected-error @below {{expected valid attribute name}}
#a = {"" = 1}

// -----

// expected-error @below {{expected attribute name}}
#a = {1 = 1}

// -----

// expected-error @below {{expected '}' in attribute dictionary}}
#a = {a 1}

// -----

// expected-error @below {{unknown escape in string literal}}
#a = "a\q"

// -----

// expected-error @below {{expected '"' in string literal}}
#a = "a

// -----

// expected-error @below {{expected nested symbol reference identifier}}
#a = @a::b

// -----

// expected-error @below {{@ identifier expected to start with letter or '_'}}
#a = @1

// -----

// expected-error @below {{unexpected character}}
#a = ;

// -----

// expected-error @below {{expected three consecutive dots for an ellipsis}}
#a = ..

// -----

// expected-error @below {{expected integer literal}}
#a = array<i32:>

// -----

// expected-error @below {{expected 'true' or 'false' values for i1 type}}
#a = array<i1: 1>

// -----

// expected-error @below {{expected i1 type for 'true' or 'false' values}}
#a = array<i8: true>

// -----

// expected-error @below {{integer constant out of range}}
#a = array<i8: 256>

// -----

// expected-error @below {{element type bitwidth must be a multiple of 8}}
#a = array<i7: 3>

// -----

// expected-error @below {{expected floating point literal}}
#a = array<f32: true>

// -----

// expected-error @below {{expected ':' after dense array type}}
#a = array<i32 1>

// -----

// expected-error @below {{expected '>' to close an array attribute}}
#a = array<i32: 1 2>

// -----

// expected-error @below {{expected non-function type}}
// expected-error @below {{expected an integer or floating point type}}
#a = array<>

// -----

// expected-error @below {{expected integer or float type, got: 'tensor<i32>'}}
#a = array<tensor<i32>>

// -----

// expected-error @below {{expected '<' after 'array'}}
#a = array i32

// -----

// expected-error @below {{parsed zero elements, but type ('tensor<1xi32>') expected at least 1}}
#a = dense<> : tensor<1xi32>

// -----

// expected-error @below {{inferred shape of elements literal ([0]) does not match type ([0, 1])}}
#a = dense<[]> : tensor<0x1xi32>

// -----

// expected-error @below {{inferred shape of elements literal ([1]) does not match type ([])}}
#a = dense<[1]> : tensor<i32>

// -----

// expected-error @below {{tensor literal is invalid; ranks are not consistent between elements}}
#a = dense<[[1], 2]> : tensor<2xi32>

// -----

// expected-error @below {{expected ']'}}
#a = dense<[1, 2> : tensor<2xi32>

// -----

// expected-error @below {{elements literal must be a shaped type}}
#a = dense<1> : i32

// -----

// expected-error @below {{expected ':'}}
#a = dense<1>

// -----

// expected-error @below {{elements literal type must have static shape}}
#a = dense<1> : tensor<?xi32>

// -----

// expected-error @below {{expected integer elements, but parsed floating-point}}
#a = dense<1.0> : tensor<2xi32>

// -----

// expected-error @below {{expected unsigned integer elements, but parsed negative value}}
#a = dense<-1> : tensor<2xui8>

// -----

// expected-error @below {{integer constant out of range for type}}
#a = dense<256> : tensor<2xi8>

// -----

// expected-error @below {{expected integer or floating point literal}}
#a = dense<-true> : tensor<2xi1>

// -----

// expected-error @below {{expected element literal of primitive type}}
#a = dense<a> : tensor<2xi1>

// -----

// expected-error @below {{parsed 2 elements, but type ('tensor<2xcomplex<i32>>') expected 4 elements}}
#a = dense<[1, 2]> : tensor<2xcomplex<i32>>

// -----

// expected-error @below {{expected ',' between complex elements}}
#a = dense<(1 2)> : tensor<2xcomplex<i32>>

// -----

// expected-error @below {{expected ')' after complex elements}}
#a = dense<(1, 2> : tensor<2xcomplex<i32>>

// -----

// expected-error @below {{expected string containing hex digits starting with `0x`}}
#a = dense<"a"> : tensor<2xi32>

// -----

// expected-error @below {{elements hex data size is invalid for provided type: 'tensor<2xi32>'}}
#a = dense<"0x010000"> : tensor<2xi32>

// -----

// expected-error @below {{expected '<' after 'dense'}}
#a = dense 1

// -----

// expected-error @below {{sparse index #0 is not contained within the value shape, with index=[0, 2], and type='tensor<2x2xi32>'}}
#a = sparse<[[0, 2]], [1]> : tensor<2x2xi32>

// -----

// expected-error @below {{expected shape ([2, 2]); inferred shape of indices literal ([1, 1]); inferred shape of values literal ([1])}}
#a = sparse<[[0]], [1]> : tensor<2x2xi32>

// -----

// expected-error @below {{expected 1-d tensor for sparse element values}}
#a = sparse<[[0, 0]], [[1]]> : tensor<2x2xi32>

// -----

// expected-error @below {{expected ','}}
#a = sparse<[[0]] [1]> : tensor<2xi8>

// -----

// expected-error @below {{expected identifier key for 'resource' entry}}
#a = dense_resource<> : tensor<2xi32>

// -----

// expected-error @below {{expected '>'}}
#a = dense_resource<a : tensor<2xi32>

// -----

// expected-error @below {{`dense_resource` expected a shaped type}}
#a = dense_resource<a> : i32

// -----

// expected-error @below {{expected '<' after 'dense_resource'}}
#a = dense_resource a

// -----

// expected-error @below {{referenced attribute does not match previous definition: 1 : i64}}
#a = [distinct[1]<1>, distinct[1]<2>]

// -----

// expected-error @below {{expected '[' after 'distinct'}}
#a = distinct<1>

// -----

// expected-error @below {{expected distinct ID}}
#a = distinct[a]<1>

// -----

// expected-error @below {{expected ']' to close distinct ID}}
#a = distinct[1<1>

// -----

// expected-error @below {{expected '<' after distinct ID}}
#a = distinct[1]

// -----

// expected-error @below {{expected '>' to close distinct attribute}}
#a = distinct[1]<1

// -----

// expected-error @below {{expected an unsigned 64-bit integer}}
#a = distinct[99999999999999999999999]<1>

// -----

// expected-error @below {{expected '(' in inline location}}
#a = loc unknown

// -----

// expected-error @below {{expected '<' in affine map}}
#a = affine_map (i) -> (i)

// -----

// expected-error @below {{expected '>' in affine map}}
#a = affine_map<(i) -> (i)
