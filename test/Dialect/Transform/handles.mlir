// RUN: pyopt %s --transform-interpreter --split-input-file --verify-diagnostics \
// RUN:   --test-transform-dialect-erase-schedule | FileCheck %s

// Handles follow ops that patterns rebuild, and ops that CSE merges.
!any = !transform.any_op
!value = !transform.any_value

// CHECK-LABEL: func @followed
//       CHECK:   } {loop}
//       CHECK:   } {loop}
//       CHECK:   linalg.fill {fill}
//       CHECK:   arith.muli %{{.*}} {product}
//   CHECK-NOT: transform.named_sequence
func.func @followed(%n: index, %t: tensor<4xf32>, %x: f32, %m: memref<f32>) -> (f32, tensor<?xf32>, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %x) -> (f32, f32) {
    %s = arith.addf %a, %x : f32
    scf.yield %s, %b : f32, f32
  }
  %same = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> f32 {
    memref.store %a, %m[] : memref<f32>
    scf.yield %a : f32
  }
  %c = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  // expected-remark @below {{filled}}
  // expected-note @below {{value handle points to an op result #0}}
  %f = linalg.fill ins(%same : f32) outs(%c : tensor<?xf32>) -> tensor<?xf32>
  %p = arith.muli %n, %n : index
  %q = arith.muli %n, %n : index
  return %r#0, %f, %p, %q : f32, tensor<?xf32>, index, index
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !any
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!any) -> !any
    %filled = transform.get_result %fill[0] : (!any) -> !value
    %return = transform.structured.match ops{["func.return"]} in %root : (!any) -> !any
    %product = transform.get_producer_of_operand %return[3] : (!any) -> !any
    %f = transform.get_parent_op %fill : (!any) -> !any
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !any
    transform.apply_cse to %f : !any
    transform.annotate %loops "loop" : !any
    transform.annotate %fill "fill" : !any
    transform.annotate %product "product" : !any
    transform.debug.emit_remark_at %filled, "filled" : !value
    transform.yield
  }
}

// -----

// An op that gives way to one of another kind cannot be followed.
!any = !transform.any_op

// expected-note @below {{replacement value 0}}
func.func @lost(%n: index) -> index {
  %c0 = arith.constant 0 : index
  // expected-note @below {{replaced op}}
  %same = arith.addi %n, %c0 : index
  return %same : index
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %sum = transform.structured.match ops{["arith.addi"]} in %root : (!any) -> !any
    %f = transform.get_parent_op %sum : (!any) -> !any
    // expected-error @below {{tracking listener failed to find replacement op}}
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } : !any
    // expected-note @below {{this handle must be updated}}
    transform.annotate %sum "sum" : !any
    transform.yield
  }
}

// -----

// Parameters, matchers, alternatives and passes.
!any = !transform.any_op
!value = !transform.any_value
!number = !transform.param<i64>

// CHECK-LABEL: func @matched
//   CHECK-NOT:   tried
//  CHECK-NEXT:   arith.negf %arg0 {element = f32}
//  CHECK-NEXT:   return
func.func @matched(%v: vector<4xf32>) -> vector<4xf32> {
  %unused = arith.addf %v, %v : vector<4xf32>
  %r = arith.negf %v : vector<4xf32>
  return %r : vector<4xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_unary(%op: !any {transform.readonly}) -> !any {
    transform.match.operation_name %op ["arith.addf", "arith.negf"] : !any
    %operands = transform.get_operand %op[all] : (!any) -> !value
    %count = transform.num_associations %operands : (!value) -> !number
    %one = transform.param.constant 1 : i64 -> !number
    transform.match.param.cmpi eq %count, %one : !number
    transform.yield %op : !any
  }
  transform.named_sequence @mark(%op: !any {transform.readonly}) {
    %result = transform.get_result %op[-1] : (!any) -> !value
    %type = transform.get_type elemental %result : (!value) -> !transform.type
    transform.annotate %op "element" = %type : !any, !transform.type
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %unary = transform.collect_matching @is_unary in %root : (!any) -> !any
    %count = transform.num_associations %unary : (!any) -> !number
    // expected-remark @below {{unary: 1 : i64}}
    transform.debug.emit_param_as_remark %count, "unary:" : !number
    %f = transform.structured.match ops{["func.func"]} in %root : (!any) -> !any
    %marked = transform.foreach_match in %f @is_unary -> @mark : (!any) -> !any
    %kept = transform.alternatives %marked : !any -> !any {
    ^bb0(%copy: !any):
      transform.annotate %copy "tried" : !any
      transform.match.operation_empty %copy : !any
      transform.yield %copy : !any
    }, {
    ^bb0(%copy: !any):
      transform.yield %copy : !any
    }
    %clean = transform.apply_registered_pass "canonicalize"
      with options = {"max-iterations" = %count, "top-down" = false} to %kept : (!any, !number) -> !any
    transform.verify %clean : !any
    transform.yield
  }
}

// -----

!any = !transform.any_op

func.func private @f()

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!any) -> !any
    // expected-error @below {{did you mean 'canonicalize'?}}
    %g = transform.apply_registered_pass "canonicalise" to %f : (!any) -> !any
    transform.yield
  }
}
