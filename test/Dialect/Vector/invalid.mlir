// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @read_from_vector(%v: vector<3x2xi8>, %i: index, %x: i8) {
  // expected-error @below {{requires memref or ranked tensor type}}
  %0 = vector.transfer_read %v[%i, %i], %x : vector<3x2xi8>, vector<2xi8>
  return
}

// -----

func.func @read_with_too_few_indices(%m: memref<?x?xi8>, %i: index, %x: i8) {
  // expected-error @below {{requires 2 indices}}
  %0 = vector.transfer_read %m[%i], %x : memref<?x?xi8>, vector<2xi8>
  return
}

// -----

func.func @read_of_higher_rank(%m: memref<?x?xi8>, %i: index, %x: i8) {
  // expected-error @below {{expected a custom permutation_map when rank(source) != rank(destination)}}
  %0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xi8>, vector<2x2x2xi8>
  return
}

// -----

func.func @read_along_a_diagonal(%m: memref<?x?xi8>, %i: index, %x: i8) {
  // expected-error @below {{requires a permutation_map that is a permutation (found one dim used more than once)}}
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, b) -> (b, b)>} : memref<?x?xi8>, vector<2x2xi8>
  return
}

// -----

func.func @read_with_stride(%m: memref<?x?xi8>, %i: index, %x: i8) {
  // expected-error @below {{requires a projected permutation_map (at most one dim or the zero constant can appear in each result)}}
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, b) -> (b * 2)>} : memref<?x?xi8>, vector<2xi8>
  return
}

// -----

func.func @read_with_too_many_flags(%m: memref<?x?xi8>, %i: index, %x: i8) {
  // expected-error @below {{expects the in_bounds attr of same rank as permutation_map results: affine_map<(d0, d1) -> (d1)> vs inBounds of size: 2}}
  %0 = vector.transfer_read %m[%i, %i], %x {in_bounds = [true, true]} : memref<?x?xi8>, vector<2xi8>
  return
}

// -----

func.func @read_of_half_an_element(%m: memref<?x?xi8>, %i: index, %x: i8) {
  // expected-error @below {{requires the bitwidth of the minor 1-D vector to be an integral multiple of the bitwidth of the source element type}}
  %0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xi8>, vector<3xi4>
  return
}

// -----

func.func @write_to_one_place(%m: memref<?x?xi8>, %i: index, %x: i8, %r: vector<3xi8>) {
  // expected-error @below {{should not have broadcast dimensions}}
  vector.transfer_write %r, %m[%i, %i] {permutation_map = affine_map<(a, b) -> (0)>} : vector<3xi8>, memref<?x?xi8>
  return
}

// -----

func.func @write_without_new_tensor(%t: tensor<i8>, %s: vector<i8>) {
  // expected-error @below {{expected the number of tensor results (0) to be equal to the number of output tensors (1)}}
  "vector.transfer_write"(%s, %t) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 1, 0, 0>, permutation_map = affine_map<() -> ()>}> : (vector<i8>, tensor<i8>) -> ()
  return
}

// -----

func.func @load_with_stride(%m: memref<6xi8, strided<[3]>>, %i: index) {
  // expected-error @below {{most minor memref dim must have unit stride}}
  %0 = vector.load %m[%i] : memref<6xi8, strided<[3]>>, vector<2xi8>
  return
}

// -----

func.func @load_from_tensor(%t: tensor<6xi8>, %i: index) {
  // expected-error @below {{invalid kind of type specified: expected builtin.memref, but found 'tensor<6xi8>'}}
  %0 = vector.load %t[%i] : tensor<6xi8>, vector<2xi8>
  return
}

// -----

func.func @store_of_other_element(%m: memref<6xi8>, %i: index, %k: vector<3xi1>) {
  // expected-error @below {{base and valueToStore element type should match}}
  vector.store %k, %m[%i] : memref<6xi8>, vector<3xi1>
  return
}

// -----

func.func @masked_load_with_short_mask(%m: memref<6xi8>, %i: index, %k: vector<2xi1>, %r: vector<3xi8>) {
  // expected-error @below {{expected result shape to match mask shape}}
  %0 = vector.maskedload %m[%i], %k, %r : memref<6xi8>, vector<2xi1>, vector<3xi8> into vector<3xi8>
  return
}

// -----

func.func @compress_with_short_mask(%m: memref<6xi8>, %i: index, %k: vector<2xi1>, %r: vector<3xi8>) {
  // expected-error @below {{expected valueToStore dim to match mask dim}}
  vector.compressstore %m[%i], %k, %r : memref<6xi8>, vector<2xi1>, vector<3xi8>
  return
}

