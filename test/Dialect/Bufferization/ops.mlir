// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @border(
// CHECK-NEXT: %0 = bufferization.alloc_tensor(%arg2) size_hint=%arg2 {memory_space = 3 : i64} : tensor<?xf32>
// CHECK-NEXT: %1 = bufferization.alloc_tensor() copy(%arg0) : tensor<?xf32>
// CHECK-NEXT: bufferization.dealloc_tensor %1 : tensor<?xf32>
// CHECK-NEXT: %2 = bufferization.to_tensor %arg1 restrict writable : memref<?xf32> to tensor<?xf32>
// CHECK-NEXT: %3 = bufferization.to_buffer %arg0 read_only : tensor<?xf32> to memref<?xf32, strided<[?]>>
// CHECK-NEXT: %4 = bufferization.materialize_in_destination %arg0 in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: bufferization.materialize_in_destination %arg0 in restrict writable %arg1 : (tensor<?xf32>, memref<?xf32>) -> ()
// CHECK-NEXT: %5 = bufferization.clone %arg1 : memref<?xf32> to memref<?xf32>
// CHECK-NEXT: %6 = bufferization.dealloc (%5 : memref<?xf32>) if (%arg3) retain (%arg1 : memref<?xf32>)
// CHECK-NEXT: %7:2 = bufferization.dealloc retain (%arg1, %5 : memref<?xf32>, memref<?xf32>)
// CHECK-NEXT: bufferization.dealloc (%arg1 : memref<?xf32>) if (%7#1)
// CHECK-NEXT: return
func.func @border(%t: tensor<?xf32>, %m: memref<?xf32>, %n: index, %owned: i1) {
  %0 = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 3} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  %2 = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %3 = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32, strided<[?]>>
  %4 = bufferization.materialize_in_destination %t in %0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  %5 = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %6 = bufferization.dealloc (%5 : memref<?xf32>) if (%owned) retain (%m : memref<?xf32>)
  %7:2 = bufferization.dealloc retain (%m, %5 : memref<?xf32>, memref<?xf32>)
  bufferization.dealloc (%m : memref<?xf32>) if (%7#1)
  return
}
