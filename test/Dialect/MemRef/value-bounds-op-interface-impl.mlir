// RUN: pyopt %s --test-affine-reify-value-bounds=reify-to-func-args | FileCheck %s

// CHECK-LABEL: func @views(
//  CHECK-SAME:     %[[ROWS:.*]]: index, %[[COLUMNS:.*]]: index)
//       CHECK:   return %[[ROWS]], %c9
func.func @views(%rows: index, %columns: index) -> (index, index) {
  %buffer = memref.alloc(%rows, %columns) : memref<?x?xi8>
  %turned = memref.transpose %buffer (i, j) -> (j, i) : memref<?x?xi8> to memref<?x?xi8, strided<[1, ?]>>
  %few = affine.min affine_map<()[rows] -> (rows, 8)>()[%rows]
  %column = memref.subview %buffer[0, 2] [%few, 1] [1, 1]
      : memref<?x?xi8> to memref<?xi8, strided<[?], offset: 2>>
  %0 = "test.reify_bound"(%turned) {dim = 1} : (memref<?x?xi8, strided<[1, ?]>>) -> index
  %1 = "test.reify_bound"(%column) {dim = 0, type = "UB"} : (memref<?xi8, strided<[?], offset: 2>>) -> index
  return %0, %1 : index, index
}
