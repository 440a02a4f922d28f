// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-DAG: #[[$SWAP:.*]] = affine_map<(d0, d1) -> (d1, d0)>
// CHECK-DAG: #[[$REPEAT:.*]] = affine_map<(d0, d1) -> (0, d0)>

// CHECK-LABEL: func @transfers
func.func @transfers(%m: memref<?x?xf32>, %t: tensor<9x9xf32>, %rows: memref<?xvector<3xf32>>,
                     %i: index, %pad: f32, %row: vector<3xf32>, %mask: vector<5x2xi1>) {
  // Attributes that say nothing are left out.
  // CHECK: vector.transfer_read %arg0[%arg3, %arg3], %arg4 : memref<?x?xf32>, vector<5xf32>
  %0 = vector.transfer_read %m[%i, %i], %pad
    {in_bounds = [false], permutation_map = affine_map<(a, b) -> (b)>} : memref<?x?xf32>, vector<5xf32>
  // A mask has the order of the base.
  // CHECK: %arg4, %arg6 {in_bounds = [true, false], permutation_map = #[[$SWAP]]} : tensor<9x9xf32>, vector<2x5xf32>
  %1 = vector.transfer_read %t[%i, %i], %pad, %mask
    {in_bounds = [true, false], permutation_map = affine_map<(a, b) -> (b, a)>} : tensor<9x9xf32>, vector<2x5xf32>
  // CHECK: {permutation_map = #[[$REPEAT]]} : memref<?x?xf32>, vector<7x[2]xf32>
  %2 = vector.transfer_read %m[%i, %i], %pad
    {permutation_map = affine_map<(a, b) -> (0, a)>} : memref<?x?xf32>, vector<7x[2]xf32>
  // CHECK: %arg5 : memref<?xvector<3xf32>>, vector<6x3xf32>
  %3 = vector.transfer_read %rows[%i], %row : memref<?xvector<3xf32>>, vector<6x3xf32>
  // CHECK: {{^ *}}vector.transfer_write %0, %arg0[%arg3, %arg3] {in_bounds = [true]} : vector<5xf32>, memref<?x?xf32>
  vector.transfer_write %0, %m[%i, %i] {in_bounds = [true]} : vector<5xf32>, memref<?x?xf32>
  // CHECK: %4 = vector.transfer_write %1, %arg1[%arg3, %arg3], %arg6 {permutation_map = #[[$SWAP]]}
  %4 = vector.transfer_write %1, %t[%i, %i], %mask
    {permutation_map = affine_map<(a, b) -> (b, a)>} : vector<2x5xf32>, tensor<9x9xf32>
  return
}

// CHECK-LABEL: func @memory
func.func @memory(%m: memref<6xi8>, %t: tensor<6xi8>, %i: index, %at: vector<3xi16>, %k: vector<3xi1>) {
  // CHECK: vector.load %arg0[%arg2] {alignment = 2 : i64, nontemporal = true} : memref<6xi8>, vector<3xi8>
  %v = vector.load %m[%i] {nontemporal = true, alignment = 2} : memref<6xi8>, vector<3xi8>
  // CHECK: vector.store %0, %arg0[%arg2] : memref<6xi8>, vector<3xi8>
  vector.store %v, %m[%i] {nontemporal = false} : memref<6xi8>, vector<3xi8>
  // CHECK: vector.maskedload %arg0[%arg2], %arg4, %0 : memref<6xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  %1 = vector.maskedload %m[%i], %k, %v : memref<6xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  // CHECK: vector.maskedstore %arg0[%arg2], %arg4, %0 : memref<6xi8>, vector<3xi1>, vector<3xi8>
  vector.maskedstore %m[%i], %k, %v : memref<6xi8>, vector<3xi1>, vector<3xi8>
  // CHECK: vector.expandload %arg0[%arg2], %arg4, %0
  %2 = vector.expandload %m[%i], %k, %v : memref<6xi8>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  // CHECK: vector.compressstore %arg0[%arg2], %arg4, %0
  vector.compressstore %m[%i], %k, %v : memref<6xi8>, vector<3xi1>, vector<3xi8>
  // CHECK: vector.gather %arg1[%arg2] [%arg3], %arg4, %0 : tensor<6xi8>, vector<3xi16>
  %3 = vector.gather %t[%i][%at], %k, %v : tensor<6xi8>, vector<3xi16>, vector<3xi1>, vector<3xi8> into vector<3xi8>
  // CHECK: vector.scatter %arg1[%arg2] [%arg3], {{.*}} vector<3xi8> -> tensor<6xi8>
  %4 = vector.scatter %t[%i][%at], %k, %v : tensor<6xi8>, vector<3xi16>, vector<3xi1>, vector<3xi8> -> tensor<6xi8>
  // CHECK: vector.type_cast %arg0 : memref<6xi8> to memref<vector<6xi8>>
  %5 = vector.type_cast %m : memref<6xi8> to memref<vector<6xi8>>
  return
}

