// Vectors to and from memory: permuted, broadcast, masked, and over the edge.

memref.global "private" @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %m = memref.get_global @grid : memref<3x4xi32>

  %corner = vector.transfer_read %m[%c2, %c2], %pad : memref<3x4xi32>, vector<2x3xi32>
  vector.print %corner : vector<2x3xi32>
  %mask = vector.create_mask %c2, %c1 : vector<3x2xi1>
  %flipped = vector.transfer_read %m[%c0, %c1], %pad, %mask
      {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x4xi32>, vector<2x3xi32>
  vector.print %flipped : vector<2x3xi32>
  %spread = vector.transfer_read %m[%c1, %c2], %pad
      {permutation_map = affine_map<(i, j) -> (0, i)>, in_bounds = [true, false]}
      : memref<3x4xi32>, vector<2x3xi32>
  vector.print %spread : vector<2x3xi32>
  %wrapped = vector.mask %mask { vector.transfer_read %m[%c0, %c1], %pad : memref<3x4xi32>, vector<3x2xi32> }
      : vector<3x2xi1> -> vector<3x2xi32>
  vector.print %wrapped : vector<3x2xi32>

  %some = arith.constant dense<[true, false, true]> : vector<3xi1>
  %other = arith.constant dense<[70, 80, 90]> : vector<3xi32>
  %where = arith.constant dense<[2, 99, 0]> : vector<3xindex>
  %masked = vector.maskedload %m[%c1, %c1], %some, %other : memref<3x4xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %masked : vector<3xi32>
  %expanded = vector.expandload %m[%c1, %c1], %some, %other : memref<3x4xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %expanded : vector<3xi32>
  %gathered = vector.gather %m[%c2, %c1] [%where], %some, %other
      : memref<3x4xi32>, vector<3xindex>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %gathered : vector<3xi32>

  vector.transfer_write %corner, %m[%c1, %c2] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x3xi32>, memref<3x4xi32>
  vector.maskedstore %m[%c0, %c0], %some, %other : memref<3x4xi32>, vector<3xi1>, vector<3xi32>
  vector.compressstore %m[%c1, %c0], %some, %other : memref<3x4xi32>, vector<3xi1>, vector<3xi32>
  vector.scatter %m[%c2, %c0] [%where], %some, %other : memref<3x4xi32>, vector<3xindex>, vector<3xi1>, vector<3xi32>
  %all = vector.transfer_read %m[%c0, %c0], %pad : memref<3x4xi32>, vector<3x4xi32>
  vector.print %all : vector<3x4xi32>
  return
}
