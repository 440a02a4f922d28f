// RUN: pyopt %s --canonicalize=test-convergence --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @constant_size(
// CHECK-NEXT: %0 = bufferization.alloc_tensor(%arg0) : tensor<1x?xf32>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<1x?xf32> to tensor<?x?xf32>
// CHECK-NEXT: return %cast, %arg0 : tensor<?x?xf32>, index
func.func @constant_size(%n: index) -> (tensor<?x?xf32>, index) {
  %one = arith.constant 1 : index
  %0 = bufferization.alloc_tensor(%one, %n) : tensor<?x?xf32>
  %1 = tensor.dim %0, %one : tensor<?x?xf32>
  return %0, %1 : tensor<?x?xf32>, index
}

// CHECK-LABEL: @sizes_cross_the_border(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = memref.dim %arg0, %c0 : memref<?xf32>
// CHECK-NEXT: %dim_0 = tensor.dim %arg1, %c0 : tensor<?xf32>
// CHECK-NEXT: return %dim, %dim_0 : index, index
func.func @sizes_cross_the_border(%m: memref<?xf32>, %t: tensor<?xf32>) -> (index, index) {
  %zero = arith.constant 0 : index
  %tensor = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %buffer = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %0 = tensor.dim %tensor, %zero : tensor<?xf32>
  %1 = memref.dim %buffer, %zero : memref<?xf32>
  return %0, %1 : index, index
}

// CHECK-LABEL: @round_trips(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<4xf32> to memref<4xf32, strided<[?]>>
// CHECK-NEXT: return %cast, %arg1 : memref<4xf32, strided<[?]>>, tensor<4xf32>
func.func @round_trips(%m: memref<4xf32>, %t: tensor<4xf32>) -> (memref<4xf32, strided<[?]>>, tensor<4xf32>) {
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %1 = bufferization.to_buffer %0 : tensor<4xf32> to memref<4xf32, strided<[?]>>
  %2 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %3 = bufferization.to_tensor %2 : memref<4xf32> to tensor<4xf32>
  return %1, %3 : memref<4xf32, strided<[?]>>, tensor<4xf32>
}

// CHECK-LABEL: @written_in_between(
// CHECK-NEXT: %0 = bufferization.to_buffer %arg1 : tensor<4xf32> to memref<4xf32>
// CHECK-NEXT: memref.copy %arg0, %0 : memref<4xf32> to memref<4xf32>
// CHECK-NEXT: %1 = bufferization.to_tensor %0 : memref<4xf32> to tensor<4xf32>
// CHECK-NEXT: return %1 : tensor<4xf32>
func.func @written_in_between(%m: memref<4xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.copy %m, %0 : memref<4xf32> to memref<4xf32>
  %1 = bufferization.to_tensor %0 : memref<4xf32> to tensor<4xf32>
  return %1 : tensor<4xf32>
}

// CHECK-LABEL: @copied_or_stale(
// CHECK-NEXT: %0 = bufferization.to_tensor %arg0
// CHECK-NEXT: %alloc = memref.alloc() : memref<4xf32>
// CHECK-NEXT: memref.copy %arg0, %alloc
// CHECK-NEXT: memref.store
// CHECK-NEXT: %1 = bufferization.to_buffer %0
// CHECK-NEXT: return %alloc, %1
func.func @copied_or_stale(%m: memref<4xf32, strided<[?]>>, %x: f32, %i: index) -> (memref<4xf32>, memref<4xf32, strided<[?]>>) {
  %t = bufferization.to_tensor %m : memref<4xf32, strided<[?]>> to tensor<4xf32>
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  memref.store %x, %m[%i] : memref<4xf32, strided<[?]>>
  %1 = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32, strided<[?]>>
  return %0, %1 : memref<4xf32>, memref<4xf32, strided<[?]>>
}

// CHECK-LABEL: @loads(
// CHECK-NEXT: %extracted = tensor.extract %arg0[%arg2] : tensor<4xf32>
// CHECK-NEXT: %0 = bufferization.to_buffer %arg1 : tensor<4xf32> to memref<4xf32>
// CHECK-NEXT: memref.store %extracted, %0
// CHECK-NEXT: memref.load %0
func.func @loads(%t: tensor<4xf32>, %u: tensor<4xf32>, %i: index, %j: index) -> f32 {
  %dt = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %read = bufferization.to_buffer %dt : tensor<?xf32> to memref<?xf32>
  %x = memref.load %read[%i] : memref<?xf32>
  %written = bufferization.to_buffer %u : tensor<4xf32> to memref<4xf32>
  memref.store %x, %written[%i] : memref<4xf32>
  %y = memref.load %written[%j] : memref<4xf32>
  return %y : f32
}