// CHECK-LABEL: func @positions
func.func @positions(%v: vector<3x2xi8>, %i: index, %long: vector<[6]xi8>) {
  // CHECK: vector.extract %arg0[%arg1] : vector<2xi8> from vector<3x2xi8>
  %row = vector.extract %v[%i] : vector<2xi8> from vector<3x2xi8>
  // CHECK: vector.insert %0, %arg0 [-1] : vector<2xi8> into vector<3x2xi8>
  %1 = vector.insert %row, %v[-1] : vector<2xi8> into vector<3x2xi8>
  // CHECK: vector.extract_strided_slice %arg0 {offsets = [1], sizes = [2], strides = [1]} : vector<3x2xi8> to vector<2x2xi8>
  %2 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<3x2xi8> to vector<2x2xi8>
  // CHECK: vector.insert_strided_slice %0, %arg0 {offsets = [2, 0], strides = [1]} : vector<2xi8> into vector<3x2xi8>
  %3 = vector.insert_strided_slice %row, %v {offsets = [2, 0], strides = [1]} : vector<2xi8> into vector<3x2xi8>
  // CHECK: vector.scalable.extract %arg2[3] : vector<3xi8> from vector<[6]xi8>
  %4 = vector.scalable.extract %long[3] : vector<3xi8> from vector<[6]xi8>
  // CHECK: vector.scalable.insert %0, %arg2[4] : vector<2xi8> into vector<[6]xi8>
  %5 = vector.scalable.insert %row, %long[4] : vector<2xi8> into vector<[6]xi8>
  // CHECK: %6:2 = vector.to_elements %0 : vector<2xi8>
  %a, %b = vector.to_elements %row : vector<2xi8>
  // CHECK: vector.from_elements %6#1, %6#0 : vector<2x1xi8>
  %7 = vector.from_elements %b, %a : vector<2x1xi8>
  return
}

// CHECK-LABEL: func @shapes
func.func @shapes(%v: vector<3x2xi8>) {
  // CHECK: vector.broadcast %arg0 : vector<3x2xi8> to vector<[5]x3x2xi8>
  %0 = vector.broadcast %v : vector<3x2xi8> to vector<[5]x3x2xi8>
  // CHECK: vector.shape_cast %arg0 : vector<3x2xi8> to vector<6xi8>
  %1 = vector.shape_cast %v : vector<3x2xi8> to vector<6xi8>
  // CHECK: vector.bitcast %arg0 : vector<3x2xi8> to vector<3x1xf16>
  %2 = vector.bitcast %v : vector<3x2xi8> to vector<3x1xf16>
  // CHECK: vector.transpose %arg0, [1, 0] : vector<3x2xi8> to vector<2x3xi8>
  %3 = vector.transpose %v, [1, 0] : vector<3x2xi8> to vector<2x3xi8>
  // CHECK: vector.shuffle %arg0, %arg0 [5, -1] : vector<3x2xi8>, vector<3x2xi8>
  %4 = vector.shuffle %v, %v[5, -1] : vector<3x2xi8>, vector<3x2xi8>
  // CHECK: vector.interleave %4, %4 : vector<2x2xi8> -> vector<2x4xi8>
  %5 = vector.interleave %4, %4 : vector<2x2xi8> -> vector<2x4xi8>
  // CHECK: %res1, %res2 = vector.deinterleave %1 : vector<6xi8> -> vector<3xi8>
  %6:2 = vector.deinterleave %1 : vector<6xi8> -> vector<3xi8>
  return
}

