// RUN: pyopt %s --transform-interpreter --split-input-file --verify-diagnostics | FileCheck %s

!any = !transform.any_op
!loop = !transform.op<"scf.for">

// CHECK-LABEL: func @payload
//       CHECK:   %[[SPLIT:.*]] = arith.subi %arg0
//  CHECK-NEXT:   %[[EXCESS:.*]] = arith.remui %[[SPLIT]]
//       CHECK:   %[[SQUARE:.*]] = arith.muli %arg0, %arg0
//  CHECK-NEXT:   scf.for
//  CHECK-NEXT:     "test.use"(%[[SQUARE]], %[[SQUARE]])
//       CHECK:   scf.for
//  CHECK-NEXT:     "test.use"(%[[SQUARE]], %[[SQUARE]])
// expected-remark @below {{around the main loop}}
func.func @payload(%n: index, %by: index) {
  scf.for %at = %by to %n step %by {
    %c0 = arith.constant 0 : index
    %square = arith.muli %n, %n : index
    %same = arith.addi %square, %c0 : index
    "test.use"(%square, %same) : (index, index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @split(%loops: !loop {transform.consumed}) -> !any {
    %main, %last = transform.loop.peel %loops : (!loop) -> (!any, !any)
    transform.yield %main : !any
  }
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    %mains = transform.foreach %loops : !loop -> !any {
    ^bb0(%loop: !loop):
      %main = transform.include @split failures(propagate) (%loop) : (!loop) -> !any
      transform.yield %main : !any
    }
    %function = transform.get_parent_op %mains {op_name = "func.func"} : (!any) -> !any
    transform.debug.emit_remark_at %function, "around the main loop" : !any
    transform.apply_licm to %mains : !any
    transform.apply_patterns to %function { transform.apply_patterns.canonicalization } : !any
    transform.apply_cse to %function : !any
    transform.yield
  }
}

// -----

// A handle to an op inside a consumed one is invalid too.
!any = !transform.any_op
!loop = !transform.op<"scf.for">

func.func @payload(%n: index, %by: index) {
  // expected-note @below {{ancestor payload op}}
  scf.for %at = %by to %n step %by {
    // expected-note @below {{nested payload op}}
    "test.use"(%at) : (index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    // expected-note @below {{handle to invalidated ops}}
    %uses = transform.structured.match ops{["test.use"]} in %root : (!any) -> !any
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    %main, %last = transform.loop.peel %loops : (!loop) -> (!any, !any)
    // expected-error @below {{uses a handle invalidated by a previously executed transform op}}
    transform.debug.emit_remark_at %uses, "stale" : !any
    transform.yield
  }
}

// -----

// Even a handle to nothing is used up.
!any = !transform.any_op
!loop = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    // expected-note @below {{invalidated by this transform op that consumes its operand #0}}
    %main, %last = transform.loop.peel %loops : (!loop) -> (!any, !any)
    // expected-error @below {{op uses a handle associated with empty payload and invalidated}}
    transform.debug.emit_remark_at %loops, "stale" : !loop
    transform.yield
  }
}

// -----

!any = !transform.any_op
!loop = !transform.op<"scf.for">

func.func @payload(%n: index, %by: index) {
  // expected-note @below {{repeated target op}}
  scf.for %at = %by to %n step %by {
    "test.use"(%at) : (index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    %twice = transform.merge_handles %loops, %loops : !loop
    // expected-error @below {{points to a payload entity more than once}}
    %main, %last = transform.loop.peel %twice : (!loop) -> (!any, !any)
    transform.yield
  }
}

// -----

// A transform that declines is a failure, with its reason.
!any = !transform.any_op
!loop = !transform.op<"scf.for">

func.func @payload(%n: index, %by: index) {
  %c1 = arith.constant 1 : index
  scf.for %at = %by to %n step %c1 {
    "test.use"(%at) : (index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    // expected-error @below {{failed to peel the last iteration: the step is 1}}
    %main, %last = transform.loop.peel %loops : (!loop) -> (!any, !any)
    transform.yield
  }
}

// -----

// Such a failure may be suppressed, which leaves empty handles.
!any = !transform.any_op
!loop = !transform.op<"scf.for">

// expected-remark @below {{went on}}
func.func @payload(%n: index, %by: index) {
  %c1 = arith.constant 1 : index
  scf.for %at = %by to %n step %c1 {
    "test.use"(%at) : (index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @split(%loops: !loop {transform.consumed}) -> !any {
    %main, %last = transform.loop.peel %loops : (!loop) -> (!any, !any)
    transform.yield %main : !any
  }
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    %none = transform.include @split failures(suppress) (%loops) : (!loop) -> !any
    transform.debug.emit_remark_at %none, "never" : !any
    %function = transform.structured.match ops{["func.func"]} in %root : (!any) -> !any
    transform.debug.emit_remark_at %function, "went on" : !any
    transform.yield
  }
}

// -----

!any = !transform.any_op
!loop = !transform.op<"scf.for">

func.func @payload(%n: index, %by: index) {
  scf.for %at = %by to %n step %by {
    "test.use"(%at) : (index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    // expected-error @below {{expected to contain 2 payloads but it contains 1}}
    %a, %b = transform.split_handle %loops : (!loop) -> (!any, !any)
    transform.yield
  }
}

// -----

!any = !transform.any_op
!loop = !transform.op<"scf.for">

// expected-note @below {{payload operation}}
func.func @payload(%n: index, %by: index) {
  scf.for %at = %by to %n step %by {
    "test.use"(%at) : (index) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!any) -> !any
    // expected-error @below {{incompatible payload operation name}}
    %loop = transform.cast %function : !any to !loop
    transform.yield
  }
}

// -----

!any = !transform.any_op
!loop = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  // expected-error @below {{argument #0 is consumed in the body but is not marked as such}}
  transform.named_sequence @split(%loops: !loop {transform.readonly}) {
    %main, %last = transform.loop.peel %loops : (!loop) -> (!any, !any)
    transform.yield
  }
}

// -----

// expected-error @below {{could not find a nested named sequence with name: __transform_main}}
module {}
