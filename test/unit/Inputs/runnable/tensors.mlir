// Tensors of sizes that only the run decides.

func.func @show(%t: tensor<?x?xindex>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 99 : index
  %corner = vector.transfer_read %t[%c0, %c0], %pad : tensor<?x?xindex>, vector<5x6xindex>
  vector.print %corner : vector<5x6xindex>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %t = tensor.generate %c3, %c4 {
  ^bb0(%i: index, %j: index):
    %n = affine.linearize_index [%i, %j] by (10) : index
    tensor.yield %n : index
  } : tensor<?x?xindex>
  call @show(%t) : (tensor<?x?xindex>) -> ()

  %part = tensor.extract_slice %t[%c1, 0] [%c2, %c2] [1, %c3] : tensor<?x?xindex> to tensor<?x?xindex>
  call @show(%part) : (tensor<?x?xindex>) -> ()
  %patched = tensor.insert_slice %part into %t[0, %c1] [%c2, %c2] [2, 1] : tensor<?x?xindex> into tensor<?x?xindex>
  %changed = tensor.insert %c4 into %patched[%c1, %c3] : tensor<?x?xindex>
  call @show(%changed) : (tensor<?x?xindex>) -> ()
  call @show(%t) : (tensor<?x?xindex>) -> ()

  %padded = tensor.pad %part low[%c1, %c2] high[%c1, %c1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<?x?xindex> to tensor<?x?xindex>
  call @show(%padded) : (tensor<?x?xindex>) -> ()
  %joined = tensor.concat dim(1) %part, %part : (tensor<?x?xindex>, tensor<?x?xindex>) -> tensor<?x?xindex>
  call @show(%joined) : (tensor<?x?xindex>) -> ()
  %known = tensor.cast %t : tensor<?x?xindex> to tensor<3x4xindex>
  %flat = tensor.collapse_shape %known [[0, 1]] : tensor<3x4xindex> into tensor<12xindex>
  %folded = tensor.expand_shape %flat [[0, 1]] output_shape [4, 3] : tensor<12xindex> into tensor<4x3xindex>
  %turned = tensor.cast %folded : tensor<4x3xindex> to tensor<?x?xindex>
  call @show(%turned) : (tensor<?x?xindex>) -> ()

  %reversed = scf.forall (%i) in (%c3) shared_outs(%out = %t) -> tensor<?x?xindex> {
    %from = arith.subi %c2, %i : index
    %row = tensor.extract_slice %t[%from, 0] [1, 4] [1, 1] : tensor<?x?xindex> to tensor<4xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %row into %out[%i, 0] [1, 4] [1, 1] : tensor<4xindex> into tensor<?x?xindex>
    }
  }
  call @show(%reversed) : (tensor<?x?xindex>) -> ()
  return
}
