// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%i: index) {
  // expected-error @below {{incorrect number of dynamic sizes, has 1, expected 0}}
  %0 = memref.alloc(%i) : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{symbol operand count does not equal memref symbol count: expected 2, got 0}}
  %0 = memref.alloca() : memref<4xf32, strided<[?], offset: ?>>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{missing dimension operand for result type 'memref<?xi8>'}}
  %0 = memref.realloc %b : memref<64xi8> to memref<?xi8>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{unnecessary dimension operand for result type 'memref<4xi8>'}}
  %0 = memref.realloc %b(%i) : memref<64xi8> to memref<4xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{different memory spaces specified for source memref type 'memref<64xi8>' and result memref type 'memref<4xi8, 1>'}}
  %0 = memref.realloc %b : memref<64xi8> to memref<4xi8, 1>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{unsupported layout for result memref type 'memref<4xi8, strided<[2]>>'}}
  %0 = memref.realloc %b : memref<64xi8> to memref<4xi8, strided<[2]>>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{different element types specified for source memref type 'memref<64xi8>' and result memref type 'memref<4xf32>'}}
  %0 = memref.realloc %b : memref<64xi8> to memref<4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{along control flow edge from Operation memref.alloca_scope.return to parent: successor operand type #0 'index' should match successor input type #0 'f32'}}
  // expected-note @below {{region branch point}}
  %0 = memref.alloca_scope -> f32 { memref.alloca_scope.return %i : index }
  return
}

// -----

func.func @f() {
  // expected-error @below {{'nowhere' does not reference a valid global memref}}
  %0 = memref.get_global @nowhere : memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<8x8xf32>) {
  // expected-error @below {{incorrect number of indices for load, expected 2 but got 1}}
  %0 = memref.load %m[%i] : memref<8x8xf32>
  return
}

// -----

func.func @f(%f: f32, %m: memref<8x8xf32>) {
  // expected-error @below {{store index operand count not equal to memref rank}}
  memref.store %f, %m[] : memref<8x8xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{requires the same element type for all operands}}
  memref.copy %m, %b : memref<8x8xf32> to memref<64xi8>
  return
}

// -----

func.func @f(%i: index, %m: memref<8x8xf32>) {
  // expected-error @below {{too few indices}}
  memref.prefetch %m[%i], read, locality<1>, data : memref<8x8xf32>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{rw specifier has to be 'read' or 'write'}}
  memref.prefetch %b[%i], peek, locality<1>, data : memref<64xi8>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{attribute 'localityHint' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 0 whose maximum value is 3}}
  memref.prefetch %b[%i], read, locality<4>, data : memref<64xi8>
  return
}

// -----

func.func @f(%i: index, %f: f32, %m: memref<8x8xf32>) {
  // expected-error @below {{with kind 'xori' expects an integer type}}
  %0 = memref.atomic_rmw xori %f, %m[%i, %i] : (f32, memref<8x8xf32>) -> f32
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>, %i8: i8) {
  // expected-error @below {{with kind 'mulf' expects a floating-point type}}
  %0 = memref.atomic_rmw mulf %i8, %b[%i] : (i8, memref<64xi8>) -> i8
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{types mismatch between yield op: 'index' and its parent: 'i8'}}
  %0 = memref.generic_atomic_rmw %b[%i] : memref<64xi8> { ^body(%old: i8): memref.atomic_yield %i : index }
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>, %i8: i8) {
  // expected-error @below {{expected block argument of the same type result type}}
  %0 = memref.generic_atomic_rmw %b[%i] : memref<64xi8> { ^body(%old: i9): memref.atomic_yield %i8 : i8 }
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{body of 'memref.generic_atomic_rmw' should contain only operations with no side effects}}
  %0 = memref.generic_atomic_rmw %b[%i] : memref<64xi8> { ^body(%old: i8): memref.dealloc %b : memref<64xi8> memref.atomic_yield %old : i8 }
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{expected two stride related operands}}
  memref.dma_start %b[%i], %b[%i], %i, %b[%i], %i : memref<64xi8>, memref<64xi8>, memref<64xi8>
  return
}

// -----

func.func @f(%i: index, %m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{expected num elements to be of index type}}
  memref.dma_start %b[%i], %m[%i], %i, %b[%i] : memref<64xi8>, memref<8x8xf32>, memref<64xi8>
  return
}

// -----

func.func @f(%i: index, %m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{expected at least 8 operands}}
  memref.dma_start %b[%i], %b[%i], %i, %m[%i] : memref<64xi8>, memref<64xi8>, memref<8x8xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{expected source indices to be of index type}}
  memref.dma_start %m[%i], %b[%i], %i, %b[%i] : memref<8x8xf32>, memref<64xi8>, memref<64xi8>
  return
}

