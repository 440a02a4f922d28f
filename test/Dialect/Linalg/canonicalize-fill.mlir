// RUN: pyopt %s --canonicalize=test-convergence --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @reshaped(
// CHECK-NEXT:    %[[FLAT:.*]] = tensor.collapse_shape %arg1
// CHECK-NEXT:    %[[SPLIT:.*]] = tensor.expand_shape %[[FLAT]]
// CHECK-NEXT:    %[[R:.*]] = linalg.fill ins(%arg0 : i8) outs(%[[SPLIT]] : tensor<2x?xi8>)
// CHECK-NEXT:    return %[[R]]
func.func @reshaped(%x: i8, %t: tensor<?x3xi8>, %n: index) -> tensor<2x?xi8> {
  %f = linalg.fill ins(%x : i8) outs(%t : tensor<?x3xi8>) -> tensor<?x3xi8>
  %flat = tensor.collapse_shape %f [[0, 1]] : tensor<?x3xi8> into tensor<?xi8>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, %n] : tensor<?xi8> into tensor<2x?xi8>
  return %r : tensor<2x?xi8>
}

// CHECK-LABEL: @moved(
// CHECK-NEXT:    %[[R:.*]] = linalg.fill ins(%arg0 : i8) outs(%arg3 : tensor<3x1x2xi8>)
// CHECK-NEXT:    return %[[R]]
func.func @moved(%x: i8, %t: tensor<1x3xi8>, %u: tensor<3x1xi8>, %v: tensor<3x1x2xi8>) -> tensor<3x1x2xi8> {
  %f = linalg.fill ins(%x : i8) outs(%t : tensor<1x3xi8>) -> tensor<1x3xi8>
  %c = linalg.copy ins(%f : tensor<1x3xi8>) outs(%t : tensor<1x3xi8>) -> tensor<1x3xi8>
  %turned = linalg.transpose ins(%c : tensor<1x3xi8>) outs(%u : tensor<3x1xi8>) permutation = [1, 0]
  %r = linalg.pack %turned padding_value(%x : i8) inner_dims_pos = [1] inner_tiles = [2]
      into %v : tensor<3x1xi8> -> tensor<3x1x2xi8>
  return %r : tensor<3x1x2xi8>
}

// The copy extends, so its input stays a fill; its output is overwritten, so that fill goes.
// CHECK-LABEL: @converted(
// CHECK-NEXT:    %[[F:.*]] = linalg.fill ins(%arg0 : i8)
// CHECK-NEXT:    linalg.copy ins(%[[F]] : tensor<2xi8>) outs(%arg3 : tensor<2xi32>)
func.func @converted(%x: i8, %y: i32, %t: tensor<2xi8>, %u: tensor<2xi32>) -> tensor<2xi32> {
  %f = linalg.fill ins(%x : i8) outs(%t : tensor<2xi8>) -> tensor<2xi8>
  %g = linalg.fill ins(%y : i32) outs(%u : tensor<2xi32>) -> tensor<2xi32>
  %r = linalg.copy ins(%f : tensor<2xi8>) outs(%g : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

// CHECK-LABEL: @joined(
// CHECK-NEXT:    %[[BOTH:.*]] = tensor.concat dim(0) %arg1, %arg2
// CHECK-NEXT:    linalg.fill ins(%arg0 : i8) outs(%[[BOTH]] : tensor<?xi8>)
func.func @joined(%x: i8, %t: tensor<2xi8>, %u: tensor<?xi8>) -> tensor<?xi8> {
  %f = linalg.fill ins(%x : i8) outs(%t : tensor<2xi8>) -> tensor<2xi8>
  %g = linalg.fill ins(%x : i8) outs(%u : tensor<?xi8>) -> tensor<?xi8>
  %r = tensor.concat dim(0) %f, %g : (tensor<2xi8>, tensor<?xi8>) -> tensor<?xi8>
  return %r : tensor<?xi8>
}

// CHECK-LABEL: @padded(
// CHECK-NEXT:    %[[N:.*]] = affine.apply affine_map<()[s0] -> (s0 + 3)>()[%arg2]
// CHECK-NEXT:    %[[T:.*]] = tensor.empty(%[[N]])
// CHECK-NEXT:    linalg.fill ins(%arg0 : i8) outs(%[[T]] : tensor<?xi8>)
func.func @padded(%x: i8, %t: tensor<2xi8>, %n: index) -> tensor<?xi8> {
  %f = linalg.fill ins(%x : i8) outs(%t : tensor<2xi8>) -> tensor<2xi8>
  %r = tensor.pad %f low[%n] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<2xi8> to tensor<?xi8>
  return %r : tensor<?xi8>
}

// One element of padding is two elements of the strided slice. The second insert is apart from the
// first, and the third overlaps it.
// CHECK-LABEL: @pad_inserted(
// CHECK-NEXT:    %[[PAD:.*]] = tensor.pad
// CHECK:         tensor.insert_slice %arg1 into %{{.*}}[2] [2] [2]
// CHECK-NEXT:    tensor.insert_slice %arg1 into %{{.*}}[6] [2] [1]
// CHECK-NEXT:    tensor.insert_slice %[[PAD]] into %{{.*}}[2] [3] [1]
func.func @pad_inserted(%x: i8, %t: tensor<2xi8>, %u: tensor<8xi8>) -> tensor<8xi8> {
  %p = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i8
  } : tensor<2xi8> to tensor<3xi8>
  %f = linalg.fill ins(%x : i8) outs(%u : tensor<8xi8>) -> tensor<8xi8>
  %a = tensor.insert_slice %p into %f[0] [3] [2] : tensor<3xi8> into tensor<8xi8>
  %b = tensor.insert_slice %p into %a[5] [3] [1] : tensor<3xi8> into tensor<8xi8>
  %c = tensor.insert_slice %p into %b[2] [3] [1] : tensor<3xi8> into tensor<8xi8>
  return %c : tensor<8xi8>
}
