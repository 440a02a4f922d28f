// REQUIRES: mlir-opt-13, mlir-opt-22
// RUN: mlir-opt-13 %s | pyopt | mlir-opt-22 | FileCheck %s
// RUN: pyopt %s --peel-loops | mlir-opt-22 | FileCheck %s --check-prefix=PEELED

#rest = affine_map<(i)[n] -> (8, n - i)>
#tile = affine_map<(i)[start] -> (i + start)>

// CHECK-LABEL: func.func @tiled_sum
// CHECK:         affine.min
// CHECK:         vector.reduction <add>
// CHECK:         arith.addf

// PEELED-LABEL: func.func @tiled_sum
// PEELED-COUNT-2: scf.for
func @tiled_sum(%x: memref<?xf32>) -> f32 {
  %c0 = constant 0 : index
  %c8 = constant 8 : index
  %zero = constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  %sum = scf.for %i = %c0 to %n step %c8 iter_args(%acc = %zero) -> f32 {
    %size = affine.min #rest(%i)[%n]
    %part = memref.subview %x[%i] [%size] [1] : memref<?xf32> to memref<?xf32, #tile>
    %v = vector.transfer_read %part[%c0], %zero : memref<?xf32, #tile>, vector<8xf32>
    %s = vector.reduction "add", %v : vector<8xf32> into f32
    %next = addf %acc, %s : f32
    scf.yield %next : f32
  }
  return %sum : f32
}

// CHECK-LABEL: func.func @stencil
// CHECK:         affine.parallel
// CHECK:         math.absf
// CHECK:         arith.extf
func @stencil(%a: memref<?x32xf32>, %b: memref<?x32xf64>) {
  %c0 = constant 0 : index
  affine.parallel (%j) = (1) to (32) {
    %n = memref.dim %a, %c0 : memref<?x32xf32>
    affine.for %i = 0 to %n {
      %l = affine.load %a[%i, %j - 1] : memref<?x32xf32>
      %m = absf %l : f32
      %w = fpext %m : f32 to f64
      affine.store %w, %b[%i, %j] : memref<?x32xf64>
    }
  }
  return
}

// CHECK-LABEL: func.func @collatz
// CHECK:         scf.while
// CHECK:         arith.cmpi ugt
// CHECK:         arith.divui
func @collatz(%start: i64) -> i64 {
  %one = constant 1 : i64
  %two = constant 2 : i64
  %r = scf.while (%x = %start) : (i64) -> i64 {
    %more = cmpi ugt, %x, %one : i64
    scf.condition(%more) %x : i64
  } do {
  ^bb0(%x: i64):
    %half = divi_unsigned %x, %two : i64
    scf.yield %half : i64
  }
  return %r : i64
}

// CHECK-LABEL: func.func @product
// CHECK:         tensor.empty
// CHECK:         linalg.fill
// CHECK:         linalg.matmul
func @product(%a: tensor<?x4xf32>, %b: tensor<4x4xf32>, %m: index) -> tensor<?x4xf32> {
  %zero = constant 0.0 : f32
  %empty = linalg.init_tensor [%m, 4] : tensor<?x4xf32>
  %c = linalg.fill(%zero, %empty) : f32, tensor<?x4xf32> -> tensor<?x4xf32>
  %r = linalg.matmul ins(%a, %b : tensor<?x4xf32>, tensor<4x4xf32>) outs(%c : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// CHECK-LABEL: func.func @padded_rows
// CHECK:         %[[PADDED:.*]] = tensor.pad
// CHECK:           tensor.yield
// CHECK:         %[[SIZE:.*]] = tensor.dim %[[PADDED]]
// CHECK:         %[[ROWS:.*]] = arith.divui %[[SIZE]], %c4
// CHECK:         tensor.expand_shape {{.*}} output_shape [%[[ROWS]], 4]
func @padded_rows(%t: tensor<?xf32>, %rest: index, %pad: f32) -> tensor<?x4xf32> {
  %p = linalg.pad_tensor %t low[0] high[%rest] {
  ^bb0(%i: index):
    linalg.yield %pad : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = linalg.tensor_expand_shape %p [[0, 1]] : tensor<?xf32> into tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}

// CHECK-LABEL: func.func @strided_rows
// CHECK:         memref.expand_shape {{.*}} into memref<2x4xf32, strided<[4, 1], offset: ?>>
func @strided_rows(%m: memref<8xf32, #tile>) {
  %r = memref.expand_shape %m [[0, 1]]
      : memref<8xf32, #tile> into memref<2x4xf32, offset: ?, strides: [4, 1]>
  return
}
