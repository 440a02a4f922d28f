!row = memref<100000xf64>
func.func @smooth(%a: !row) {
  %half = arith.constant 0.5 : f64
  affine.for %t = 0 to 1000 {
    affine.for %i = 1 to 99999 {
      %left = affine.load %a[%i - 1] : !row
      %right = affine.load %a[%i + 1] : !row
      %sum = arith.addf %left, %right : f64
      %mean = arith.mulf %sum, %half : f64
      affine.store %mean, %a[%i] : !row
    }
  }
  return
}
