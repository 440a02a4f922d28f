// RUN: pyopt %s --canonicalize=test-convergence --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @constant_tile(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[%arg2, 4] [4, 4] [1, 1] : tensor<16x16xf32> to tensor<4x4xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg1[4, %arg2] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<16x16xf32>
// CHECK-NEXT: return %inserted_slice : tensor<16x16xf32>
func.func @constant_tile(%t: tensor<16x16xf32>, %u: tensor<16x16xf32>, %i: index) -> tensor<16x16xf32> {
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %0 = tensor.extract_slice %t[%i, %four] [%four, %four] [%one, %one] : tensor<16x16xf32> to tensor<?x?xf32>
  %1 = tensor.insert_slice %0 into %u[%four, %i] [%four, %four] [%one, %one] : tensor<?x?xf32> into tensor<16x16xf32>
  return %1 : tensor<16x16xf32>
}

// CHECK-LABEL: @slices_of_casts(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[1] [3] [2] : tensor<9xf32> to tensor<3xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg1 into %arg0[1] [2] [2] : tensor<2xf32> into tensor<9xf32>
// CHECK-NEXT: %cast = tensor.cast %inserted_slice : tensor<9xf32> to tensor<?xf32>
// CHECK-NEXT: return %extracted_slice, %cast : tensor<3xf32>, tensor<?xf32>
func.func @slices_of_casts(%t: tensor<9xf32>, %part: tensor<2xf32>, %n: index) -> (tensor<3xf32>, tensor<?xf32>) {
  %whole = tensor.cast %t : tensor<9xf32> to tensor<?xf32>
  %piece = tensor.cast %part : tensor<2xf32> to tensor<?xf32>
  %0 = tensor.extract_slice %whole[1] [%n] [2] : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.cast %0 : tensor<?xf32> to tensor<3xf32>
  %2 = tensor.insert_slice %piece into %whole[1] [%n] [2] : tensor<?xf32> into tensor<?xf32>
  return %1, %2 : tensor<3xf32>, tensor<?xf32>
}

// CHECK-LABEL: @cast_of_rank_reducing_slice(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[2, 0] [1, 3] [1, 1] : tensor<9x9xf32> to tensor<3xf32>
// CHECK-NEXT: return %extracted_slice : tensor<3xf32>
func.func @cast_of_rank_reducing_slice(%t: tensor<9x9xf32>, %n: index) -> tensor<3xf32> {
  %0 = tensor.extract_slice %t[2, 0] [1, %n] [1, 1] : tensor<9x9xf32> to tensor<?xf32>
  %1 = tensor.cast %0 : tensor<?xf32> to tensor<3xf32>
  return %1 : tensor<3xf32>
}

