// RUN: pyopt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @rows(
//  CHECK-SAME:     %[[OUT:.*]]: memref<8x4xf32>, %{{.*}}: f32) -> memref<8x4xf32>
//       CHECK:   %[[SCRATCH:.*]] = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
//       CHECK:   scf.for
//   CHECK-NOT:     memref.alloc
//       CHECK:     linalg.fill {{.*}} outs(%[[SCRATCH]] :
//       CHECK:     linalg.exp ins(%[[SCRATCH]] : {{.*}}) outs(%{{.*}} : memref<4xf32, strided<[1], offset: ?>>)
//       CHECK:     linalg.copy
func.func @rows(%out: tensor<8x4xf32>, %x: f32) -> tensor<8x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%t = %out) -> tensor<8x4xf32> {
    %scratch = tensor.empty() : tensor<4xf32>
    %filled = linalg.fill ins(%x : f32) outs(%scratch : tensor<4xf32>) -> tensor<4xf32>
    %empty = tensor.empty() : tensor<4xf32>
    %row = linalg.exp ins(%filled : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    %next = tensor.insert_slice %row into %t[%i, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<8x4xf32>
    scf.yield %next : tensor<8x4xf32>
  }
  return %r : tensor<8x4xf32>
}

// CHECK: transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %{{.*}} {bufferize_function_boundaries = true, memcpy_op = "linalg.copy"}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.consumed}) {
    transform.bufferization.eliminate_empty_tensors %root : !transform.any_op
    %empty = transform.structured.match ops{["tensor.empty"]} in %root
      : (!transform.any_op) -> !transform.op<"tensor.empty">
    %allocated = transform.bufferization.empty_tensor_to_alloc_tensor %empty
      : (!transform.op<"tensor.empty">) -> !transform.op<"bufferization.alloc_tensor">
    %module = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root
      {bufferize_function_boundaries = true, memcpy_op = "linalg.copy"}
      : (!transform.any_op) -> !transform.any_op
    transform.bufferization.buffer_loop_hoisting %module : !transform.any_op
    transform.yield
  }
}

// -----

func.func @no_model(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{op was not bufferized}}
  %r = arith.negf %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{bufferization failed}}
    %g = transform.bufferization.one_shot_bufferize %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
