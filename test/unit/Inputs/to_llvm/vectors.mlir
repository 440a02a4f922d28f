func.func @memory(%m: memref<?x?xf32>, %i: index, %on: vector<4xi1>, %v: vector<4xf32>, %at: vector<4xi32>) {
  %0 = vector.load %m[%i, %i] : memref<?x?xf32>, vector<4xf32>
  %1 = vector.maskedload %m[%i, %i], %on, %0 : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %2 = vector.gather %m[%i, %i][%at], %on, %1 : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %3 = vector.expandload %m[%i, %i], %on, %2 {alignment = 8} : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.store %3, %m[%i, %i] {nontemporal = true} : memref<?x?xf32>, vector<4xf32>
  vector.maskedstore %m[%i, %i], %on, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  vector.compressstore %m[%i, %i], %on, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  vector.scatter %m[%i, %i][%at], %on, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

func.func @reductions(%v: vector<4xf32>, %x: f32, %w: vector<4xi32>, %n: i32) -> (f32, i32) {
  %0 = vector.reduction <add>, %v, %x : vector<4xf32> into f32
  %1 = vector.reduction <maximumf>, %v, %0 : vector<4xf32> into f32
  %2 = vector.reduction <minnumf>, %v, %1 : vector<4xf32> into f32
  %3 = vector.reduction <maxsi>, %w, %n : vector<4xi32> into i32
  %4 = vector.reduction <xor>, %w, %3 : vector<4xi32> into i32
  return %2, %4 : f32, i32
}

// -----

func.func @lanes(%v: vector<4xf32>, %m: vector<2x4xf32>, %x: f32, %i: index) -> (vector<2x4xf32>, vector<3xf32>, vector<8xf32>, vector<2xi64>, f32) {
  %0 = vector.insert %x, %m[1, %i] : f32 into vector<2x4xf32>
  %1 = vector.extract %m[0, 2] : f32 from vector<2x4xf32>
  %2 = vector.from_elements %1, %x : vector<2xf32>
  %3 = vector.shuffle %2, %2 [0, 3, 1] : vector<2xf32>, vector<2xf32>
  %4 = vector.broadcast %x : f32 to vector<4xf32>
  %5 = vector.fma %v, %4, %v : vector<4xf32>
  %6 = vector.interleave %5, %v : vector<4xf32> -> vector<8xf32>
  %even, %odd = vector.deinterleave %6 : vector<8xf32> -> vector<4xf32>
  %7 = vector.bitcast %odd : vector<4xf32> to vector<2xi64>
  %8:4 = vector.to_elements %even : vector<4xf32>
  return %0, %3, %6, %7, %8#2 : vector<2x4xf32>, vector<3xf32>, vector<8xf32>, vector<2xi64>, f32
}

// -----

func.func @scalable(%s: vector<[4]xf32>, %v: vector<4xf32>) -> (index, vector<[4]xindex>, vector<[8]xf32>, vector<2xf32>) {
  %0 = vector.vscale
  %1 = vector.step : vector<[4]xindex>
  %2 = vector.scalable.insert %v, %s[0] : vector<4xf32> into vector<[4]xf32>
  %3 = vector.interleave %2, %s : vector<[4]xf32> -> vector<[8]xf32>
  %4 = vector.scalable.extract %s[2] : vector<2xf32> from vector<[4]xf32>
  return %0, %1, %3, %4 : index, vector<[4]xindex>, vector<[8]xf32>, vector<2xf32>
}

// -----

func.func @printing(%i: index, %h: f16, %x: f64, %b: i8) {
  vector.print %i : index
  vector.print %h : f16 punctuation <comma>
  vector.print %x : f64 punctuation <no_punctuation>
  vector.print %b : i8
  vector.print str "done\n"
  return
}
