// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @there_and_back(
// CHECK-NEXT:    return %arg0, %arg1
func.func @there_and_back(%t: tensor<4xi8>, %p: tensor<2x2xi8>, %x: i8) -> (tensor<4xi8>, tensor<2x2xi8>) {
  %0 = linalg.pack %t padding_value(%x : i8) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4xi8> -> tensor<2x2xi8>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2xi8> -> tensor<4xi8>
  %2 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2xi8> -> tensor<4xi8>
  %3 = linalg.pack %2 inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4xi8> -> tensor<2x2xi8>
  return %1, %3 : tensor<4xi8>, tensor<2x2xi8>
}

// %other may be shorter than %t.
// CHECK-LABEL: @back_into_what(
// CHECK-NEXT:    linalg.pack
// CHECK-NEXT:    %[[CUT:.*]] = linalg.unpack {{.*}} into %arg2
// CHECK-NEXT:    return %arg0, %[[CUT]]
func.func @back_into_what(%t: tensor<?xi8>, %p: tensor<1x2xi8>, %other: tensor<?xi8>) -> (tensor<?xi8>, tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xi8>
  %same = tensor.empty(%n) : tensor<?xi8>
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<?xi8> -> tensor<1x2xi8>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %same : tensor<1x2xi8> -> tensor<?xi8>
  %2 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %other : tensor<1x2xi8> -> tensor<?xi8>
  return %1, %2 : tensor<?xi8>, tensor<?xi8>
}

// CHECK-LABEL: @splats(
// CHECK-DAG:     %[[ONES:.*]] = arith.constant dense<1> : tensor<2x2xi8>
// CHECK-DAG:     %[[PACK:.*]] = linalg.pack {{.*}} padding_value(%arg1 : i8)
// CHECK:         return %[[ONES]], %[[PACK]]
func.func @splats(%p: tensor<2x2xi8>, %x: i8) -> (tensor<2x2xi8>, tensor<2x2xi8>) {
  %one = arith.constant 1 : i8
  %t = arith.constant dense<1> : tensor<3xi8>
  %0 = linalg.pack %t padding_value(%one : i8) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<3xi8> -> tensor<2x2xi8>
  %1 = linalg.pack %t padding_value(%x : i8) inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<3xi8> -> tensor<2x2xi8>
  return %0, %1 : tensor<2x2xi8>, tensor<2x2xi8>
}

// CHECK-LABEL: @static_sizes(
// CHECK-NEXT:    %[[T:.*]] = tensor.cast %arg0 : tensor<?x?xi8> to tensor<?x2xi8>
// CHECK-NEXT:    linalg.pack %[[T]] outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [2] into %arg1
func.func @static_sizes(%t: tensor<?x?xi8>, %p: tensor<2x1x2xi8>, %tile: index) -> tensor<?x?x?xi8> {
  %d = tensor.cast %p : tensor<2x1x2xi8> to tensor<?x?x?xi8>
  %r = linalg.pack %t outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%tile]
      into %d : tensor<?x?xi8> -> tensor<?x?x?xi8>
  return %r : tensor<?x?x?xi8>
}

// Only the first slice leaves a part of every tile.
// CHECK-LABEL: @trimmed(
// CHECK-NEXT:    %[[DEST:.*]] = tensor.extract_slice %arg1
// CHECK-NEXT:    linalg.unpack {{.*}} into %[[DEST]] : tensor<2x2x2xi8> -> tensor<2x3xi8>
// CHECK-NEXT:    %[[ALL:.*]] = linalg.unpack {{.*}} into %arg1
// CHECK-NEXT:    tensor.extract_slice %[[ALL]]
func.func @trimmed(%p: tensor<2x2x2xi8>, %t: tensor<2x4xi8>, %x: i8) -> (tensor<2x3xi8>, tensor<1x3xi8>) {
  %f = linalg.fill ins(%x : i8) outs(%t : tensor<2x4xi8>) -> tensor<2x4xi8>
  %0 = linalg.unpack %p inner_dims_pos = [1] inner_tiles = [2] into %f : tensor<2x2x2xi8> -> tensor<2x4xi8>
  %1 = tensor.extract_slice %0[0, 0] [2, 3] [1, 1] : tensor<2x4xi8> to tensor<2x3xi8>
  %2 = linalg.unpack %p inner_dims_pos = [1] inner_tiles = [2] into %f : tensor<2x2x2xi8> -> tensor<2x4xi8>
  %3 = tensor.extract_slice %2[0, 0] [1, 3] [1, 1] : tensor<2x4xi8> to tensor<1x3xi8>
  return %1, %3 : tensor<2x3xi8>, tensor<1x3xi8>
}
