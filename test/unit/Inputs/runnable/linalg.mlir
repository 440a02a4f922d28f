// Structured ops on tensors and memrefs, packing and softmax.

#id = affine_map<(i, j) -> (i, j)>
!any = tensor<?x?xi32>

func.func @show(%t: !any) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 99 : i32
  %corner = vector.transfer_read %t[%c0, %c0], %pad : !any, vector<5x6xi32>
  vector.print %corner : vector<5x6xi32>
  return
}

// Element [i, j] is 7 i - 3 j + 1.
func.func @numbered(%rows: index, %columns: index) -> !any {
  %empty = tensor.empty(%rows, %columns) : !any
  %t = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"]} outs(%empty : !any) {
  ^bb0(%unset: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %n = affine.apply affine_map<(i, j) -> (7 * i - 3 * j + 1)>(%i, %j)
    %x = arith.index_cast %n : index to i32
    linalg.yield %x : i32
  } -> !any
  return %t : !any
}

func.func @named(%a: !any, %b: !any, %c: !any) {
  %product = linalg.matmul ins(%a, %b : !any, !any) outs(%c : !any) -> !any
  call @show(%product) : (!any) -> ()
  %turned = linalg.transpose ins(%a : !any) outs(%b : !any) permutation = [1, 0]
  call @show(%turned) : (!any) -> ()
  %remapped = linalg.matmul
      indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%b, %b : !any, !any) outs(%c : !any) -> !any
  call @show(%remapped) : (!any) -> ()
  %greater = linalg.max ins(%b, %turned : !any, !any) outs(%b : !any) -> !any
  call @show(%greater) : (!any) -> ()
  %mapped = linalg.map { arith.subi } ins(%product, %c : !any, !any) outs(%c : !any)
  call @show(%mapped) : (!any) -> ()
  return
}

func.func @reductions(%t: tensor<3x4xi32>) {
  %five = arith.constant 5 : i32
  %row = tensor.empty() : tensor<4xi32>
  %start = linalg.fill ins(%five : i32) outs(%row : tensor<4xi32>) -> tensor<4xi32>
  // The order of the iterations shows in the first result.
  %hash, %sum = linalg.reduce ins(%t, %t : tensor<3x4xi32>, tensor<3x4xi32>)
      outs(%start, %start : tensor<4xi32>, tensor<4xi32>) dimensions = [0]
    (%x: i32, %y: i32, %h: i32, %s: i32) {
      %scaled = arith.muli %h, %five : i32
      %next = arith.addi %scaled, %x : i32
      %more = arith.addi %s, %y : i32
      linalg.yield %next, %more : i32, i32
    }
  %rows = linalg.broadcast ins(%hash : tensor<4xi32>) outs(%t : tensor<3x4xi32>) dimensions = [0]
  %0 = tensor.cast %rows : tensor<3x4xi32> to !any
  call @show(%0) : (!any) -> ()
  %square = tensor.empty() : tensor<4x4xi32>
  %columns = linalg.broadcast ins(%sum : tensor<4xi32>) outs(%square : tensor<4x4xi32>) dimensions = [1]
  %1 = tensor.cast %columns : tensor<4x4xi32> to !any
  call @show(%1) : (!any) -> ()
  return
}

