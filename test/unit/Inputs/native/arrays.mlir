memref.global constant @fixed : memref<2xi32> = dense<[3, 4]>
func.func private @scale(%from: memref<?x2xf64>, %to: memref<?x2xf64, strided<[?, ?], offset: ?>>, %by: f64) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %from, %c0 : memref<?x2xf64>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 2 {
      %x = affine.load %from[%i, %j] : memref<?x2xf64>
      %y = arith.mulf %x, %by : f64
      affine.store %y, %to[%i, %j] : memref<?x2xf64, strided<[?, ?], offset: ?>>
    }
  }
  return
}
func.func @triple(%from: memref<?x2xf64>, %to: memref<?x2xf64, strided<[?, ?], offset: ?>>) {
  %by = arith.constant 3.0 : f64
  call @scale(%from, %to, %by) : (memref<?x2xf64>, memref<?x2xf64, strided<[?, ?], offset: ?>>, f64) -> ()
  return
}
func.func @results(%m: memref<4xi8>, %x: i8) -> (memref<2xi8, strided<[2], offset: 1>>, memref<3xi8>, memref<2xi32>) {
  %odd = memref.subview %m[1] [2] [2] : memref<4xi8> to memref<2xi8, strided<[2], offset: 1>>
  %new = memref.alloc() {alignment = 64} : memref<3xi8>
  linalg.fill ins(%x : i8) outs(%new : memref<3xi8>)
  %fixed = memref.get_global @fixed : memref<2xi32>
  return %odd, %new, %fixed : memref<2xi8, strided<[2], offset: 1>>, memref<3xi8>, memref<2xi32>
}
func.func @erf(%x: f64, %v: vector<2xi16>, %negate: i1) -> (f64, vector<2xi16>) {
  %r = math.erf %x : f64
  %minus = arith.negf %r : f64
  %s = arith.select %negate, %minus, %r : f64
  %w = arith.addi %v, %v : vector<2xi16>
  return %s, %w : f64, vector<2xi16>
}
func.func @apart(%a: memref<2xf32> {llvm.noalias}, %b: memref<2xf32>) {
  memref.copy %a, %b : memref<2xf32> to memref<2xf32>
  return
}
func.func @require(%holds: i1) -> i1 {
  cf.assert %holds, "it must"
  return %holds : i1
}
