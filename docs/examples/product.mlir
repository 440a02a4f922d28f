!matrix = memref<1000x1000xf64>
func.func @product(%a: !matrix, %b: !matrix, %c: !matrix) {
  affine.for %i = 0 to 1000 {
    affine.for %j = 0 to 1000 {
      affine.for %k = 0 to 1000 {
        %x = affine.load %a[%i, %k] : !matrix
        %y = affine.load %b[%k, %j] : !matrix
        %old = affine.load %c[%i, %j] : !matrix
        %term = arith.mulf %x, %y : f64
        %new = arith.addf %old, %term : f64
        affine.store %new, %c[%i, %j] : !matrix
      }
    }
  }
  return
}
