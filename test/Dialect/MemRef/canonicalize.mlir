// RUN: pyopt %s --canonicalize=test-convergence --mlir-print-local-scope | FileCheck %s

!any1 = memref<?xf32, strided<[?], offset: ?>>
!any2 = memref<?x?xf32, strided<[?, ?], offset: ?>>

// CHECK-LABEL: @constant_tile(
// CHECK-NEXT: %subview = memref.subview %arg0[%arg1, 4] [4, 4] [1, 1] : memref<16x16xf32> to memref<4x4xf32, strided<[16, 1], offset: ?>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<4x4xf32, strided<[16, 1], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
// CHECK-NEXT: return %cast : memref<?x?xf32, strided<[?, ?], offset: ?>>
func.func @constant_tile(%m: memref<16x16xf32>, %i: index) -> !any2 {
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %0 = memref.subview %m[%i, %four] [%four, %four] [%one, %one] : memref<16x16xf32> to !any2
  return %0 : !any2
}

// CHECK-LABEL: @constant_offset_but_overrunning_size(
// CHECK-NEXT: %c6 = arith.constant 6 : index
// CHECK-NEXT: %subview = memref.subview %arg0[6] [%c6] [1] : memref<8xf32> to memref<?xf32, strided<[1], offset: 6>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<?xf32, strided<[1], offset: 6>> to memref<?xf32, strided<[?], offset: ?>>
// CHECK-NEXT: return %cast : memref<?xf32, strided<[?], offset: ?>>
func.func @constant_offset_but_overrunning_size(%m: memref<8xf32>) -> !any1 {
  %six = arith.constant 6 : index
  %0 = memref.subview %m[%six] [%six] [1] : memref<8xf32> to memref<?xf32, strided<[1], offset: ?>>
  %1 = memref.cast %0 : memref<?xf32, strided<[1], offset: ?>> to !any1
  return %1 : !any1
}

// CHECK-LABEL: @subview_of_cast(
// CHECK-NEXT: %subview = memref.subview %arg0[0, 1] [2, 1] [1, 1] : memref<3x5xf32> to memref<2xf32, strided<[5], offset: 1>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<2xf32, strided<[5], offset: 1>> to memref<2xf32, strided<[?], offset: 1>>
// CHECK-NEXT: return %cast : memref<2xf32, strided<[?], offset: 1>>
func.func @subview_of_cast(%m: memref<3x5xf32>) -> memref<2xf32, strided<[?], offset: 1>> {
  %0 = memref.cast %m : memref<3x5xf32> to memref<?x?xf32>
  %1 = memref.subview %0[0, 1] [2, 1] [1, 1] : memref<?x?xf32> to memref<2xf32, strided<[?], offset: 1>>
  return %1 : memref<2xf32, strided<[?], offset: 1>>
}

// CHECK-LABEL: @whole_subview(
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<3x5xf32> to memref<3x5xf32, strided<[5, 1]>>
// CHECK-NEXT: return %cast : memref<3x5xf32, strided<[5, 1]>>
func.func @whole_subview(%m: memref<3x5xf32>) -> memref<3x5xf32, strided<[5, 1]>> {
  %0 = memref.subview %m[0, 0] [3, 5] [1, 1] : memref<3x5xf32> to memref<3x5xf32, strided<[5, 1]>>
  return %0 : memref<3x5xf32, strided<[5, 1]>>
}

