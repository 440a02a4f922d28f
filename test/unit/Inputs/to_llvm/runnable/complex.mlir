func.func @arithmetic(%z: complex<f64>, %w: complex<f64>) -> (complex<f64>, f64, i1) {
  %c = complex.constant [1.0, -2.0] : complex<f64>
  %0 = complex.mul %z, %c : complex<f64>
  %1 = complex.div %0, %w : complex<f64>
  %2 = complex.sqrt %1 : complex<f64>
  %3 = complex.abs %2 : complex<f64>
  %4 = complex.eq %z, %w : complex<f64>
  return %2, %3, %4 : complex<f64>, f64, i1
}

func.func @bits(%n: i64, %m: memref<3xcomplex<f32>>, %t: tensor<2xcomplex<f32>>) -> (i64, tensor<2xcomplex<f32>>) {
  %z = complex.bitcast %n : i64 to complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  %swapped = complex.create %im, %re : complex<f32>
  affine.store %swapped, %m[1] : memref<3xcomplex<f32>>
  %bits = complex.bitcast %swapped : complex<f32> to i64
  %sum = linalg.add ins(%t, %t : tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) outs(%t : tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  return %bits, %sum : i64, tensor<2xcomplex<f32>>
}
