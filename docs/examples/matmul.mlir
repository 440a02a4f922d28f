// C += A * B, on strips of 4 columns of one row of C.
func.func @matmul(%A: memref<?x?xf32>, %B: memref<?x?xf32>,
                  %C: memref<?x?xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %M = memref.dim %C, %c0 : memref<?x?xf32>
  %N = memref.dim %C, %c1 : memref<?x?xf32>
  %K = memref.dim %A, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %M step %c1 {
    scf.for %j = %c0 to %N step %c4 {
      %width = affine.min affine_map<(j)[n] -> (4, n - j)>(%j)[%N]
      %tile = memref.subview %C[%i, %j] [1, %width] [1, 1]
          : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
      scf.for %k = %c0 to %K step %c1 {
        %a = memref.load %A[%i, %k] : memref<?x?xf32>
        %as = vector.broadcast %a : f32 to vector<4xf32>
        %bs = vector.transfer_read %B[%k, %j], %zero : memref<?x?xf32>, vector<4xf32>
        %sum = vector.transfer_read %tile[%c0], %zero
            : memref<?xf32, strided<[1], offset: ?>>, vector<4xf32>
        %next = vector.fma %as, %bs, %sum : vector<4xf32>
        vector.transfer_write %next, %tile[%c0]
            : vector<4xf32>, memref<?xf32, strided<[1], offset: ?>>
      }
    }
  }
  return
}
