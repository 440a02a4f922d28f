func.func @dot(%x: memref<8xf32>, %y: memref<8xf32>, %sum: memref<f32>) {
  linalg.dot ins(%x, %y : memref<8xf32>, memref<8xf32>) outs(%sum : memref<f32>)
  return
}
