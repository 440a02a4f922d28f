// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @f(%i: index, %t: tensor<8x8xf32>) {
  // expected-error @below {{dynamic sizes not needed when copying a tensor}}
  %0 = bufferization.alloc_tensor(%i) copy(%t) : tensor<8x8xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error @below {{element types do not match}}
  // expected-error @below {{failed to verify that specified tensor and buffer types match}}
  %0 = bufferization.to_tensor %m : memref<8x8xf32> to tensor<8x8xi32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>, %t: tensor<8x8xf32>) {
  // expected-error @below {{'writable' must be specified if and only if the destination is of memref type}}
  bufferization.materialize_in_destination %t in %m : (tensor<8x8xf32>, memref<8x8xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<8x8xf32>) {
  // expected-error @below {{tensor 'dest' implies exactly one tensor result}}
  bufferization.materialize_in_destination %t in %t : (tensor<8x8xf32>, tensor<8x8xf32>) -> ()
  return
}

// -----

func.func @f(%q: i1, %m: memref<8x8xf32>, %b: memref<64xi8>) {
  // expected-error @below {{must have the same number of conditions as memrefs to deallocate}}
  bufferization.dealloc (%m, %b : memref<8x8xf32>, memref<64xi8>) if (%q)
  return
}
