// RUN: pyopt %s --hoist-vector-transfers --remarks --split-input-file --verify-diagnostics | FileCheck %s

// Both guards end up outside the nest, and the accumulator leaves both loops.
// CHECK-LABEL: func @nest(
//  CHECK-SAME:     %[[M:.*]]: memref<8xi32>, %[[ROWS:.*]]: index, %[[COLUMNS:.*]]: index, %{{.*}}: i32)
//       CHECK:   %[[INNER:.*]] = arith.cmpi slt, %c0, %[[COLUMNS]]
//  CHECK-NEXT:   scf.if %[[INNER]] {
//  CHECK-NEXT:     %[[OUTER:.*]] = arith.cmpi slt, %c0, %[[ROWS]]
//  CHECK-NEXT:     scf.if %[[OUTER]] {
//  CHECK-NEXT:       %[[FIRST:.*]] = vector.transfer_read %[[M]]
//  CHECK-NEXT:       %[[LAST:.*]] = scf.for {{.*}} iter_args(%[[A:.*]] = %[[FIRST]])
//  CHECK-NEXT:         %[[ROW:.*]] = scf.for {{.*}} iter_args(%[[B:.*]] = %[[A]])
//  CHECK-NEXT:           %[[SQUARE:.*]] = arith.muli %[[B]], %[[B]]
//  CHECK-NEXT:           scf.yield %[[SQUARE]]
//       CHECK:         scf.yield %[[ROW]]
//       CHECK:       vector.transfer_write %[[LAST]], %[[M]]
func.func @nest(%m: memref<8xi32>, %rows: index, %columns: index, %pad: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %row = %c0 to %rows step %c1 {
    scf.for %column = %c0 to %columns step %c1 {
      // expected-remark @below {{read and write hoisted}}
      // expected-remark @below {{read and write hoisted}}
      %old = vector.transfer_read %m[%c1], %pad : memref<8xi32>, vector<4xi32>
      %new = arith.muli %old, %old : vector<4xi32>
      vector.transfer_write %new, %m[%c1] : vector<4xi32>, memref<8xi32>
    }
  }
  return
}

// -----

// CHECK-LABEL: func @neighbours
//  CHECK-COUNT-3: vector.transfer_read
//  CHECK-NEXT:   affine.for {{.*}} -> (vector<4xi32>, vector<4xi32>)
//  CHECK-COUNT-2: vector.transfer_write
func.func @neighbours(%m: memref<?xi32>, %at: index, %pad: i32) {
  %c4 = arith.constant 4 : index
  %next = arith.addi %at, %c4 : index
  %third = arith.addi %next, %c4 : index
  affine.for %round = 0 to 10 {
    // expected-remark @below {{read and write hoisted}}
    %left = vector.transfer_read %m[%at], %pad {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
    // expected-remark @below {{read and write hoisted}}
    %right = vector.transfer_read %m[%next], %pad {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
    // expected-remark @below {{read hoisted}}
    %key = vector.transfer_read %m[%third], %pad : memref<?xi32>, vector<4xi32>
    %mixed = arith.xori %left, %key : vector<4xi32>
    vector.transfer_write %right, %m[%at] {in_bounds = [true]} : vector<4xi32>, memref<?xi32>
    vector.transfer_write %mixed, %m[%next] {in_bounds = [true]} : vector<4xi32>, memref<?xi32>
  }
  return
}

// -----

// CHECK-LABEL: func @obstacles
//   CHECK-NOT:   iter_args
//       CHECK:   return
func.func @obstacles(%m: memref<?xi32>, %other: memref<?xi32>, %at: index, %pad: i32,
                     %mask: vector<4xi1>, %v: vector<4xi32>) {
  affine.for %round = 0 to 10 {
    // expected-remark-re @below {{transfer not hoisted: 'memref.store' on line {{[0-9]+}} may write the same memory; --assume=no-alias would allow it}}
    %old = vector.transfer_read %m[%at], %pad {in_bounds = [true]} : memref<?xi32>, vector<4xi32>
    memref.store %pad, %other[%round] : memref<?xi32>
    vector.transfer_write %old, %m[%at] {in_bounds = [true]} : vector<4xi32>, memref<?xi32>
  }
  affine.for %round = 0 to 10 {
    // expected-remark @below {{may be out of bounds, where each iteration reads padding; --assume=in-bounds would allow it}}
    %old = vector.transfer_read %m[%at], %pad : memref<?xi32>, vector<4xi32>
    vector.transfer_write %old, %m[%at] : vector<4xi32>, memref<?xi32>
  }
  affine.for %round = 0 to 10 {
    // expected-remark @below {{a mask keeps some lanes from being read back}}
    %old = vector.transfer_read %m[%at], %pad, %mask : memref<?xi32>, vector<4xi32>
    vector.transfer_write %old, %m[%at], %mask : vector<4xi32>, memref<?xi32>
  }
  affine.for %round = 0 to 10 {
    vector.transfer_write %v, %m[%at] : vector<4xi32>, memref<?xi32>
    // expected-remark @below {{the loop writes the slice before it reads it}}
    %old = vector.transfer_read %m[%at], %pad : memref<?xi32>, vector<4xi32>
  }
  affine.for %round = 0 to 10 {
    // expected-remark @below {{its operands change from one iteration to the next}}
    %old = vector.transfer_read %m[%round], %pad : memref<?xi32>, vector<4xi32>
  }
  return
}