// -----

func.func @f(%i: index, %f: f32, %b: memref<64xi8>) {
  // expected-error @below {{expected source to be of memref type}}
  memref.dma_start %f[%i], %b[%i], %i, %b[%i] : f32, memref<64xi8>, memref<64xi8>
  return
}

// -----

func.func @f(%i: index, %m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{expected at least 6 operands}}
  "memref.dma_start"(%m, %i, %b, %i) : (memref<8x8xf32>, index, memref<64xi8>, index) -> ()
  return
}

// -----

func.func @f(%i: index, %m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{expected at least 7 operands}}
  "memref.dma_start"(%b, %i, %m, %i, %i) : (memref<64xi8>, index, memref<8x8xf32>, index, index) -> ()
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{expected tagIndices to have the same number of elements as the tagMemRef rank, expected 1, but got 0}}
  memref.dma_wait %b[], %i : memref<64xi8>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{operand type 'memref<8x8xf32>' and result type 'memref<8x8xf32, strided<[9, 1]>>' are cast incompatible}}
  %0 = memref.cast %m : memref<8x8xf32> to memref<8x8xf32, strided<[9, 1]>>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{operand type 'memref<8x8xf32>' and result type 'memref<8x?xf32, 1>' are cast incompatible}}
  %0 = memref.memory_space_cast %m : memref<8x8xf32> to memref<8x?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{expected 2 offset values, got 1}}
  %0 = memref.subview %m[0][2][1] : memref<8x8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{expected offsets to be non-negative, but got -1}}
  %0 = memref.subview %m[-1, 0][2, 2][1, 1] : memref<8x8xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{offset 0 is out-of-bounds: 64 >= 64}}
  %0 = memref.subview %b[64][1][1] : memref<64xi8> to memref<1xi8, strided<[1], offset: 64>>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{slice along dimension 0 runs out-of-bounds: 64 >= 64}}
  %0 = memref.subview %b[0][33][2] : memref<64xi8> to memref<33xi8, strided<[2]>>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected result type to be 'memref<2xi8, strided<[1]>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<3xi8>'}}
  %0 = memref.subview %b[0][2][1] : memref<64xi8> to memref<3xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected result rank to be smaller or equal to the source rank, but got 'memref<2x1xi8>'}}
  %0 = memref.subview %b[0][2][1] : memref<64xi8> to memref<2x1xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected result element type to be 'i8', but got 'memref<2xi9>'}}
  %0 = memref.subview %b[0][2][1] : memref<64xi8> to memref<2xi9>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{different memory spaces specified for base memref type 'memref<64xi8>' and subview memref type 'memref<2xi8, 1>'}}
  %0 = memref.subview %b[0][2][1] : memref<64xi8> to memref<2xi8, 1>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{expected result type to be 'memref<2x1xf32, strided<[8, 1]>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<2xf32>'}}
  %0 = memref.subview %m[0, 0][2, 1][1, 1] : memref<8x8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{expected result type with size = dynamic instead of 4 in dim = 0}}
  %0 = memref.reinterpret_cast %b to offset: [0], sizes: [%i], strides: [1] : memref<64xi8> to memref<4xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected result type with offset = 1 instead of 0}}
  %0 = memref.reinterpret_cast %b to offset: [1], sizes: [4], strides: [1] : memref<64xi8> to memref<4xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected result type with stride = 2 instead of 1 in dim = 0}}
  %0 = memref.reinterpret_cast %b to offset: [0], sizes: [4], strides: [2] : memref<64xi8> to memref<4xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected mixed offsets rank to match mixed sizes rank (2 vs 1) so the rank of the result type is well-formed.}}
  %0 = memref.reinterpret_cast %b to offset: [0, 0], sizes: [4], strides: [1] : memref<64xi8> to memref<4xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected 1 offset values, got 2}}
  %0 = memref.reinterpret_cast %b to offset: [0, 0], sizes: [4, 1], strides: [1, 1] : memref<64xi8> to memref<4x1xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{different element types specified for source type 'memref<64xi8>' and result memref type 'memref<4xf32>'}}
  %0 = memref.reinterpret_cast %b to offset: [0], sizes: [4], strides: [1] : memref<64xi8> to memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = memref.view %b[%i][] : memref<64xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{unsupported map for result memref type 'memref<2xf32, strided<[2]>>'}}
  %0 = memref.view %b[%i][] : memref<64xi8> to memref<2xf32, strided<[2]>>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{different memory spaces specified for base memref type 'memref<64xi8>' and view memref type 'memref<2xf32, 1>'}}
  %0 = memref.view %b[%i][] : memref<64xi8> to memref<2xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{expected a permutation map}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<8x8xf32> to memref<8x8xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{expected a permutation map of same rank as the input}}
  %0 = memref.transpose %m (i) -> (i) : memref<8x8xf32> to memref<8x8xf32>
  return
}

