// The vector ops that do not touch memory.

func.func @work(%a: vector<2x3xi32>, %b: vector<3x2xi32>, %f: vector<3xf32>, %one: index) {
  %ones = arith.constant dense<1> : vector<2x2xi32>
  %product = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (j, i)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %ones
      : vector<2x3xi32>, vector<3x2xi32> into vector<2x2xi32>
  vector.print %product : vector<2x2xi32>
  %row = vector.extract %a[1] : vector<3xi32> from vector<2x3xi32>
  %pair = vector.extract %b[2] : vector<2xi32> from vector<3x2xi32>
  %outer = vector.outerproduct %pair, %row, %a {kind = #vector.kind<maxsi>} : vector<2xi32>, vector<3xi32>
  vector.print %outer : vector<2x3xi32>
  %fused = vector.fma %f, %f, %f : vector<3xf32>
  vector.print %fused : vector<3xf32>

  %least = vector.reduction <minui>, %row : vector<3xi32> into i32
  vector.print %least : i32
  %some = arith.constant dense<[true, false, true]> : vector<3xi1>
  %masked = vector.mask %some { vector.reduction <mul>, %f : vector<3xf32> into f32 } : vector<3xi1> -> f32
  vector.print %masked : f32
  %columns = vector.multi_reduction <add>, %a, %row [0] : vector<2x3xi32> to vector<3xi32>
  vector.print %columns : vector<3xi32>

  %flipped = vector.transpose %b, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
  vector.print %flipped : vector<2x3xi32>
  %deep = vector.broadcast %a : vector<2x3xi32> to vector<2x2x3xi32>
  %rotated = vector.transpose %deep, [2, 0, 1] : vector<2x2x3xi32> to vector<3x2x2xi32>
  vector.print %rotated : vector<3x2x2xi32>
  %column = vector.shape_cast %pair : vector<2xi32> to vector<2x1xi32>
  %stretched = vector.broadcast %column : vector<2x1xi32> to vector<2x3xi32>
  vector.print %stretched : vector<2x3xi32>
  %mixed = vector.shuffle %row, %pair [4, 0, 3] : vector<3xi32>, vector<2xi32>
  vector.print %mixed : vector<3xi32>
  %zipped = vector.interleave %row, %mixed : vector<3xi32> -> vector<6xi32>
  %even, %odd = vector.deinterleave %zipped : vector<6xi32> -> vector<3xi32>
  vector.print %zipped : vector<6xi32>
  vector.print %odd : vector<3xi32>
  %narrow = vector.bitcast %pair : vector<2xi32> to vector<4xi16>
  vector.print %narrow : vector<4xi16>
  %wide = vector.bitcast %pair : vector<2xi32> to vector<1xi64>
  vector.print %wide : vector<1xi64>

  %slice = vector.extract_strided_slice %a {offsets = [0, 1], sizes = [2, 2], strides = [1, 1]} : vector<2x3xi32> to vector<2x2xi32>
  vector.print %slice : vector<2x2xi32>
  %patched = vector.insert_strided_slice %pair, %a {offsets = [1, 1], strides = [1]} : vector<2xi32> into vector<2x3xi32>
  vector.print %patched : vector<2x3xi32>
  %changed = vector.insert %least, %row[%one] : i32 into vector<3xi32>
  vector.print %changed : vector<3xi32>
  %box = vector.constant_mask [1, 2] : vector<2x3xi1>
  %chosen = arith.select %box, %a, %flipped : vector<2x3xi1>, vector<2x3xi32>
  vector.print %chosen : vector<2x3xi32>
  return
}

func.func @main() {
  %a = arith.constant dense<[[1, -2, 3], [-4, 5, 6]]> : vector<2x3xi32>
  %b = arith.constant dense<[[7, 8], [9, -10], [-11, 70000]]> : vector<3x2xi32>
  %f = arith.constant dense<[1.5, -2.25, 0.1]> : vector<3xf32>
  %one = arith.constant 1 : index
  call @work(%a, %b, %f, %one) : (vector<2x3xi32>, vector<3x2xi32>, vector<3xf32>, index) -> ()
  return
}