// CHECK-LABEL: @sizes_as_given(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [%arg3], strides: [1] : memref<?x?x?xf32> to memref<?xf32>
// CHECK-NEXT: %dim = memref.dim %reinterpret_cast, %c0 : memref<?xf32>
// CHECK-NEXT: return %arg3, %arg2, %c3, %arg2, %dim : index, index, index, index, index
func.func @sizes_as_given(%m: memref<?x?x?xf32>, %bytes: memref<?xi8>, %n: index, %k: index) -> (index, index, index, index, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %a = memref.alloc(%n, %k) : memref<?x?xf32>
  %s = memref.subview %m[0, 0, 0] [1, %k, %n] [1, 1, 1] : memref<?x?x?xf32> to memref<?x?xf32, strided<[?, 1]>>
  %v = memref.view %bytes[%zero][%n] : memref<?xi8> to memref<3x?xf32>
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [%k], strides: [1] : memref<?x?x?xf32> to memref<?xf32>
  %0 = memref.dim %a, %one : memref<?x?xf32>
  %1 = memref.dim %s, %one : memref<?x?xf32, strided<[?, 1]>>
  %2 = memref.dim %v, %zero : memref<3x?xf32>
  %3 = memref.dim %v, %one : memref<3x?xf32>
  %4 = memref.dim %r, %zero : memref<?xf32>
  return %0, %1, %2, %3, %4 : index, index, index, index, index
}

