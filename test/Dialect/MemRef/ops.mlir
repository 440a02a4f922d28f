// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK: memref.global @declared : memref<3xi8>
// CHECK-NEXT: memref.global "private" @blank : memref<3xi8, 2> = uninitialized {alignment = 16 : i64}
// CHECK-NEXT: memref.global "private" constant @table : memref<2xf32> = dense<[5.000000e-01, 1.500000e+00]>
memref.global @declared : memref<3xi8>
memref.global "private" @blank : memref<3xi8, 2> = uninitialized {alignment = 16 : i64}
memref.global "private" constant @table : memref<2xf32> = dense<[0.5, 1.5]>

// CHECK-LABEL: @allocation(
// CHECK-NEXT: %alloc = memref.alloc(%arg0)[%arg0] {alignment = 64 : i64} : memref<?x2xf32, strided<[2, 1], offset: ?>>
// CHECK-NEXT: %alloca = memref.alloca() : memref<i1>
// CHECK-NEXT: %alloc_0 = memref.alloc() : memref<8xi8>
// CHECK-NEXT: %0 = memref.realloc %alloc_0(%arg0) : memref<8xi8> to memref<?xi8>
// CHECK-NEXT: memref.dealloc %0 : memref<?xi8>
// CHECK-NEXT: %1 = memref.get_global @table : memref<2xf32>
// CHECK-NEXT: %2 = memref.alloca_scope -> (index) {
// CHECK-NEXT: memref.alloca_scope.return %arg0 : index
// CHECK-NEXT: }
// CHECK-NEXT: memref.alloca_scope {
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @allocation(%n: index) {
  %0 = memref.alloc(%n)[%n] {alignment = 64} : memref<?x2xf32, strided<[2, 1], offset: ?>>
  %1 = memref.alloca() : memref<i1>
  %2 = memref.alloc() : memref<8xi8>
  %3 = memref.realloc %2(%n) : memref<8xi8> to memref<?xi8>
  memref.dealloc %3 : memref<?xi8>
  %4 = memref.get_global @table : memref<2xf32>
  %5 = memref.alloca_scope -> index {
    memref.alloca_scope.return %n : index
  }
  memref.alloca_scope {
  }
  return
}

// CHECK-LABEL: @access(
// CHECK-NEXT: %0 = memref.load %arg0[%arg3, %arg3] {alignment = 8 : i64, nontemporal = true} : memref<?x4xf32>
// CHECK-NEXT: memref.store %0, %arg0[%arg3, %arg3] : memref<?x4xf32>
// CHECK-NEXT: memref.copy %arg0, %arg1 : memref<?x4xf32> to memref<*xf32>
// CHECK-NEXT: memref.prefetch %arg0[%arg3, %arg3], write, locality<0>, instr : memref<?x4xf32>
// CHECK-NEXT: %1 = memref.atomic_rmw minimumf %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
// CHECK-NEXT: %2 = memref.generic_atomic_rmw %arg0[%arg3, %arg3] : memref<?x4xf32> {
// CHECK-NEXT: ^bb0(%arg4: f32):
// CHECK-NEXT: %3 = arith.negf %arg4 : f32
// CHECK-NEXT: memref.atomic_yield %3 : f32
// CHECK-NEXT: }
// CHECK-NEXT: memref.dma_start %arg0[%arg3, %arg3], %arg0[%arg3, %arg3], %arg3, %arg2[], %arg3, %arg3 : memref<?x4xf32>, memref<?x4xf32>, memref<i32>
// CHECK-NEXT: memref.dma_wait %arg2[], %arg3 : memref<i32>
// CHECK-NEXT: return
func.func @access(%m: memref<?x4xf32>, %any: memref<*xf32>, %tag: memref<i32>, %i: index) {
  %0 = memref.load %m[%i, %i] {alignment = 8, nontemporal = true} : memref<?x4xf32>
  memref.store %0, %m[%i, %i] : memref<?x4xf32>
  memref.copy %m, %any : memref<?x4xf32> to memref<*xf32>
  memref.prefetch %m[%i, %i], write, locality<0>, instr : memref<?x4xf32>
  %1 = memref.atomic_rmw minimumf %0, %m[%i, %i] : (f32, memref<?x4xf32>) -> f32
  %2 = memref.generic_atomic_rmw %m[%i, %i] : memref<?x4xf32> {
  ^bb0(%old: f32):
    %new = arith.negf %old : f32
    memref.atomic_yield %new : f32
  }
  memref.dma_start %m[%i, %i], %m[%i, %i], %i, %tag[], %i, %i : memref<?x4xf32>, memref<?x4xf32>, memref<i32>
  memref.dma_wait %tag[], %i : memref<i32>
  return
}

