// Each builtin type, attribute and location that has a binary form, and some that have none.
module @outer attributes {a.resource = dense_resource<weights> : tensor<2xi32>,
                          a.absent = dense_resource<"not given"> : tensor<?xf32>} {
  "a.types"() {
    numbers = [i0, i1, si7, ui64, i200, index, bf16, f16, f32, f64, f80, f128, tf32, f8E5M2, none],
    composite = [complex<f32>, tuple<i1, tuple<>>, (i1, f32) -> (), !a.b<"c">],
    vectors = [vector<f32>, vector<2x3xi8>, vector<2x[4]xindex>],
    tensors = [tensor<?x0xf32>, tensor<*xi1>, tensor<4xf32, "encoded">],
    memrefs = [memref<f32>, memref<?xf32, 3>, memref<*xf32>, memref<*xf32, "far">,
               memref<2x?xi8, strided<[?, 2], offset: 3>>, memref<4xi8, affine_map<(d0)[s0] -> (d0)>>]
  } : () -> () loc(callsite("f"("in.c":1:2) at fused["in.c":3:4 to :9, "in.c":5:6 to 7:8, "in.c":9]))
  "a.attributes"() <{inherent = 1}> {
    integers = [true, -1 : i8, 255 : ui8, -300 : i16, -9223372036854775808, 4611686018427387904 : index,
                -1 : i65, 0 : i128, 18446744073709551616 : i200, 0 : i0],
    floats = [-0.0, 1.5 : f16, 0x7FC00001 : f32, 1.0 : f80, -2.0 : f128, 1.0 : tf32, 0.5 : f8E5M2],
    strings = ["", "nul\00, \FF\0D\0A and ü", "typed" : i32],
    others = [unit, @a, @a::@b::@c, {}, {"x y" = []}, affine_set<(d0) : (d0 >= 0)>, #a.b<1> : i8],
    arrays = [array<i1: true, false>, array<i32>, array<i64: -1, 2>, array<f32: 1.5>, array<ui8: 200>],
    bits = [dense<true> : vector<20xi1>, dense<false> : tensor<i1>, dense<> : tensor<0xi1>,
            dense<[true, false, true, true, false, false, false, false, true]> : tensor<9xi1>],
    dense = [dense<[[1, 2], [3, -4]]> : tensor<2x2xi3>, dense<1.0> : tensor<1000000x1000000xf64>,
             dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f16>>, dense<[1, -1]> : vector<2xindex>,
             dense<["a", "b"]> : tensor<2x!a.s>, dense<"same"> : tensor<3x!a.s>],
    sparse = [sparse<[[0, 1], [2, 2]], [1.0, 2.0]> : tensor<3x3xf32>, sparse<> : tensor<4xi8>],
    distinct = [distinct[0]<>, distinct[1]<>, distinct[0]<>, distinct[2]<42>]
  } : () -> () loc(fused<"why">[unknown])
  %later = "a.graph"(%last) ({
  ^entry(%x: i1 loc(unknown), %y: f32 loc("y")):
    %inner = "a.inner"(%later, %y) ({}, {"nameless"(%x) : (i1) -> ()}) : (i8, f32) -> i1
    "a.branch"(%inner)[^exit, ^exit] : (i1) -> ()
  ^exit:
    "a.end"() : () -> ()
  }) : (i16) -> i8
  %last = "a.last"() : () -> i16
  func.func @segments(%m: memref<?x4xf32>, %i: index) -> index {
    %view = memref.subview %m[%i, 0] [2, 2] [1, 1] : memref<?x4xf32> to memref<2x2xf32, strided<[4, 1], offset: ?>>
    %a = affine.linearize_index disjoint [%i, %i] by (4, 8) : index
    %b = affine.linearize_index [%i, %a] by (%i) : index
    %c = arith.addi %b, %a overflow<nsw> : index
    return %c : index
  }
}

{-#
  dialect_resources: {builtin: {weights: "0x100000000100000002000000"}},
  external_resources: {tool: {flag: true, "a note": "text", blob: "0x08000000AB"}}
#-}
