// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s
// RUN: pyopt %s --canonicalize --assume=no-overflow | FileCheck %s --check-prefix=NO-OVERFLOW

// Programs whose results MLIR 22's rules change.

// CHECK-LABEL: func @no_reduced_dimension
//  CHECK-NEXT:   arith.addi %arg1, %arg0
func.func @no_reduced_dimension(%v: vector<3xi8>, %acc: vector<3xi8>) -> vector<3xi8> {
  %0 = vector.multi_reduction <add>, %v, %acc [] : vector<3xi8> to vector<3xi8>
  return %0 : vector<3xi8>
}

// CHECK-LABEL: func @masked_off_lanes_keep_the_accumulator
//       CHECK:   arith.select %{{.*}}, %{{.*}}, %arg1
func.func @masked_off_lanes_keep_the_accumulator(%v: vector<3x1xi8>, %acc: vector<3xi8>, %k: vector<3x1xi1>) -> vector<3xi8> {
  %0 = vector.mask %k { vector.multi_reduction <add>, %v, %acc [1] : vector<3x1xi8> to vector<3xi8> } : vector<3x1xi1> -> vector<3xi8>
  return %0 : vector<3xi8>
}

// CHECK-LABEL: func @only_lane_may_be_masked_off
//  CHECK-NEXT:   vector.mask %arg1 { vector.reduction
func.func @only_lane_may_be_masked_off(%v: vector<1xi8>, %k: vector<1xi1>) -> i8 {
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<1xi8> into i8 } : vector<1xi1> -> i8
  return %0 : i8
}

#dot = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]

