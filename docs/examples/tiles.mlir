func.func @fill(%m: memref<100xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c100 = arith.constant 100 : index
  scf.for %tile = %c0 to %c100 step %c8 {
    %size = affine.min affine_map<(tile) -> (8, 100 - tile)>(%tile)
    scf.for %i = %c0 to %size step %c1 {
      %at = arith.addi %tile, %i : index
      memref.store %x, %m[%at] : memref<100xf32>
    }
  }
  return
}