// -----

func.func @f(%d: memref<?x?xf32>) {
  // expected-error @below {{result type 'memref<?x?xf32>' is not equivalent to the canonical transposed input type 'memref<?x?xf32, affine_map<(d0, d1)[s0] -> (d0 + d1 * s0)>>'}}
  %0 = memref.transpose %d (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{has source rank 2 and result rank 1. This is not an expansion (2 > 1).}}
  %0 = memref.expand_shape %m [[0]] output_shape [64] : memref<8x8xf32> into memref<64xf32>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected number of static shape bounds to be equal to the output rank (2) but found 1 inputs instead}}
  %0 = memref.expand_shape %b [[0, 1]] output_shape [8] : memref<64xi8> into memref<8x8xi8>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{invalid output shape provided at pos 1}}
  %0 = memref.expand_shape %b [[0, 1]] output_shape [8, %i] : memref<64xi8> into memref<8x8xi8>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{collapsed dim (0) must be dynamic if and only if reassociation group is dynamic}}
  %0 = memref.expand_shape %b [[0, 1]] output_shape [8, %i] : memref<64xi8> into memref<8x?xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{expected expanded type to be 'memref<8x8xi8>' but found 'memref<8x8xi8, strided<[9, 1]>>'}}
  %0 = memref.expand_shape %b [[0, 1]] output_shape [8, 8] : memref<64xi8> into memref<8x8xi8, strided<[9, 1]>>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{collapsed dim size (63) must equal reassociation group size (64)}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<8x8xf32> into memref<63xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{reassociation indices must be contiguous}}
  %0 = memref.collapse_shape %m [[1, 0]] : memref<8x8xf32> into memref<64xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{reassociation index 2 is out of bounds}}
  %0 = memref.collapse_shape %m [[0, 1, 2]] : memref<8x8xf32> into memref<64xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{expanded rank (2) inconsistent with number of reassociation indices (1)}}
  %0 = memref.collapse_shape %m [[0]] : memref<8x8xf32> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{rank 0 memrefs can only be extended/collapsed with/from ones}}
  %0 = memref.collapse_shape %m [] : memref<8x8xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{invalid number of reassociation groups: found 2, expected 1}}
  %0 = memref.collapse_shape %m [[0], [1]] : memref<8x8xf32> into memref<64xf32>
  return
}

// -----

func.func @f(%gaps: memref<2x2xi8, strided<[3, 1]>>) {
  // expected-error @below {{invalid source layout map or collapsing non-contiguous dims}}
  %0 = memref.collapse_shape %gaps [[0, 1]] : memref<2x2xi8, strided<[3, 1]>> into memref<4xi8>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{length of shape operand differs from the result's memref rank}}
  %0 = memref.reshape %m(%b) : (memref<8x8xf32>, memref<64xi8>) -> memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{element types of source and destination memref types should be the same}}
  %0 = memref.reshape %m(%b) : (memref<8x8xf32>, memref<64xi8>) -> memref<*xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>, %gaps: memref<2x2xi8, strided<[3, 1]>>) {
  // expected-error @below {{source memref type should have identity affine map}}
  %0 = memref.reshape %gaps(%b) : (memref<2x2xi8, strided<[3, 1]>>, memref<64xi8>) -> memref<*xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{alignment must be power of 2}}
  %0 = memref.assume_alignment %b, 12 : memref<64xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{operand types and result types must match}}
  %0 = "memref.distinct_objects"(%b) : (memref<64xi8>) -> memref<?xi8>
  return
}

// -----

// expected-error @below {{type should be static shaped memref, but got 'memref<?xi8>'}}
memref.global @g : memref<?xi8>

// -----

// expected-error @below {{initial value should be a unit or elements attribute}}
memref.global @g : memref<2xi8> = "text"

// -----

// expected-error @below {{initial value shape expected to be 2, 2 but was 4}}
"memref.global"() {sym_name = "g", type = memref<2x2xi8>, initial_value = dense<1> : tensor<4xi8>} : () -> ()

// -----

memref.global @g : memref<2xi8>
// expected-error @below {{result type 'memref<3xi8>' does not match type 'memref<2xi8>' of the global memref @g}}
%0 = memref.get_global @g : memref<3xi8>

// -----

// expected-error @below {{requires an ancestor op with AutomaticAllocationScope trait}}
%0 = memref.alloca() : memref<f32>
