// RUN: pyopt %s --scf-for-loop-canonicalization --split-input-file | FileCheck %s

// CHECK-LABEL: func @tiles
//       CHECK:   scf.for
//  CHECK-NEXT:     %[[RAGGED:.*]] = affine.min
//  CHECK-NEXT:     "test.use"(%c8, %[[RAGGED]], %c-8)
func.func @tiles() {
  %from = arith.constant 3 : index
  %to = arith.constant 43 : index
  %by = arith.constant 8 : index
  scf.for %at = %from to %to step %by {
    %full = affine.min affine_map<(at) -> (8, 43 - at)>(%at)
    %ragged = affine.min affine_map<(at) -> (8, 42 - at)>(%at)
    %negated = affine.max affine_map<(at) -> (-8, at - 43)>(%at)
    "test.use"(%full, %ragged, %negated) : (index, index, index) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @parallel_loops
//       CHECK:   "test.use"(%c16)
func.func @parallel_loops(%n: index) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %end = affine.apply affine_map<()[n] -> (n * 16)>()[%n]
  scf.parallel (%row) = (%c0) to (%end) step (%c16) {
    scf.forall (%part) in (3) {
      %size = affine.min affine_map<(row, part)[end] -> (16, end - row, 48 - part * 16)>(%row, %part)[%end]
      "test.use"(%size) : (index) -> ()
    }
  }
  return
}

// -----

// An unsigned counter may cross the sign bit, and in an empty loop anything could be proved.
// CHECK-LABEL: func @left_alone
//       CHECK:   scf.for unsigned
//  CHECK-NEXT:     affine.max
//       CHECK:   scf.for
//  CHECK-NEXT:     affine.min
func.func @left_alone(%from: index, %to: index) {
  %c1 = arith.constant 1 : index
  %c50 = arith.constant 50 : index
  scf.for unsigned %at = %from to %to step %c1 {
    %later = affine.max affine_map<(at)[from] -> (at, from)>(%at)[%from]
    "test.use"(%later) : (index) -> ()
  }
  scf.for %at = %c50 to %c1 step %c1 {
    %capped = affine.min affine_map<(at) -> (at, 20)>(%at)
    "test.use"(%capped) : (index) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @carried_sizes(
//  CHECK-SAME:     %[[T:.*]]: tensor<?x?xi8>, %[[M:.*]]: memref<?xi8>, %[[N:.*]]: index, %{{.*}}: i8)
//       CHECK:   %[[R:.*]]:3 = scf.for
//  CHECK-NEXT:     tensor.dim %[[T]], %[[N]]
//  CHECK-NEXT:     memref.dim %[[M]], %c0
//       CHECK:   tensor.dim %[[T]], %c1
//  CHECK-NEXT:   tensor.dim %[[R]]#2, %c0
//  CHECK-NEXT:   tensor.dim %[[T]], %c1
func.func @carried_sizes(%t: tensor<?x?xi8>, %m: memref<?xi8>, %n: index, %byte: i8) -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %at = %c0 to %n step %c1 iter_args(%kept = %t, %buffer = %m, %growing = %t)
      -> (tensor<?x?xi8>, memref<?xi8>, tensor<?x?xi8>) {
    %any = tensor.dim %kept, %n : tensor<?x?xi8>
    %length = memref.dim %buffer, %c0 : memref<?xi8>
    "test.use"(%any, %length) : (index, index) -> ()
    %marked = tensor.insert %byte into %kept[%at, %at] : tensor<?x?xi8>
    %taller = tensor.concat dim(0) %growing, %t : (tensor<?x?xi8>, tensor<?x?xi8>) -> tensor<?x?xi8>
    scf.yield %marked, %buffer, %taller : tensor<?x?xi8>, memref<?xi8>, tensor<?x?xi8>
  }
  %width = tensor.dim %r#0, %c1 : tensor<?x?xi8>
  %new_height = tensor.dim %r#2, %c0 : tensor<?x?xi8>
  %same_width = tensor.dim %r#2, %c1 : tensor<?x?xi8>
  return %width, %new_height, %same_width : index, index, index
}