// -----

func.func @gather_with_few_indices(%m: memref<6xi8>, %i: index, %at: vector<2xi8>, %k: vector<3xi1>, %r: vector<3xi8>) {
  // expected-error @below {{expected result dim to match indices dim}}
  %0 = vector.gather %m[%i][%at], %k, %r : memref<6xi8>, vector<2xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  return
}

// -----

func.func @type_cast_to_other_size(%m: memref<6xi8>, %i: index) {
  // expected-error @below {{expects concatenated result and operand shapes to be equal: 'memref<vector<5xi8>>'}}
  %0 = vector.type_cast %m : memref<6xi8> to memref<vector<5xi8>>
  return
}

// -----

func.func @extract_past_the_end(%v: vector<3x2xi8>) {
  // expected-error @below {{expected position attribute #2 to be a non-negative integer smaller than the corresponding vector dimension or poison (-1)}}
  %0 = vector.extract %v[0, 2] : i8 from vector<3x2xi8>
  return
}

// -----

func.func @extract_too_deep(%v: vector<3x2xi8>) {
  // expected-error @below {{expected position attribute of rank no greater than vector rank}}
  %0 = vector.extract %v[0, 0, 0] : i8 from vector<3x2xi8>
  return
}

// -----

func.func @extract_of_wrong_type(%v: vector<3x2xi8>) {
  // expected-error @below {{inferred type(s) 'vector<2xi8>' are incompatible with return type(s) of operation 'vector<3xi8>'}}
  // expected-error @below {{failed to infer returned types}}
  %0 = vector.extract %v[0] : vector<3xi8> from vector<3x2xi8>
  return
}

// -----

func.func @insert_scalar_as_row(%v: vector<3x2xi8>, %x: i8) {
  // expected-error @below {{expected position attribute rank to match the dest vector rank}}
  %0 = vector.insert %x, %v[0] : i8 into vector<3x2xi8>
  return
}

// -----

func.func @slice_past_the_end(%v: vector<3x2xi8>) {
  // expected-error @below {{expected sum(offsets, sizes) dimension 0 to be confined to [1, 4)}}
  %0 = vector.extract_strided_slice %v {offsets = [2], sizes = [2], strides = [1]} : vector<3x2xi8> to vector<2x2xi8>
  return
}

// -----

func.func @slice_of_scalable_dimension(%v: vector<[3]xi8>) {
  // expected-error @below {{expected size at idx=0 to match the corresponding base size from the input vector (2 vs 3)}}
  %0 = vector.extract_strided_slice %v {offsets = [0], sizes = [2], strides = [1]} : vector<[3]xi8> to vector<[2]xi8>
  return
}

// -----

func.func @insert_slice_with_stride(%r: vector<3xi8>) {
  // expected-error @below {{expected strides to be confined to [1, 2)}}
  %0 = vector.insert_strided_slice %r, %r {offsets = [0], strides = [3]} : vector<3xi8> into vector<3xi8>
  return
}

// -----

func.func @misaligned_subvector(%v: vector<[6]xi8>) {
  // expected-error @below {{failed to verify that position is a multiple of the result length.}}
  %0 = vector.scalable.extract %v[2] : vector<3xi8> from vector<[6]xi8>
  return
}

// -----

func.func @too_few_elements(%x: i8) {
  // expected-error @below {{number of operands and types do not match: got 2 operands and 3 types}}
  %0 = vector.from_elements %x, %x : vector<3xi8>
  return
}

// -----

func.func @broadcast_of_scalable_one(%v: vector<[1]xi8>) {
  // expected-error @below {{dimension mismatch ([1] vs. [3])}}
  %0 = vector.broadcast %v : vector<[1]xi8> to vector<[3]xi8>
  return
}

// -----

func.func @shape_cast_to_other_size(%v: vector<3x2xi8>) {
  // expected-error @below {{has different number of elements at source (6) and result (5)}}
  %0 = vector.shape_cast %v : vector<3x2xi8> to vector<5xi8>
  return
}

// -----

func.func @bitcast_to_other_size(%r: vector<3xi8>) {
  // expected-error @below {{source/result bitwidth of the minor 1-D vectors must be equal}}
  %0 = vector.bitcast %r : vector<3xi8> to vector<1xi16>
  return
}

// -----

func.func @transpose_with_repeat(%v: vector<2x2xi8>) {
  // expected-error @below {{duplicate position index: 1}}
  %0 = vector.transpose %v, [1, 1] : vector<2x2xi8> to vector<2x2xi8>
  return
}

// -----