// CHECK-LABEL: @slices_that_cancel(
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg2 into %arg0[%arg3] [2] [1] : tensor<2xf32> into tensor<?xf32>
// CHECK-NEXT: return %inserted_slice, %arg1, %arg0, %arg1 : tensor<?xf32>, tensor<2xf32>, tensor<?xf32>, tensor<2xf32>
func.func @slices_that_cancel(%t: tensor<?xf32>, %a: tensor<2xf32>, %b: tensor<2xf32>, %i: index) -> (tensor<?xf32>, tensor<2xf32>, tensor<?xf32>, tensor<2xf32>) {
  %0 = tensor.insert_slice %a into %t[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %1 = tensor.insert_slice %b into %0[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %2 = tensor.extract_slice %0[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
  %3 = tensor.extract_slice %t[%i] [2] [1] : tensor<?xf32> to tensor<2xf32>
  %4 = tensor.insert_slice %3 into %t[%i] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %5 = tensor.insert_slice %a into %b[0] [2] [1] : tensor<2xf32> into tensor<2xf32>
  return %1, %2, %4, %5 : tensor<?xf32>, tensor<2xf32>, tensor<?xf32>, tensor<2xf32>
}

// CHECK-LABEL: @parallel_insert(
// CHECK-NEXT: %0 = scf.forall (%arg3) in (%arg2) shared_outs(%arg4 = %arg1) -> (tensor<?xf32>) {
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?xf32> to tensor<2xf32>
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %cast into %arg4[%arg3] [2] [%arg2] : tensor<2xf32> into tensor<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return %0 : tensor<?xf32>
func.func @parallel_insert(%part: tensor<?xf32>, %t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %two = arith.constant 2 : index
  %0 = scf.forall (%i) in (%n) shared_outs(%out = %t) -> tensor<?xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [%two] [%n] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: @cast_chains(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?x?xi32> to tensor<2x?xi32>
// CHECK-NEXT: %cast_0 = tensor.cast %arg0 : tensor<?x?xi32> to tensor<2x3xi32>
// CHECK-NEXT: %cast_1 = tensor.cast %cast : tensor<2x?xi32> to tensor<?x3xi32>
// CHECK-NEXT: %cast_2 = tensor.cast %arg1 : tensor<*xi32> to tensor<?xi32>
// CHECK-NEXT: %cast_3 = tensor.cast %cast_2 : tensor<?xi32> to tensor<*xi32>
// CHECK-NEXT: %0 = tensor.bitcast %arg0 : tensor<?x?xi32> to tensor<?x?xui32>
// CHECK-NEXT: return %cast_0, %cast_1, %cast_3, %0 : tensor<2x3xi32>, tensor<?x3xi32>, tensor<*xi32>, tensor<?x?xui32>
func.func @cast_chains(%t: tensor<?x?xi32>, %u: tensor<*xi32>) -> (tensor<2x3xi32>, tensor<?x3xi32>, tensor<*xi32>, tensor<?x?xui32>) {
  %0 = tensor.cast %t : tensor<?x?xi32> to tensor<2x?xi32>
  %1 = tensor.cast %0 : tensor<2x?xi32> to tensor<2x3xi32>
  %2 = tensor.cast %0 : tensor<2x?xi32> to tensor<?x3xi32>
  %3 = tensor.cast %u : tensor<*xi32> to tensor<?xi32>
  %4 = tensor.cast %3 : tensor<?xi32> to tensor<*xi32>
  %5 = tensor.bitcast %t : tensor<?x?xi32> to tensor<?x?xf32>
  %6 = tensor.bitcast %5 : tensor<?x?xf32> to tensor<?x?xui32>
  return %1, %2, %4, %6 : tensor<2x3xi32>, tensor<?x3xi32>, tensor<*xi32>, tensor<?x?xui32>
}

// CHECK-LABEL: @sizes_as_given(
// CHECK-NEXT: %c2 = arith.constant 2 : index
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[0, 0] [%arg3, 1] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
// CHECK-NEXT: %splat = tensor.splat %arg2[%arg3] : tensor<?xf32>
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
// CHECK-NEXT: %dim_0 = tensor.dim %extracted_slice, %c0 : tensor<?xf32>
// CHECK-NEXT: %extracted = tensor.extract %arg1[%c0] : tensor<1xi32>
// CHECK-NEXT: %0 = arith.index_cast %extracted : i32 to index
// CHECK-NEXT: %dim_1 = tensor.dim %splat, %c0 : tensor<?xf32>
// CHECK-NEXT: return %arg3, %dim, %arg3, %dim_0, %0, %dim_1, %c2 : index, index, index, index, index, index, index
func.func @sizes_as_given(%t: tensor<?x?xf32>, %shape: tensor<1xi32>, %x: f32, %n: index) -> (index, index, index, index, index, index, index) {
  %zero = arith.constant 0 : index
  %empty = tensor.empty(%n) : tensor<?xf32>
  %inserted = tensor.insert %x into %t[%n, %n] : tensor<?x?xf32>
  %slice = tensor.extract_slice %t[0, 0] [%n, 1] [1, 1] : tensor<?x?xf32> to tensor<?x1xf32>
  %column = tensor.extract_slice %t[0, 0] [%n, 1] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  %flat = tensor.reshape %t(%shape) : (tensor<?x?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %splat = tensor.splat %x[%n] : tensor<?xf32>
  %0 = tensor.dim %empty, %zero : tensor<?xf32>
  %1 = tensor.dim %inserted, %zero : tensor<?x?xf32>
  %2 = tensor.dim %slice, %zero : tensor<?x1xf32>
  %3 = tensor.dim %column, %zero : tensor<?xf32>
  %4 = tensor.dim %flat, %zero : tensor<?xf32>
  %5 = tensor.dim %splat, %zero : tensor<?xf32>
  %6 = tensor.rank %t : tensor<?x?xf32>
  return %0, %1, %2, %3, %4, %5, %6 : index, index, index, index, index, index, index
}

// CHECK-LABEL: @new_tensors(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %0 = tensor.empty(%arg0) : tensor<?x3xf32>
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<?x3xf32> to tensor<?x?xf32>
// CHECK-NEXT: %1 = tensor.empty(%arg0) : tensor<5x?xf32>
// CHECK-NEXT: %generated = tensor.generate {
// CHECK-NEXT: ^bb0(%arg1: index):
// CHECK-NEXT: tensor.yield %arg1 : index
// CHECK-NEXT: } : tensor<3xindex>
// CHECK-NEXT: %cast_0 = tensor.cast %generated : tensor<3xindex> to tensor<?xindex>
// CHECK-NEXT: %splat = tensor.splat %arg0[%c3] : tensor<?xindex>
// CHECK-NEXT: return %cast, %1, %cast_0, %splat : tensor<?x?xf32>, tensor<5x?xf32>, tensor<?xindex>, tensor<?xindex>
func.func @new_tensors(%n: index) -> (tensor<?x?xf32>, tensor<5x?xf32>, tensor<?xindex>, tensor<?xindex>) {
  %three = arith.constant 3 : index
  %0 = tensor.empty(%n, %three) : tensor<?x?xf32>
  %1 = tensor.empty(%n, %n) : tensor<?x?xf32>
  %2 = tensor.cast %1 : tensor<?x?xf32> to tensor<5x?xf32>
  %3 = tensor.generate %three {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %4 = tensor.splat %n[%three] : tensor<?xindex>
  return %0, %2, %3, %4 : tensor<?x?xf32>, tensor<5x?xf32>, tensor<?xindex>, tensor<?xindex>
}

// CHECK-LABEL: @constant_elements(
// CHECK-NEXT: %c-3_i8 = arith.constant -3 : i8
// CHECK-NEXT: %c6_i8 = arith.constant 6 : i8
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c7_i8 = arith.constant 7 : i8
// CHECK-NEXT: %cst = arith.constant dense<[-3, 6]> : tensor<2xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<7> : tensor<3xi8>
// CHECK-NEXT: %cst_1 = arith.constant dense<7> : tensor<2xi8>
// CHECK-NEXT: return %c-3_i8, %c6_i8, %c0_i8, %c7_i8, %cst, %cst_0, %cst_1 : i8, i8, i8, i8, tensor<2xi8>, tensor<3xi8>, tensor<2xi8>
func.func @constant_elements(%i: index) -> (i8, i8, i8, i8, tensor<2xi8>, tensor<3xi8>, tensor<2xi8>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %seven = arith.constant 7 : i8
  %dense = arith.constant dense<[[1, 2], [-3, 4]]> : tensor<2x2xi8>
  %sparse = arith.constant sparse<[[0, 1], [1, 1]], [5, 6]> : tensor<2x2xi8>
  %splat = tensor.splat %seven : tensor<3xi8>
  %0 = tensor.extract %dense[%one, %zero] : tensor<2x2xi8>
  %1 = tensor.extract %sparse[%one, %one] : tensor<2x2xi8>
  %2 = tensor.extract %sparse[%one, %zero] : tensor<2x2xi8>
  %3 = tensor.extract %splat[%i] : tensor<3xi8>
  %4 = tensor.from_elements %0, %1 : tensor<2xi8>
  %5 = tensor.insert %seven into %splat[%i] : tensor<3xi8>
  %6 = tensor.extract_slice %splat[%i] [2] [1] : tensor<3xi8> to tensor<2xi8>
  return %0, %1, %2, %3, %4, %5, %6 : i8, i8, i8, i8, tensor<2xi8>, tensor<3xi8>, tensor<2xi8>
}

// CHECK-LABEL: @complex_elements(
// CHECK-NEXT: %cst = complex.constant [3 : i16, -4 : i16] : complex<i16>
// CHECK-NEXT: %cst_0 = arith.constant dense<(3,-4)> : tensor<2xcomplex<i16>>
// CHECK-NEXT: %splat = tensor.splat %cst : tensor<2xcomplex<i16>>
// CHECK-NEXT: return %cst, %cst_0, %splat : complex<i16>, tensor<2xcomplex<i16>>, tensor<2xcomplex<i16>>
func.func @complex_elements() -> (complex<i16>, tensor<2xcomplex<i16>>, tensor<2xcomplex<i16>>) {
  %one = arith.constant 1 : index
  %pairs = arith.constant dense<[(1, 2), (3, -4)]> : tensor<2xcomplex<i16>>
  %0 = tensor.extract %pairs[%one] : tensor<2xcomplex<i16>>
  %1 = tensor.from_elements %0, %0 : tensor<2xcomplex<i16>>
  %2 = tensor.splat %0 : tensor<2xcomplex<i16>>
  return %0, %1, %2 : complex<i16>, tensor<2xcomplex<i16>>, tensor<2xcomplex<i16>>
}

// CHECK-LABEL: @element_from_its_source(
// CHECK-NEXT: %inserted = tensor.insert %arg1 into %arg0[%arg2, %arg2] : tensor<2x2xi32>
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg0 {{\[\[}}0, 1]] : tensor<2x2xi32> into tensor<4xi32>
// CHECK-NEXT: %splat = tensor.splat %arg1 : tensor<4xi32>
// CHECK-NEXT: %0 = arith.muli %arg2, %arg2 : index
// CHECK-NEXT: %extracted = tensor.extract %arg0[%arg2, %arg2] : tensor<2x2xi32>
// CHECK-NEXT: %1 = arith.index_cast %extracted : i32 to index
// CHECK-NEXT: %extracted_0 = tensor.extract %arg0[%arg2, %arg2] : tensor<2x2xi32>
// CHECK-NEXT: %extracted_1 = tensor.extract %inserted[%arg2, %arg2] : tensor<2x2xi32>
// CHECK-NEXT: %extracted_2 = tensor.extract %collapsed[%arg2] : tensor<4xi32>
// CHECK-NEXT: %extracted_3 = tensor.extract %splat[%arg2] : tensor<4xi32>
// CHECK-NEXT: return %0, %1, %extracted_0, %extracted_1, %extracted_2, %extracted_3 : index, index, i32, i32, i32, i32
func.func @element_from_its_source(%t: tensor<2x2xi32>, %x: i32, %i: index) -> (index, index, i32, i32, i32, i32) {
  %squares = tensor.generate %i {
  ^bb0(%k: index):
    %square = arith.muli %k, %k : index
    tensor.yield %square : index
  } : tensor<?xindex>
  %indices = arith.index_cast %t : tensor<2x2xi32> to tensor<2x2xindex>
  %loose = tensor.cast %t : tensor<2x2xi32> to tensor<?x?xi32>
  %changed = tensor.insert %x into %t[%i, %i] : tensor<2x2xi32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %splat = tensor.splat %x : tensor<4xi32>
  %0 = tensor.extract %squares[%i] : tensor<?xindex>
  %1 = tensor.extract %indices[%i, %i] : tensor<2x2xindex>
  %2 = tensor.extract %loose[%i, %i] : tensor<?x?xi32>
  %3 = tensor.extract %changed[%i, %i] : tensor<2x2xi32>
  %4 = tensor.extract %flat[%i] : tensor<4xi32>
  %5 = tensor.extract %splat[%i] : tensor<4xi32>
  return %0, %1, %2, %3, %4, %5 : index, index, i32, i32, i32, i32
}

// CHECK-LABEL: @insert_into_cast(
// CHECK-NEXT: %inserted = tensor.insert %arg1 into %arg0[%arg3] : tensor<4xf32>
// CHECK-NEXT: %cast = tensor.cast %inserted : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %0 = vector.transfer_write %arg2, %arg0[%arg3] : vector<2xf32>, tensor<4xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast, %cast_0 : tensor<?xf32>, tensor<?xf32>
func.func @insert_into_cast(%t: tensor<4xf32>, %x: f32, %v: vector<2xf32>, %i: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<?xf32>
  %2 = vector.transfer_write %v, %0[%i] : vector<2xf32>, tensor<?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @collapse_of_expand(
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: %expanded = tensor.expand_shape %arg0 {{\[\[}}0], [1, 2, 3, 4]] output_shape [%arg1, %arg2, 3, %arg1, %arg3] : tensor<?x?xf32> into tensor<?x?x3x?x?xf32>
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg0 {{\[\[}}0, 1]] : tensor<?x?xf32> into tensor<?xf32>
// CHECK-NEXT: %0 = arith.muli %arg2, %arg1 : index
// CHECK-NEXT: %1 = arith.muli %0, %c3 : index
// CHECK-NEXT: %expanded_0 = tensor.expand_shape %arg0 {{\[\[}}0], [1, 2]] output_shape [%arg1, %1, %arg3] : tensor<?x?xf32> into tensor<?x?x?xf32>
// CHECK-NEXT: %collapsed_1 = tensor.collapse_shape %expanded {{\[\[}}0, 1], [2, 3, 4]] : tensor<?x?x3x?x?xf32> into tensor<?x?xf32>
// CHECK-NEXT: return %collapsed, %expanded_0, %collapsed_1 : tensor<?xf32>, tensor<?x?x?xf32>, tensor<?x?xf32>
func.func @collapse_of_expand(%t: tensor<?x?xf32>, %a: index, %b: index, %c: index) -> (tensor<?xf32>, tensor<?x?x?xf32>, tensor<?x?xf32>) {
  %0 = tensor.expand_shape %t [[0], [1, 2, 3, 4]] output_shape [%a, %b, 3, %a, %c] : tensor<?x?xf32> into tensor<?x?x3x?x?xf32>
  %1 = tensor.collapse_shape %0 [[0, 1, 2, 3, 4]] : tensor<?x?x3x?x?xf32> into tensor<?xf32>
  %2 = tensor.collapse_shape %0 [[0], [1, 2, 3], [4]] : tensor<?x?x3x?x?xf32> into tensor<?x?x?xf32>
  %3 = tensor.collapse_shape %0 [[0, 1], [2, 3, 4]] : tensor<?x?x3x?x?xf32> into tensor<?x?xf32>
  return %1, %2, %3 : tensor<?xf32>, tensor<?x?x?xf32>, tensor<?x?xf32>
}

// CHECK-LABEL: @expand_of_collapse(
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg0 {{\[\[}}0, 1, 2, 3]] : tensor<?x1x2x3xf32> into tensor<?xf32>
// CHECK-NEXT: %collapsed_0 = tensor.collapse_shape %arg0 {{\[\[}}0], [1, 2, 3]] : tensor<?x1x2x3xf32> into tensor<?x6xf32>
// CHECK-NEXT: %expanded = tensor.expand_shape %arg0 {{\[\[}}0], [1], [2], [3, 4]] output_shape [%arg1, 1, 2, 3, 1] : tensor<?x1x2x3xf32> into tensor<?x1x2x3x1xf32>
// CHECK-NEXT: %expanded_1 = tensor.expand_shape %collapsed {{\[\[}}0, 1]] output_shape [%arg1, 4] : tensor<?xf32> into tensor<?x4xf32>
// CHECK-NEXT: return %collapsed_0, %expanded, %expanded_1 : tensor<?x6xf32>, tensor<?x1x2x3x1xf32>, tensor<?x4xf32>
func.func @expand_of_collapse(%t: tensor<?x1x2x3xf32>, %n: index) -> (tensor<?x6xf32>, tensor<?x1x2x3x1xf32>, tensor<?x4xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1, 2, 3]] : tensor<?x1x2x3xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, 6] : tensor<?xf32> into tensor<?x6xf32>
  %2 = tensor.expand_shape %0 [[0, 1, 2, 3, 4]] output_shape [%n, 1, 2, 3, 1] : tensor<?xf32> into tensor<?x1x2x3x1xf32>
  %3 = tensor.expand_shape %0 [[0, 1]] output_shape [%n, 4] : tensor<?xf32> into tensor<?x4xf32>
  return %1, %2, %3 : tensor<?x6xf32>, tensor<?x1x2x3x1xf32>, tensor<?x4xf32>
}

// CHECK-LABEL: @reshape_at_source(
// CHECK-NEXT: %cst = arith.constant dense<{{\[\[}}1, 2]]> : tensor<1x2xi8>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg0, %arg1 : tensor<2x1xi8>
// CHECK-NEXT: %splat = tensor.splat %arg0 : tensor<6xi8>
// CHECK-NEXT: return %from_elements, %splat, %cst : tensor<2x1xi8>, tensor<6xi8>, tensor<1x2xi8>
func.func @reshape_at_source(%x: i8, %y: i8) -> (tensor<2x1xi8>, tensor<6xi8>, tensor<1x2xi8>) {
  %listed = tensor.from_elements %x, %y : tensor<2xi8>
  %splat = tensor.splat %x : tensor<2x3xi8>
  %dense = arith.constant dense<[1, 2]> : tensor<2xi8>
  %0 = tensor.expand_shape %listed [[0, 1]] output_shape [2, 1] : tensor<2xi8> into tensor<2x1xi8>
  %1 = tensor.collapse_shape %splat [[0, 1]] : tensor<2x3xi8> into tensor<6xi8>
  %2 = tensor.expand_shape %dense [[0, 1]] output_shape [1, 2] : tensor<2xi8> into tensor<1x2xi8>
  return %0, %1, %2 : tensor<2x1xi8>, tensor<6xi8>, tensor<1x2xi8>
}

// CHECK-LABEL: @reshape_to_own_shape(
// CHECK-NEXT: return %arg0 : tensor<3x?xf32>
func.func @reshape_to_own_shape(%t: tensor<3x?xf32>) -> tensor<3x?xf32> {
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %n = tensor.dim %t, %one : tensor<3x?xf32>
  %shape = tensor.from_elements %three, %n : tensor<2xindex>
  %0 = tensor.reshape %t(%shape) : (tensor<3x?xf32>, tensor<2xindex>) -> tensor<3x?xf32>
  return %0 : tensor<3x?xf32>
}

// CHECK-LABEL: @concat_shares_sizes(
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<2x?xf32> to tensor<2x7xf32>
// CHECK-NEXT: %concat = tensor.concat dim(0) %cast, %arg1 : (tensor<2x7xf32>, tensor<3x7xf32>) -> tensor<5x7xf32>
// CHECK-NEXT: %cast_0 = tensor.cast %concat : tensor<5x7xf32> to tensor<?x?xf32>
// CHECK-NEXT: return %cast_0 : tensor<?x?xf32>
func.func @concat_shares_sizes(%a: tensor<2x?xf32>, %b: tensor<3x7xf32>) -> tensor<?x?xf32> {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2x?xf32>, tensor<3x7xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @pad_becomes_static(
// CHECK-NEXT: %padded = tensor.pad %arg0 low[1] high[2] {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } {tag} : tensor<5xf32> to tensor<8xf32>
// CHECK-NEXT: %cast = tensor.cast %padded : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast : tensor<?xf32>
func.func @pad_becomes_static(%t: tensor<5xf32>, %x: f32) -> tensor<?xf32> {
  %two = arith.constant 2 : index
  %0 = tensor.cast %t : tensor<5xf32> to tensor<?xf32>
  %1 = tensor.pad %0 low[1] high[%two] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } {tag} : tensor<?xf32> to tensor<?xf32>
  return %1 : tensor<?xf32>
}

// CHECK-LABEL: @pads_in_a_row(
// CHECK-NEXT: %padded = tensor.pad %arg0 low[1] high[%arg3] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 + 3)>()[%arg3]
// CHECK-NEXT: %padded_0 = tensor.pad %arg0 low[3] high[%0] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: %padded_1 = tensor.pad %padded low[2] high[3] {
// CHECK-NEXT: ^bb0(%arg4: index):
// CHECK-NEXT: tensor.yield %arg2 : f32
// CHECK-NEXT: } : tensor<?xf32> to tensor<?xf32>
// CHECK-NEXT: return %padded_0, %padded_1 : tensor<?xf32>, tensor<?xf32>
func.func @pads_in_a_row(%t: tensor<?xf32>, %x: f32, %y: f32, %n: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %0 = tensor.pad %t low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %1 = tensor.pad %0 low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %2 = tensor.pad %0 low[2] high[3] {
  ^bb0(%i: index):
    tensor.yield %y : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?xf32>
}

// CHECK-LABEL: @orthogonal_pads(
// CHECK-NEXT: %cst = arith.constant 1.000000e+00 : f32
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[7, 9] [%arg1, %arg2] [1, 1] : tensor<20x30xf32> to tensor<?x?xf32>
// CHECK-NEXT: %padded = tensor.pad %extracted_slice low[0, 0] high[%arg3, %arg4] {
// CHECK-NEXT: ^bb0(%arg5: index, %arg6: index):
// CHECK-NEXT: tensor.yield %cst : f32
// CHECK-NEXT: } : tensor<?x?xf32> to tensor<6x5xf32>
// CHECK-NEXT: return %padded : tensor<6x5xf32>
func.func @orthogonal_pads(%t: tensor<20x30xf32>, %rows: index, %columns: index, %below: index, %right: index) -> tensor<6x5xf32> {
  %fill = arith.constant 1.0 : f32
  %0 = tensor.extract_slice %t[7, 0] [%rows, 30] [1, 1] : tensor<20x30xf32> to tensor<?x30xf32>
  %1 = tensor.pad %0 low[0, 0] high[%below, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<?x30xf32> to tensor<6x30xf32>
  %2 = tensor.extract_slice %1[0, 9] [6, %columns] [1, 1] : tensor<6x30xf32> to tensor<6x?xf32>
  %3 = tensor.pad %2 low[0, 0] high[0, %right] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<6x?xf32> to tensor<6x5xf32>
  return %3 : tensor<6x5xf32>
}

// MLIR 22 repeats the load after the store.
// CHECK-LABEL: @generate_reads_memory(
// CHECK-NEXT: %generated = tensor.generate {
// CHECK-NEXT: ^bb0(%arg3: index):
// CHECK-NEXT: %0 = memref.load %arg0[%arg3] : memref<4xf32>
// CHECK-NEXT: tensor.yield %0 : f32
// CHECK-NEXT: } : tensor<4xf32>
// CHECK-NEXT: memref.store %arg1, %arg0[%arg2] : memref<4xf32>
// CHECK-NEXT: %extracted = tensor.extract %generated[%arg2] : tensor<4xf32>
// CHECK-NEXT: return %extracted : f32
func.func @generate_reads_memory(%m: memref<4xf32>, %x: f32, %i: index) -> f32 {
  %0 = tensor.generate {
  ^bb0(%k: index):
    %element = memref.load %m[%k] : memref<4xf32>
    tensor.yield %element : f32
  } : tensor<4xf32>
  memref.store %x, %m[%i] : memref<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}

// MLIR 22 returns %t, whose elements this pad shifts by one.
// CHECK-LABEL: @pad_that_shifts(
// CHECK-NEXT: %padded = tensor.pad %arg0 low[1] high[-1] {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg1 : f32
// CHECK-NEXT: } : tensor<4xf32> to tensor<4xf32>
// CHECK-NEXT: return %padded : tensor<4xf32>
func.func @pad_that_shifts(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %0 = tensor.pad %t low[1] high[-1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %0 : tensor<4xf32>
}

// MLIR 22 drops the first size instead of the last, and makes an invalid cast.
// CHECK-LABEL: @slice_with_two_unit_sizes(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[0, 0, 0] [1, 3, 1] [1, 1, 1] : tensor<5x5x5xf32> to tensor<1x3xf32>
// CHECK-NEXT: %cast = tensor.cast %extracted_slice : tensor<1x3xf32> to tensor<1x?xf32>
// CHECK-NEXT: return %cast : tensor<1x?xf32>
func.func @slice_with_two_unit_sizes(%t: tensor<5x5x5xf32>) -> tensor<1x?xf32> {
  %three = arith.constant 3 : index
  %0 = tensor.extract_slice %t[0, 0, 0] [1, %three, 1] [1, 1, 1] : tensor<5x5x5xf32> to tensor<1x?xf32>
  return %0 : tensor<1x?xf32>
}

// MLIR 22 makes a constant of arbitrary bits.
// CHECK-LABEL: @poison_element(
// CHECK-NEXT: %0 = ub.poison : i8
// CHECK-NEXT: %from_elements = tensor.from_elements %0 : tensor<1xi8>
// CHECK-NEXT: return %from_elements : tensor<1xi8>
func.func @poison_element() -> tensor<1xi8> {
  %poison = ub.poison : i8
  %0 = tensor.from_elements %poison : tensor<1xi8>
  return %0 : tensor<1xi8>
}

// CHECK-LABEL: @sizes_along_a_chain_of_updates(
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %dim = tensor.dim %arg0, %c0
// CHECK-NEXT: %dim_0 = tensor.dim %arg0, %c0
// CHECK-NEXT: %dim_1 = tensor.dim %arg1, %c0
// CHECK-NEXT: return %dim, %dim_0, %dim_1
func.func @sizes_along_a_chain_of_updates(%t: tensor<?xf32>, %other: tensor<?xf32>, %x: f32, %n: index) -> (index, index, index) {
  %zero = arith.constant 0 : index
  %first = tensor.insert %x into %t[%n] : tensor<?xf32>
  %0 = tensor.dim %first, %zero : tensor<?xf32>
  %second = tensor.insert %x into %first[%zero] : tensor<?xf32>
  %1 = tensor.dim %second, %zero : tensor<?xf32>
  %elsewhere = tensor.insert_slice %second into %other[1] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  %2 = tensor.dim %elsewhere, %zero : tensor<?xf32>
  return %0, %1, %2 : index, index, index
}
