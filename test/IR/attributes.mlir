// RUN: pyopt %s --allow-unregistered-dialect --mlir-print-local-scope --verify-roundtrip | FileCheck %s

// Integers.

// CHECK: {a = [-1 : i8, 255 : ui8, -128 : si8, true, 16, 7 : index]}
"test.op"() {a = [255 : i8, 255 : ui8, -128 : si8, 1 : i1, 0x10, 007 : index]} : () -> ()
// CHECK: {a = [-1, 18446744073709551615 : i65]}
"test.op"() {a = [18446744073709551615, 18446744073709551615 : i65]} : () -> ()

// Floats have six digits if they are enough, else all digits, else hexadecimal bits.

// CHECK: {a = [1.000000e+00, -0.000000e+00, 9.997550e-02 : f16, 0x3FFBCCCCCCCCCCCCCCCD : f80, 3.14159274 : f32]}
"test.op"() {a = [1., -0.0, 0.1 : f16, 0.1 : f80, 3.14159274 : f32]} : () -> ()
// CHECK: {a = [0x7FF0000000000000 : f64, 0x7FC00001 : f32, 0x4B800000 : f32, 4.940660e-324]}
"test.op"() {a = [1.0e999, 0x7FC00001 : f32, 16777216.0 : f32, 4.9e-324]} : () -> ()
// CHECK: {a = [0x7F : f8E4M3FN, 4.000000e+00 : f4E2M1FN, 0.000000e+00 : f8E5M2FNUZ]}
"test.op"() {a = [1.0e9 : f8E4M3FN, 5.0 : f4E2M1FN, -0.0 : f8E5M2FNUZ]} : () -> ()

// Strings, symbols and dictionaries.

// CHECK: {a = "tab\09 quote\22 slash\\ A \C3\A9 \FF" : i32}
"test.op"() {a = "tab\t quote\" slash\\ \41 é \FF" : i32} : () -> ()
// CHECK: {a = @outer::@plain::@"needs quotes"}
"test.op"() {a = @outer::@"plain"::@"needs quotes"} : () -> ()
// CHECK: {a = [{"0a" = 1 : i64, f32 = [], y, z}]}
"test.op"() {a = [{z, "y" = unit, "0a" = 1, f32 = []}]} : () -> ()

// Dense arrays.

// CHECK: {a = [array<i32>, array<i1: true, false>, array<i8: -1, -128>, array<bf16: 1.500000e+00>]}
"test.op"() {a = [array<i32>, array<i1: true, false>, array<i8: 255, -128>, array<bf16: 1.5>]} : () -> ()

// Dense elements.

// CHECK: {a = dense<-1> : tensor<2x2xi3>}
"test.op"() {a = dense<[[7, 7], [7, 7]]> : tensor<2x2xi3>} : () -> ()
// CHECK: {a = dense<> : tensor<2x0xi32>}
"test.op"() {a = dense<[[], []]> : tensor<2x0xi32>} : () -> ()
// CHECK: {a = dense<[true, false]> : vector<2xi1>}
"test.op"() {a = dense<[1, 0]> : vector<2xi1>} : () -> ()
// CHECK: {a = dense<[(1.000000e+00,2.000000e+00), (3.000000e+00,4.000000e+00)]> : tensor<2xcomplex<f16>>}
"test.op"() {a = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f16>>} : () -> ()
// CHECK: {a = dense<["a", "b"]> : tensor<2x!foo.string>}
"test.op"() {a = dense<["a", "b"]> : tensor<2x!foo.string>} : () -> ()
// CHECK: {a = dense<[1, 2]> : tensor<2xi32>}
"test.op"() {a = dense<"0x0100000002000000"> : tensor<2xi32>} : () -> ()
// CHECK: {a = dense<[true, false, true]> : tensor<3xi1>}
"test.op"() {a = dense<"0x05"> : tensor<3xi1>} : () -> ()
// CHECK: {a = dense<true> : tensor<20xi1>}
"test.op"() {a = dense<"0xFF"> : tensor<20xi1>} : () -> ()
// CHECK: {a = dense<"0x0102030405060708090A0B0C0D"> : tensor<104xi1>}
"test.op"() {a = dense<"0x0102030405060708090a0b0c0d"> : tensor<104xi1>} : () -> ()

// Sparse elements.

// CHECK{LITERAL}: {a = sparse<[[0, 1], [1, 0]], [1.000000e+00, 2.000000e+00]> : tensor<2x2xf32>}
"test.op"() {a = sparse<[[0, 1], [1, 0]], [1.0, 2.0]> : tensor<2x2xf32>} : () -> ()
// CHECK: {a = sparse<1, 5> : tensor<2x2xi8>}
"test.op"() {a = sparse<[[1, 1]], [5]> : tensor<2x2xi8>} : () -> ()
// CHECK{LITERAL}: {a = sparse<[[1, 1], [1, 1]], [5, 6]> : tensor<2x2xi8>}
"test.op"() {a = sparse<[[1, 1], [1, 1]], [5, 6]> : tensor<2x2xi8>} : () -> ()
// CHECK: {a = sparse<> : tensor<2xi32>}
"test.op"() {a = sparse<[], []> : tensor<2xi32>} : () -> ()

// Affine maps and sets are simplified as they are read.

// CHECK: {a = affine_map<(d0, d1) -> (d0 + d1, d0, -d0 + 1, d0 - (d1 + 1), (d0 + 1) * 2)>}
"test.op"() {a = affine_map<(i, j)[] -> (j + i, - -i, 1 - i, i - (j + 1), 2 * (i + 1))>} : () -> ()
// CHECK: {a = affine_map<(d0)[s0] -> (d0 * s0, 0, 1, -4, -3, d0 floordiv 0)>}
"test.op"() {a = affine_map<(i)[s] -> (s * i, i mod 1, -7 mod 2, -7 floordiv 2, -7 ceildiv 2, i floordiv 0)>} : () -> ()
// CHECK: {a = affine_map<(d0, d1) -> (d0 mod 2, d1 * 2 + d0 floordiv 4)>}
"test.op"() {a = affine_map<(mod, f32) -> (mod mod 2, (f32 * 8 + mod) floordiv 4)>} : () -> ()
// CHECK: {a = affine_set<(d0)[s0] : (d0 - s0 >= 0, -d0 + 3 >= 0, d0 - 1 == 0)>}
"test.op"() {a = affine_set<(i)[s] : (i >= s, i <= 3, i == 1)>} : () -> ()
// CHECK: {a = affine_set<(d0) : (0 == 0)>}
"test.op"() {a = affine_set<(i) : ()>} : () -> ()

// Attributes of dialects.

// CHECK: {a = [#arith.fastmath<nnan,ninf>, #arith.overflow<nuw>, #gpu<dim x>]}
"test.op"() {a = [#arith.fastmath<ninf,nnan>, #arith<overflow<nuw>>, #gpu<dim x>]} : () -> ()
// CHECK: {a = [#foo.bar<1> : i32, #foo<"text">]}
"test.op"() {a = [#foo.bar<1> : i32, #foo<"text">]} : () -> ()

// Spaces inside a foreign attribute tell it from one of the same tokens.

// CHECK: {a = #foo.bar<"k" = - 1>}
"test.op"() {a = #foo.bar<"k" = - 1>} : () -> ()
// CHECK: {a = #foo.bar<"k" = -1>}
"test.op"() {a = #foo.bar<"k" = -1>} : () -> ()
// CHECK: {a = #foo.bar<"k" = - 1>}
"test.op"() {a = #foo.bar<"k" = - 1>} : () -> ()