func.func @shuffle_past_the_end(%r: vector<3xi8>) {
  // expected-error @below {{mask index #2 out of range}}
  %0 = vector.shuffle %r, %r [5, 6] : vector<3xi8>, vector<3xi8>
  return
}

// -----

func.func @deinterleave_of_odd_length(%r: vector<3xi8>) {
  // expected-error @below {{failed to verify that the trailing dimension of the source vector has an even number of elements}}
  %0:2 = vector.deinterleave %r : vector<3xi8> -> vector<1xi8>
  return
}

// -----

func.func @contract_without_reduction(%v: vector<3x2xi8>, %u: vector<2xi8>, %r: vector<3xi8>) {
  // expected-error @below {{expected at least one contracting dimension pair}}
  %0 = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>], iterator_types = ["parallel", "parallel"]} %v, %u, %r : vector<3x2xi8>, vector<2xi8> into vector<3xi8>
  return
}

// -----

func.func @contract_of_unequal_lengths(%v: vector<3x2xi8>, %u: vector<2xi8>, %r: vector<3xi8>) {
  // expected-error @below {{invalid contracting dimension map}}
  %0 = vector.contract {indexing_maps = [affine_map<(m, k) -> (k, m)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>], iterator_types = ["parallel", "reduction"]} %v, %u, %r : vector<3x2xi8>, vector<2xi8> into vector<3xi8>
  return
}

// -----

func.func @contract_into_wrong_shape(%v: vector<3x2xi8>, %u: vector<2xi8>, %r: vector<3xi8>) {
  // expected-error @below {{invalid accumulator/result vector shape, expected: 'vector<2xi8>'}}
  %0 = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (k)>], iterator_types = ["parallel", "reduction"]} %v, %u, %r : vector<3x2xi8>, vector<2xi8> into vector<3xi8>
  return
}

// -----

func.func @outer_product_of_matrix(%v: vector<3x2xi8>, %r: vector<3xi8>) {
  // expected-error @below {{expected 1-d vector for operand #2}}
  %0 = vector.outerproduct %r, %v : vector<3xi8>, vector<3x2xi8>
  return
}

// -----

func.func @float_reduction_of_integers(%r: vector<3xi8>) {
  // expected-error @below {{unsupported reduction type ''i8'' for kind 'minimumf'}}
  %0 = vector.reduction <minimumf>, %r : vector<3xi8> into i8
  return
}

// -----

func.func @multi_reduction_of_wrong_dimension(%v: vector<3x2xi8>, %r: vector<3xi8>) {
  // expected-error @below {{destination type 'vector<3xi8>' is incompatible with source type 'vector<3x2xi8>'}}
  %0 = vector.multi_reduction <add>, %v, %r [0] : vector<3x2xi8> to vector<3xi8>
  return
}

// -----

func.func @scan_of_wrong_dimension(%v: vector<3x2xi8>, %r: vector<3xi8>) {
  // expected-error @below {{incompatible input/initial value shapes}}
  %0:2 = vector.scan <add>, %v, %r {inclusive = true, reduction_dim = 0} : vector<3x2xi8>, vector<3xi8>
  return
}

// -----

func.func @half_empty_mask() {
  // expected-error @below {{expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim}}
  %0 = vector.constant_mask [0, 1] : vector<3x2xi1>
  return
}

// -----

func.func @mask_with_too_few_sizes(%i: index) {
  // expected-error @below {{must specify an operand for each result vector dimension}}
  %0 = vector.create_mask %i : vector<3x2xi1>
  return
}

// -----

func.func @mask_around_cast(%k: vector<3xi1>, %r: vector<3xi8>) {
  // expected-error @below {{expects a MaskableOpInterface within the mask region}}
  %0 = vector.mask %k { vector.shape_cast %r : vector<3xi8> to vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  return
}

// -----

func.func @mask_of_wrong_shape(%k: vector<2xi1>, %r: vector<3xi8>) {
  // expected-error @below {{expects a 'vector<3xi1>' mask for the maskable operation}}
  %0 = vector.mask %k { vector.reduction <add>, %r : vector<3xi8> into i8 } : vector<2xi1> -> i8
  return
}

// -----

func.func @passthru_for_reduction(%k: vector<3xi1>, %r: vector<3xi8>, %x: i8) {
  // expected-error @below {{doesn't expect a passthru argument for this maskable operation}}
  %0 = vector.mask %k, %x { vector.reduction <add>, %r : vector<3xi8> into i8 } : vector<3xi1> -> i8
  return
}

// -----

func.func @string_with_comma() {
  // expected-error @below {{failed to verify that `source` or `punctuation` are not set when printing strings}}
  vector.print str "text" punctuation <comma>
  return
}
