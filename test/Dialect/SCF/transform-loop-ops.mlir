// RUN: pyopt %s --transform-interpreter --split-input-file --verify-diagnostics --allow-unregistered-dialect | FileCheck %s

// CHECK-LABEL: func @from_forall_to_one_unrolled_loop
// CHECK:         scf.for %[[K:.*]] = %{{.*}} to %c6 step %c2
// CHECK-NEXT:      affine.delinearize_index %[[K]]
// CHECK-COUNT-2:   "a.use"
// CHECK-NEXT:    }
// CHECK-NEXT:    return
func.func @from_forall_to_one_unrolled_loop() {
  scf.forall (%i, %j) in (2, 3) { "a.use"(%i, %j) : (index, index) -> () }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %forall = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %parallel = transform.loop.forall_to_parallel %forall : (!transform.any_op) -> !transform.any_op
    %nest = transform.loop.parallel_for_to_nested_fors %parallel : (!transform.any_op) -> !transform.any_op
    %loop = transform.loop.coalesce %nest : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %loop {factor = 2} : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func @one_iteration
// CHECK:      scf.for %[[I:.*]] =
// CHECK-NEXT:   "a.use"(%[[I]], %c5)
func.func @one_iteration() {
  scf.forall (%i, %j) = (0, 5) to (2, 6) step (1, 1) { "a.use"(%i, %j) : (index, index) -> () }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %forall = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %outer, %inner = transform.loop.forall_to_for %forall : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.loop.promote_if_one_iteration %inner : !transform.any_op
    transform.loop.promote_if_one_iteration %outer : !transform.any_op
    transform.yield
  }
}

// -----

func.func @no_nest(%n: index) {
  scf.for %i = %n to %n step %n { "a.use"(%i) : (index) -> () }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %for = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{failed to coalesce: its body is not just another loop}}
    %loop = transform.loop.coalesce %for : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
