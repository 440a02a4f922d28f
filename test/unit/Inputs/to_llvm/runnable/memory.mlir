// The two may overlap.
func.func @copy(%a: memref<6xi16>, %b: memref<6xi16>) {
  memref.copy %a, %b : memref<6xi16> to memref<6xi16>
  return
}

func.func @transpose_in_place(%m: memref<3x3xi32>) {
  %t = memref.transpose %m (i, j) -> (j, i) : memref<3x3xi32> to memref<3x3xi32, strided<[1, 3]>>
  memref.copy %t, %m : memref<3x3xi32, strided<[1, 3]>> to memref<3x3xi32>
  return
}

func.func @strided_copy(%a: memref<?x3xf64, strided<[?, ?], offset: ?>>, %b: memref<?x3xf64>) {
  memref.copy %a, %b : memref<?x3xf64, strided<[?, ?], offset: ?>> to memref<?x3xf64>
  return
}

func.func @backward(%m: memref<4xi32>) -> i32 {
  %view = memref.subview %m[3] [4] [-1] : memref<4xi32> to memref<4xi32, strided<[-1], offset: 3>>
  %x = affine.load %view[2] : memref<4xi32, strided<[-1], offset: 3>>
  return %x : i32
}

// Each i1 of a memref has a byte, and each of a vector a bit.
func.func @bits(%m: memref<8xi1>, %v: vector<4xi1>) -> vector<8xi1> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  vector.store %v, %m[%c2] : memref<8xi1>, vector<4xi1>
  %all = vector.load %m[%c0] : memref<8xi1>, vector<8xi1>
  return %all : vector<8xi1>
}

func.func @rows(%m: memref<2x8xf32>, %rows: memref<2xvector<8xf32>>) -> vector<2x8xf32> {
  %whole = vector.type_cast %m : memref<2x8xf32> to memref<vector<2x8xf32>>
  %v = memref.load %whole[] : memref<vector<2x8xf32>>
  %row = vector.extract %v[0] : vector<8xf32> from vector<2x8xf32>
  affine.store %row, %rows[1] : memref<2xvector<8xf32>>
  return %v : vector<2x8xf32>
}

func.func @atomics(%m: memref<2xf32>, %k: memref<2xi32>, %x: f32, %n: i32) -> (f32, f32, i32, i32) {
  %c1 = arith.constant 1 : index
  %0 = memref.atomic_rmw mulf %x, %m[%c1] : (f32, memref<2xf32>) -> f32
  %1 = memref.generic_atomic_rmw %m[%c1] : memref<2xf32> {
  ^bb0(%old: f32):
    %new = arith.subf %x, %old : f32
    memref.atomic_yield %new : f32
  }
  %2 = memref.atomic_rmw muli %n, %k[%c1] : (i32, memref<2xi32>) -> i32
  %3 = memref.atomic_rmw minu %n, %k[%c1] : (i32, memref<2xi32>) -> i32
  return %0, %1, %2, %3 : f32, f32, i32, i32
}

func.func @reshape(%m: memref<12xi32>, %dim: i1) -> (i32, i32, index, index) {
  %shape = memref.alloca() : memref<2xi32>
  %c3 = arith.constant 3 : i32
  %c4 = arith.constant 4 : i32
  affine.store %c3, %shape[0] : memref<2xi32>
  affine.store %c4, %shape[1] : memref<2xi32>
  %any = memref.cast %shape : memref<2xi32> to memref<?xi32>
  %ranked = memref.reshape %m(%shape) : (memref<12xi32>, memref<2xi32>) -> memref<?x?xi32>
  %unranked = memref.reshape %m(%any) : (memref<12xi32>, memref<?xi32>) -> memref<*xi32>
  %again = memref.cast %unranked : memref<*xi32> to memref<?x?xi32>
  %0 = affine.load %ranked[2, 1] : memref<?x?xi32>
  %1 = affine.load %again[1, 3] : memref<?x?xi32>
  %d = arith.index_castui %dim : i1 to index
  %2 = memref.dim %ranked, %d : memref<?x?xi32>
  %3 = memref.dim %unranked, %d : memref<*xi32>
  return %0, %1, %2, %3 : i32, i32, index, index
}

func.func @view(%bytes: memref<32xi8>, %x: i32) {
  %c8 = arith.constant 8 : index
  %c3 = arith.constant 3 : index
  %words = memref.view %bytes[%c8][%c3] : memref<32xi8> to memref<2x?xi32>
  affine.store %x, %words[1, 1] : memref<2x?xi32>
  return
}

func.func @scope(%x: i64) -> i64 {
  %r = memref.alloca_scope -> i64 {
    %m = memref.alloca() : memref<4xi64>
    linalg.fill ins(%x : i64) outs(%m : memref<4xi64>)
    %y = affine.load %m[3] : memref<4xi64>
    memref.alloca_scope.return %y : i64
  }
  return %r : i64
}

func.func @grow(%x: i64) -> i64 {
  %m = memref.alloc() : memref<2xi64>
  affine.store %x, %m[1] : memref<2xi64>
  %more = memref.realloc %m : memref<2xi64> to memref<500xi64>
  %y = affine.load %more[1] : memref<500xi64>
  memref.dealloc %more : memref<500xi64>
  return %y : i64
}

func.func @unranked(%m: memref<*xf32>) -> (memref<*xf32>, index) {
  %rank = memref.rank %m : memref<*xf32>
  return %m, %rank : memref<*xf32>, index
}

func.func @free(%m: memref<?xf32>, %unless: i1) {
  cf.assert %unless, "not wanted"
  memref.dealloc %m : memref<?xf32>
  return
}

func.func @with_gaps(%x: i64) -> i64 {
  %m = memref.alloc() : memref<3x2xi64, strided<[1, 9], offset: 4>>
  linalg.fill ins(%x : i64) outs(%m : memref<3x2xi64, strided<[1, 9], offset: 4>>)
  %y = affine.load %m[2, 1] : memref<3x2xi64, strided<[1, 9], offset: 4>>
  memref.dealloc %m : memref<3x2xi64, strided<[1, 9], offset: 4>>
  return %y : i64
}
