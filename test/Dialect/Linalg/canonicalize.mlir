// RUN: pyopt %s --split-input-file --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @full_tile
// CHECK-NEXT:    %[[B:.*]] = tensor.cast %arg1 : tensor<?x?xf32> to tensor<8x2xf32>
// CHECK-NEXT:    %[[R:.*]] = linalg.matmul ins(%arg0, %[[B]] : tensor<4x8xf32>, tensor<8x2xf32>)
// CHECK-NEXT:    return %[[R]] : tensor<4x2xf32>
func.func @full_tile(%a: tensor<4x8xf32>, %b: tensor<?x?xf32>, %c: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %da = tensor.cast %a : tensor<4x8xf32> to tensor<?x?xf32>
  %dc = tensor.cast %c : tensor<4x2xf32> to tensor<?x?xf32>
  %r = linalg.matmul ins(%da, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%dc : tensor<?x?xf32>) -> tensor<?x?xf32>
  %s = tensor.cast %r : tensor<?x?xf32> to tensor<4x2xf32>
  return %s : tensor<4x2xf32>
}

// -----

// CHECK-LABEL: @size_from_user
// CHECK-NEXT:    %[[T:.*]] = tensor.cast %arg1 : tensor<?xi8> to tensor<6xi8>
// CHECK-NEXT:    linalg.fill ins(%arg0 : i8) outs(%[[T]] : tensor<6xi8>)
func.func @size_from_user(%x: i8, %t: tensor<?xi8>) -> tensor<6xi8> {
  %r = linalg.fill ins(%x : i8) outs(%t : tensor<?xi8>) -> tensor<?xi8>
  %s = tensor.cast %r : tensor<?xi8> to tensor<6xi8>
  return %s : tensor<6xi8>
}

// -----

// CHECK-LABEL: @memrefs
// CHECK-NEXT:    linalg.fill ins(%arg0 : i8) outs(%arg1 : memref<6xi8>)
// CHECK-NEXT:    return
func.func @memrefs(%x: i8, %m: memref<6xi8>, %none: memref<0xi8>) {
  %d = memref.cast %m : memref<6xi8> to memref<?xi8>
  linalg.fill ins(%x : i8) outs(%d : memref<?xi8>)
  linalg.fill ins(%x : i8) outs(%none : memref<0xi8>)
  linalg.copy ins(%m : memref<6xi8>) outs(%m : memref<6xi8>)
  return
}

// -----

// CHECK-LABEL: @undone
// CHECK-NEXT:    return %arg0, %arg2
func.func @undone(%t: tensor<2x2xi8>, %o: tensor<2x2xi8>, %x: i8, %i: index) -> (tensor<2x2xi8>, i8) {
  %a = linalg.transpose ins(%t : tensor<2x2xi8>) outs(%o : tensor<2x2xi8>) permutation = [1, 0]
  %b = linalg.transpose ins(%a : tensor<2x2xi8>) outs(%o : tensor<2x2xi8>) permutation = [1, 0]
  %c = linalg.broadcast ins(%b : tensor<2x2xi8>) outs(%o : tensor<2x2xi8>) dimensions = []
  %f = linalg.fill ins(%x : i8) outs(%o : tensor<2x2xi8>) -> tensor<2x2xi8>
  %e = tensor.extract %f[%i, %i] : tensor<2x2xi8>
  return %c, %e : tensor<2x2xi8>, i8
}

// -----

#diagonal = affine_map<(i) -> (i, i)>

// Only the diagonal is copied, so the result is not the input.
// CHECK-LABEL: @diagonal
// CHECK-NEXT:    linalg.generic
func.func @diagonal(%t: tensor<2x2xi8>, %o: tensor<2x2xi8>) -> tensor<2x2xi8> {
  %r = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]}
      ins(%t : tensor<2x2xi8>) outs(%o : tensor<2x2xi8>) {
  ^bb0(%x: i8, %old: i8):
    linalg.yield %x : i8
  } -> tensor<2x2xi8>
  return %r : tensor<2x2xi8>
}

// -----

// CHECK-LABEL: @unit_loop
// CHECK-NEXT:    %[[ZERO:.*]] = arith.constant 0 : index
// CHECK:         linalg.yield %[[ZERO]]
func.func @unit_loop(%m: memref<1xindex>) {
  linalg.map outs(%m : memref<1xindex>) (%old: index) {
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// -----

// CHECK-LABEL: @static_transpose
// CHECK-NEXT:    %[[O:.*]] = tensor.cast %arg1 : tensor<?x?xi8> to tensor<2x3xi8>
// CHECK-NEXT:    linalg.transpose ins(%arg0 : tensor<3x2xi8>) outs(%[[O]] : tensor<2x3xi8>)
func.func @static_transpose(%t: tensor<3x2xi8>, %o: tensor<?x?xi8>) -> tensor<?x?xi8> {
  %d = tensor.cast %t : tensor<3x2xi8> to tensor<?x?xi8>
  %r = linalg.transpose ins(%d : tensor<?x?xi8>) outs(%o : tensor<?x?xi8>) permutation = [1, 0]
  return %r : tensor<?x?xi8>
}

// -----

// CHECK-LABEL: @broadcast_last
// CHECK-NEXT:    %[[O:.*]] = tensor.empty() : tensor<3x2xi8>
// CHECK-NEXT:    %[[T:.*]] = linalg.transpose ins(%arg0 : tensor<2x3xi8>) outs(%[[O]] : tensor<3x2xi8>) permutation = [1, 0]
// CHECK-NEXT:    linalg.broadcast ins(%[[T]] : tensor<3x2xi8>) outs(%arg3 : tensor<3x1x4x2xi8>) dimensions = [2, 1]
func.func @broadcast_last(%t: tensor<2x3xi8>, %a: tensor<2x1x3xi8>, %b: tensor<4x2x1x3xi8>, %c: tensor<3x1x4x2xi8>) -> tensor<3x1x4x2xi8> {
  %0 = linalg.broadcast ins(%t : tensor<2x3xi8>) outs(%a : tensor<2x1x3xi8>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<2x1x3xi8>) outs(%b : tensor<4x2x1x3xi8>) dimensions = [0]
  %2 = linalg.transpose ins(%1 : tensor<4x2x1x3xi8>) outs(%c : tensor<3x1x4x2xi8>) permutation = [3, 2, 0, 1]
  return %2 : tensor<3x1x4x2xi8>
}

// -----

// Without the casts, these ops would not verify.
// CHECK-LABEL: @sizes_disagree
// CHECK:         linalg.copy ins(%{{.*}} : memref<?xi8>) outs(%arg1 : memref<5xi8>)
// CHECK:         linalg.copy ins(%{{.*}} : tensor<5xi8>) outs(%arg3 : tensor<5xi8>)
func.func @sizes_disagree(%m: memref<4xi8>, %n: memref<5xi8>, %t: tensor<4xi8>, %u: tensor<5xi8>, %never: i1) -> tensor<5xi8> {
  %r = scf.if %never -> tensor<5xi8> {
    %dm = memref.cast %m : memref<4xi8> to memref<?xi8>
    linalg.copy ins(%dm : memref<?xi8>) outs(%n : memref<5xi8>)
    %dt = tensor.cast %t : tensor<4xi8> to tensor<?xi8>
    %c = linalg.copy ins(%dt : tensor<?xi8>) outs(%u : tensor<5xi8>) -> tensor<5xi8>
    scf.yield %c : tensor<5xi8>
  } else {
    scf.yield %u : tensor<5xi8>
  }
  return %r : tensor<5xi8>
}