// CHECK-LABEL: @dim_through_casts(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c9 = arith.constant 9 : index
// CHECK-NEXT: %cast = memref.cast %arg0 : memref<3x?xf32> to memref<?x?xf32>
// CHECK-NEXT: %cast_0 = memref.cast %arg0 : memref<3x?xf32> to memref<*xf32>
// CHECK-NEXT: %dim = memref.dim %cast, %arg1 : memref<?x?xf32>
// CHECK-NEXT: %dim_1 = memref.dim %cast, %c9 : memref<?x?xf32>
// CHECK-NEXT: %dim_2 = memref.dim %cast_0, %c0 : memref<*xf32>
// CHECK-NEXT: return %c3, %dim, %dim_1, %dim_2 : index, index, index, index
func.func @dim_through_casts(%m: memref<3x?xf32>, %i: index) -> (index, index, index, index) {
  %zero = arith.constant 0 : index
  %nine = arith.constant 9 : index
  %ranked = memref.cast %m : memref<3x?xf32> to memref<?x?xf32>
  %unranked = memref.cast %m : memref<3x?xf32> to memref<*xf32>
  %0 = memref.dim %ranked, %zero : memref<?x?xf32>
  %1 = memref.dim %ranked, %i : memref<?x?xf32>
  %2 = memref.dim %ranked, %nine : memref<?x?xf32>
  %3 = memref.dim %unranked, %zero : memref<*xf32>
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: @dim_of_reshape(
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = memref.load %arg1[%c1] : memref<2xi16>
// CHECK-NEXT: %1 = arith.index_cast %0 : i16 to index
// CHECK-NEXT: memref.store %arg2, %arg1[%c1] : memref<2xi16>
// CHECK-NEXT: return %1 : index
func.func @dim_of_reshape(%m: memref<*xf32>, %shape: memref<2xi16>, %x: i16) -> index {
  %one = arith.constant 1 : index
  %0 = memref.reshape %m(%shape) : (memref<*xf32>, memref<2xi16>) -> memref<?x?xf32>
  memref.store %x, %shape[%one] : memref<2xi16>
  %1 = memref.dim %0, %one : memref<?x?xf32>
  return %1 : index
}

// CHECK-LABEL: @accesses_through_cast(
// CHECK-NEXT: %0 = memref.load %arg0[%arg2] {nontemporal = true} : memref<4xf32>
// CHECK-NEXT: memref.store %0, %arg0[%arg2] : memref<4xf32>
// CHECK-NEXT: %1 = memref.atomic_rmw addf %0, %arg0[%arg2] : (f32, memref<4xf32>) -> f32
// CHECK-NEXT: memref.prefetch %arg0[%arg2], read, locality<2>, data : memref<4xf32>
// CHECK-NEXT: memref.dma_start %arg0[%arg2], %arg0[%arg2], %arg2, %arg1[%arg2] : memref<4xf32>, memref<4xf32>, memref<1xi32>
// CHECK-NEXT: memref.dma_wait %arg1[%arg2], %arg2 : memref<1xi32>
// CHECK-NEXT: memref.dealloc %arg0 : memref<4xf32>
// CHECK-NEXT: return %1 : f32
func.func @accesses_through_cast(%m: memref<4xf32>, %tag: memref<1xi32>, %i: index) -> f32 {
  %0 = memref.cast %m : memref<4xf32> to memref<?xf32>
  %t = memref.cast %tag : memref<1xi32> to memref<?xi32>
  %1 = memref.load %0[%i] {nontemporal = true} : memref<?xf32>
  memref.store %1, %0[%i] : memref<?xf32>
  %2 = memref.atomic_rmw addf %1, %0[%i] : (f32, memref<?xf32>) -> f32
  memref.prefetch %0[%i], read, locality<2>, data : memref<?xf32>
  memref.dma_start %0[%i], %0[%i], %i, %t[%i] : memref<?xf32>, memref<?xf32>, memref<?xi32>
  memref.dma_wait %t[%i], %i : memref<?xi32>
  memref.dealloc %0 : memref<?xf32>
  return %2 : f32
}

// CHECK-LABEL: @copies(
// CHECK-NEXT: %cast = memref.cast %arg1 : memref<?xf32> to memref<4xf32>
// CHECK-NEXT: memref.copy %arg0, %cast : memref<4xf32> to memref<4xf32>
// CHECK-NEXT: return
func.func @copies(%a: memref<4xf32>, %b: memref<?xf32>, %none: memref<0xf32>) {
  %0 = memref.cast %a : memref<4xf32> to memref<?xf32>
  %1 = memref.cast %b : memref<?xf32> to memref<4xf32>
  memref.copy %0, %1 : memref<?xf32> to memref<4xf32>
  memref.copy %0, %a : memref<?xf32> to memref<4xf32>
  memref.copy %b, %none : memref<?xf32> to memref<0xf32>
  return
}

// CHECK-LABEL: @allocations(
// CHECK-NEXT: %alloc = memref.alloc() : memref<2xf32>
// CHECK-NEXT: memref.store %alloc, %arg2[] : memref<memref<2xf32>>
// CHECK-NEXT: %alloca = memref.alloca(%arg0) {alignment = 32 : i64} : memref<3x?xf32>
// CHECK-NEXT: %cast = memref.cast %alloca : memref<3x?xf32> to memref<?x?xf32>
// CHECK-NEXT: return %cast : memref<?x?xf32>
func.func @allocations(%n: index, %x: f32, %box: memref<memref<2xf32>>) -> memref<?x?xf32> {
  %three = arith.constant 3 : index
  %unread = memref.alloc(%n) : memref<?xf32>
  memref.store %x, %unread[%n] : memref<?xf32>
  memref.dealloc %unread : memref<?xf32>
  %stored = memref.alloc() : memref<2xf32>
  memref.store %stored, %box[] : memref<memref<2xf32>>
  %0 = memref.alloca(%three, %n) {alignment = 32} : memref<?x?xf32>
  return %0 : memref<?x?xf32>
}

// CHECK-LABEL: @scope_of_nothing(
// CHECK-NEXT: %0 = memref.load %arg0[] : memref<f32>
// CHECK-NEXT: %1 = arith.negf %0 : f32
// CHECK-NEXT: return %1 : f32
func.func @scope_of_nothing(%m: memref<f32>) -> f32 {
  %0 = memref.alloca_scope -> f32 {
    %1 = memref.load %m[] : memref<f32>
    memref.alloca_scope.return %1 : f32
  }
  %2 = arith.negf %0 : f32
  return %2 : f32
}

// CHECK-LABEL: @scope_at_the_end_of_a_branch(
// CHECK-NEXT: %alloca = memref.alloca() : memref<4xf32>
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: memref.copy %alloca, %arg1 : memref<4xf32> to memref<4xf32>
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @scope_at_the_end_of_a_branch(%c: i1, %m: memref<4xf32>) {
  scf.if %c {
    memref.alloca_scope {
      %0 = memref.alloca() : memref<4xf32>
      memref.copy %0, %m : memref<4xf32> to memref<4xf32>
    }
  }
  return
}

// CHECK-LABEL: @reshapes(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
// CHECK-NEXT: %collapse_shape_0 = memref.collapse_shape %arg0 {{\[\[}}0], [1, 2]] : memref<2x3x4xf32> into memref<2x12xf32>
// CHECK-NEXT: return %collapse_shape, %collapse_shape_0, %arg1 : memref<24xf32>, memref<2x12xf32>, memref<?x6xf32>
func.func @reshapes(%m: memref<2x3x4xf32>, %d: memref<?x6xf32>, %n: index) -> (memref<24xf32>, memref<2x12xf32>, memref<?x6xf32>) {
  %0 = memref.collapse_shape %m [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  %2 = memref.expand_shape %1 [[0, 1]] output_shape [2, 12] : memref<24xf32> into memref<2x12xf32>
  %3 = memref.collapse_shape %d [[0, 1]] : memref<?x6xf32> into memref<?xf32>
  %4 = memref.expand_shape %3 [[0, 1]] output_shape [%n, 6] : memref<?xf32> into memref<?x6xf32>
  return %1, %2, %4 : memref<24xf32>, memref<2x12xf32>, memref<?x6xf32>
}

// CHECK-LABEL: @reshapes_of_cast(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<2x6xf32> into memref<12xf32>
// CHECK-NEXT: %cast = memref.cast %collapse_shape : memref<12xf32> to memref<?xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %arg0 {{\[\[}}0], [1, 2]] output_shape [2, 2, 3] : memref<2x6xf32> into memref<2x2x3xf32>
// CHECK-NEXT: %cast_0 = memref.cast %expand_shape : memref<2x2x3xf32> to memref<?x?x3xf32>
// CHECK-NEXT: return %cast, %cast_0 : memref<?xf32>, memref<?x?x3xf32>
func.func @reshapes_of_cast(%m: memref<2x6xf32>) -> (memref<?xf32>, memref<?x?x3xf32>) {
  %two = arith.constant 2 : index
  %0 = memref.cast %m : memref<2x6xf32> to memref<?x?xf32>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %2 = memref.expand_shape %0 [[0], [1, 2]] output_shape [%two, %two, 3] : memref<?x?xf32> into memref<?x?x3xf32>
  return %1, %2 : memref<?xf32>, memref<?x?x3xf32>
}

// CHECK-LABEL: @transposes(
// CHECK-NEXT: %transpose = memref.transpose %arg0 (d0, d1, d2) -> (d1, d0, d2) : memref<2x3x4xf32> to memref<3x2x4xf32, strided<[4, 12, 1]>>
// CHECK-NEXT: return %transpose : memref<3x2x4xf32, strided<[4, 12, 1]>>
func.func @transposes(%m: memref<2x3x4xf32>) -> memref<3x2x4xf32, strided<[4, 12, 1]>> {
  %0 = memref.transpose %m (i, j, k) -> (k, i, j) : memref<2x3x4xf32> to memref<4x2x3xf32, strided<[1, 12, 4]>>
  %1 = memref.transpose %0 (i, j, k) -> (k, j, i) : memref<4x2x3xf32, strided<[1, 12, 4]>> to memref<3x2x4xf32, strided<[4, 12, 1]>>
  return %1 : memref<3x2x4xf32, strided<[4, 12, 1]>>
}

// CHECK-LABEL: @casts_there_and_back(
// CHECK-NEXT: return %arg0, %arg0, %arg0 : memref<4xf32>, memref<4xf32>, memref<4xf32>
func.func @casts_there_and_back(%m: memref<4xf32>) -> (memref<4xf32>, memref<4xf32>, memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to !any1
  %1 = memref.cast %0 : !any1 to memref<4xf32>
  %2 = memref.memory_space_cast %m : memref<4xf32> to memref<4xf32, 3>
  %3 = memref.memory_space_cast %2 : memref<4xf32, 3> to memref<4xf32>
  %4 = memref.cast %m : memref<4xf32> to memref<*xf32>
  %5 = memref.cast %4 : memref<*xf32> to memref<4xf32>
  return %1, %3, %5 : memref<4xf32>, memref<4xf32>, memref<4xf32>
}

// CHECK-LABEL: @metadata(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c5 = arith.constant 5 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<?x5xf32> -> memref<f32>, index, index, index, index, index
// CHECK-NEXT: return %c0, %sizes#0, %c5, %c5, %c1 : index, index, index, index, index
func.func @metadata(%m: memref<?x5xf32>) -> (index, index, index, index, index) {
  %0 = memref.cast %m : memref<?x5xf32> to !any2
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %0 : !any2 -> memref<f32>, index, index, index, index, index
  return %offset, %sizes#0, %sizes#1, %strides#0, %strides#1 : index, index, index, index, index
}

// CHECK-LABEL: @metadata_of_sharpening_cast(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg0 : memref<?xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
// CHECK-NEXT: return %base_buffer, %c7, %sizes, %c3 : memref<f32>, index, index, index
func.func @metadata_of_sharpening_cast(%m: !any1) -> (memref<f32>, index, index, index) {
  %0 = memref.cast %m : !any1 to memref<?xf32, strided<[3], offset: 7>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %0 : memref<?xf32, strided<[3], offset: 7>> -> memref<f32>, index, index, index
  return %base, %offset, %size, %stride : memref<f32>, index, index, index
}

// CHECK-LABEL: @descriptor_put_back(
// CHECK-NEXT: %base_buffer, %offset, %sizes, %strides = memref.extract_strided_metadata %arg0 : memref<?xf32, strided<[?], offset: ?>> -> memref<f32>, index, index, index
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [1], sizes: [%sizes], strides: [%strides] : memref<?xf32, strided<[?], offset: ?>> to memref<?xf32, strided<[?], offset: ?>>
// CHECK-NEXT: return %arg0, %reinterpret_cast : memref<?xf32, strided<[?], offset: ?>>, memref<?xf32, strided<[?], offset: ?>>
func.func @descriptor_put_back(%m: !any1) -> (!any1, !any1) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : !any1 -> memref<f32>, index, index, index
  %0 = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [%stride] : memref<f32> to !any1
  %1 = memref.reinterpret_cast %base to offset: [1], sizes: [%size], strides: [%stride] : memref<f32> to !any1
  return %0, %1 : !any1, !any1
}

// CHECK-LABEL: @reinterpret_constants(
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [%arg1, 10], strides: [10, 1] : memref<f32> to memref<?x10xf32, strided<[10, 1]>>
// CHECK-NEXT: %cast = memref.cast %reinterpret_cast : memref<?x10xf32, strided<[10, 1]>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
// CHECK-NEXT: return %cast : memref<?x?xf32, strided<[?, ?], offset: ?>>
func.func @reinterpret_constants(%m: memref<f32>, %n: index) -> !any2 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %0 = memref.reinterpret_cast %m to offset: [%zero], sizes: [%n, 10], strides: [10, %one] : memref<f32> to !any2
  return %0 : !any2
}

// CHECK-LABEL: @view_of_constants(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %view = memref.view %arg0[%c2][%arg1] : memref<256xi8> to memref<?x2xf32>
// CHECK-NEXT: %cast = memref.cast %view : memref<?x2xf32> to memref<?x?xf32>
// CHECK-NEXT: return %cast : memref<?x?xf32>
func.func @view_of_constants(%bytes: memref<256xi8>, %n: index) -> memref<?x?xf32> {
  %two = arith.constant 2 : index
  %0 = memref.cast %bytes : memref<256xi8> to memref<?xi8>
  %1 = memref.view %0[%two][%n, %two] : memref<?xi8> to memref<?x?xf32>
  return %1 : memref<?x?xf32>
}

// MLIR 22 takes the first dimension for the dropped one, and crashes.
// CHECK-LABEL: @dim_of_subview_with_two_unit_sizes(
// CHECK-NEXT: return %arg1 : index
func.func @dim_of_subview_with_two_unit_sizes(%m: memref<?x?x?xf32, strided<[?, ?, ?]>>, %n: index) -> index {
  %one = arith.constant 1 : index
  %0 = memref.subview %m[0, 0, 0] [1, %n, 1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x?xf32, strided<[?, ?]>>
  %1 = memref.dim %0, %one : memref<1x?xf32, strided<[?, ?]>>
  return %1 : index
}

// MLIR 22 returns %m, whose stride need not be %stride.
// CHECK-LABEL: @reinterpret_with_another_stride(
// CHECK-NEXT: %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [4], strides: [%arg1] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
// CHECK-NEXT: return %reinterpret_cast : memref<4xf32, strided<[?]>>
func.func @reinterpret_with_another_stride(%m: memref<4xf32, strided<[?]>>, %stride: index) -> memref<4xf32, strided<[?]>> {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [%stride] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
  return %0 : memref<4xf32, strided<[?]>>
}

// MLIR 22 loads %shape[%i] before the test that keeps %i in range.
// CHECK-LABEL: @guarded_dim_of_reshape(
// CHECK-NEXT: %reshape = memref.reshape %arg0(%arg1) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
// CHECK-NEXT: cf.cond_br %arg3, ^bb1, ^bb2
// CHECK-NEXT: ^bb1: // pred: ^bb0
// CHECK-NEXT: %dim = memref.dim %reshape, %arg2 : memref<*xf32>
// CHECK-NEXT: return %dim : index
// CHECK-NEXT: ^bb2: // pred: ^bb0
// CHECK-NEXT: return %arg2 : index
func.func @guarded_dim_of_reshape(%m: memref<*xf32>, %shape: memref<?xindex>, %i: index, %c: i1) -> index {
  %0 = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
  cf.cond_br %c, ^in_range, ^out_of_range
^in_range:
  %1 = memref.dim %0, %i : memref<*xf32>
  return %1 : index
^out_of_range:
  return %i : index
}

// MLIR 22 returns %m, though with no elements nothing ties %n to its first size.
// CHECK-LABEL: @empty_round_trip(
// CHECK-NEXT: %collapse_shape = memref.collapse_shape %arg0 {{\[\[}}0, 1]] : memref<?x0xf32> into memref<?xf32>
// CHECK-NEXT: %expand_shape = memref.expand_shape %collapse_shape {{\[\[}}0, 1]] output_shape [%arg1, 0] : memref<?xf32> into memref<?x0xf32>
// CHECK-NEXT: return %expand_shape : memref<?x0xf32>
func.func @empty_round_trip(%m: memref<?x0xf32>, %n: index) -> memref<?x0xf32> {
  %0 = memref.collapse_shape %m [[0, 1]] : memref<?x0xf32> into memref<?xf32>
  %1 = memref.expand_shape %0 [[0, 1]] output_shape [%n, 0] : memref<?xf32> into memref<?x0xf32>
  return %1 : memref<?x0xf32>
}

// MLIR 22 loses track of the dropped dimension, and makes an invalid cast.
// CHECK-LABEL: @constant_row_keeps_its_dropped_dimension(
// CHECK-NEXT: %subview = memref.subview %arg0[0, 2, 0] [1, 1, 5] [1, 1, 1] : memref<6x7x8xf32> to memref<1x5xf32, strided<[56, 1], offset: 16>>
// CHECK-NEXT: %cast = memref.cast %subview : memref<1x5xf32, strided<[56, 1], offset: 16>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
// CHECK-NEXT: return %cast : memref<?x?xf32, strided<[?, ?], offset: ?>>
func.func @constant_row_keeps_its_dropped_dimension(%m: memref<6x7x8xf32>) -> !any2 {
  %one = arith.constant 1 : index
  %0 = memref.subview %m[0, 2, 0] [%one, 1, 5] [%one, 1, %one] : memref<6x7x8xf32> to memref<?x5xf32, strided<[?, ?], offset: 16>>
  %1 = memref.cast %0 : memref<?x5xf32, strided<[?, ?], offset: 16>> to !any2
  return %1 : !any2
}
