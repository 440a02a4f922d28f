// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: func @extract_looks_through_inserts
//  CHECK-NEXT:   %[[X:.*]] = vector.extract %arg1[2] : i8 from vector<3xi8>
//  CHECK-NEXT:   %[[Y:.*]] = vector.extract %arg0[0, 1] : i8 from vector<2x3xi8>
//  CHECK-NEXT:   return %[[X]], %[[Y]]
func.func @extract_looks_through_inserts(%v: vector<2x3xi8>, %row: vector<3xi8>) -> (i8, i8) {
  %one = arith.constant 1 : index
  %0 = vector.insert %row, %v[%one] : vector<3xi8> into vector<2x3xi8>
  %1 = vector.transpose %0, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %x = vector.extract %1[2, 1] : i8 from vector<3x2xi8>
  %y = vector.extract %1[1, 0] : i8 from vector<3x2xi8>
  return %x, %y : i8, i8
}

// CHECK-LABEL: func @extract_of_rearranged
//  CHECK-NEXT:   vector.extract %arg0[1, 1] : i8 from vector<2x3xi8>
//  CHECK-NEXT:   vector.extract %arg0[%arg1] : vector<3xi8> from vector<2x3xi8>
//  CHECK-NEXT:   vector.extract %arg0[1, 2] : i8 from vector<2x3xi8>
//  CHECK-NEXT:   return
func.func @extract_of_rearranged(%v: vector<2x3xi8>, %i: index) -> (i8, vector<3xi8>, i8) {
  %flat = vector.shape_cast %v : vector<2x3xi8> to vector<6xi8>
  %0 = vector.extract %flat[4] : i8 from vector<6xi8>
  %wide = vector.broadcast %v : vector<2x3xi8> to vector<5x2x3xi8>
  %1 = vector.extract %wide[4, %i] : vector<3xi8> from vector<5x2x3xi8>
  %part = vector.extract_strided_slice %v {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi8> to vector<2x2xi8>
  %2 = vector.extract %part[1, 1] : i8 from vector<2x2xi8>
  return %0, %1, %2 : i8, vector<3xi8>, i8
}

// CHECK-LABEL: func @constants
//   CHECK-DAG:   %[[SLICE:.*]] = arith.constant dense<{{\[}}[2, 3], [9, 6]]> : vector<2x2xi8>
//   CHECK-DAG:   %[[SHUFFLED:.*]] = arith.constant dense<[6, 4]> : vector<2xi8>
//   CHECK-DAG:   %[[BITS:.*]] = arith.constant dense<2313> : vector<1xi16>
//       CHECK:   return %[[SLICE]], %[[SHUFFLED]], %[[BITS]]
func.func @constants() -> (vector<2x2xi8>, vector<2xi8>, vector<1xi16>) {
  %v = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>
  %nine = arith.constant 9 : i8
  %0 = vector.insert %nine, %v[1, 1] : i8 into vector<2x3xi8>
  %1 = vector.extract_strided_slice %0 {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi8> to vector<2x2xi8>
  %row = vector.extract %v[1] : vector<3xi8> from vector<2x3xi8>
  %2 = vector.shuffle %row, %row [5, 0] : vector<3xi8>, vector<3xi8>
  %nines = vector.from_elements %nine, %nine : vector<2xi8>
  %3 = vector.bitcast %nines : vector<2xi8> to vector<1xi16>
  return %1, %2, %3 : vector<2x2xi8>, vector<2xi8>, vector<1xi16>
}

// CHECK-LABEL: func @huge_splat_stays_a_splat
//       CHECK:   arith.constant dense<0> : vector<4000000000xi8>
//       CHECK:   vector.insert
func.func @huge_splat_stays_a_splat() -> vector<4000000000xi8> {
  %v = arith.constant dense<0> : vector<4000000000xi8>
  %one = arith.constant 1 : i8
  %0 = vector.insert %one, %v[7] : i8 into vector<4000000000xi8>
  return %0 : vector<4000000000xi8>
}

// CHECK-LABEL: func @poison
//  CHECK-NEXT:   %[[P:.*]] = ub.poison : vector<5x3xi8>
//  CHECK-NEXT:   return %[[P]]
func.func @poison(%v: vector<2x3xi8>) -> vector<5x3xi8> {
  %0 = vector.extract %v[-1] : vector<3xi8> from vector<2x3xi8>
  %1 = vector.broadcast %0 : vector<3xi8> to vector<5x3xi8>
  return %1 : vector<5x3xi8>
}

// CHECK-LABEL: func @inserts_fill_vector
//  CHECK-NEXT:   vector.from_elements %arg2, %arg1 : vector<2xi8>
//  CHECK-NEXT:   return
func.func @inserts_fill_vector(%v: vector<2xi8>, %x: i8, %y: i8) -> vector<2xi8> {
  %0 = vector.insert %x, %v[1] : i8 into vector<2xi8>
  %1 = vector.insert %y, %0[0] : i8 into vector<2xi8>
  return %1 : vector<2xi8>
}

// CHECK-LABEL: func @rearranged_broadcast
//  CHECK-NEXT:   vector.broadcast %arg0 : vector<3xi8> to vector<10x3xi8>
//  CHECK-NEXT:   return
func.func @rearranged_broadcast(%v: vector<3xi8>) -> vector<10x3xi8> {
  %0 = vector.broadcast %v : vector<3xi8> to vector<2x5x3xi8>
  %1 = vector.transpose %0, [1, 0, 2] : vector<2x5x3xi8> to vector<5x2x3xi8>
  %2 = vector.shape_cast %1 : vector<5x2x3xi8> to vector<10x3xi8>
  return %2 : vector<10x3xi8>
}

// CHECK-LABEL: func @masks
//  CHECK-NEXT:   vector.constant_mask [3, 2] : vector<3x5xi1>
//  CHECK-NEXT:   vector.constant_mask [1, 3] : vector<2x[3]xi1>
//  CHECK-NEXT:   vector.create_mask %arg0 : vector<3xi1>
//  CHECK-NEXT:   return
func.func @masks(%n: index) -> (vector<3x5xi1>, vector<2x[3]xi1>, vector<3xi1>) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %many = arith.constant 70 : index
  %0 = vector.create_mask %two, %many : vector<5x3xi1>
  %1 = vector.transpose %0, [1, 0] : vector<5x3xi1> to vector<3x5xi1>
  %scale = vector.vscale
  %all = arith.muli %scale, %many : index
  %2 = vector.create_mask %one, %all : vector<2x[3]xi1>
  %3 = vector.create_mask %two, %n : vector<5x3xi1>
  %4 = vector.extract %3[1] : vector<3xi1> from vector<5x3xi1>
  return %1, %2, %4 : vector<3x5xi1>, vector<2x[3]xi1>, vector<3xi1>
}

// What is left of a tile once its loop is peeled.
// CHECK-LABEL: func @full_tile
//       CHECK:   vector.transfer_read %arg0[%{{.*}}], %arg1 {in_bounds = [true]} : memref<12xi8>, vector<4xi8>
//  CHECK-NEXT:   {{^ *}}vector.transfer_write %{{.*}}, %arg0[%{{.*}}] : vector<4xi8>, memref<12xi8>
func.func @full_tile(%m: memref<12xi8>, %pad: i8) {
  %size = arith.constant 4 : index
  %last = arith.constant 8 : index
  %over = arith.constant 9 : index
  %any = memref.cast %m : memref<12xi8> to memref<?xi8>
  %k = vector.create_mask %size : vector<4xi1>
  %v = vector.transfer_read %any[%last], %pad, %k : memref<?xi8>, vector<4xi8>
  vector.mask %k { vector.transfer_write %v, %any[%over] : vector<4xi8>, memref<?xi8> } : vector<4xi1>
  return
}

// CHECK-LABEL: func @tensor_casts
//       CHECK:   %[[V:.*]] = vector.transfer_read %arg0[%c1], %arg1 {in_bounds = [true]} : tensor<5xi8>
//  CHECK-NEXT:   %[[T:.*]] = vector.transfer_write %[[V]], %arg0[%c2] {in_bounds = [true]} : vector<3xi8>, tensor<5xi8>
//  CHECK-NEXT:   tensor.cast %[[T]] : tensor<5xi8> to tensor<?xi8>
func.func @tensor_casts(%t: tensor<5xi8>, %pad: i8) -> tensor<?xi8> {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %any = tensor.cast %t : tensor<5xi8> to tensor<?xi8>
  %v = vector.transfer_read %any[%one], %pad : tensor<?xi8>, vector<3xi8>
  %0 = vector.transfer_write %v, %any[%two] : vector<3xi8>, tensor<?xi8>
  return %0 : tensor<?xi8>
}

// CHECK-LABEL: func @forwarding
//       CHECK:   %[[A:.*]] = vector.transfer_write %arg2, %arg0[%c2]
//  CHECK-NEXT:   %[[B:.*]] = vector.transfer_write %arg3, %[[A]][%c0]
//  CHECK-NEXT:   return %arg2, %[[B]]
func.func @forwarding(%t: tensor<4xi8>, %a: vector<2xi8>, %b: vector<2xi8>, %c: vector<2xi8>, %pad: i8)
    -> (vector<2xi8>, tensor<4xi8>) {
  %low = arith.constant 0 : index
  %high = arith.constant 2 : index
  %0 = vector.transfer_write %a, %t[%low] : vector<2xi8>, tensor<4xi8>
  %1 = vector.transfer_write %b, %0[%high] : vector<2xi8>, tensor<4xi8>
  %2 = vector.transfer_write %c, %1[%low] : vector<2xi8>, tensor<4xi8>
  %v = vector.transfer_read %2[%high], %pad : tensor<4xi8>, vector<2xi8>
  return %v, %2 : vector<2xi8>, tensor<4xi8>
}

// CHECK-LABEL: func @read_of_wider_rank
//  CHECK-NEXT:   vector.broadcast %arg1 : vector<3xi8> to vector<1x3xi8>
//  CHECK-NEXT:   return
func.func @read_of_wider_rank(%t: tensor<5x3xi8>, %v: vector<3xi8>, %pad: i8) -> vector<1x3xi8> {
  %zero = arith.constant 0 : index
  %0 = vector.transfer_write %v, %t[%zero, %zero] : vector<3xi8>, tensor<5x3xi8>
  %1 = vector.transfer_read %0[%zero, %zero], %pad : tensor<5x3xi8>, vector<1x3xi8>
  return %1 : vector<1x3xi8>
}

// CHECK-LABEL: func @write_into_destination
//       CHECK:   %[[PLACE:.*]] = tensor.extract_slice %arg2[%arg3] [%arg4] [1]
//  CHECK-NEXT:   %[[NEW:.*]] = vector.transfer_write %arg0, %[[PLACE]][%c0] : vector<3xi8>, tensor<?xi8>
//  CHECK-NEXT:   tensor.insert_slice %[[NEW]] into %arg2[%arg3] [%arg4] [1]
func.func @write_into_destination(%v: vector<3xi8>, %tile: tensor<3xi8>, %t: tensor<?xi8>, %i: index, %n: index) -> tensor<?xi8> {
  %zero = arith.constant 0 : index
  %0 = vector.transfer_write %v, %tile[%zero] : vector<3xi8>, tensor<3xi8>
  %1 = tensor.extract_slice %0[0] [%n] [1] : tensor<3xi8> to tensor<?xi8>
  %2 = tensor.insert_slice %1 into %t[%i] [%n] [1] : tensor<?xi8> into tensor<?xi8>
  return %2 : tensor<?xi8>
}

// CHECK-LABEL: func @masked_accesses
//  CHECK-NEXT:   %[[V:.*]] = vector.load %arg0[%arg1] : memref<?xi8>, vector<3xi8>
//  CHECK-NEXT:   vector.store %[[V]], %arg0[%arg1]
//  CHECK-NEXT:   return
func.func @masked_accesses(%m: memref<?xi8>, %i: index, %v: vector<3xi8>) {
  %all = vector.constant_mask [3] : vector<3xi1>
  %none = vector.constant_mask [0] : vector<3xi1>
  %at = vector.step : vector<3xindex>
  %0 = vector.gather %m[%i][%at], %all, %v : memref<?xi8>, vector<3xindex>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  %1 = vector.expandload %m[%i], %none, %0 : memref<?xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  vector.compressstore %m[%i], %none, %v : memref<?xi8>, vector<3xi1>, vector<3xi8>
  vector.scatter %m[%i][%at], %all, %1 : memref<?xi8>, vector<3xindex>, vector<3xi1>, vector<3xi8>
  return
}

// CHECK-LABEL: func @mask_around_nothing
//  CHECK-NEXT:   %[[V:.*]] = arith.select %arg0, %arg1, %arg2
//  CHECK-NEXT:   return %arg1, %[[V]]
func.func @mask_around_nothing(%k: vector<3xi1>, %v: vector<3xi8>, %old: vector<3xi8>) -> (vector<3xi8>, vector<3xi8>) {
  %0 = vector.mask %k { vector.yield %v : vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  %1 = vector.mask %k, %old { vector.yield %v : vector<3xi8> } : vector<3xi1> -> vector<3xi8>
  return %0, %1 : vector<3xi8>, vector<3xi8>
}

// CHECK-LABEL: func @reduce_one_element
//  CHECK-NEXT:   %[[X:.*]] = vector.extract %arg0[0]
//  CHECK-NEXT:   arith.minnumf %[[X]], %arg1 fastmath<ninf> : f64
func.func @reduce_one_element(%v: vector<1xf64>, %acc: f64) -> f64 {
  %0 = vector.reduction <minnumf>, %v, %acc fastmath<ninf> : vector<1xf64> into f64
  return %0 : f64
}

// CHECK-LABEL: func @add_to_contraction
//  CHECK-NEXT:   %[[SUM:.*]] = vector.contract {{.*}} %arg0, %arg0, %arg1
//  CHECK-NEXT:   return %[[SUM]]
func.func @add_to_contraction(%v: vector<3xi8>, %x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %0 = vector.contract {iterator_types = ["reduction"],
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
    %v, %v, %zero : vector<3xi8>, vector<3xi8> into i8
  %1 = arith.addi %x, %0 : i8
  return %1 : i8
}

// CHECK-LABEL: func @compare_steps
//       CHECK:   %[[ALL:.*]] = arith.constant dense<true>
//       CHECK:   %[[SOME:.*]] = arith.cmpi ult
//       CHECK:   return %[[ALL]], %[[SOME]]
func.func @compare_steps() -> (vector<5xi1>, vector<5xi1>) {
  %steps = vector.step : vector<5xindex>
  %last = arith.constant dense<4> : vector<5xindex>
  %0 = arith.cmpi ule, %steps, %last : vector<5xindex>
  %1 = arith.cmpi ult, %steps, %last : vector<5xindex>
  return %0, %1 : vector<5xi1>, vector<5xi1>
}
