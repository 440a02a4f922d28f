// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{incorrect number of dynamic sizes, has 0, expected 1}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{number of operands and types do not match: got 1 operands and 2 types}}
  %0 = tensor.from_elements %i : tensor<2xindex>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{failed to verify that operand types match result element type}}
  %0 = "tensor.from_elements"(%i) : (index) -> tensor<1xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{must have one body argument per input dimension}}
  %0 = tensor.generate { tensor.yield %f : f32 } : tensor<4xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{all body arguments must be index}}
  %0 = tensor.generate { ^body(%k: i32): tensor.yield %f : f32 } : tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{body must be terminated with a `yield` operation of the tensor element type}}
  %0 = tensor.generate { ^body(%k: index): tensor.yield %k : index } : tensor<4xf32>
  return
}

// -----

func.func @f(%i: index, %t: tensor<8x8xf32>) {
  // expected-error @below {{incorrect number of indices for extract_element}}
  %0 = tensor.extract %t[%i] : tensor<8x8xf32>
  return
}

// -----

func.func @f(%f: f32, %t: tensor<8x8xf32>) {
  // expected-error @below {{incorrect number of indices}}
  %0 = tensor.insert %f into %t[] : tensor<8x8xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{operand type 'tensor<8x8xf32>' and result type 'tensor<?xf32>' are cast incompatible}}
  %0 = tensor.cast %t : tensor<8x8xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{operand type 'tensor<8x8xf32>' and result type 'tensor<8x8xi16>' are cast incompatible}}
  %0 = tensor.bitcast %t : tensor<8x8xf32> to tensor<8x8xi16>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %pair: tensor<2xi32>) {
  // expected-error @below {{source and destination tensor should have the same number of elements}}
  %0 = tensor.reshape %t(%pair) : (tensor<8x8xf32>, tensor<2xi32>) -> tensor<7x9xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %pair: tensor<2xi32>) {
  // expected-error @below {{length of shape operand differs from the result's tensor rank}}
  %0 = tensor.reshape %t(%pair) : (tensor<8x8xf32>, tensor<2xi32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %pair: tensor<2xi32>) {
  // expected-error @below {{element types of source and destination tensor types should be the same}}
  %0 = tensor.reshape %t(%pair) : (tensor<8x8xf32>, tensor<2xi32>) -> tensor<*xi32>
  return
}

// -----

func.func @f(%i: index, %t: tensor<8x8xf32>) {
  // expected-error @below {{expected dimension 1 of collapsed type to be dynamic since one or more of the corresponding dimensions in the expanded type is dynamic}}
  %0 = tensor.expand_shape %t [[0], [1, 2]] output_shape [8, %i, 4] : tensor<8x8xf32> into tensor<8x?x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected number of static shape dims to be equal to the output rank (3) but found 1 inputs instead}}
  %0 = tensor.expand_shape %t [[0], [1, 2]] output_shape [8] : tensor<8x8xf32> into tensor<8x2x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected the expanded type, 'tensor<64xf32>' to have a higher (or same) rank than the collapsed type, 'tensor<8x8xf32>'.}}
  %0 = tensor.expand_shape %t [[0]] output_shape [64] : tensor<8x8xf32> into tensor<64xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected dimension 0 of collapsed type to be static value of 64}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<8x8xf32> into tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected collapsed type to be 'tensor<64xf32>', but got 'tensor<64xi32>'}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<8x8xf32> into tensor<64xi32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected reassociation map #0 to be valid and contiguous.}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<8x8xf32> into tensor<64xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected reassociation map #0 to have size equal to the expanded rank (2), but it is  1.}}
  %0 = tensor.collapse_shape %t [[0]] : tensor<8x8xf32> into tensor<8xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected collapsed rank (1) to equal the number of reassociation maps (2).}}
  %0 = tensor.collapse_shape %t [[0], [1]] : tensor<8x8xf32> into tensor<8xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{reassociation indices must not be empty}}
  %0 = tensor.collapse_shape %t [[0, 1], []] : tensor<8x8xf32> into tensor<64x1xf32>
  return
}

// -----

