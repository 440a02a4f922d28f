func.func @sum(%lb: index, %ub: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %total = scf.for %i = %lb to %ub step %c4 iter_args(%acc = %c0) -> index {
    %size = affine.min affine_map<(i)[ub] -> (4, ub - i)>(%i)[%ub]
    %next = arith.addi %acc, %size : index
    scf.yield %next : index
  }
  return %total : index
}
