// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries test-analysis-only print-conflicts dump-alias-sets" | FileCheck %s --check-prefix=ANALYSIS
// RUN: pyopt %s --one-shot-bufferize="bufferize-function-boundaries use-encoding-for-memory-space buffer-alignment=16" | FileCheck %s
// RUN: pyopt %s --one-shot-bufferize="dialect-filter=tensor,bufferization unknown-type-conversion=identity-layout-map" | FileCheck %s --check-prefix=PARTIAL

// ANALYSIS-LABEL: func @update(
//  ANALYSIS-SAME:     {bufferization.access = "read-write"}
//  ANALYSIS-SAME:     "C_0[DEF: bbArg 0]"
//       ANALYSIS:   tensor.insert
//  ANALYSIS-SAME:     "C_0[CONFL-WRITE: 1]", __inplace_operands_attr__ = ["none", "false", "none"]
//       ANALYSIS:   linalg.generic
//  ANALYSIS-SAME:     "C_0[READ: 1]", __inplace_operands_attr__ = ["true", "true"]
//  ANALYSIS-SAME:     __opresult_alias_set_attr__ = {{.*}}"%arg0"
//       ANALYSIS:   return {__equivalent_func_args__ = [0]

// CHECK-LABEL: func @update(
//  CHECK-SAME:     %[[T:.*]]: memref<4xf32, strided<[?], offset: ?>, 3>, %{{.*}}: f32
//       CHECK:   %[[COPY:.*]] = memref.alloc() {alignment = 16 : i64} : memref<4xf32, 3>
//  CHECK-NEXT:   memref.copy %[[T]], %[[COPY]]
//  CHECK-NEXT:   memref.store %{{.*}}, %[[COPY]]
//  CHECK-NEXT:   linalg.generic {{.*}} ins(%[[COPY]] : {{.*}}) outs(%[[T]] :
//       CHECK:   return %[[T]]

// PARTIAL-LABEL: func @update(
//       PARTIAL:   bufferization.to_buffer %arg0 : tensor<4xf32, 3 : i64> to memref<4xf32>
//       PARTIAL:   memref.store
//       PARTIAL:   %[[B:.*]] = bufferization.to_tensor
//       PARTIAL:   linalg.generic {{.*}} ins(%[[B]] :
!T = tensor<4xf32, 3>
func.func @update(%t: !T, %x: f32, %i: index) -> !T {
  %b = tensor.insert %x into %t[%i] : !T
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%b : !T) outs(%t : !T) {
    ^bb0(%in: f32, %out: f32):
      %sum = arith.addf %in, %out : f32
      linalg.yield %sum : f32
  } -> !T
  return %r : !T
}
