// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: @elements(
// CHECK-NEXT: %0 = tensor.empty(%arg1) : tensor<?x2xf32>
// CHECK-NEXT: %splat = tensor.splat %arg0[%arg1] : tensor<?xf32>
// CHECK-NEXT: %from_elements = tensor.from_elements %arg0, %arg0 : tensor<1x2xf32>
// CHECK-NEXT: %generated = tensor.generate %arg1 {
// CHECK-NEXT: ^bb0(%arg2: index):
// CHECK-NEXT: tensor.yield %arg2 : index
// CHECK-NEXT: } : tensor<?xindex>
// CHECK-NEXT: %extracted = tensor.extract %0[%arg1, %arg1] : tensor<?x2xf32>
// CHECK-NEXT: %inserted = tensor.insert %extracted into %splat[%arg1] : tensor<?xf32>
// CHECK-NEXT: return
func.func @elements(%x: f32, %n: index) {
  %0 = tensor.empty(%n) : tensor<?x2xf32>
  %1 = tensor.splat %x[%n] : tensor<?xf32>
  %2 = tensor.from_elements %x, %x : tensor<1x2xf32>
  %3 = tensor.generate %n {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<?xindex>
  %4 = tensor.extract %0[%n, %n] : tensor<?x2xf32>
  %5 = tensor.insert %4 into %1[%n] : tensor<?xf32>
  return
}

// CHECK-LABEL: @shapes(
// CHECK-NEXT: %dim = tensor.dim %arg0, %arg2 : tensor<?x6xf32>
// CHECK-NEXT: %rank = tensor.rank %arg0 : tensor<?x6xf32>
// CHECK-NEXT: %cast = tensor.cast %arg0 : tensor<?x6xf32> to tensor<*xf32>
// CHECK-NEXT: %0 = tensor.bitcast %arg0 : tensor<?x6xf32> to tensor<?x6xsi32>
// CHECK-NEXT: %reshape = tensor.reshape %arg0(%arg1) : (tensor<?x6xf32>, tensor<3xindex>) -> tensor<?x?x?xf32>
// CHECK-NEXT: %expanded = tensor.expand_shape %arg0 {{\[\[}}0], [1, 2]] output_shape [%arg2, 3, 2] : tensor<?x6xf32> into tensor<?x3x2xf32>
// CHECK-NEXT: %collapsed = tensor.collapse_shape %arg0 {{\[\[}}0, 1]] : tensor<?x6xf32> into tensor<?xf32>
// CHECK-NEXT: return
func.func @shapes(%t: tensor<?x6xf32>, %shape: tensor<3xindex>, %n: index) {
  %0 = tensor.dim %t, %n : tensor<?x6xf32>
  %1 = tensor.rank %t : tensor<?x6xf32>
  %2 = tensor.cast %t : tensor<?x6xf32> to tensor<*xf32>
  %3 = tensor.bitcast %t : tensor<?x6xf32> to tensor<?x6xsi32>
  %4 = tensor.reshape %t(%shape) : (tensor<?x6xf32>, tensor<3xindex>) -> tensor<?x?x?xf32>
  %5 = tensor.expand_shape %t [[0], [1, 2]] output_shape [%n, 3, 2] : tensor<?x6xf32> into tensor<?x3x2xf32>
  %6 = tensor.collapse_shape %t [[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
  return
}

// CHECK-LABEL: @slices(
// CHECK-NEXT: %extracted_slice = tensor.extract_slice %arg0[%arg1, 0] [1, 3] [1, 2] : tensor<?x6xf32> to tensor<3xf32>
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %extracted_slice into %arg0[0, 5] [3, 1] [%arg1, 1] : tensor<3xf32> into tensor<?x6xf32>
// CHECK-NEXT: %0 = scf.forall (%arg2) in (%arg1) shared_outs(%arg3 = %arg0) -> (tensor<?x6xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %extracted_slice into %arg3[%arg2, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<?x6xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @slices(%t: tensor<?x6xf32>, %n: index) {
  %0 = tensor.extract_slice %t[%n, 0] [1, 3] [1, 2] : tensor<?x6xf32> to tensor<3xf32>
  %1 = tensor.insert_slice %0 into %t[0, 5] [3, 1] [%n, 1] : tensor<3xf32> into tensor<?x6xf32>
  %2 = scf.forall (%i) in (%n) shared_outs(%out = %t) -> tensor<?x6xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %0 into %out[%i, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<?x6xf32>
    }
  }
  return
}

// CHECK-LABEL: @larger(
// CHECK-NEXT: %padded = tensor.pad %arg0 nofold low[1, %arg3] high[2, 0] {
// CHECK-NEXT: ^bb0(%arg4: index, %arg5: index):
// CHECK-NEXT: tensor.yield %arg2 : f32
// CHECK-NEXT: } : tensor<5x6xf32> to tensor<8x?xf32>
// CHECK-NEXT: %concat = tensor.concat dim(1) %arg0, %arg0 : (tensor<5x6xf32>, tensor<5x6xf32>) -> tensor<5x12xf32>
// CHECK-NEXT: %gather = tensor.gather %arg0[%arg1] gather_dims([0]) : (tensor<5x6xf32>, tensor<7x1xi32>) -> tensor<7x6xf32>
// CHECK-NEXT: %scatter = tensor.scatter %gather into %arg0[%arg1] scatter_dims([0]) unique : (tensor<7x6xf32>, tensor<5x6xf32>, tensor<7x1xi32>) -> tensor<5x6xf32>
// CHECK-NEXT: return
func.func @larger(%t: tensor<5x6xf32>, %where: tensor<7x1xi32>, %x: f32, %n: index) {
  %0 = tensor.pad %t nofold low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<5x6xf32> to tensor<8x?xf32>
  %1 = tensor.concat dim(1) %t, %t : (tensor<5x6xf32>, tensor<5x6xf32>) -> tensor<5x12xf32>
  %2 = tensor.gather %t[%where] gather_dims([0]) : (tensor<5x6xf32>, tensor<7x1xi32>) -> tensor<7x6xf32>
  %3 = tensor.scatter %2 into %t[%where] scatter_dims([0]) unique : (tensor<7x6xf32>, tensor<5x6xf32>, tensor<7x1xi32>) -> tensor<5x6xf32>
  return
}
