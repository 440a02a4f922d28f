// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

!any = !transform.any_op
!loop = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  // CHECK: transform.named_sequence @split(%arg0: !transform.op<"scf.for"> {transform.consumed}) -> !transform.any_op
  transform.named_sequence @split(%loop: !loop {transform.consumed}) -> !any {
    // CHECK: %peeled_loop, %remainder_loop = transform.loop.peel %arg0 {peel_front = true}
    %main, %first = transform.loop.peel %loop {peel_front = true} : (!loop) -> (!any, !any)
    // CHECK: transform.yield %peeled_loop : !transform.any_op
    transform.yield %main : !any
  }

  transform.named_sequence @everything(%root: !any {transform.readonly}) {
    // CHECK: transform.structured.match ops{["scf.for"]} attributes {hot} in %arg0
    %hot = transform.structured.match ops{["scf.for"]} attributes {hot} in %root : (!any) -> !any
    // CHECK: transform.structured.match interface{LoopLikeInterface} in %arg0
    %all = transform.structured.match interface{LoopLikeInterface} in %root : (!any) -> !any
    // CHECK: transform.merge_handles deduplicate %0, %1 : !transform.any_op
    %merged = transform.merge_handles deduplicate %hot, %all : !any
    // CHECK: transform.split_handle %2 {overflow_result = 1 : i64}
    %one, %others = transform.split_handle %merged {overflow_result = 1} : (!any) -> (!any, !any)
    // CHECK: transform.get_parent_op %3#0 {isolated_from_above}
    %function = transform.get_parent_op %one {isolated_from_above} : (!any) -> !any
    // CHECK: transform.foreach %3#1 : !transform.any_op -> !transform.any_op {
    %mains = transform.foreach %others : !any -> !any {
    ^bb0(%each: !any):
      // CHECK: transform.cast %arg1 : !transform.any_op to !transform.op<"scf.for">
      %loop = transform.cast %each : !any to !loop
      // CHECK: transform.include @split failures(suppress) (%{{.*}})
      %main = transform.include @split failures(suppress) (%loop) : (!loop) -> !any
      transform.yield %main : !any
    }
    //      CHECK: transform.apply_patterns to %4 {
    // CHECK-NEXT:   transform.apply_patterns.canonicalization
    // CHECK-NEXT: } {apply_cse} : !transform.any_op
    transform.apply_patterns to %function {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !any
    // CHECK: transform.apply_licm to %5 : !transform.any_op
    transform.apply_licm to %mains : !any
    // CHECK: transform.debug.emit_remark_at %5, "here" : !transform.any_op
    transform.debug.emit_remark_at %mains, "here" : !any
    // CHECK: transform.structured.hoist_redundant_vector_transfers %4 {verify_non_zero_trip}
    %done = transform.structured.hoist_redundant_vector_transfers %function {verify_non_zero_trip} : (!any) -> !any
    transform.yield
  }
}
