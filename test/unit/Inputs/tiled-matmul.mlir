// A matrix product of any size, tiled by 2 along its rows and along its sum.

#rest = affine_map<(i)[n] -> (2, n - i)>
!tensor = tensor<?x?xi32>
!memref = memref<?x?xi32>
!tile = memref<?x?xi32, strided<[?, 1], offset: ?>>

func.func @tensors(%a: !tensor, %b: !tensor, %c: !tensor) -> !tensor {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = tensor.dim %a, %c0 : !tensor
  %k = tensor.dim %a, %c1 : !tensor
  %n = tensor.dim %b, %c1 : !tensor
  %all = scf.for %i = %c0 to %m step %c2 iter_args(%rows = %c) -> !tensor {
    %band = scf.for %l = %c0 to %k step %c2 iter_args(%sums = %rows) -> !tensor {
      %h = affine.min #rest(%i)[%m]
      %d = affine.min #rest(%l)[%k]
      %x = tensor.extract_slice %a[%i, %l] [%h, %d] [1, 1] : !tensor to !tensor
      %y = tensor.extract_slice %b[%l, 0] [%d, %n] [1, 1] : !tensor to !tensor
      %z = tensor.extract_slice %sums[%i, 0] [%h, %n] [1, 1] : !tensor to !tensor
      %p = linalg.matmul ins(%x, %y : !tensor, !tensor) outs(%z : !tensor) -> !tensor
      %next = tensor.insert_slice %p into %sums[%i, 0] [%h, %n] [1, 1] : !tensor into !tensor
      scf.yield %next : !tensor
    }
    scf.yield %band : !tensor
  }
  return %all : !tensor
}

func.func @memrefs(%a: !memref, %b: !memref, %c: !memref) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.dim %a, %c0 : !memref
  %k = memref.dim %a, %c1 : !memref
  %n = memref.dim %b, %c1 : !memref
  scf.for %i = %c0 to %m step %c2 {
    scf.for %l = %c0 to %k step %c2 {
      %h = affine.min #rest(%i)[%m]
      %d = affine.min #rest(%l)[%k]
      %x = memref.subview %a[%i, %l] [%h, %d] [1, 1] : !memref to !tile
      %y = memref.subview %b[%l, 0] [%d, %n] [1, 1] : !memref to !tile
      %z = memref.subview %c[%i, 0] [%h, %n] [1, 1] : !memref to !tile
      linalg.matmul ins(%x, %y : !tile, !tile) outs(%z : !tile)
    }
  }
  return
}
