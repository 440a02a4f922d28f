// RUN: pyopt %s --test-affine-reify-value-bounds=reify-to-func-args --split-input-file | FileCheck %s

//       CHECK: #[[$MAP:.*]] = affine_map<()[s0, s1] -> (s0 * 2 + s1 + 3)>
// CHECK-LABEL: func @joined_and_padded(
//  CHECK-SAME:     %[[T:.*]]: tensor<?xi8>, %[[HIGH:.*]]: index, %{{.*}}: i8)
//       CHECK:   %[[SIZE:.*]] = tensor.dim %[[T]]
//       CHECK:   affine.apply #[[$MAP]]()[%[[SIZE]], %[[HIGH]]]
func.func @joined_and_padded(%t: tensor<?xi8>, %high: index, %byte: i8) -> index {
  %padded = tensor.pad %t low[3] high[%high] {
  ^bb0(%at: index):
    tensor.yield %byte : i8
  } : tensor<?xi8> to tensor<?xi8>
  %joined = tensor.concat dim(0) %t, %padded : (tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
  %size = "test.reify_bound"(%joined) {dim = 0} : (tensor<?xi8>) -> index
  return %size : index
}

// -----

//       CHECK: #[[$MAP:.*]] = affine_map<()[s0] -> (s0 * 7)>
// CHECK-LABEL: func @flattened_slice(
//  CHECK-SAME:     %{{.*}}: tensor<?x?x?xi8>, %[[ROWS:.*]]: index)
//       CHECK:   affine.apply #[[$MAP]]()[%[[ROWS]]]
func.func @flattened_slice(%t: tensor<?x?x?xi8>, %rows: index) -> index {
  %plane = tensor.extract_slice %t[5, 0, 0] [1, %rows, 7] [1, 1, 1] : tensor<?x?x?xi8> to tensor<?x7xi8>
  %flat = tensor.collapse_shape %plane [[0, 1]] : tensor<?x7xi8> into tensor<?xi8>
  %size = "test.reify_bound"(%flat) {dim = 0} : (tensor<?xi8>) -> index
  return %size : index
}