// CHECK-LABEL: @views(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<6x4xf32> to memref<*xf32>
// CHECK-NEXT: %memspacecast = memref.memory_space_cast %arg0 : memref<6x4xf32> to memref<6x4xf32, 3>
// CHECK-NEXT: %subview = memref.subview %arg0[2, %arg3] [1, 2] [1, 2] : memref<6x4xf32> to memref<2xf32, strided<[2], offset: ?>>
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %cast to offset: [3], sizes: [%arg3], strides: [-1] : memref<*xf32> to memref<?xf32, strided<[-1], offset: 3>>
// CHECK-NEXT: %view = memref.view %arg1[%arg3][%arg3] : memref<?xi8> to memref<?x2xf64>
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<6x4xf32> to memref<4x6xf32, strided<[1, 4]>>
// CHECK-NEXT: %expand_shape = memref.expand_shape %transpose {{\[\[}}0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xf32, strided<[1, 4]>> into memref<4x2x3xf32, strided<[1, 12, 4]>>
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<6x4xf32> into memref<24xf32>
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg2) : (memref<6x4xf32>, memref<?xi32>) -> memref<*xf32>
// CHECK-NEXT: return
func.func @views(%m: memref<6x4xf32>, %bytes: memref<?xi8>, %shape: memref<?xi32>, %i: index) {
  %0 = memref.cast %m : memref<6x4xf32> to memref<*xf32>
  %1 = memref.memory_space_cast %m : memref<6x4xf32> to memref<6x4xf32, 3>
  %2 = memref.subview %m[2, %i] [1, 2] [1, 2] : memref<6x4xf32> to memref<2xf32, strided<[2], offset: ?>>
  %3 = memref.reinterpret_cast %0 to offset: [3], sizes: [%i], strides: [-1] : memref<*xf32> to memref<?xf32, strided<[-1], offset: 3>>
  %4 = memref.view %bytes[%i][%i] : memref<?xi8> to memref<?x2xf64>
  %5 = memref.transpose %m (row, column) -> (column, row) : memref<6x4xf32> to memref<4x6xf32, strided<[1, 4]>>
  %6 = memref.expand_shape %5 [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xf32, strided<[1, 4]>> into memref<4x2x3xf32, strided<[1, 12, 4]>>
  %7 = memref.collapse_shape %m [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  %8 = memref.reshape %m(%shape) : (memref<6x4xf32>, memref<?xi32>) -> memref<*xf32>
  return
}

// CHECK-LABEL: @descriptor(
// CHECK-NEXT: %dim = memref.dim %arg0, %arg2 : memref<?x4xf32>
// CHECK-NEXT: %0 = memref.rank %arg0 : memref<?x4xf32>
// CHECK-NEXT: %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<?x4xf32> -> index
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: %base_buffer_0, %offset_1 = memref.extract_strided_metadata %arg1 : memref<f32> -> memref<f32>, index
// CHECK-NEXT: %assume_align = memref.assume_alignment %arg0, 32 : memref<?x4xf32>
// CHECK-NEXT: %1:2 = memref.distinct_objects %arg0, %arg1 : memref<?x4xf32>, memref<f32>
// CHECK-NEXT: return
func.func @descriptor(%m: memref<?x4xf32>, %scalar: memref<f32>, %i: index) {
  %0 = memref.dim %m, %i : memref<?x4xf32>
  %1 = memref.rank %m : memref<?x4xf32>
  %2 = memref.extract_aligned_pointer_as_index %m : memref<?x4xf32> -> index
  %3:6 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %4:2 = memref.extract_strided_metadata %scalar : memref<f32> -> memref<f32>, index
  %5 = memref.assume_alignment %m, 32 : memref<?x4xf32>
  %6:2 = memref.distinct_objects %m, %scalar : memref<?x4xf32>, memref<f32>
  return
}
