// Views of one buffer, whose element [i, j] is 10 * i + j.

func.func @show(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %m, %c1 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %m[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
      vector.print %x : i32 punctuation <comma>
    }
    vector.print punctuation <newline>
  }
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : memref<?x?xi32, strided<[?, ?], offset: ?>> -> memref<i32>, index, index, index, index, index
  %all = vector.from_elements %offset, %sizes#0, %sizes#1, %strides#0, %strides#1 : vector<5xindex>
  vector.print %all : vector<5xindex>
  return
}

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc() : memref<4x6xi32>
  affine.parallel (%i, %j) = (0, 0) to (4, 6) {
    %n = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
    %x = arith.index_cast %n : index to i32
    affine.store %x, %m[%i, %j] : memref<4x6xi32>
  }

  %part = memref.subview %m[%c1, %c1] [%c2, %c2] [%c2, %c2] : memref<4x6xi32> to !any
  call @show(%part) : (!any) -> ()
  %flipped = memref.transpose %part (i, j) -> (j, i) : !any to !any
  call @show(%flipped) : (!any) -> ()

  %row = memref.subview %m[2, 0] [1, 6] [1, 1] : memref<4x6xi32> to memref<6xi32, strided<[1], offset: 12>>
  %folded = memref.expand_shape %row [[0, 1]] output_shape [2, 3]
      : memref<6xi32, strided<[1], offset: 12>> into memref<2x3xi32, strided<[3, 1], offset: 12>>
  %0 = memref.cast %folded : memref<2x3xi32, strided<[3, 1], offset: 12>> to !any
  call @show(%0) : (!any) -> ()

  // The new offset counts from the start of the buffer, not from that of the view.
  %again = memref.reinterpret_cast %part to offset: [%c2], sizes: [%c2, %c4], strides: [%c1, %c2] : !any to !any
  call @show(%again) : (!any) -> ()

  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x6xi32> into memref<24xi32>
  %five = arith.constant 5 : i32
  %old = memref.atomic_rmw addi %five, %flat[%c4] : (i32, memref<24xi32>) -> i32
  vector.print %old : i32
  %copy = memref.alloca(%c2, %c4) : memref<?x?xi32>
  memref.copy %again, %copy : !any to memref<?x?xi32>
  %1 = memref.cast %copy : memref<?x?xi32> to !any
  call @show(%1) : (!any) -> ()

  %bytes = memref.alloc() : memref<12xi8>
  %words = memref.view %bytes[%c4][] : memref<12xi8> to memref<2xi32>
  %halves = memref.view %bytes[%c4][%c4] : memref<12xi8> to memref<?xi16>
  %pair = arith.constant dense<[-2, 0x12348765]> : vector<2xi32>
  vector.store %pair, %words[%c0] : memref<2xi32>, vector<2xi32>
  %read = vector.load %halves[%c0] : memref<?xi16>, vector<4xi16>
  vector.print %read : vector<4xi16>
  memref.dealloc %m : memref<4x6xi32>
  return
}