func.func @windows() {
  %image = arith.constant dense<[[[3], [-1], [4], [1], [-5], [9], [2], [-6]]]> : tensor<1x8x1xi8>
  %filter = arith.constant dense<[[[1, 2]], [[-3, 100]]]> : tensor<2x1x2xi8>
  %ones = arith.constant dense<1> : tensor<1x3x2xi32>
  %conv = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
      ins(%image, %filter : tensor<1x8x1xi8>, tensor<2x1x2xi8>) outs(%ones : tensor<1x3x2xi32>) -> tensor<1x3x2xi32>
  %window = tensor.empty() : tensor<2xi32>
  %zeros = arith.constant dense<0> : tensor<1x2x2xi32>
  %pooled = linalg.pooling_nwc_max_unsigned ins(%conv, %window : tensor<1x3x2xi32>, tensor<2xi32>)
      outs(%zeros : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  %both = tensor.concat dim(1) %conv, %pooled : (tensor<1x3x2xi32>, tensor<1x2x2xi32>) -> tensor<1x5x2xi32>
  %flat = tensor.collapse_shape %both [[0, 1], [2]] : tensor<1x5x2xi32> into tensor<5x2xi32>
  %0 = tensor.cast %flat : tensor<5x2xi32> to !any
  call @show(%0) : (!any) -> ()
  return
}

// The output overlaps the input, so each iteration sees what the one before it wrote.
func.func @memrefs(%t: tensor<3x4xi32>) {
  %m = memref.alloc() : memref<3x4xi32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<3x4xi32>, memref<3x4xi32>) -> ()
  %left = memref.subview %m[0, 0] [3, 3] [1, 1] : memref<3x4xi32> to memref<3x3xi32, strided<[4, 1]>>
  %right = memref.subview %m[0, 1] [3, 3] [1, 1] : memref<3x4xi32> to memref<3x3xi32, strided<[4, 1], offset: 1>>
  linalg.add ins(%left, %right : memref<3x3xi32, strided<[4, 1]>>, memref<3x3xi32, strided<[4, 1], offset: 1>>)
      outs(%right : memref<3x3xi32, strided<[4, 1], offset: 1>>)
  %twin = bufferization.clone %m : memref<3x4xi32> to memref<3x4xi32>
  %read = bufferization.to_tensor %twin restrict : memref<3x4xi32> to tensor<3x4xi32>
  %copy = bufferization.alloc_tensor() copy(%read) : tensor<3x4xi32>
  %0 = tensor.cast %copy : tensor<3x4xi32> to !any
  call @show(%0) : (!any) -> ()
  return
}

func.func @packing(%t: tensor<3x4xi32>) {
  %padding = arith.constant -77 : i32
  %tiles = tensor.empty() : tensor<2x2x3x2xi32>
  %packed = linalg.pack %t padding_value(%padding : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0]
      inner_tiles = [3, 2] into %tiles : tensor<3x4xi32> -> tensor<2x2x3x2xi32>
  %flat = tensor.collapse_shape %packed [[0, 1], [2, 3]] : tensor<2x2x3x2xi32> into tensor<4x6xi32>
  %0 = tensor.cast %flat : tensor<4x6xi32> to !any
  call @show(%0) : (!any) -> ()
  %plain = tensor.empty() : tensor<5x3xi32>
  %unpacked = linalg.unpack %packed inner_dims_pos = [0, 1] inner_tiles = [3, 2]
      into %plain : tensor<2x2x3x2xi32> -> tensor<5x3xi32>
  %1 = tensor.cast %unpacked : tensor<5x3xi32> to !any
  call @show(%1) : (!any) -> ()
  return
}

func.func @softmax() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %t = arith.constant dense<[[1.0, 200.0, -3.0], [2.5, 201.0, -3.0]]> : tensor<2x3xf32>
  %shares = linalg.softmax dimension(0) ins(%t : tensor<2x3xf32>) outs(%t : tensor<2x3xf32>) -> tensor<2x3xf32>
  %v = vector.transfer_read %shares[%c0, %c0], %zero : tensor<2x3xf32>, vector<2x3xf32>
  vector.print %v : vector<2x3xf32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = call @numbered(%c3, %c4) : (index, index) -> !any
  %b = call @numbered(%c4, %c3) : (index, index) -> !any
  %c = call @numbered(%c3, %c3) : (index, index) -> !any
  call @named(%a, %b, %c) : (!any, !any, !any) -> ()
  %no_columns = call @numbered(%c3, %c0) : (index, index) -> !any
  %no_rows = call @numbered(%c0, %c3) : (index, index) -> !any
  call @named(%no_columns, %no_rows, %c) : (!any, !any, !any) -> ()
  %t = tensor.cast %a : !any to tensor<3x4xi32>
  call @reductions(%t) : (tensor<3x4xi32>) -> ()
  call @windows() : () -> ()
  call @memrefs(%t) : (tensor<3x4xi32>) -> ()
  call @packing(%t) : (tensor<3x4xi32>) -> ()
  call @softmax() : () -> ()
  return
}