func.func @f(%i: index, %t: tensor<8x8xf32>) {
  // expected-error @below {{expected type to be 'tensor<2x?xf32>' or a rank-reduced version. (size mismatch)}}
  %0 = tensor.extract_slice %t[0, 0][2, %i][1, 1] : tensor<8x8xf32> to tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected rank to be smaller or equal to the other rank.}}
  %0 = tensor.extract_slice %t[0, 0][2, 1][1, 1] : tensor<8x8xf32> to tensor<2x1x1xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected element type to be 'f32'}}
  %0 = tensor.extract_slice %t[0, 0][2, 1][1, 1] : tensor<8x8xf32> to tensor<2xi32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected mixed sizes rank to match mixed strides rank (2 vs 1) so the rank of the result type is well-formed.}}
  %0 = tensor.extract_slice %t[0, 0][2, 2][1] : tensor<8x8xf32> to tensor<2x2xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{slice along dimension 1 runs out-of-bounds: 8 >= 8}}
  %0 = tensor.insert_slice %t into %t[0, 1][8, 8][1, 1] : tensor<8x8xf32> into tensor<8x8xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{expected InParallelOpInterface parent, got:}}
  tensor.parallel_insert_slice %t into %t[0, 0][8, 8][1, 1] : tensor<8x8xf32> into tensor<8x8xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{requires at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<1xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{concatenation dim must be less than the tensor rank}}
  %0 = tensor.concat dim(2) %t, %t : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %pair: tensor<2xi32>) {
  // expected-error @below {{rank of concatenated inputs must match result rank}}
  %0 = tensor.concat dim(0) %t, %pair : (tensor<8x8xf32>, tensor<2xi32>) -> tensor<8x8xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{result type 'tensor<15x8xf32>'does not match inferred shape 'tensor<16x8xf32>' static sizes}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<15x8xf32>
  return
}

// -----

func.func @f(%f: f32, %pair: tensor<2xi32>) {
  // expected-error @below {{specified type 'tensor<5xi32>' does not match the inferred type 'tensor<4xi32>'}}
  %0 = tensor.pad %pair low[1] high[1] { ^body(%k: index): tensor.yield %f : f32 } : tensor<2xi32> to tensor<5xi32>
  return
}

// -----

func.func @f(%f: f32, %pair: tensor<2xi32>) {
  // expected-error @below {{expected yield type to match shape element type}}
  %0 = tensor.pad %pair low[1] high[1] { ^body(%k: index): tensor.yield %f : f32 } : tensor<2xi32> to tensor<4xi32>
  return
}

// -----

func.func @f(%f: f32, %pair: tensor<2xi32>) {
  // expected-error @below {{expected the block to have 1 arguments}}
  %0 = tensor.pad %pair low[1] high[1] { tensor.yield %f : f32 } : tensor<2xi32> to tensor<4xi32>
  return
}

// -----

func.func @f(%f: f32, %pair: tensor<2xi32>) {
  // expected-error @below {{failed to infer expectedType from sourceType 'tensor<2xi32>', specified resultType is 'tensor<4xi32>'}}
  %0 = tensor.pad %pair low[] high[1] { tensor.yield %f : f32 } : tensor<2xi32> to tensor<4xi32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{result type mismatch: expected 'tensor<3x1x8xf32>' or its rank-reduced variant 'tensor<3x8xf32>' (got: 'tensor<3xf32>')}}
  %0 = tensor.gather %t[%x] gather_dims([0]) : (tensor<8x8xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims value must be smaller than source rank}}
  %0 = tensor.gather %t[%x] gather_dims([2]) : (tensor<8x8xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{gather_dims length must match the size of last dimension of indices}}
  %0 = tensor.gather %t[%x] gather_dims([0, 1]) : (tensor<8x8xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %pair: tensor<2xi32>) {
  // expected-error @below {{gather_dims values must be strictly increasing}}
  %0 = tensor.gather %t[%pair] gather_dims([1, 0]) : (tensor<8x8xf32>, tensor<2xi32>) -> tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>, %x: tensor<3x1xindex>) {
  // expected-error @below {{requires 'unique' attribute to be set}}
  %0 = tensor.scatter %t into %t[%x] scatter_dims([0]) : (tensor<8x8xf32>, tensor<8x8xf32>, tensor<3x1xindex>) -> tensor<8x8xf32>
  return
}
