// RUN: pyopt %s --scf-for-loop-peeling --canonicalize | FileCheck %s

// After peeling, the main loop's tile has a static size, and only the rest's is dynamic.

#tile = affine_map<(i)[n] -> (8, n - i)>

// CHECK-LABEL: @copy_tensor_tiles
// CHECK: scf.for
// CHECK-NEXT: tensor.extract_slice {{.*}} [8] [1] : tensor<?xf32> to tensor<8xf32>
// CHECK-NEXT: tensor.insert_slice {{.*}} [8] [1] : tensor<8xf32> into tensor<?xf32>
// CHECK-NEXT: scf.yield
// CHECK: tensor.extract_slice {{.*}} : tensor<?xf32> to tensor<?xf32>
func.func @copy_tensor_tiles(%from: tensor<?xf32>, %to: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %zero = arith.constant 0 : index
  %eight = arith.constant 8 : index
  %0 = scf.for %i = %zero to %n step %eight iter_args(%out = %to) -> tensor<?xf32> {
    %size = affine.min #tile(%i)[%n]
    %tile = tensor.extract_slice %from[%i] [%size] [1] : tensor<?xf32> to tensor<?xf32>
    %next = tensor.insert_slice %tile into %out[%i] [%size] [1] : tensor<?xf32> into tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %0 : tensor<?xf32>
}

!view = memref<?xf32, strided<[1], offset: ?>>

// CHECK-LABEL: @copy_memref_tiles
// CHECK: scf.for
// CHECK-NOT: memref.cast
// CHECK: memref.copy {{.*}} : memref<8xf32, {{.*}}> to memref<8xf32,
// CHECK: memref.copy {{.*}} : memref<?xf32, {{.*}}> to memref<?xf32,
func.func @copy_memref_tiles(%from: memref<?xf32>, %to: memref<?xf32>, %n: index) {
  %zero = arith.constant 0 : index
  %eight = arith.constant 8 : index
  scf.for %i = %zero to %n step %eight {
    %size = affine.min #tile(%i)[%n]
    %source = memref.subview %from[%i] [%size] [1] : memref<?xf32> to !view
    %target = memref.subview %to[%i] [%size] [1] : memref<?xf32> to !view
    memref.copy %source, %target : !view to !view
  }
  return
}
