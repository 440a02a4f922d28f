// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics

// expected-error @below {{invalid tensor element type}}
func.func private @f(tensor<4xmemref<4xf32>>)

// -----

// expected-error @below {{cannot apply encoding to unranked tensor}}
func.func private @f(tensor<*xf32, 1>)

// -----

// expected-error @below {{invalid memref element type}}
func.func private @f(memref<4x!foo.bar>)

// -----

// expected-error @below {{undefined symbol alias id 'map7'}}
func.func private @f(memref<2x4xi8, #map7>)

// -----

// expected-error @below {{memref layout mismatch between rank and affine map: 2 != 1}}
func.func private @f(memref<2x4xi8, affine_map<(d0) -> (d0)>>)

// -----

// expected-error @below {{multiple memory spaces specified in memref type}}
func.func private @f(memref<2xi8, 1, 2>)

// -----

// expected-error @below {{expected memory space to be last in memref type}}
func.func private @f(memref<2xi8, 1, affine_map<(d0) -> (d0)>>)

// -----

// expected-error @below {{unsupported memory space Attribute}}
func.func private @f(memref<2xi8, [1]>)

// -----

// expected-error @below {{cannot have affine map for unranked memref type}}
func.func private @f(memref<*xi8, strided<[]>>)

// -----

// expected-error @below {{expected a 64-bit signed integer or '?'}}
func.func private @f(memref<?xi8, strided<[-9223372036854775808]>>)

// -----

// expected-error @below {{expected '['}}
func.func private @f(memref<?xi8, strided<>>)

// -----

// expected-error @below {{expected ','}}
func.func private @f(memref<?xi8, strided<[1] offset: 1>>)

// -----

// expected-error @below {{expected 'offset' after comma}}
func.func private @f(memref<?xi8, strided<[1], 1>>)

// -----

// expected-error @below {{expected ':' after 'offset'}}
func.func private @f(memref<?xi8, strided<[1], offset 1>>)

// -----

// expected-error @below {{expected ']'}}
func.func private @f(memref<?xi8, strided<[1 1]>>)

// -----

// expected-error @below {{expected '<' after 'strided'}}
func.func private @f(memref<?xi8, strided[1]>)

// -----

// expected-error @below {{expected the number of strides to match the rank}}
func.func private @f(memref<?x?xi8, strided<[1]>>)

// -----

// expected-error @below {{expected ',' or '>' in memref type}}
func.func private @f(memref<?xi8 1>)

// -----

// expected-error @below {{expected list element}}
func.func private @f(memref<?xi8, >)

// -----

// expected-error @below {{expected non-function type}}
func.func private @f(memref<?x>)

// -----

// expected-error @below {{expected 'x' in dimension list}}
func.func private @f(memref<?>)

// -----

// expected-error @below {{expected '<' in memref type}}
func.func private @f(memref)

// -----

// expected-error @below {{vector types must have positive constant sizes but got 0}}
func.func private @f(vector<0xi32>)

// -----

// expected-error @below {{vector types must have positive constant sizes but got 1, 0}}
func.func private @f(vector<1x0xi32>)

// -----

// expected-error @below {{missing ']' closing scalable dimension}}
func.func private @f(vector<[4x4]xi32>)

// -----

// expected-error @below {{invalid dimension}}
func.func private @f(vector<[]xi32>)

// -----

// expected-error @below {{failed to verify 'elementType': VectorElementTypeInterface instance}}
func.func private @f(vector<4xvector<4xi32>>)

// -----

// expected-error @below {{invalid element type for complex}}
func.func private @f(complex<index>)

// -----

// expected-error @below {{expected '<' in complex type}}
func.func private @f(complex f32)

// -----

// expected-error @below {{expected '>' in complex type}}
func.func private @f(complex<f32)

// -----

// expected-error @below {{expected '>' in tuple type}}
func.func private @f(tuple<i32 i32>)

// -----

// expected-error @below {{expected '<' in tuple type}}
func.func private @f(tuple)

// -----

// expected-error @below {{integer bitwidth is limited to 16777215 bits}}
func.func private @f(i16777216)

// -----

// expected-error @below {{expected ')'}}
func.func private @f((i32) -> () -> ())

// -----

// expected-error @below {{expected '->' in function type}}
func.func private @f((i32))

// -----

// expected-error @below {{undefined symbol alias id 'foo'}}
func.func private @f(!foo)

// -----

// expected-error @below {{unbalanced '[' character in pretty dialect name}}
func.func private @f(!foo.bar<[>]>)

// -----

// expected-error @below {{unbalanced '(' character in pretty dialect name}}
func.func private @f(!foo.bar<(>)

// -----

// expected-error @below {{unbalanced '{' character in pretty dialect name}}
func.func private @f(!foo.bar<{a]>)

// -----

// expected-error @below {{invalid dialect namespace '""'}}
func.func private @f(!.a)

// -----

// expected-error @below {{expected '"' in string literal}}
func.func private @f(!foo.bar<"a>)

// -----

// expected-error @below {{dialect 'builtin' provides no type parsing hook}}
func.func private @f(!builtin.foo)

// -----

// expected-error @below {{dialect 'arith' provides no type parsing hook}}
func.func private @f(!arith.foo)

// -----

// expected-error @below {{dialect 'func' provides no type parsing hook}}
func.func private @f(!func.foo<a>)
