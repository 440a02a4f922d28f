func.func @allocate(%n: index) -> (memref<?x3x4xf32>, memref<4x?xi8>, memref<2xvector<4xf32>>, memref<f64>) {
  %0 = memref.alloc(%n) : memref<?x3x4xf32>
  %1 = memref.alloc(%n) {alignment = 64} : memref<4x?xi8>
  %2 = memref.alloc() : memref<2xvector<4xf32>>
  %3 = memref.alloc() : memref<f64>
  %4 = memref.alloca(%n) {alignment = 32} : memref<?x2xindex>
  memref.dealloc %1 : memref<4x?xi8>
  return %0, %1, %2, %3 : memref<?x3x4xf32>, memref<4x?xi8>, memref<2xvector<4xf32>>, memref<f64>
}

// -----

func.func @access(%m: memref<?x?xf32>, %s: memref<4x4xf32, strided<[8, 2], offset: 3>>, %z: memref<f32>, %i: index) -> f32 {
  %0 = memref.load %m[%i, %i] {nontemporal = true} : memref<?x?xf32>
  memref.store %0, %s[%i, %i] {alignment = 8} : memref<4x4xf32, strided<[8, 2], offset: 3>>
  memref.store %0, %z[] : memref<f32>
  memref.prefetch %m[%i, %i], write, locality<2>, data : memref<?x?xf32>
  %1 = memref.atomic_rmw maximumf %0, %m[%i, %i] : (f32, memref<?x?xf32>) -> f32
  %2 = memref.assume_alignment %m, 16 : memref<?x?xf32>
  %3:2 = memref.distinct_objects %m, %z : memref<?x?xf32>, memref<f32>
  return %1 : f32
}

// -----

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]> {alignment = 16}
memref.global @scalar : memref<f32> = dense<2.0>
memref.global @blank : memref<3xindex> = uninitialized
memref.global @elsewhere : memref<3xi8>
func.func @globals() -> memref<2x2xi32> {
  %0 = memref.get_global @table : memref<2x2xi32>
  return %0 : memref<2x2xi32>
}

// -----

func.func @describe(%m: memref<?x4xf32>, %u: memref<*xf32>, %i: index) -> (index, index, index, index, index, memref<*xf32>, memref<?xf32>, memref<f32>) {
  %c0 = arith.constant 0 : index
  %0 = memref.dim %m, %c0 : memref<?x4xf32>
  %1 = memref.rank %u : memref<*xf32>
  %2 = memref.extract_aligned_pointer_as_index %m : memref<?x4xf32> -> index
  %3 = memref.cast %m : memref<?x4xf32> to memref<*xf32>
  %4 = memref.cast %u : memref<*xf32> to memref<?xf32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %5 = memref.reinterpret_cast %m to offset: [%i], sizes: [2, %i], strides: [%i, 1] : memref<?x4xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
  return %0, %1, %2, %sizes#0, %strides#0, %3, %4, %base : index, index, index, index, index, memref<*xf32>, memref<?xf32>, memref<f32>
}

// -----

func.func @copy(%a: memref<?xf32, strided<[2]>>, %b: memref<?xf32>) {
  memref.copy %a, %b : memref<?xf32, strided<[2]>> to memref<?xf32>
  return
}

// -----

func.func @views(%m: memref<?x4xf32>, %bytes: memref<64xi8>, %i: index) {
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
  %1 = memref.view %bytes[%i][%i] : memref<64xi8> to memref<2x?xf32>
  %2 = memref.memory_space_cast %m : memref<?x4xf32> to memref<?x4xf32, 1>
  return
}