// CHECK-LABEL: func @float_sum_keeps_its_order
//       CHECK:   %[[DOT:.*]] = vector.contract
//  CHECK-NEXT:   %[[EXACT:.*]] = arith.addf %[[DOT]], %arg1 : f32
//  CHECK-NEXT:   %[[FAST:.*]] = vector.contract {{.*}} %arg0, %arg0, %arg1
//  CHECK-NEXT:   return %[[EXACT]], %[[FAST]]
func.func @float_sum_keeps_its_order(%v: vector<3xf32>, %x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = vector.contract {indexing_maps = #dot, iterator_types = ["reduction"]} %v, %v, %zero : vector<3xf32>, vector<3xf32> into f32
  %1 = arith.addf %0, %x : f32
  %2 = arith.addf %0, %x fastmath<fast> : f32
  return %1, %2 : f32, f32
}

// CHECK-LABEL: func @maximum_is_no_sum
//       CHECK:   arith.addi
func.func @maximum_is_no_sum(%v: vector<3xi8>, %x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %0 = vector.contract {indexing_maps = #dot, iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %v, %v, %zero : vector<3xi8>, vector<3xi8> into i8
  %1 = arith.addi %0, %x : i8
  return %1 : i8
}

// CHECK-LABEL: func @mask_size_may_wrap
//       CHECK:   vector.extract_strided_slice
// NO-OVERFLOW-LABEL: func @mask_size_may_wrap
//       NO-OVERFLOW:   %[[REST:.*]] = arith.subi %arg0, %c3
//  NO-OVERFLOW-NEXT:   vector.create_mask %[[REST]] : vector<2xi1>
func.func @mask_size_may_wrap(%n: index) -> vector<2xi1> {
  %k = vector.create_mask %n : vector<5xi1>
  %0 = vector.extract_strided_slice %k {offsets = [3], sizes = [2], strides = [1]} : vector<5xi1> to vector<2xi1>
  return %0 : vector<2xi1>
}

// CHECK-LABEL: func @repeats_elements_not_rows
//  CHECK-NEXT:   vector.broadcast
//  CHECK-NEXT:   vector.shape_cast
func.func @repeats_elements_not_rows(%v: vector<2x1xi8>) -> vector<3x2x1xi8> {
  %0 = vector.broadcast %v : vector<2x1xi8> to vector<2x3xi8>
  %1 = vector.shape_cast %0 : vector<2x3xi8> to vector<3x2x1xi8>
  return %1 : vector<3x2x1xi8>
}

// CHECK-LABEL: func @slice_runs_into_later_insert
//  CHECK-NEXT:   vector.insert_strided_slice
//  CHECK-NEXT:   %[[LAST:.*]] = vector.insert_strided_slice
//  CHECK-NEXT:   vector.extract_strided_slice %[[LAST]]
func.func @slice_runs_into_later_insert(%v: vector<5xi8>, %a: vector<3xi8>, %b: vector<1xi8>) -> vector<2xi8> {
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<3xi8> into vector<5xi8>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [1], strides = [1]} : vector<1xi8> into vector<5xi8>
  %2 = vector.extract_strided_slice %1 {offsets = [0], sizes = [2], strides = [1]} : vector<5xi8> to vector<2xi8>
  return %2 : vector<2xi8>
}

// CHECK-LABEL: func @transposed_writes_overlap
//       CHECK:   %[[V:.*]] = vector.transfer_read
//  CHECK-NEXT:   return %[[V]]
#swap = affine_map<(a, b) -> (b, a)>
func.func @transposed_writes_overlap(%t: tensor<9x9xi8>, %a: vector<1x3xi8>, %b: vector<1x3xi8>, %pad: i8) -> vector<1x3xi8> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %0 = vector.transfer_write %a, %t[%zero, %zero] {permutation_map = #swap} : vector<1x3xi8>, tensor<9x9xi8>
  %1 = vector.transfer_write %b, %0[%one, %zero] {permutation_map = #swap} : vector<1x3xi8>, tensor<9x9xi8>
  %2 = vector.transfer_read %1[%zero, %zero], %pad {permutation_map = #swap} : tensor<9x9xi8>, vector<1x3xi8>
  return %2 : vector<1x3xi8>
}

// CHECK-LABEL: func @masked_transfers
//       CHECK:   %[[T:.*]] = vector.transfer_write %arg1, %arg0
//  CHECK-NEXT:   vector.mask %arg3 { vector.transfer_read %[[T]]
//  CHECK-NEXT:   vector.mask %arg3 { vector.transfer_write %arg2, %[[T]]
func.func @masked_transfers(%t: tensor<3xi8>, %a: vector<3xi8>, %b: vector<3xi8>, %k: vector<3xi1>, %pad: i8)
    -> (vector<3xi8>, tensor<3xi8>) {
  %zero = arith.constant 0 : index
  %0 = vector.transfer_write %a, %t[%zero] : vector<3xi8>, tensor<3xi8>
  %1 = vector.mask %k { vector.transfer_read %0[%zero], %pad : tensor<3xi8>, vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  %2 = vector.mask %k { vector.transfer_write %b, %0[%zero] : vector<3xi8>, tensor<3xi8> } : vector<3xi1> -> tensor<3xi8>
  return %1, %2 : vector<3xi8>, tensor<3xi8>
}

// CHECK-LABEL: func @may_be_out_of_bounds
//   CHECK-NOT:   in_bounds
//       CHECK:   return
func.func @may_be_out_of_bounds(%m: memref<5xi8>, %pad: i8) -> (vector<[3]xi8>, vector<3xi8>) {
  %zero = arith.constant 0 : index
  %far = arith.constant 9223372036854775807 : index
  %0 = vector.transfer_read %m[%zero], %pad : memref<5xi8>, vector<[3]xi8>
  %1 = vector.transfer_read %m[%far], %pad : memref<5xi8>, vector<3xi8>
  return %0, %1 : vector<[3]xi8>, vector<3xi8>
}

// CHECK-LABEL: func @scalable_sizes_are_unknown
//       CHECK:   vector.reduction
//       CHECK:   arith.cmpi
//       CHECK:   vector.extract %{{.*}}[4] : i8 from vector<[6]xi8>
func.func @scalable_sizes_are_unknown(%v: vector<[1]xi8>, %w: vector<2x[3]xi8>) -> (i8, vector<[3]xi1>, i8) {
  %0 = vector.reduction <add>, %v : vector<[1]xi8> into i8
  %steps = vector.step : vector<[3]xindex>
  %three = arith.constant dense<3> : vector<[3]xindex>
  %1 = arith.cmpi ult, %steps, %three : vector<[3]xindex>
  %flat = vector.shape_cast %w : vector<2x[3]xi8> to vector<[6]xi8>
  %2 = vector.extract %flat[4] : i8 from vector<[6]xi8>
  return %0, %1, %2 : i8, vector<[3]xi1>, i8
}

// CHECK-LABEL: func @strided_gather
//       CHECK:   vector.gather
func.func @strided_gather(%m: memref<?xi8, strided<[2]>>, %i: index, %v: vector<3xi8>) -> vector<3xi8> {
  %all = vector.constant_mask [3] : vector<3xi1>
  %at = vector.step : vector<3xindex>
  %0 = vector.maskedload %m[%i], %all, %v : memref<?xi8, strided<[2]>>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  %1 = vector.gather %m[%i][%at], %all, %0 : memref<?xi8, strided<[2]>>, vector<3xindex>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  return %1 : vector<3xi8>
}
