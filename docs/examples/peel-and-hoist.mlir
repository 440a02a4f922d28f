// Adds a row to `sums` in each iteration. The script at the end peels the loop and hoists from it.
func.func @repeat(%sums: memref<4xf32>, %row: vector<4xf32>, %n: index, %step: index) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  scf.for %i = %c0 to %n step %step {
    %old = vector.transfer_read %sums[%c0], %zero : memref<4xf32>, vector<4xf32>
    %new = arith.addf %old, %row : vector<4xf32>
    vector.transfer_write %new, %sums[%c0] : vector<4xf32>, memref<4xf32>
  }
  return
}

!any = !transform.any_op
!loop = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.for"]} in %root : (!any) -> !loop
    %main, %last = transform.loop.peel %loop : (!loop) -> (!any, !any)
    transform.debug.emit_remark_at %main, "the main loop" : !any
    %function = transform.get_parent_op %main {op_name = "func.func"} : (!any) -> !any
    transform.structured.hoist_redundant_vector_transfers %function : (!any) -> !any
    transform.yield
  }
}