// CHECK-LABEL: func @arithmetic
func.func @arithmetic(%v: vector<3xf64>, %x: f64) {
  // CHECK: iterator_types = ["reduction"], kind = #vector.kind<add>} %arg0, %arg0, %arg1 {note} : vector<3xf64>, vector<3xf64> into f64
  %0 = vector.contract {iterator_types = ["reduction"],
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>]}
    %v, %v, %x {note} : vector<3xf64>, vector<3xf64> into f64
  // CHECK: vector.outerproduct %arg0, %arg0 : vector<3xf64>, vector<3xf64>
  %1 = vector.outerproduct %v, %v : vector<3xf64>, vector<3xf64>
  // CHECK: vector.outerproduct %arg0, %arg1, %arg0 {kind = #vector.kind<add>} : vector<3xf64>, f64
  %2 = vector.outerproduct %v, %x, %v : vector<3xf64>, f64
  // CHECK: vector.fma %arg0, %2, %arg0 : vector<3xf64>
  %3 = vector.fma %v, %2, %v : vector<3xf64>
  // CHECK: vector.reduction <maximumf>, %arg0, %arg1 fastmath<nnan> : vector<3xf64> into f64
  %4 = vector.reduction <maximumf>, %v, %x fastmath<nnan> : vector<3xf64> into f64
  // CHECK: vector.multi_reduction <mul>, %1, %arg0 [1] : vector<3x3xf64> to vector<3xf64>
  %5 = vector.multi_reduction <mul>, %1, %v [1] : vector<3x3xf64> to vector<3xf64>
  // CHECK: %dest, %accumulated_value = vector.scan <add>, %1, %arg0 {inclusive = false, reduction_dim = 0 : i64}
  %6:2 = vector.scan <add>, %1, %v {inclusive = false, reduction_dim = 0} : vector<3x3xf64>, vector<3xf64>
  return
}

// CHECK-LABEL: func @masks
func.func @masks(%m: memref<?xi8>, %i: index, %pad: i8, %v: vector<7xi8>) {
  // CHECK: vector.constant_mask [2, 5] : vector<3x[5]xi1>
  %0 = vector.constant_mask [2, 5] : vector<3x[5]xi1>
  // CHECK: vector.create_mask %arg1 : vector<7xi1>
  %k = vector.create_mask %i : vector<7xi1>
  // CHECK: %2 = vector.mask %1, %arg3 { vector.transfer_read {{.*}} } {note} : vector<7xi1> -> vector<7xi8>
  %2 = vector.mask %k, %v { vector.transfer_read %m[%i], %pad : memref<?xi8>, vector<7xi8> } {note} : vector<7xi1> -> vector<7xi8>
  // CHECK: vector.mask %1 { vector.transfer_write {{.*}} } : vector<7xi1>{{$}}
  vector.mask %k { vector.transfer_write %v, %m[%i] : vector<7xi8>, memref<?xi8> } : vector<7xi1>
  // CHECK: vector.mask %1 { vector.yield } : vector<7xi1>
  vector.mask %k {} : vector<7xi1>
  return
}

// CHECK-LABEL: func @sources_and_output
func.func @sources_and_output() {
  // CHECK: %vscale = vector.vscale
  %n = vector.vscale
  // CHECK: vector.step : vector<[3]xindex>
  %0 = vector.step : vector<[3]xindex>
  // CHECK: vector.print %vscale : index punctuation <comma>
  vector.print %n : index punctuation <comma>
  // CHECK: vector.print str "a\0Ab"
  vector.print str "a\nb"
  // CHECK: vector.print{{$}}
  vector.print punctuation <newline>
  return
}
