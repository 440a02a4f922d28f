// RUN: pyopt %s --allow-unregistered-dialect --mlir-print-local-scope --verify-roundtrip | FileCheck %s

// Scalars, tuples and functions.

// CHECK: {a = [i0, si7, ui32, index, none, complex<i1>, bf16, tf32, f80, f128]}
"test.op"() {a = [i0, si7, ui0032, index, none, complex<i1>, bf16, tf32, f80, f128]} : () -> ()
// CHECK: {a = tuple<tuple<>, (i32) -> i32, () -> (() -> ())>}
"test.op"() {a = tuple<tuple<>, (i32) -> (i32), () -> (() -> ())>} : () -> ()

// A zero before an x is a size, not the start of a hexadecimal number.

// CHECK: {a = tensor<0xf32>}
"test.op"() {a = tensor<0xf32>} : () -> ()
// CHECK: {a = tensor<2x0x1xcomplex<f32>>}
"test.op"() {a = tensor<2x0x1xcomplex<f32>>} : () -> ()
// CHECK: {a = tensor<0x42xbf16>}
"test.op"() {a = tensor<0x42xbf16>} : () -> ()

// Shapes.

// CHECK: {a = memref<4x?xf32>}
"test.op"() {a = memref <4 x ? x f32>} : () -> ()
// CHECK: {a = [tensor<*xi8>, tensor<i8>, vector<f32>, vector<[4]x3x[2]xindex>]}
"test.op"() {a = [tensor<*xi8>, tensor<i8>, vector<f32>, vector<[4]x3x[2]xindex>]} : () -> ()
// CHECK: {a = tensor<?xf32, "encoding">}
"test.op"() {a = tensor<?xf32, "encoding">} : () -> ()
// CHECK: {a = tensor<4xf32, affine_set<(d0) : (d0 - 2 >= 0)>>}
"test.op"() {a = tensor<4xf32, affine_set<(i) : (i >= 2)>>} : () -> ()

// Default layouts and memory spaces are left out.

// CHECK: {a = memref<2xi8>}
"test.op"() {a = memref<2xi8, affine_map<(i) -> (i)>, 0 : index>} : () -> ()
// CHECK: {a = memref<2xi8, 1>}
"test.op"() {a = memref<2xi8, affine_map<(i)[n] -> (i)>, 1>} : () -> ()
// CHECK: {a = memref<?x?xi8, strided<[?, -1]>, 3 : i32>}
"test.op"() {a = memref<?x?xi8, strided<[?, -1], offset: 0>, 3 : i32>} : () -> ()
// CHECK: {a = memref<*xmemref<i8, strided<[], offset: ?>>, {bank = 1 : i64}>}
"test.op"() {a = memref<*xmemref<i8, strided<[], offset: ?>>, {bank = 1}>} : () -> ()

// Types of other dialects are kept as written.

// CHECK: {a = !foo.bar<a b>}
"test.op"() {a = !foo<bar<a b>>} : () -> ()
// CHECK: {a = !foo<b-ar>}
"test.op"() {a = !foo.b-ar} : () -> ()
// CHECK: {a = !foo.bar<(i32) -> "a>", [x]>}
"test.op"() {a = !foo.bar<(i32) -> "a>", [x]>} : () -> ()
// CHECK: {a = memref<4xvector<2x!llvm.ptr<1>>>}
"test.op"() {a = memref<4xvector<2x!llvm.ptr<1>>>} : () -> ()
