// RUN: pyopt %s --split-input-file | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | FileCheck %s --check-prefix=BODY

#id = affine_map<(i) -> (i)>

// CHECK-LABEL: @iota
// CHECK:      linalg.generic {doc = "iota", indexing_maps = [#map], iterator_types = ["parallel"]}
// CHECK-SAME:   outs(%arg0 : memref<?xindex>) attrs = {hot} {
// CHECK-NEXT: ^bb0(%out: index):
// CHECK-NEXT:   linalg.index 0 : index
func.func @iota(%m: memref<?xindex>) {
  linalg.generic {hot, doc = "iota", indexing_maps = [#id], iterator_types = ["parallel"]}
      outs(%m : memref<?xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// -----

#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>

// CHECK-LABEL: @products
// CHECK: linalg.matmul indexing_maps = [#map, #map1, #map2] {cast = #linalg.type_fn<cast_unsigned>} ins(
// CHECK: linalg.contract indexing_maps = [#map, #map1, #map2] ins(

// BODY:      "linalg.matmul"
// BODY:        "arith.extui"
// BODY-NEXT:   "arith.extui"
// BODY-NEXT:   "arith.muli"
// BODY-NEXT:   "arith.addi"
// BODY:      "linalg.contract"
// BODY:        "arith.extsi"
func.func @products(%a: tensor<5x2xi8>, %b: tensor<5x3xi8>, %c: tensor<2x3xi32>) {
  %0 = linalg.matmul indexing_maps = [#km, #kn, #mn] {cast = #linalg.type_fn<cast_unsigned>}
      ins(%a, %b : tensor<5x2xi8>, tensor<5x3xi8>) outs(%c : tensor<2x3xi32>) -> tensor<2x3xi32>
  %1 = linalg.contract indexing_maps = [#km, #kn, #mn]
      ins(%a, %b : tensor<5x2xi8>, tensor<5x3xi8>) outs(%c : tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

// CHECK-LABEL: @windows
// CHECK: linalg.pooling_nwc_max {strides = dense<3> : vector<1xi64>} ins(

// BODY: affine_map<(d0, d1, d2, d3) -> (d0, d1 * 3 + d3, d2)>
// BODY: "arith.maximumf"
func.func @windows(%x: memref<1x9x2xf32>, %w: memref<3xf32>, %y: memref<1x3x2xf32>) {
  linalg.pooling_nwc_max {strides = dense<3> : vector<1xi64>}
      ins(%x, %w : memref<1x9x2xf32>, memref<3xf32>) outs(%y : memref<1x3x2xf32>)
  return
}

// -----

// CHECK-LABEL: @primitives
// CHECK:      %mapped = linalg.map { math.sqrt } ins(
// CHECK-NEXT: %reduced = linalg.reduce { arith.mulf } ins({{.*}} dimensions = [0]
// CHECK-NEXT: %reduced_0 = linalg.reduce ins(
// CHECK-NEXT:   (%in: f16, %init: f16) {
// CHECK:      %broadcasted = linalg.broadcast ins(
// CHECK-NEXT: %transposed = linalg.transpose ins({{.*}} permutation = [1, 0]
// CHECK-NEXT: linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(
// CHECK-NEXT: linalg.softmax dimension(1) ins(
func.func @primitives(%t: tensor<3x3xf16>, %v: tensor<3xf16>) {
  %0 = linalg.map { math.sqrt } ins(%v : tensor<3xf16>) outs(%v : tensor<3xf16>)
  %1 = linalg.reduce { arith.mulf } ins(%t : tensor<3x3xf16>) outs(%v : tensor<3xf16>) dimensions = [0]
  %2 = linalg.reduce ins(%t : tensor<3x3xf16>) outs(%v : tensor<3xf16>) dimensions = [1]
      (%x: f16, %last: f16) {
    linalg.yield %x : f16
  }
  %3 = linalg.broadcast ins(%v : tensor<3xf16>) outs(%t : tensor<3x3xf16>) dimensions = [0]
  %4 = linalg.transpose ins(%t : tensor<3x3xf16>) outs(%3 : tensor<3x3xf16>) permutation = [1, 0]
  %5 = linalg.elementwise kind=#linalg.elementwise_kind<tanh>
      ins(%v : tensor<3xf16>) outs(%0 : tensor<3xf16>) -> tensor<3xf16>
  %6 = linalg.softmax dimension(1) ins(%t : tensor<3x3xf16>) outs(%4 : tensor<3x3xf16>) -> tensor<3x3xf16>
  return
}

// -----

// CHECK-LABEL: @tiles
// CHECK: %pack = linalg.pack %arg0 padding_value(%arg2 : i8) inner_dims_pos = [0] inner_tiles = [4] into
// CHECK: %unpack = linalg.unpack %pack inner_dims_pos = [0] inner_tiles = [4] into
func.func @tiles(%t: tensor<10xi8>, %p: tensor<3x4xi8>, %pad: i8) {
  %0 = linalg.pack %t padding_value(%pad : i8) inner_dims_pos = [0] inner_tiles = [4] into %p
      : tensor<10xi8> -> tensor<3x4xi8>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<3x4xi8> -> tensor<10xi8>
  return
}
