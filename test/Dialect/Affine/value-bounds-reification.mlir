// RUN: pyopt %s --test-affine-reify-value-bounds=reify-to-func-args --split-input-file --verify-diagnostics | FileCheck %s
// RUN: pyopt %s --test-affine-reify-value-bounds='reify-to-func-args use-arith-ops' --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=ARITH

// The nearest value comes first, and an upper bound is exclusive.
//       CHECK: #[[$MAP:.*]] = affine_map<()[s0, s1] -> (s0 - s1 * 2 + 1)>
// CHECK-LABEL: func @room_left(
//  CHECK-SAME:     %[[FROM:.*]]: index, %[[TO:.*]]: index, %[[END:.*]]: index)
//       CHECK:   %[[MOST:.*]] = affine.apply #[[$MAP]]()[%[[END]], %[[FROM]]]
//  CHECK-NEXT:   "test.use"(%[[MOST]])
// ARITH-LABEL: func @room_left(
//       ARITH:   arith.muli
//       ARITH:   %[[MOST:.*]] = arith.addi %{{.*}}, %c1
//  ARITH-NEXT:   "test.use"(%[[MOST]])
func.func @room_left(%from: index, %to: index, %end: index) {
  affine.for %at = %from to %to {
    %room = affine.apply affine_map<(at)[end] -> (end - at * 2)>(%at)[%end]
    %most = "test.reify_bound"(%room) {type = "UB"} : (index) -> index
    "test.use"(%most) : (index) -> ()
  }
  return
}

// -----

// CHECK-LABEL: func @remainder
//       CHECK:   return %c0, %c12
func.func @remainder(%n: index) -> (index, index) {
  %whole = affine.apply affine_map<()[n] -> (n floordiv 12 * 12)>()[%n]
  %rest = arith.subi %n, %whole : index
  %least = "test.reify_bound"(%rest) {type = "LB", constant} : (index) -> index
  %most = "test.reify_bound"(%rest) {type = "UB", constant} : (index) -> index
  return %least, %most : index, index
}

// -----

// CHECK-LABEL: func @sizes(
//  CHECK-SAME:     %[[T:.*]]: tensor<?x?xf16>, %[[M:.*]]: memref<?xf16>, %{{.*}}: f16)
//       CHECK:   %[[WIDTH:.*]] = tensor.dim %[[T]], %c1
//       CHECK:   %[[LENGTH:.*]] = memref.dim %[[M]], %c0
//       CHECK:   return %[[WIDTH]], %[[LENGTH]]
func.func @sizes(%t: tensor<?x?xf16>, %m: memref<?xf16>, %half: f16) -> (index, index) {
  %filled = linalg.fill ins(%half : f16) outs(%t : tensor<?x?xf16>) -> tensor<?x?xf16>
  %aligned = memref.assume_alignment %m, 16 : memref<?xf16>
  %width = "test.reify_bound"(%filled) {dim = 1} : (tensor<?x?xf16>) -> index
  %length = "test.reify_bound"(%aligned) {dim = 0} : (memref<?xf16>) -> index
  return %width, %length : index, index
}

// -----

func.func @no_affine_bound(%x: index, %y: index) {
  %area = arith.muli %x, %y : index
  %ratio = arith.floordivsi %x, %y : index
  %least = affine.min affine_map<()[x] -> (x, 6)>()[%x]
  // expected-error @below {{could not reify bound}}
  %0 = "test.reify_bound"(%area) : (index) -> index
  // expected-error @below {{could not reify bound}}
  %1 = "test.reify_bound"(%ratio) : (index) -> index
  // expected-error @below {{could not reify bound}}
  %2 = "test.reify_bound"(%least) {type = "LB"} : (index) -> index
  return
}

// -----

func.func @no_such_dimension(%t: tensor<?xf16>) {
  // expected-error @below {{expects a 'dim' within the rank of its operand}}
  %0 = "test.reify_bound"(%t) {dim = 1} : (tensor<?xf16>) -> index
  return
}
