// relu(a @ b + bias), for matrices of any size.
func.func @layer(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %bias: tensor<?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %m = tensor.dim %a, %c0 : tensor<?x?xf32>
  %n = tensor.dim %b, %c1 : tensor<?x?xf32>
  %empty = tensor.empty(%m, %n) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
  %product = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>)
                           outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  %result = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%bias : tensor<?xf32>) outs(%product : tensor<?x?xf32>) {
  ^bb0(%shift: f32, %sum: f32):
    %shifted = arith.addf %sum, %shift : f32
    %positive = arith.maximumf %shifted, %zero : f32
    linalg.yield %positive : f32
  } -> tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}

!op = !transform.any_op
!loop = !transform.op<"scf.for">

module attributes {transform.with_named_sequence} {
  transform.named_sequence @cleanup(%f: !op {transform.readonly}) {
    transform.apply_patterns to %f { transform.apply_patterns.canonicalization } {apply_cse} : !op
    transform.yield
  }

  transform.named_sequence @__transform_main(%root: !op {transform.consumed}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op

    // Tile: blocks of 6 by 16 elements, each with its own fill and matmul, and then k by 1.
    %relu = transform.structured.match ops{["linalg.generic"]} in %f : (!op) -> !op
    %block, %columns, %rows = transform.structured.fuse %relu tile_sizes [6, 16] interchange [1, 0]
      : (!op) -> (!op, !loop, !loop)
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %rows : (!loop) -> !op
    %step, %k = transform.structured.tile_using_for %matmul tile_sizes [0, 0, 1] : (!op) -> (!op, !op)

    // Peel: the blocks of the main loops are whole, and get static types.
    %main_rows, %last_rows = transform.loop.peel %rows : (!loop) -> (!op, !op)
    %main_columns, %last_columns = transform.loop.peel %columns : (!loop) -> (!op, !op)
    transform.include @cleanup failures(propagate) (%f) : (!op) -> ()

    // Vectorize. Only the blocks at the edges get masks.
    %steps = transform.structured.match ops{["linalg.matmul"]} in %f : (!op) -> !op
    transform.structured.vectorize %steps vector_sizes [6, 16, 1] : !op
    %others = transform.structured.match interface{LinalgOp} in %f : (!op) -> !op
    transform.structured.vectorize %others vector_sizes [6, 16] : !op
    transform.include @cleanup failures(propagate) (%f) : (!op) -> ()

    // Hoist: a block stays in registers along k.
    %moved = transform.apply_registered_pass "loop-invariant-code-motion" to %f : (!op) -> !op
    %hoisted = transform.apply_registered_pass "loop-invariant-subset-hoisting" to %moved : (!op) -> !op
    transform.include @cleanup failures(propagate) (%hoisted) : (!op) -> ()

    // Bufferize: every block is written in place, into one allocation.
    %module = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %root
      {bufferize_function_boundaries = true} : (!op) -> !op
    %buffered = transform.structured.match ops{["func.func"]} in %module : (!op) -> !op
    transform.include @cleanup failures(propagate) (%buffered) : (!op) -> ()

    // Lower: transfers become loads and stores of rows.
    transform.apply_patterns to %buffered {
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.vector.transfer_permutation_patterns
      transform.apply_patterns.vector.transfer_to_scf max_transfer_rank = 1 full_unroll = true
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 1
    } : !op
    transform.include @cleanup failures(propagate) (%buffered) : (!op) -> ()
    transform.yield
  }
}
