// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @map_count(%m: memref<4xf32>) {
  // expected-error@+1 {{expected the number of indexing_map (2) to be equal to the number of input/output operands (1)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @symbols(%m: memref<4xf32>) {
  // expected-error@+1 {{unexpected symbols in indexing_map #0}}
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>], iterator_types = ["parallel"]}
      outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @loop_without_extent(%m: memref<4xf32>) {
  // expected-error@+1 {{invalid indexing maps are non-invertible: ((d0, d1) -> (d0))}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @loop_count(%m: memref<4xf32>) {
  // expected-error@+1 {{expected indexing_map #0 to have 2 dim(s) to match the number of loops}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]}
      outs(%m : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @iterator(%m: memref<4xf32>) {
  // expected-error@+1 {{unexpected iterator_type (window)}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]} outs(%m : memref<4xf32>) {}
  return
}

// -----

func.func @argument_type(%m: memref<4xf32>, %f: f32) {
  // expected-error@+1 {{expected type of bb argument #0 ('i32') to match element or self type}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%m : memref<4xf32>) {
  ^bb0(%x: i32):
    linalg.yield %f : f32
  }
  return
}

// -----

func.func @index_outside() {
  // expected-error@+1 {{expected parent op with LinalgOp interface}}
  %i = linalg.index 0 : index
  return
}

// -----

func.func @extents(%a: memref<4xf32>, %b: memref<5xf32>, %c: memref<f32>) {
  // expected-error@+1 {{operand #1 has shape's dimension #0 to be 4, but found 5}}
  linalg.dot ins(%a, %b : memref<4xf32>, memref<5xf32>) outs(%c : memref<f32>)
  return
}

// -----

func.func @window_overhangs(%m: memref<4xf32>, %w: memref<2xf32>) {
  // expected-error@+1 {{dimension #0 to be greater than or equal to 5, but found 4}}
  linalg.conv_1d ins(%m, %w : memref<4xf32>, memref<2xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @mixed(%m: memref<4xf32>, %t: tensor<4xf32>) {
  // expected-error@+1 {{expected to have pure tensor or buffer semantics}}
  linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @no_result(%t: tensor<4xf32>) {
  // expected-error@+1 {{number of tensor results (0) to be equal to the number of output tensors (1)}}
  linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  return
}

// -----

func.func @bool_division(%b: memref<4xi1>) {
  // expected-error@+1 {{unsupported operation: div with bools}}
  linalg.div ins(%b, %b : memref<4xi1>, memref<4xi1>) outs(%b : memref<4xi1>)
  return
}

// -----

func.func @fill_type(%m: memref<4xf32>, %i: i32) {
  // expected-error@+1 {{expected fill value type ('i32') to match output element type ('f32')}}
  linalg.fill ins(%i : i32) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @broadcast_along_m(%v: memref<2xf32>, %s: memref<2x2xf32>) {
  // expected-error@+1 {{Invalid broadcast requested, should be (d2).}}
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m)>, affine_map<(m, n, k) -> (k, n)>,
                                 affine_map<(m, n, k) -> (m, n)>]
      ins(%v, %s : memref<2xf32>, memref<2x2xf32>) outs(%s : memref<2x2xf32>)
  return
}

// -----

func.func @nothing_contracted(%m: memref<4xf32>) {
  // expected-error@+1 {{'indexing_maps' do not specify a contracting dimension}}
  linalg.contract indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>]
      ins(%m, %m : memref<4xf32>, memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @reduced_shape(%m: memref<4xf32>, %s: memref<4x2xf32>) {
  // expected-error@+1 {{init dimensions [4] doesn't match input dimensions after reduction [2]}}
  linalg.reduce { arith.addf } ins(%s : memref<4x2xf32>) outs(%m : memref<4xf32>) dimensions = [0]
  return
}

// -----

func.func @permutation(%s: memref<2x2xf32>) {
  // expected-error@+1 {{permutation is not valid}}
  linalg.transpose ins(%s : memref<2x2xf32>) outs(%s : memref<2x2xf32>) permutation = [1, 1]
  return
}

// -----

func.func @broadcast_size(%m: memref<4xf32>, %s: memref<4x2xf32>) {
  // expected-error@+1 {{input dim 0 should match init dim 1. input: 4, init: 2}}
  linalg.broadcast ins(%m : memref<4xf32>) outs(%s : memref<4x2xf32>) dimensions = [0]
  return
}

// -----

func.func @partial_tile(%t: tensor<10xi8>, %p: tensor<3x4xi8>) {
  // expected-error@+1 {{Only full tiles are supported when padding_value is not set}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<10xi8> -> tensor<3x4xi8>
  return
}

// -----

func.func @tile_count(%t: tensor<10xi8>, %p: tensor<2x4xi8>) {
  // expected-error@+1 {{expected 'tensor<3x4xi8>' for the packed domain value}}
  %0 = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xi8> -> tensor<10xi8>
  return
}

// -----

func.func @softmax_axis(%m: memref<4xf32>) {
  // expected-error@+1 {{incorrect dimension specified}}
  linalg.softmax dimension(1) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @winograd_height(%f: tensor<1x2x3x1xf32>, %o: tensor<4x4x1x1xf32>) {
  // expected-error@+1 {{expect filter height either equals to r or 1}}
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<1x2x3x1xf32>)
      outs(%o : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  return
}
