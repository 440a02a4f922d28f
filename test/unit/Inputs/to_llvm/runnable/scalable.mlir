func.func @scalable(%m: memref<16xi32>, %n: index, %x: i32, %w: vector<[2]xi32>) -> (index, i32, vector<[2]xi32>, vector<2x[4]xi1>) {
  %c0 = arith.constant 0 : index
  %ones = arith.constant dense<1> : vector<[4]xi32>
  %on = vector.create_mask %n : vector<[4]xi1>
  %v = vector.maskedload %m[%c0], %on, %ones : memref<16xi32>, vector<[4]xi1>, vector<[4]xi32> into vector<[4]xi32>
  %sum = vector.reduction <add>, %v, %x : vector<[4]xi32> into i32
  %mask = vector.constant_mask [1, 4] : vector<2x[4]xi1>
  %scale = vector.vscale
  return %scale, %sum, %w, %mask : index, i32, vector<[2]xi32>, vector<2x[4]xi1>
}
